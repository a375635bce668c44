// Sets a date, or a range of two, that cannot be typed, by clicks in its calendar.
import type { Move } from '../../../protocol/inpage';
import { isEditingHost } from '../aria/role';
import { isReadOnly } from '../aria/state';
import { quote } from '../dom/text';
import { closest, contains, focused } from '../dom/tree';
import { isNativeText, segmentsOf, textIn } from '../fields';
import { wasAddedByThisAction } from '../mutations';
import { notePopup } from '../notices';
import { describe, register } from '../refs/registry';
import { Refused } from '../refusal';
import { isSensitive } from '../secrets';
import { looksChosen, monthChoicesAmong, monthsAmong, sheetOf, yearsAmong } from './calendar';
import { isNoDate } from './dates';
import { calendarOf, closeCalendar, isStillOpen } from './end-entry';
import { faceOf, textsIn } from './face';
import { waitWhile } from './long-list';
import { monthOf, showsDates, showsSeveralDates } from './months';
import { everythingShown, layersOf } from './options';
import { turnTo } from './turn-calendar';

const DAY_OR_RANGE = /^(\d{4}-\d\d-\d\d)(?: (?:-|–|to) (\d{4}-\d\d-\d\d))?$/;

const datesIn = (text: string): string[] => DAY_OR_RANGE.exec(text)?.slice(1).filter(Boolean) ?? [];
const dayOf = (date: string, days: Element[]) => days[Number(date.slice(-2)) - 1];

/** `text` is a date, and only a calendar could put it into `field`. */
export function isPicked(field: Element, text: string): boolean {
  if (datesIn(text).length === 0 || field.matches('textarea, input[type=date]')) return false;
  // Its replies would say what the field holds.
  if (isSensitive(field)) return false;
  if (isNativeText(field)) return isReadOnly(field) || (field.inputMode === 'none' && calendarOf(field) !== undefined);
  const takesKeys = isEditingHost(field) || segmentsOf(field).length > 0 || field.querySelector('input') !== null;
  return !takesKeys && /^(dialog|grid)$/.test(field.ariaHasPopup ?? '');
}

export function showsPicked(field: Element, text: string): boolean {
  return showsDates(textIn(field).value, datesIn(text)) !== 'no';
}

export async function* pickDate(field: Element, text: string): AsyncGenerator<Move> {
  const dates = datesIn(text);
  const before = textIn(field).value;
  checkPickable(field, dates);
  const isShown = showsDates(before, dates);
  if (isShown === 'surely' && !calendarOf(field)) return;
  const calendar = yield* open(field);
  notePopup(calendar);
  const isOpen = () => isStillOpen(calendar);
  // Only the calendar tells 3/9 from 9/3. A second click on a chosen day may clear it.
  if (isShown === 'surely' || (isShown === 'maybe' && dates.every((date) => isChosenIn(calendar, date))))
    return yield* closeCalendar(calendar, field);

  for (const date of dates) {
    const days = isOpen() ? yield* turnTo(monthOf(date), calendar) : 'closed after one day, so it takes no range';
    const day = typeof days === 'string' ? undefined : dayOf(date, days);
    if (!day) throw new Refused('not_actionable', `${date} was not chosen: the calendar ${days}. ${holds(field)}`);
    yield { type: 'click', node: register(day).id };
  }
  await waitWhile(isOpen);
  if (!isOpen()) return;
  if (textIn(field).value !== before && showsPicked(field, text)) return yield* closeCalendar(calendar, field);
  const why = 'the day may be disabled, or the calendar, which is still open, may want it confirmed';
  throw new Refused('value_rejected', `a click did not choose ${text}: ${why}. ${holds(field)}`);
}

function holds(field: Element): string {
  return `${describe(field)} now shows ${quote(textIn(field).value)}`;
}

function checkPickable(field: Element, dates: string[]): void {
  const impossible = dates.find(isNoDate);
  if (impossible) throw new Refused('value_rejected', `there is no day ${impossible}`);
  // One click would drop the range that it has.
  if (dates.length === 1 && showsSeveralDates(textIn(field).value))
    throw new Refused('value_rejected', `${describe(field)} holds a range: give both days, as 2027-03-09 - 2027-03-12`);
}

function isChosenIn(calendar: Element, date: string): boolean {
  const sheet = sheetOf(calendar);
  const days = sheet?.months[monthOf(date) - sheet.month] ?? [];
  const day = dayOf(date, days);
  return day !== undefined && looksChosen(day, days);
}

async function* open(field: Element): AsyncGenerator<Move, Element> {
  const near = calendarOf(field);
  const isInUse = (calendar: Element) =>
    [faceOf(field), calendar].some((box) => contains(box, focused())) ||
    field.ariaExpanded === 'true' ||
    closest(calendar, wasAddedByThisAction) !== undefined;
  if (near && isInUse(near)) return near;
  const shownBefore = everythingShown();
  const newCalendar = () => {
    const texts = textsIn(document.body).filter(([part]) => !shownBefore.has(part));
    const choice = monthsAmong(texts)[0]?.[0] ?? yearsAmong(texts)[0]?.[0] ?? monthChoicesAmong(texts)[0];
    const layers = choice ? layersOf(choice, field) : [];
    return layers.find(sheetOf) ?? layers.at(-1);
  };
  yield { type: 'click', node: register(field).id };
  await waitWhile(() => !newCalendar());
  const calendar = newCalendar();
  if (calendar) return calendar;
  throw new Refused('not_actionable', `${describe(field)} takes no text, and a click on it opened no calendar`);
}
