// Prepares a field for text. The text itself comes as real input from the engine.
import type { BeginEdit, Editing } from '../../../protocol/inpage';
import { nameOf } from '../aria/name';
import { isEditingHost } from '../aria/role';
import { isReadOnly } from '../aria/state';
import { clip, quote } from '../dom/text';
import { contains, focused, matches, parentOf, queryAll, referenced } from '../dom/tree';
import { boxOf, isRendered, overlaps } from '../dom/visibility';
import { codeEditorAround, fieldFor, isNativeText, type NativeText, segmentsOf, textIn } from '../fields';
import { mutationCount } from '../mutations';
import { describe, describeWithRef, node, register, targetInfo } from '../refs/registry';
import { notYet, Refused } from '../refusal';
import { isSensitive } from '../secrets';
import { nextFrame, quiet } from '../settle';
import { announceChange } from './announce';
import { ISO_DATE, inDatePattern, on24HourClock } from './dates';
import { lastingNeighboursOf, opensOnClick } from './end-entry';
import { Entries } from './entries';
import { standInFor } from './face';
import { isLeavingGrid, isTypedAsCell } from './grid-cell';
import { guardKeys } from './guard';
import { requireReachable } from './obstacles';
import { partsFor } from './segments';
import { checkOnScale, hasSteps, isDrawnSlider, isKeptForReaders } from './slider';
import { wholeTextIn } from './whole-text';

/** Inputs that take no text, with the form that each wants. */
const PICKERS: Record<string, string> = {
  date: '2027-03-09',
  time: '14:30',
  'datetime-local': '2027-03-09T14:30',
  month: '2027-03',
  week: '2027-W10',
  color: '#1a2b3c',
  range: 'a number on its scale',
};

const MANY_LINES = 20;

/** How long an editor may take to learn of a new selection. */
const SELECTION_LAG = 300;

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
  isAssigned?: boolean;
  isCell?: boolean;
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

function watchEdit(field: Element | undefined, exclusive: boolean): void {
  edited = field;

  typedInto = new Set();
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
  const field = textFieldFor(node(id), !append && !part);
  const editor = codeEditorAround(field);
  requireReachable(field, editor ?? field);
  if (isReadOnly(field) && !isKeptForReaders(field))
    throw notYet('not_actionable', `${describe(field)} is read-only: a click may open its picker`);
  // Whether a part occurs would give the value away, one guess at a time.
  if (part && isSensitive(field)) throw new Refused('forbidden', `${describe(field)} can only be filled whole`);
  const { value: before, partial } = part || append ? wholeTextIn(field) : textIn(field);
  const takesDate = field.matches('input:not([type]), input:is([type=text], [type=tel])') && !append && !part;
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
  if (segmentsOf(field).length > 0) {
    edit.parts = partsFor(field, text);
    edited = field;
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
    edit.isAssigned = true;
    field.focus();
    if (hasSteps(field) && focused() === field) {
      edited = field;
      typedInto = new Set();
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
  if (isTypedAsCell(field, !append && !part)) {
    Object.assign(edit, { text: expected, isCell: true });
    edited = field;
    typedInto = new Set();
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
    if (!append && !part && edit?.entries.needsKeys) return { ...editing, entry: 'keys' };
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

/** The browser takes seconds to insert hundreds of lines. All but the end is set at once, and the end is real input. */
function withoutBulk(field: NativeText, text: string): string {
  const end = text.trimEnd().lastIndexOf('\n');
  if (text.split('\n', MANY_LINES).length < MANY_LINES || end < 0) return text;
  field.setRangeText(text.slice(0, end), field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
  return text.slice(end);
}

/** The field, if it is to be clicked before a date is typed. */
export function pickerToOpen(element: Element): number | null {
  const field = textFieldFor(element, true);
  return opensOnClick(field) ? register(field).id : null;
}

function textFieldFor(element: Element, whole: boolean): Element {
  const own = fieldFor(element);
  const widget = isNativeText(own) ? standInFor(own) : undefined;
  const field = widget && isNativeText(widget) ? widget : own;
  if (isNativeText(field) || isEditingHost(field) || codeEditorAround(field)) return field;
  if (segmentsOf(field).length > 0) return field;
  if (whole && isDrawnSlider(field)) return field;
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

/** Refuses before anything is overwritten. */
function checkFits(field: NativeText, text: string): void {
  const refuse = (why: string) => new Refused('value_rejected', `${describe(field)} ${why}; it was left as it was`);
  if (field.maxLength >= 0 && text.length > field.maxLength && field.type !== 'number') {
    throw refuse(`takes at most ${field.maxLength} characters, not ${text.length}`);
  }
  if (field instanceof HTMLInputElement && text.trim().includes('\n')) throw refuse('takes one line only');
  if (field.type === 'number' && !/^\s*(-?\d*\.?\d+(e[+-]?\d+)?)?\s*$/i.test(text)) throw refuse('takes only a number');
}

function checkedValue(input: HTMLInputElement, text: string): string {
  const wanted = input.type === 'datetime-local' ? text.trim().replace(' ', 'T') : text.trim();
  const trial = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step']) trial.setAttribute(name, input.getAttribute(name) ?? '');
  trial.value = wanted;
  const taken =
    input.type === 'range'
      ? wanted !== '' && Number(trial.value) === Number(wanted)
      : trial.value !== '' || wanted === '';
  if (!taken || (input.type === 'color' && trial.value !== wanted.toLowerCase())) {
    const nearest = input.type === 'range' ? `; the nearest is ${trial.value}` : '';
    throw new Refused(
      'value_rejected',
      `${describe(input)} takes ${input.type === 'range' ? '' : 'a value like '}${PICKERS[input.type]}${nearest}`,
    );
  }
  return wanted;
}

/** Selects words in rich text, which may run across several nodes. */
function selectText(host: Element, part: string): void {
  const nodes: Node[] = [];
  const walker = document.createTreeWalker(host, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const needle = part.replaceAll('\n', '');
  const start = nodes
    .map((text) => text.nodeValue)
    .join('')
    .replaceAll('\u00a0', ' ')
    .indexOf(needle);
  const position = (offset: number, atEnd: boolean): [Node, number] => {
    let left = offset;
    for (const text of start < 0 ? [] : nodes) {
      const length = text.nodeValue?.length ?? 0;
      if (left < length || (atEnd && left === length)) return [text, left];
      left -= length;
    }
    throw new Refused('value_rejected', `${quote(clip(part, 60))} cannot be selected in ${describe(host)}`);
  };
  getSelection()?.setBaseAndExtent(...position(start, false), ...position(start + needle.length, true));
  // Editors learn of a selection by this event, which the browser would only send later.
  document.dispatchEvent(new Event('selectionchange'));
}

/** Editors take pasted text as it is, where typed text gets indented and completed. False if the page ignores it. */
export async function paste(text: string): Promise<boolean> {
  if (edited && isEditingHost(edited) && !codeEditorAround(edited)) {
    // An editor that keeps a selection of its own follows the browser's with a delay.
    await nextFrame();
    await quiet(SELECTION_LAG);
  }
  const target = focused();
  if (!edited || !target || !contains(edited, target)) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const before = textIn(edited).value;
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (!target.dispatchEvent(event) || textIn(edited).value !== before) return true;
  // An editor may catch a paste in a hidden box, and only then empty the selection and take the focus back.
  if (focused() !== target) await quiet(SELECTION_LAG);
  return false;
}

/** Where a drawn slider is now. The next keys are guarded as the first were. */
export function readSlider(): string {
  const { field } = currentEdit();
  takeFocus(field);
  watchEdit(field, true);
  return field.ariaValueNow ?? '';
}
