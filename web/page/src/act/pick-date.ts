// Sets a date that cannot be typed, by clicks in its calendar.
import type { Move } from '../../../protocol/inpage';
import { isEditingHost } from '../aria/role';
import { isReadOnly } from '../aria/state';
import { contains, focused } from '../dom/tree';
import { isNativeText, segmentsOf, textIn } from '../fields';
import { notePopup } from '../notices';
import { describe, register } from '../refs/registry';
import { Refused } from '../refusal';
import { announceChange } from './announce';
import { daysAmong, middleOf, type Sheet, sheetOf } from './calendar';
import { ISO_DATE, isNoDate, type Month, monthOf, showsDate, yearOf } from './dates';
import { dismiss } from './dismiss';
import { calendarOf } from './end-entry';
import { faceOf, textsIn } from './face';
import { waitWhile } from './long-list';
import { everythingShown, layersOf } from './options';

const MOST_TURNS = 48;
const HALF_A_YEAR = 6;

/** `text` is a date, and only a calendar could put it into `field`. */
export function isPicked(field: Element, text: string): boolean {
  if (!ISO_DATE.test(text)) return false;
  if (isNativeText(field)) return isReadOnly(field) && field.matches('input:not([type=date])');
  const takesKeys = isEditingHost(field) || segmentsOf(field).length > 0 || field.querySelector('input') !== null;
  return !takesKeys && /^(dialog|grid)$/.test(field.ariaHasPopup ?? '');
}

export async function* pickDate(field: Element, date: string): AsyncGenerator<Move> {
  if (isNoDate(date)) throw new Refused('value_rejected', `there is no day ${date}`);
  const calendar = yield* open(field);
  notePopup(calendar);
  const isOpen = () => calendar.isConnected && textsIn(calendar).length > 0;
  const close = (cancels: boolean) => dismiss({ face: faceOf(field), box: () => calendar, isOpen }, cancels);
  const wanted = monthOf(date);
  // A calendar opens at the chosen month, which tells 3/9 from 9/3. A second click on its day may clear it.
  if (showsDate(textIn(field).value, date) && sheetOf(calendar)?.month === wanted) return yield* close(true);

  const sheet = yield* turnTo(wanted, calendar);
  const day = sheet?.month === wanted ? sheet.days[Number(date.slice(-2)) - 1] : undefined;
  if (!day) {
    const why = sheet ? `did not turn to ${date.slice(0, 7)}` : 'does not say which month it shows';
    throw new Refused('not_actionable', `the calendar of ${describe(field)} ${why}, and no day was chosen`);
  }
  yield { type: 'click', node: register(day).id };
  await waitWhile(isOpen);
  if (!isOpen()) return;
  if (showsDate(textIn(field).value, date)) return yield* close(false);
  throw new Refused(
    'value_rejected',
    `${describe(field)} did not take ${date} on a click: its calendar is still open, and may want it confirmed`,
  );
}

async function* open(field: Element): AsyncGenerator<Move, Element> {
  const isInUse = contains(faceOf(field), focused()) || field.ariaExpanded === 'true';
  const openAlready = isInUse ? calendarOf(field) : undefined;
  if (openAlready) return openAlready;
  const shownBefore = everythingShown();
  const newCalendar = () => {
    const [day] = daysAmong(textsIn(document.body).filter(([part]) => !shownBefore.has(part)));
    return day && layersOf(day, field).find((layer) => sheetOf(layer) || layer === layersOf(day, field).at(-1));
  };
  yield { type: 'click', node: register(field).id };
  await waitWhile(() => !newCalendar());
  const calendar = newCalendar();
  if (calendar) return calendar;
  throw new Refused('not_actionable', `${describe(field)} takes no text, and a click on it opened no calendar`);
}

/** Answers with the sheet that it ended on. */
async function* turnTo(wanted: Month, calendar: Element): AsyncGenerator<Move, Sheet | undefined> {
  yield* enterYear(yearOf(wanted), sheetOf(calendar));
  // Only a press tells what an arrow does. Arrows may be drawn anew, so each is known by its place.
  const turns = new Map<number, number>();
  const placeOf = (arrow: Element) => Math.round(middleOf(arrow).x - middleOf(calendar).x);
  let sheet = sheetOf(calendar);
  for (let count = 0; sheet && sheet.month !== wanted && count < MOST_TURNS; count++) {
    const from = sheet.month;
    const arrow = nextArrow(sheet.arrows, wanted - from, (one) => turns.get(placeOf(one)));
    if (!arrow) break;
    const place = placeOf(arrow);
    yield { type: 'click', node: register(arrow).id };
    await waitWhile(() => (sheetOf(calendar)?.month ?? from) === from);
    sheet = sheetOf(calendar);
    turns.set(place, (sheet?.month ?? from) - from);
  }
  return sheet;
}

/** A birthday is hundreds of months away. */
function* enterYear(year: number, sheet: Sheet | undefined): Generator<Move> {
  if (!sheet) return;
  const shown = String(yearOf(sheet.month));
  const field = sheet.fields.find((one) => textIn(one).value === shown);
  if (!field || shown === String(year)) return;
  if (field instanceof HTMLSelectElement) {
    const option = [...field.options].find(({ label, disabled }) => label === String(year) && !disabled);
    if (!option) return;
    option.selected = true;
    announceChange(field);
    yield { type: 'wait' };
  } else if (field instanceof HTMLInputElement && field.type === 'number' && field.matches(':read-write')) {
    field.focus();
    field.select();
    for (const chord of String(year)) yield { type: 'press', chord };
  }
}

/** A known arrow that gets nearer, else the likeliest of the rest: back is on the left, and years are outermost. */
function nextArrow(arrows: Element[], distance: number, turnOf: (arrow: Element) => number | undefined) {
  const leftAfter = (arrow: Element) => Math.abs(distance - (turnOf(arrow) ?? 0));
  const [best] = arrows.toSorted((a, b) => leftAfter(a) - leftAfter(b));
  if (best && leftAfter(best) < Math.abs(distance)) return best;
  const inwards = distance < 0 ? arrows : arrows.toReversed();
  const half = inwards.slice(0, Math.floor(inwards.length / 2));
  const likeliest = Math.abs(distance) > HALF_A_YEAR ? half : half.toReversed();
  return [...likeliest, ...inwards].find((arrow) => turnOf(arrow) === undefined);
}
