// Decides whether a row still stands for the same thing, from its pieces of text then and now.

const CLOCK = new RegExp(
  [
    '\\d{1,2}:\\d{2}(:\\d{2})?([.,]\\d+)?( ?[ap]\\.?m\\b\\.?)?',
    '\\b(\\d+([.,]\\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?)\\b ?)+(ago|left)?',
    '\\b(an?|a few|\\d+) ?(seconds?|minute|hour|d|days?|weeks?) ago|\\bjust now',
    '\\d+ ?(秒|分钟|小时|天)前|刚刚',
  ].join('|'),
  'gi',
);
/** Seconds or milliseconds since 1970. */
const TIMESTAMP = /\b\d{10}(\d{3})?\b/g;
const HOUR = 3_600_000;
/** "(3)", "12%" or "4 votes". */
const COUNTER = /\(\d+\)|\d[\d.,]* ?%|(?<=^|[,;·(–—-] ?)\d[\d.,]*k? (?=\p{Ll})/gu;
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

export interface Evidence {
  /** The piece at this index was seen to change on its own. */
  ticks(index: number): boolean;
  /** Another row has the same words, so only numbers tell them apart. */
  hasTwin(): boolean;
}

export function isSameItem(before: string[], now: string[], evidence: Evidence): boolean {
  // Text may be added to a row, such as a badge, as long as all that was there remains.
  if (now.length !== before.length) {
    const present = new Set(now.map(withoutClocks));
    return before.length > 0 && before.every((piece) => present.has(withoutClocks(piece)));
  }
  const label = before.findIndex(isLabel);
  return before.every((old, index) => {
    const piece = now[index] ?? '';
    if (old === piece) return true;
    if (label < 0 || wording(old) !== wording(piece)) return false;
    const uncounted = (text: string) => withoutClocks(text).replace(COUNTER, '~').replace(/s\b/g, '');
    const onlyCounts = uncounted(old) === uncounted(piece);
    // In a label as short as "Order 17", the number is the name, however often it changes.
    if ((index !== label || old.split(' ').length > 3) && evidence.ticks(index)) return true;
    if (onlyCounts) return evidence.ticks(index) || !evidence.hasTwin();
    return index > label && !IDENTIFIER.test(old) && !evidence.hasTwin();
  });
}
