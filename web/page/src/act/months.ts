// Tells which month or day a page's words name, in the page's language.

/** Months since the start of year 0, so that two can be subtracted. */
export type Month = number;

export const monthOf = (isoDate: string): Month => 12 * Number(isoDate.slice(0, 4)) + Number(isoDate.slice(5, 7)) - 1;
export const yearOf = (month: Month): number => Math.floor(month / 12);
export const daysIn = (month: Month): number => new Date(Date.UTC(yearOf(month), (month % 12) + 1, 0)).getUTCDate();

/** A calendar often speaks another language than its page declares. Only the full names of these are tried. */
const COMMON_LANGUAGES = 'de fr es pt it nl sv da nb fi pl cs ro hu tr id ru uk el'.split(' ');

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);
const withoutTime = (text: string): string => text.replace(/\d+(:\d+)+/g, '');

const knownNames = new Map<string, Map<string, number>>();

/** From 0 to 11, by the words that a language has for them alone and within a date. */
function monthNames(language: string, month: 'long' | 'short'): Map<string, number> {
  const names = knownNames.get(language + month) ?? new Map<string, number>();
  if (names.size > 0) return names;
  for (const day of [undefined, 'numeric'] as const) {
    const format = new Intl.DateTimeFormat(language, { month, day, calendar: 'gregory' });
    for (let index = 0; index < 12; index++) {
      const name = format.formatToParts(new Date(2000, index, 15)).find(({ type }) => type === 'month')?.value ?? '';
      if (!/\d/.test(name)) names.set(wordsIn(name).at(-1) ?? '', index);
    }
  }
  knownNames.set(language + month, names);
  return names;
}

function pageLanguages(): string[] {
  const [declared] = /^[a-z]{2,3}(?![a-z])/i.exec(document.documentElement.lang) ?? [];
  return [...(declared ? [declared] : []), navigator.language, 'en'];
}

/** The months that `text` names, in its order. */
export function monthsNamedIn(text: string, languages = pageLanguages()): number[] {
  const names = [
    ...languages.flatMap((language) => [monthNames(language, 'long'), monthNames(language, 'short')]),
    ...COMMON_LANGUAGES.map((language) => monthNames(language, 'long')),
  ];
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

export function showsSeveralDates(text: string): boolean {
  return numbersIn(withoutTime(text)).length > 3;
}

/** Whether `text` is these days, with or without a time. It is only `maybe` if it could be others too, as 03/09 could. */
export function showsDates(text: string, isoDates: string[], languages = pageLanguages()): 'surely' | 'maybe' | 'no' {
  const numbers = numbersIn(withoutTime(text));
  const named = monthsNamedIn(text, languages);
  const size = numbers.length / isoDates.length;
  const fits = isoDates.map((date, at) => {
    const [year = 0, month = 0, day = 0] = numbersIn(date);
    const shown = numbers.slice(at * size, (at + 1) * size).join();
    const isOneOf = (...orders: number[][]) => orders.some((order) => order.join() === shown);
    const short = year % 100;
    if (named.includes(month - 1))
      return { isSure: isOneOf([day, year], [year, day]), mayBe: isOneOf([day, short], [short, day], [day]) };
    const endsInYear = isOneOf([day, month, year], [month, day, year]);
    const hasShortYear = isOneOf([day, month, short], [month, day, short], [short, month, day]);
    return {
      isSure: isOneOf([year, month, day]) || (endsInYear && (day > 12 || day === month)),
      mayBe: endsInYear || hasShortYear || isOneOf([day, month], [month, day]),
    };
  });
  if (fits.every(({ isSure }) => isSure)) return 'surely';
  return fits.every(({ isSure, mayBe }) => isSure || mayBe) ? 'maybe' : 'no';
}
