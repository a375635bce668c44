// What a field holds after an entry, and what else the page made of the text.
import type { FieldText } from '../../../protocol/inpage';
import { isEditingHost } from '../aria/role';
import { focused } from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { codeEditorAround, isNativeText, type NativeText, segmentsOf, textIn } from '../fields';
import { successorOf } from '../refs/registry';
import { isSensitive, rememberSensitive } from '../secrets';
import { isNoDate } from './dates';
import { type Edit, lastKeys } from './edit';
import { hasDrawnList, isAtRest } from './end-entry';
import { faceOf } from './face';
import { showsPicked } from './pick-date';
import { holdsParts } from './segments';
import { isDrawnSlider } from './slider';
import { isSetByLabel, showsLabel } from './slider-labels';
import { wholeTextIn } from './whole-text';

/** A card number comes in fours, and a licence key in fives. */
const LONGEST_PART = 5;

/** Reading an editor may move its caret, so that is left until the page has settled for good. */
export function readNativeBack(): FieldText | null {
  const { edited } = lastKeys();
  return edited && isNativeText(edited) && !codeEditorAround(edited) ? readBack() : null;
}

export function readBack(): FieldText {
  const { edit, edited, typedInto } = lastKeys();
  const field = edited?.isConnected ? edited : edited && successorOf(edited);
  const { value, partial, fits = null } = field ? heldBy(field, edit) : { value: null, partial: false };
  const others = [...typedInto].filter((other) => other.isConnected).filter(isNativeText);
  if (edited && isSensitive(edited)) others.forEach(rememberSensitive);
  // A date with a segment still to fill is invalid too.
  const isWholeDate =
    edit?.isDate || /^(dialog|grid)$/.test(field?.ariaHasPopup ?? '') || (edit?.parts?.length ?? 0) > 1;
  const isRefusedDate = (date: Element) =>
    isWholeDate && (isNoDate(value ?? '') || [date, ...segmentsOf(date)].some((part) => part.ariaInvalid === 'true'));
  return {
    value,
    partial,
    fits,
    spread:
      others.some((other) => other !== field) && isOneEntry(others)
        ? others.map((other) => other.value).join('')
        : null,
    entries: edit?.entries.made(value ?? '') ?? [],
    handed_on: edit?.entries.areAllHandedOn(value ?? '') ?? false,
    refused: Boolean(field && edit?.text && (isOffScale(field) || isRefusedDate(field))),
    searches: Boolean(field && value) && !edit?.isDate && edit?.way !== 'calendar' && isSearch(field, edit),
    is_at_rest: edit !== undefined && isAtRest(edit),
  };
}

/** In a form that validates, that stops the submit, which then says so. Elsewhere the page goes on with the old number. */
function isOffScale(field: Element): boolean {
  if (field.role === 'spinbutton' && field.ariaValueNow !== null) {
    const now = Number(field.ariaValueNow);
    if (now < Number(field.ariaValueMin ?? now) || now > Number(field.ariaValueMax ?? now)) return true;
  }
  if (!(field instanceof HTMLInputElement) || field.type !== 'number' || field.form?.noValidate === false) return false;
  return field.validity.rangeOverflow || field.validity.rangeUnderflow;
}

/** A field that we did not leave may yet drop its text, unless it is a search box. */
function isSearch(field: Element | undefined, edit: Edit | undefined): boolean {
  if (!field) return false;
  if (field.role !== 'combobox') return edit?.field === field && isNativeText(field) && !edit.way && hasDrawnList(edit);
  return (
    field.ariaExpanded === 'true' ||
    (focused() === field && faceOf(field) !== field && !field.closest('[role=search], search'))
  );
}

function heldBy(field: Element, edit: Edit | undefined): { value: string | null; partial: boolean; fits?: boolean } {
  if (edit?.parts) return holdsParts(field, edit.parts) ? { value: edit.text, partial: false } : textIn(field);
  if (edit?.way === 'calendar') return { ...textIn(field), fits: showsPicked(field, edit.text) };
  // At its start, a slider's label may not have told that it stands for another number.
  if (edit && (edit.way === 'label' || isSetByLabel(field, edit.text)))
    return { value: field.ariaValueText, partial: false, fits: showsLabel(field, edit.text) };
  if (isDrawnSlider(field)) return { value: field.ariaValueNow, partial: false };
  // A canvas editor's input is out of sight, and what it holds says nothing of the document.
  const isText = isEditingHost(field) || isNativeText(field);
  const isReadable = codeEditorAround(field) || (isText && (isSeen(field) || field.matches('input')));
  // After plain keys the caret must stay where it is.
  return isReadable ? (edit ? wholeTextIn(field) : textIn(field)) : { value: null, partial: false };
}

/** The boxes of a code or a phone number hand on when they are full. Any other field that took the rest stole the focus. */
function isOneEntry(boxes: NativeText[]): boolean {
  const handsOn = (box: NativeText, next: NativeText | undefined) =>
    !next ||
    box.value.length === box.maxLength ||
    (box.type === next.type && box.value.length <= LONGEST_PART && Math.abs(box.value.length - next.value.length) <= 2);
  return boxes.every((box, index) => handsOn(box, boxes[index + 1]));
}
