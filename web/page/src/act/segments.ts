// Dates and times that a page draws as a row of spin buttons, each of which takes digits as keys.
import type { Move } from '../../../protocol/inpage';
import { tidy } from '../dom/text';
import { segmentsOf } from '../fields';
import { describe } from '../refs/registry';
import { Refused } from '../refusal';
import { ISO_DATE, isNoDate, on12HourClock } from './dates';
import type { Edit } from './edit';
import { guardKeys } from './guard';

const PERIOD = /\b[ap]m\b/i;
const LONGEST_SEGMENT = 4;

/** What to type into each segment. An ISO date fits any order of them; other numbers are taken as they stand. */
export function partsFor(field: Element, text: string): string[] {
  const segments = segmentsOf(field);
  if (!text.trim()) return segments.map(() => '');
  const refuse = (what: Element, form: string) =>
    new Refused('value_rejected', `${describe(what)} takes ${form}; it was left as it was`);
  const parts: string[] = [];
  const endsWithPeriod = PERIOD.test(segments.at(-1)?.textContent ?? '');
  for (const token of (endsWithPeriod ? on12HourClock(text) : text).match(/\d{4}-\d\d-\d\d|\d+|[ap]m/gi) ?? []) {
    const [, year, month, day] = ISO_DATE.exec(token) ?? [];
    const scales = segments.slice(parts.length, parts.length + 3).map((segment) => Number(segment.ariaValueMax));
    if (isNoDate(token)) throw refuse(field, 'only a date that exists');
    if (!year || !month || !day) parts.push(token);
    else if (scales.length < 3) parts.push(year, month, day);
    else parts.push(...scales.map((most) => (most > 31 ? year : most > 13 ? day : month)));
  }
  if (parts.length !== segments.length) {
    const shortcut = segments.length < 3 ? '' : ', where three may be written as one date like 2027-03-09';
    throw refuse(field, `a value for each of ${segments.map(describe).join(', ')}${shortcut}`);
  }
  for (const [index, segment] of segments.entries()) {
    // The last day depends on the month, which may be yet to change.
    const most = Number(segment.ariaValueMax ?? Infinity);
    if (Number(parts[index]) > (most >= 28 ? Math.max(most, 31) : Math.max(most, 12)))
      throw refuse(segment, `at most ${most}`);
  }
  return parts;
}

function holds(segment: Element, part: string): boolean {
  const shown = tidy(segment.textContent ?? '').replace(/\p{Cf}/gu, '');
  if (!/\d/.test(part)) return part ? shown.toLowerCase() === part.toLowerCase() : !/\d/.test(shown);
  // A month may be shown by its name.
  return Number(/\d/.test(shown) ? shown : (segment.ariaValueNow ?? Number.NaN)) === Number(part);
}

export function holdsParts(field: Element, parts: string[]): boolean {
  return segmentsOf(field).every((segment, index) => holds(segment, parts[index] ?? ''));
}

export function* typeSegments({ field, parts = [] }: Edit): Generator<Move> {
  // A day may be cut to the length of a month that is typed after it, so it gets a second turn.
  for (let turn = 0; turn < 2; turn++) {
    for (const [index, part] of parts.entries()) {
      const segment = segmentsOf(field)[index];
      if (!(segment instanceof HTMLElement) || holds(segment, part)) continue;
      segment.focus();
      yield { type: 'wait' };
      if (part) {
        guardKeys(undefined, () => undefined);
        yield { type: 'type', text: /\d/.test(part) ? part : part.charAt(0) };
      }
      for (let left = LONGEST_SEGMENT; !part && left > 0 && !holds(segment, ''); left--) {
        yield { type: 'press', chord: 'Backspace' };
      }
    }
  }
}
