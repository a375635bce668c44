// An editable cell. A grid may ignore what is put into it, and keep only what is typed into the editor that a key opens.
import type { Move } from '../../../protocol/inpage';
import { isEditingHost } from '../aria/role';
import { contains, focused, matches } from '../dom/tree';
import { isNativeText } from '../fields';
import { register } from '../refs/registry';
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
  if (!holder || holder === field || !hasOwnBox(field)) return false;
  return isEditableCell(holder) || (holder.localName === 'textarea' && !hasOwnBox(holder));
}

export function* typeIntoCell(cell: Element, text: string): Generator<Move> {
  yield { type: 'click', node: register(cell).id };
  if (focused() === cell) getSelection()?.selectAllChildren(cell);
  guardKeys(undefined, () => undefined);
  yield text ? { type: 'type', text } : { type: 'press', chord: 'Backspace' };
  const editor = focused();
  const isInEditor = editor !== null && !contains(cell, editor) && isNativeText(editor) && editor.value === text;
  if (text && isInEditor) yield { type: 'press', chord: 'Enter' };
}
