// Prepares a field for text. The text itself comes as real input from the engine.
import type { BeginEdit, Editing } from '../../../protocol/inpage';
import { nameOf } from '../aria/name';
import { isEditingHost } from '../aria/role';
import { isReadOnly } from '../aria/state';
import { clip, quote } from '../dom/text';
import { contains, focused, matches, parentOf, queryAll, referenced } from '../dom/tree';
import { boxOf, isRendered, overlaps } from '../dom/visibility';
import { codeEditorAround, fieldFor, isNativeText, segmentsOf, textIn } from '../fields';
import { mutationCount } from '../mutations';
import { describe, describeWithRef, node, register, targetInfo } from '../refs/registry';
import { notYet, Refused } from '../refusal';
import { isSensitive } from '../secrets';
import { announceChange } from './announce';
import { ISO_DATE, inDatePattern, on24HourClock } from './dates';
import { lastingNeighboursOf, opensOnClick } from './end-entry';
import { Entries } from './entries';
import { standInFor } from './face';
import { isLeavingGrid, isTypedAsCell } from './grid-cell';
import { guardKeys } from './guard';
import { checkedValue, checkFits, PICKERS, withoutBulk } from './native-text';
import { requireReachable } from './obstacles';
import { isPicked } from './pick-date';
import { selectText } from './rich-text';
import { partsFor } from './segments';
import { checkOnScale, hasSteps, isDrawnSlider, isKeptForReaders } from './slider';
import { isSetByLabel } from './slider-labels';
import { wholeTextIn } from './whole-text';

/** The entry that is under way. */
export interface Edit {
  field: Element;
  text: string;
  /** The focus was there before our first entry in it. */
  hadFocus: boolean;
  /** What was drawn beside the field before. */
  neighbours: Element[];
  /** How many changes the page had made before. */
  mutations: number;
  entries: Entries;
  /** The text for each segment of a date or time. */
  parts?: string[];
  /** How it gets its value, if not as text in a field of its own. */
  way?: 'assigned' | 'calendar' | 'cell' | 'label';
  /** It had a calendar open when it was left. */
  isDate?: boolean;
  /** What had the focus when the field was left. */
  left?: HTMLElement;
}

let edit: Edit | undefined;
let edited: Element | undefined;
let typedInto = new Set<Element>();

/** For keys that go to whatever has the focus, and belong to no entry. */
export function watchKeys(field: Element | undefined): void {
  edit = undefined;
  watchEdit(field, false);
}

/** Enough for the moves of a plan, which guards its own input. */
function noteEdited(field: Element | undefined): void {
  edited = field;
  typedInto = new Set();
}

function watchEdit(field: Element | undefined, exclusive: boolean): void {
  noteEdited(field);
  guardKeys(exclusive ? field : undefined, (target) => typedInto.add(target));
}

/** The field that the last keys were meant for, and those that they reached. */
export function lastKeys(): { edit: Edit | undefined; edited: Element | undefined; typedInto: Set<Element> } {
  return { edit, edited, typedInto };
}

export function currentEdit(): Edit {
  if (!edit) throw new Refused('stale_ref', 'the field is no longer on the page');
  return edit;
}

export function takeFocus(element: Element): void {
  requireReachable(element, codeEditorAround(element) ?? element);
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus();
  const holder = focused();
  if (contains(element, holder)) return;
  const elsewhere = holder && holder !== document.body ? `: it is on ${describeWithRef(holder)}` : '';
  throw new Refused('not_actionable', `${describe(element)} does not keep the focus${elsewhere}`);
}

export function beginEdit({ node: id, text: given, append, part }: BeginEdit): Editing {
  const isWhole = !append && !part;
  const field = textFieldFor(node(id), isWhole ? given : undefined);
  const picked = isWhole && isPicked(field, given);
  const editor = codeEditorAround(field);
  requireReachable(field, editor ?? field);
  if (isReadOnly(field) && !picked && !isKeptForReaders(field))
    throw notYet(
      'not_actionable',
      `${describe(field)} is read-only: a click may open its picker, and a date is picked if it is given as 2027-03-09`,
    );
  // Whether a part occurs would give the value away, one guess at a time.
  if (part && isSensitive(field)) throw new Refused('forbidden', `${describe(field)} can only be filled whole`);
  const { value: before, partial } = part || append ? wholeTextIn(field) : textIn(field);
  const takesDate = field.matches('input:not([type]), input:is([type=text], [type=tel])') && isWhole && !picked;
  const text = inDatePattern(given.replace(/\r\n?/g, '\n'), takesDate && ISO_DATE.test(given) ? hintsOf(field) : '');
  const at = part ? locate(part, before, partial, field) : 0;
  const expected = part ? before.slice(0, at) + text + before.slice(at + part.length) : append ? before + text : text;
  const isPlain = isNativeText(field) && !editor;
  const takesKeys = isPlain && !(field.type in PICKERS);
  const editing = {
    target: targetInfo(field),
    before,
    text,
    expected,
    select_by_keys: false,
    click_first: takesKeys && !part && isLeavingGrid(field) ? register(field).id : null,
    mac: navigator.platform.startsWith('Mac'),
  };

  edit = {
    field,
    text,
    hadFocus: edit?.field === field ? edit.hadFocus : contains(field, focused()),
    neighbours: isPlain ? lastingNeighboursOf(field) : [],
    mutations: mutationCount(),
    entries: new Entries(field, editor ? '' : text),
  };
  if (picked || (isWhole && isSetByLabel(field, text))) {
    edit.way = picked ? 'calendar' : 'label';
    if (!picked) takeFocus(field);
    noteEdited(field);
    return { ...editing, entry: 'keys' };
  }
  if (segmentsOf(field).length > 0) {
    edit.parts = partsFor(field, text);
    noteEdited(field);
    return { ...editing, expected: text, entry: 'keys' };
  }
  if (field instanceof HTMLInputElement && field.type in PICKERS && !isDrawnSlider(field)) {
    if (append && /[\n\t]/.test(text)) {
      throw new Refused('value_rejected', `${describe(field)} takes only a value; press Enter or Tab afterwards`);
    }
    // There is nothing to append to, and keys would be read in the order of the browser's locale.
    const written = append ? text : expected;
    const value = field.type === 'time' ? on24HourClock(written) : written;
    const taken = checkedValue(field, value);
    edit.way = 'assigned';
    field.focus();
    if (hasSteps(field) && focused() === field) {
      noteEdited(field);
      return { ...editing, expected: value, entry: 'keys' };
    }
    watchEdit(field, false);
    field.value = taken;
    announceChange(field);
    return { ...editing, expected: value, entry: 'assigned' };
  }
  if (isDrawnSlider(field)) {
    checkOnScale(field, text);
    takeFocus(field);
    watchEdit(field, true);
    return { ...editing, before: field.ariaValueNow ?? '', entry: 'steps' };
  }
  if (isTypedAsCell(field, isWhole)) {
    edit.text = expected;
    edit.way = 'cell';
    noteEdited(field);
    return { ...editing, entry: 'keys' };
  }
  if (isPlain && !append) checkFits(field, expected);
  takeFocus(field);
  watchEdit(field, !append);
  if (editor) return { ...editing, text: append ? text : expected, entry: 'paste', select_by_keys: true };
  if (isNativeText(field)) {
    // Email and number fields have no caret to place.
    if (field.selectionStart === null || !(append || part)) field.select();
    else if (part) field.setSelectionRange(at, at + part.length);
    else field.setSelectionRange(field.value.length, field.value.length);
    if (isWhole && edit?.entries.needsKeys) return { ...editing, entry: 'keys' };
    const whole = field.selectionStart === null;
    const entered = whole && !append ? expected : append ? text : withoutBulk(field, text);
    return { ...editing, text: entered, entry: 'insert', select_by_keys: whole && append };
  }
  if (part) selectText(field, part);
  return { ...editing, entry: part && !text.includes('\n') ? 'insert' : 'paste', select_by_keys: !part };
}

/** All that a person is told about what the field takes. */
function hintsOf(field: Element): string {
  const help = referenced(field, 'aria-describedby').map((part) => part.textContent);
  return [field.getAttribute('placeholder'), nameOf(field, 'textbox'), field.getAttribute('title'), ...help].join('\n');
}

/** The field, if it is to be clicked before a date is typed. */
export function pickerToOpen(element: Element, date: string): number | null {
  const field = textFieldFor(element, date);
  return opensOnClick(field) ? register(field).id : null;
}

/** `whole` is the value, if it replaces all. Some controls take one, though they hold no text. */
function textFieldFor(element: Element, whole: string | undefined): Element {
  const own = fieldFor(element);
  const widget = isNativeText(own) ? standInFor(own) : undefined;
  const field = widget && isNativeText(widget) ? widget : own;
  if (isNativeText(field) || isEditingHost(field) || codeEditorAround(field)) return field;
  if (segmentsOf(field).length > 0) return field;
  if (whole !== undefined && (isDrawnSlider(field) || isPicked(field, whole))) return field;
  const inner = field.role === 'combobox' ? inputOf(field) : undefined;
  if (inner) return inner;
  const remedy = matches(element, 'td, [role=gridcell]')
    ? ': if a double click opens an editor in it, fill that and press Enter'
    : '';
  throw new Refused('not_actionable', `${describe(element)} is not a text field${remedy}`);
}

/** The one that takes the keys may be drawn over it, and not be inside it. */
function inputOf(combobox: Element): Element | undefined {
  const isOver = (input: Element) => contains(combobox, input) || overlaps(boxOf(input), boxOf(combobox));
  const inputs = queryAll('input', parentOf(combobox) ?? combobox)
    .filter(isRendered)
    .filter(isOver);
  return inputs.find((input) => !isReadOnly(input)) ?? inputs[0];
}

function locate(part: string, text: string, partial: boolean, field: Element): number {
  if (partial)
    throw new Refused(
      'not_actionable',
      `${describe(field)} shows only part of its text, so it cannot be edited in place`,
    );
  const times = text.split(part).length - 1;
  if (times === 1) return text.indexOf(part);
  throw new Refused(
    'value_rejected',
    `${quote(clip(part, 60))} occurs ${times} times in ${describe(field)}, and must occur once`,
  );
}

/** Where a drawn slider is now. The next keys are guarded as the first were. */
export function readSlider(): string {
  const { field } = currentEdit();
  takeFocus(field);
  watchEdit(field, true);
  return field.ariaValueNow ?? '';
}
