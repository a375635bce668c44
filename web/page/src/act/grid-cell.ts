// An editable cell. A grid may ignore what is put into it, and keep only what is typed into the editor that a key opens.
import type { Move } from '../../../protocol/inpage';
import { isEditingHost } from '../aria/role';
import { focused, matches } from '../dom/tree';
import { boxOf, overlaps } from '../dom/visibility';
import { isNativeText } from '../fields';
import { describe, register } from '../refs/registry';
import { Refused } from '../refusal';
import { hasOwnBox } from './face';
import { guardKeys } from './guard';

const LONGEST_TYPED = 500;

function isEditableCell(element: Element): boolean {
  return matches(element, 'td, th, [role=gridcell]') && isEditingHost(element);
}

/** It holds plain text, and `text` has no key in its middle that would go on to another cell. */
export function isTypedAsCell(field: Element, text: string): boolean {
  const isPlainCell = isEditableCell(field) && !field.querySelector(':not(br)');
  return isPlainCell && text.length <= LONGEST_TYPED && !/[\n\t]./s.test(text);
}

/** The focus is on an editable cell, or in the unseen box by which a grid takes its keys. */
export function isLeavingGrid(field: Element): boolean {
  const holder = focused();
  if (!holder || holder === field) return false;
  const isOfGrid = isEditableCell(holder) || (holder.localName === 'textarea' && !hasOwnBox(holder));
  return isOfGrid && hasOwnBox(field);
}

export function* typeIntoCell(cell: Element, text: string): Generator<Move> {
  yield { type: 'click', node: register(cell).id };
  const holder = focused();
  // Anywhere else, the keys would be the page's shortcuts.
  if (holder === cell) getSelection()?.selectAllChildren(cell);
  else if (!holder || !isNativeText(holder))
    throw new Refused('not_actionable', `${describe(cell)} does not keep the focus`);
  guardKeys(undefined, () => undefined);
  yield text ? { type: 'type', text } : { type: 'press', chord: 'Backspace' };
  const editor = focused();
  const holdsText = editor !== null && isNativeText(editor) && editor.value === text;
  if (text && holdsText && overlaps(boxOf(editor), boxOf(cell))) yield { type: 'press', chord: 'Enter' };
}
