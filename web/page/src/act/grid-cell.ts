// An editable cell. A grid may ignore what is put into it, and keep only what is typed into the editor that a key opens.
import type { Move } from '../../../protocol/inpage';
import { isEditingHost } from '../aria/role';
import { closest, focused, matches, parentOf } from '../dom/tree';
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

/** A cell of a table in a rich editor is that editor's text. Typing a part anew would lose the formatting of the rest. */
export function isTypedAsCell(field: Element, isWhole: boolean): boolean {
  if (!isEditableCell(field) || closest(parentOf(field), isEditingHost)) return false;
  return isWhole || !field.querySelector(':not(br)');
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
  // Enter or Tab in the middle would go on to another cell.
  if (text.length > LONGEST_TYPED || /[\n\t]./s.test(text)) yield* insertAfterFirstKey(cell, text);
  else yield text ? { type: 'type', text } : { type: 'press', chord: 'Backspace' };
  const editor = focused();
  const holdsText = editor !== null && isNativeText(editor) && editor.value === text;
  if (text && holdsText && overlaps(boxOf(editor), boxOf(cell))) yield { type: 'press', chord: 'Enter' };
}

/** The key opens the grid's editor, and the whole text then takes its place. */
function* insertAfterFirstKey(cell: Element, text: string): Generator<Move> {
  const [first = ' '] = text.trim();
  yield { type: 'type', text: first };
  const editor = focused();
  if (editor && isNativeText(editor)) editor.select();
  else getSelection()?.selectAllChildren(cell);
  guardKeys(editor && isNativeText(editor) ? editor : cell, () => undefined);
  yield { type: 'insert', text };
}
