// Decides whether a row still stands for the same thing, from its pieces of text then and now.

const CLOCK = new RegExp(
  [
    '\\d{1,2}:\\d{2}(:\\d{2})?([.,]\\d+)?( ?[ap]\\.?m\\b\\.?)?',
    '\\b(\\d+([.,]\\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?)\\b ?)+(ago|left)?',
    '\\b(an?|a few|\\d+) ?(seconds?|minute|hour|d|days?|weeks?) ago|\\b(just )?now\\b',
    '\\d+ ?(秒|分钟|小时|天)前|刚刚',
  ].join('|'),
  'gi',
);
/** Seconds or milliseconds since 1970. */
const TIMESTAMP = /\b\d{10}(\d{3})?\b/g;
const HOUR = 3_600_000;
/** A time that is counted from now, and so changes by any step. */
const RELATIVE = /ago|left|now|前|刚刚/i;
const CURRENCY = 'dollar|euro|pound|franc|peso|rupee|yuan|yen|usd|eur|gbp|chf|cny|jpy|inr';
/** "(3)", "12%" or "4 votes", but not "4 kg" or "4 euros". */
const COUNTER = new RegExp(
  `\\(\\d+\\)|\\d[\\d.,]* ?%|(?<=^|[,;·(–—-] ?)\\d[\\d.,]*k? (?=\\p{Ll}{3})(?!${CURRENCY})`,
  'gu',
);
/** Amounts and dates, which are no counts however little they change. */
const NO_COUNT = new RegExp(
  `\\p{Sc}|\\d[.,/]\\d|[元円원月日]|\\b(${CURRENCY}|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`,
  'iu',
);
export const IDENTIFIER = /#\s?\d|\p{L}[-_]?\d|^\d{4,}$|\d-\d/u;

export function withoutClocks(text: string): string {
  const unlessNow = (digits: string) => (Math.abs(Number(digits.padEnd(13, '0')) - Date.now()) < HOUR ? '~' : digits);
  return text.replace(CLOCK, '~').replace(TIMESTAMP, unlessNow).trim();
}

/** The words alone, which counting does not change. */
export function wording(text: string): string {
  return withoutClocks(text)
    .replace(/\d[\d.,]*( \p{Ll}+?)s?\b/gu, '0$1')
    .replace(/\d[\d.,]*/g, '0');
}

/** It names something, where a clock or a bare count does not. */
export function isLabel(text: string): boolean {
  return /\p{L}/u.test(withoutClocks(text).replace(/^\d[\d.,]*k? \p{Ll}+$/u, ''));
}

/** By one in the last place, as from 00:59 to 01:00. */
function isOneStepOn(old: string, now: string): boolean {
  const reading = (text: string) => (text.match(/\d+/g) ?? []).reduce((sum, part) => sum * 60 + Number(part), 0);
  return Math.abs(reading(old) - reading(now)) === 1;
}

/** A time that jumps, and was never seen to tick, is another appointment and no clock. */
function timesRanOn(old: string, now: string): boolean {
  const times = (text: string) => (text.match(CLOCK) ?? []).filter((time) => !RELATIVE.test(time));
  const [before, after] = [times(old), times(now)];
  return (
    before.length === after.length &&
    before.every((time, index) => time === after[index] || isOneStepOn(time, after[index] ?? ''))
  );
}

/** The same text, with any clock in it read later. */
export function isLaterReading(old: string, now: string, ticks: () => boolean): boolean {
  return old === now || (withoutClocks(old) === withoutClocks(now) && (timesRanOn(old, now) || ticks()));
}

export interface Evidence {
  /** The piece at this index was seen to change on its own. */
  ticks(index: number): boolean;
  /** Another row has the same words, so only numbers tell them apart. */
  hasTwin(): boolean;
  /** The running action changed a quantity in this row, from which its amounts follow. */
  hasNewEntry(): boolean;
  /** The item holds records, and this is their number. */
  countsRecords(text: string): boolean;
}

export function isSameItem(before: string[], now: string[], evidence: Evidence): boolean {
  // Text may be added to a row, such as a badge, as long as all that was there remains.
  if (now.length !== before.length) {
    const remains = (old: string) =>
      now.some((piece, index) => isLaterReading(old, piece, () => evidence.ticks(index)));
    return before.length > 0 && before.every(remains);
  }
  const label = before.findIndex(isLabel);
  return before.every((old, index) => {
    const piece = now[index] ?? '';
    if (old === piece) return true;
    if (label < 0 || wording(old) !== wording(piece)) return false;
    if (evidence.countsRecords(piece)) return true;
    const uncounted = (text: string) => withoutClocks(text).replace(COUNTER, '~').replace(/s\b/g, '');
    const onlyCounts = uncounted(old) === uncounted(piece);
    // In a label as short as "Order 17", the number is the name, however often it changes.
    if ((index !== label || old.split(' ').length > 3) && evidence.ticks(index)) return true;
    if (onlyCounts) return evidence.ticks(index) || (timesRanOn(old, piece) && !evidence.hasTwin());
    const counted = !NO_COUNT.test(old) && isOneStepOn(old, piece);
    return index > label && !IDENTIFIER.test(old) && (counted || evidence.hasNewEntry()) && !evidence.hasTwin();
  });
}
