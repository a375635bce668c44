// Dates and times, which a field may want in another form than they were written in.

export const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const DATE_PATTERN = /(?<![\w/.-])(dd?|mm?|yyyy)([-/. ])(dd?|mm?)\2(dd?|mm?|yyyy)(?![\w/-]|.? ?h+:)/i;

/** Such as 2027-02-30. */
export function isNoDate(text: string): boolean {
  const day = ISO_DATE.exec(text)?.[3];
  return day !== undefined && new Date(`${text}T00:00Z`).getUTCDate() !== Number(day);
}

/** An ISO date as the first pattern in `hints` asks, such as `dd.mm.yyyy`. Any other text, and any other pattern, changes nothing. */
export function inDatePattern(text: string, hints: string): string {
  const [pattern = ''] = DATE_PATTERN.exec(hints) ?? [];
  const [, y, m, d] = ISO_DATE.exec(text) ?? [];
  const parts: Record<string, string | undefined> = { y, m, d };
  if (!y || isNoDate(text) || !/yyyy/i.test(pattern)) return text;
  return pattern.toLowerCase().replace(/([ymd])\1*/g, (_, unit: string) => parts[unit] ?? '');
}

/** "2:30 pm" gives "14:30". */
export function on24HourClock(time: string): string {
  const [, hour, rest = ':00', half] = /^(0?[1-9]|1[0-2])((?::\d\d){1,2})?\s*([ap])\.?m\.?$/i.exec(time.trim()) ?? [];
  if (!half) return time.replace(/^\d:/, '0$&');
  return String((Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0)).padStart(2, '0') + rest;
}

/** A text that ends in "14:30" then ends in "2:30 PM". */
export function on12HourClock(text: string): string {
  const convert = (_: string, hour: string, rest: string) =>
    `${Number(hour) % 12 || 12}${rest} ${Number(hour) < 12 ? 'AM' : 'PM'}`;
  return text.replace(/(?<![\d:])([01]?\d|2[0-3])((?::\d\d){1,2})\s*$/, convert);
}

/** Months since the start of year 0, so that two can be subtracted. */
export type Month = number;

export const monthOf = (isoDate: string): Month => 12 * Number(isoDate.slice(0, 4)) + Number(isoDate.slice(5, 7)) - 1;
export const yearOf = (month: Month): number => Math.floor(month / 12);
export const daysIn = (month: Month): number => new Date(Date.UTC(yearOf(month), (month % 12) + 1, 0)).getUTCDate();

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);

const knownNames = new Map<string, Map<string, number>>();

/** From 0 to 11, by the words that a language has for them alone and within a date. */
function monthNames(language: string): Map<string, number> {
  const names = knownNames.get(language) ?? new Map<string, number>();
  if (names.size > 0) return names;
  for (const month of ['long', 'short'] as const) {
    for (const day of [undefined, 'numeric'] as const) {
      const format = new Intl.DateTimeFormat(language, { month, day, calendar: 'gregory' });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(new Date(2000, index, 15)).find(({ type }) => type === 'month')?.value ?? '';
        if (!/\d/.test(name)) names.set(wordsIn(name).at(-1) ?? '', index);
      }
    }
  }
  knownNames.set(language, names);
  return names;
}

function pageLanguages(): string[] {
  const [declared] = /^[a-z]{2,3}(?![a-z])/i.exec(document.documentElement.lang) ?? [];
  return [...(declared ? [declared] : []), navigator.language, 'en'];
}

/** The months that `text` names, in its order. */
function monthsNamedIn(text: string, languages: string[]): number[] {
  const names = languages.map(monthNames);
  return wordsIn(text).flatMap((word) => names.find((known) => known.has(word))?.get(word) ?? []);
}

/** The month of a calendar's heading, such as "March 2027", "2027-03" or "2027年 3月". */
export function monthIn(heading: string, languages = pageLanguages()): Month | undefined {
  const numbers = numbersIn(heading);
  const year = numbers.find((number) => number >= 1000);
  const [named] = monthsNamedIn(heading, languages);
  const index = named ?? (numbers.find((number) => number >= 1 && number <= 12) ?? 0) - 1;
  return year === undefined || index < 0 ? undefined : 12 * year + index;
}

/** Whether `text` is that one day, in any order of its parts and with or without a time. */
export function showsDate(text: string, isoDate: string, languages = pageLanguages()): boolean {
  const [year = 0, month = 0, day = 0] = numbersIn(isoDate);
  const inOrder = (numbers: number[]) => numbers.toSorted((a, b) => a - b).join();
  const shown = inOrder(numbersIn(text.replace(/\d+(:\d+)+/, '')));
  const isNamed = monthsNamedIn(text, languages).includes(month - 1);
  return [year, year % 100].some((years) => shown === inOrder(isNamed ? [years, day] : [years, month, day]));
}
