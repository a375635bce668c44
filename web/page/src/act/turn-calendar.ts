// Brings an open calendar to a month, by its list of years, its sheets of years and months, and its arrows.
import type { Move } from '../../../protocol/inpage';
import { textIn } from '../fields';
import { register } from '../refs/registry';
import { announceChange } from './announce';
import { arrowsAbove, middleOf, monthChoicesAmong, sheetOf, yearsAmong } from './calendar';
import { textsIn } from './face';
import { waitWhile } from './long-list';
import { type Month, monthsNamedIn, yearOf } from './months';

const MOST_TURNS = 48;
/** From days up to years, a century back, and down again. */
const MOST_ZOOMS = 16;
/** Months that are sooner reached through the years. */
const FAR = 24;
const HALF_A_YEAR = 6;

/** Answers with the days of that month, or else with what stood in the way. */
export async function* turnTo(wanted: Month, calendar: Element): AsyncGenerator<Move, Element[] | string> {
  yield* enterYear(yearOf(wanted), calendar);
  let sheet = sheetOf(calendar);
  // With four arrows, two turn by years.
  if (!sheet || (Math.abs(wanted - sheet.month) > FAR && sheet.arrows().length < 4)) yield* zoomTo(wanted, calendar);
  // Only a press tells what an arrow does. Arrows may be drawn anew, so each is known by its place.
  const turns = new Map<number, number>();
  const placeOf = (arrow: Element) => Math.round(middleOf(arrow).x - middleOf(calendar).x);
  for (let count = 0; ; count++) {
    sheet = sheetOf(calendar);
    if (!sheet) return 'does not say which month it shows';
    const from = sheet.month;
    const days = sheet.months[wanted - from];
    if (days) return days;
    if (count === MOST_TURNS) return `is still not at that month after ${MOST_TURNS} turns`;
    const arrow = nextArrow(sheet.arrows(), wanted - from, (one) => turns.get(placeOf(one)));
    if (!arrow) return 'has no arrow that leads on to that month, which may be out of its range';
    const place = placeOf(arrow);
    yield* press(arrow, calendar);
    await waitWhile(() => (sheetOf(calendar)?.month ?? from) === from);
    turns.set(place, (sheetOf(calendar)?.month ?? from) - from);
  }
}

/** Answers whether the calendar then shows other words. */
async function* press(part: Element, calendar: Element): AsyncGenerator<Move, boolean> {
  const words = () => textsIn(calendar).reduce((all, [, text]) => all + text, '');
  const before = words();
  yield { type: 'click', node: register(part).id };
  await waitWhile(() => words() === before);
  return words() !== before;
}

/** A list may offer only the years around its own, so it is asked again from the nearest. */
function* enterYear(year: number, calendar: Element): Generator<Move> {
  for (let count = 0; count < MOST_ZOOMS; count++) {
    const sheet = sheetOf(calendar);
    const shown = sheet ? yearOf(sheet.month) : year;
    const field = sheet?.fields.find((one) => textIn(one).value === String(shown));
    if (shown === year) return;
    if (field instanceof HTMLInputElement && field.matches('[type=number]:read-write')) {
      field.focus();
      field.select();
      for (const chord of String(year)) yield { type: 'press', chord };
    }
    if (!(field instanceof HTMLSelectElement)) return;
    const distance = ({ label }: HTMLOptionElement) => Math.abs(Number(label) - year);
    const offered = [...field.options].filter((option) => !option.disabled && /^\d{4}$/.test(option.label));
    const [nearest] = offered.sort((a, b) => distance(a) - distance(b));
    if (!nearest || nearest.selected) return;
    nearest.selected = true;
    announceChange(field);
    yield { type: 'wait' };
  }
}

/** In many a calendar, a press on the heading shows months, and another years. */
async function* zoomTo(wanted: Month, calendar: Element): AsyncGenerator<Move> {
  const year = yearOf(wanted);
  let hasYear = false;
  for (let count = 0; count < MOST_ZOOMS; count++) {
    const texts = textsIn(calendar);
    const years = yearsAmong(texts);
    const [first, firstYear = ''] = years[0] ?? [];
    let next: Element | undefined;
    if (first) {
      next = years.findLast(([, text]) => Number.parseInt(text, 10) === year)?.[0];
      hasYear = next !== undefined;
      next ??= arrowsAbove(first, calendar).at(year < Number.parseInt(firstYear, 10) ? 0 : -1);
    } else if (hasYear) {
      next = monthChoicesAmong(texts)[wanted % 12];
    } else {
      const heading = sheetOf(calendar)?.heading ?? [];
      [next] =
        texts.find(([, text]) => /\d{4}/.test(text)) ??
        heading.find(([, text]) => monthsNamedIn(text).length > 0) ??
        [];
    }
    if (!next || next === calendar || !(yield* press(next, calendar))) return;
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
