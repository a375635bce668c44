// Ends an entry as a person would, by leaving the field. Many take, correct or drop their text only then.
import type { Move } from '../../../protocol/inpage';
import { isControl } from '../aria/role';
import { closest, contains, elementAt, elementAtMiddleOf, focused, labelsOf, lineage, matches } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import { isNativeText, textIn } from '../fields';
import { ask, hasHint, takesPointer } from '../hints';
import { mutationCount, wasAddedByAction, wasAddedByThisAction } from '../mutations';
import { notePopup } from '../notices';
import { dismiss } from './dismiss';
import type { Edit } from './edit';
import { pressEnterAlone } from './enter';
import { faceOf, listsOf, textsIn } from './face';
import { waitWhile } from './long-list';
import { layersOf } from './options';

/** How far from a field's edge its popup is looked for, in pixels. */
const DISTANCES = [8, 20, 40];
/** A calendar or a clock shows at least this many different numbers. */
const FEWEST_NUMBERS = 24;
/** A popup's trigger is the field's frame, or a box just around that. */
const LEVELS_TO_TRIGGER = 3;

/** What is drawn just below and above the field. */
function neighboursOf(field: Element): Element[] {
  const { left, right, top, bottom } = faceOf(field).getBoundingClientRect();
  const heights = DISTANCES.flatMap((distance) => [bottom + distance, top - distance]);
  const hits = heights.flatMap((y) => [left + 12, (left + right) / 2].flatMap((x) => elementAt(x, y) ?? []));
  return [...new Set(hits)].filter((hit) => !contains(hit, field));
}

/** The neighbours that are no list of suggestions. Only a field that has the focus can have such a list open already. */
export function lastingNeighboursOf(field: Element): Element[] {
  const face = faceOf(field);
  // Nothing can be found off the screen, and the focus is about to scroll there anyway.
  if (!contains(face, elementAtMiddleOf(face)))
    field.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const mayBeOpenList = (part: Element) =>
    focused() === field && layersOf(part, field).some((layer) => textsIn(layer).length > 0);
  return neighboursOf(field).filter((part) => !mayBeOpenList(part));
}

export function opensOnClick(field: Element): boolean {
  // It asks for no keyboard, so it may take a date only from its calendar.
  if (field.matches('input:read-write[inputmode=none]')) return !calendarOf(field);
  if (!field.matches('input:read-write:is([type=text], :not([type]))') || focused() === field) return false;
  const face = faceOf(field);
  const listens = [...lineage(face)].slice(0, LEVELS_TO_TRIGGER).some((box) => hasHint(box, 'click'));
  field.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return face !== field && listens && elementAtMiddleOf(field) === field;
}

export function calendarOf(field: Element): Element | undefined {
  const isCalendar = (layer: Element) =>
    new Set(textsIn(layer).flatMap(([, text]) => (/^\d\d?$/.test(text) ? text : []))).size >= FEWEST_NUMBERS;
  const near = [...listsOf(field), ...neighboursOf(field)];
  return [...new Set(near.flatMap((part) => layersOf(part, field)))].find(isCalendar);
}

export function isStillOpen(calendar: Element): boolean {
  return calendar.isConnected && textsIn(calendar).length > 0;
}

export function closeCalendar(calendar: Element, field: Element): AsyncGenerator<Move> {
  return dismiss({ face: faceOf(field), box: () => calendar, isOpen: () => isStillOpen(calendar) }, false);
}

/** Leaving would close suggestions that the user may want to pick from. */
function offersSuggestions(edit: Edit): boolean {
  const { field } = edit;
  if (matches(field, '[role=combobox], [aria-autocomplete]:not([aria-autocomplete=none]), [list]')) {
    if (!/^(dialog|grid)$/.test(field.ariaHasPopup ?? '')) return true;
  }
  return suggestionsNear(edit).length > 0;
}

function suggestionsNear({ field, neighbours }: Edit): Element[] {
  // What comes up beside an invalid field is the reason.
  if (field.ariaInvalid === 'true') return [];
  const canBePicked = (part: Element) =>
    styleOf(part).cursor === 'pointer' ||
    [...lineage(part)]
      .slice(0, 4)
      .some((box) => !contains(box, field) && (isControl(box) || takesPointer(box) || box.localName === 'li'));
  return neighboursOf(field).filter((part) => !neighbours.includes(part) && !isNativeText(part) && canBePicked(part));
}

/** Suggestions without roles have come up, in a layer of their own. */
export function hasDrawnList(edit: Edit): boolean {
  const { field, mutations } = edit;
  if (mutationCount() === mutations || closest(field, '[role=search], search')) return false;
  const cover = elementAtMiddleOf(field);
  // A picker may open as a dialog over its own field.
  const isCovered =
    cover !== null && layersOf(cover, field).length > 0 && closest(cover, wasAddedByThisAction) !== undefined;
  return (isCovered || suggestionsNear(edit).some((part) => layersOf(part, field).length > 0)) && !calendarOf(field);
}

/** A box that an earlier step brought up with the focus in it, as to rename a file. Leaving may cancel it. */
function isInlineEditor({ field, hadFocus }: Edit): boolean {
  const isLabelled = labelsOf(field).length > 0 || field.hasAttribute('aria-labelledby');
  return hadFocus && !isLabelled && (closest(field, wasAddedByAction) !== undefined || !field.ariaLabel);
}

/** Frameworks listen once, further up. */
function isHeardLeaving(field: Element): boolean {
  ask('hints');
  const listens = (on: Element) =>
    hasHint(on, 'blur') || hasHint(on, 'change') || matches(on, '[onblur], [onchange], [onfocusout]');
  return closest(field, listens) !== undefined;
}

export function isAtRest({ field, parts, hadFocus, mutations }: Edit): boolean {
  const mayShowPopup = hadFocus || field.ariaHasPopup !== null || document.querySelector(':popover-open') !== null;
  return !parts && !mayShowPopup && mutationCount() === mutations && !isHeardLeaving(field);
}

export async function* leaveField(edit: Edit, always: boolean): AsyncGenerator<Move> {
  const { field, entries, parts } = edit;
  if (!field.isConnected || !(isNativeText(field) || parts) || edit.way) return;
  const key = entries.keyForLastPart(textIn(field).value);
  if (key && focused() === field) yield { type: 'press', chord: key };

  const holder = focused();
  // After its last digit a segment hands the focus to the next.
  const isInside = contains(parts ? (closest(field, '[role=group]') ?? field) : field, holder);
  if (!(holder instanceof HTMLElement) || !isInside) return;
  await waitWhile(() => field.ariaExpanded === 'true' && field.ariaHasPopup === 'dialog' && !calendarOf(field));
  const calendar = calendarOf(field);
  const stays = () => !isHeardLeaving(field) || offersSuggestions(edit) || isInlineEditor(edit);
  if (!always && !calendar && !parts && stays()) return;
  edit.isDate = calendar !== undefined;
  if (calendar) notePopup(calendar);
  // Some take a typed date only on Enter, and show its text all the same.
  if (calendar && !parts && /\d/.test(edit.text)) yield* pressEnterAlone(faceOf(field));
  holder.blur();
  yield { type: 'wait' };
  if (calendar) {
    yield* closeCalendar(calendar, field);
  } else if (!always) edit.left = holder;
}

export function* comeBack({ left }: Edit): Generator<Move> {
  if (!left?.isConnected || focused() !== document.body) return;
  left.focus({ preventScroll: true });
  yield { type: 'wait' };
}
