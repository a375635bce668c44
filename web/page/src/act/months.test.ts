import { expect, test } from 'vitest';
import { daysIn, monthIn, monthOf, showsDates } from './months';

const LANGUAGES = ['en', 'de', 'fr', 'es', 'pt', 'pl', 'ru', 'fi', 'tr', 'ja', 'zh', 'ko'];
const DAYS = Array.from({ length: 40 }, (_, n) => new Date(Date.UTC(2023, 0, 1 + n * 23)));
const iso = (date) => date.toISOString().slice(0, 10);
const written = (date, language, form) => date.toLocaleString(language, { ...form, timeZone: 'UTC' });

test.each(LANGUAGES)('a heading in %s gives its month', (language) => {
  for (const date of DAYS) {
    for (const month of ['long', 'short', '2-digit']) {
      const heading = written(date, language, { month, year: 'numeric' });
      expect(monthIn(heading, [language]), heading).toBe(monthOf(iso(date)));
    }
  }
});

test.each(LANGUAGES)('a date in %s is its own day, and not the next', (language) => {
  for (const date of DAYS) {
    for (const dateStyle of ['long', 'medium', 'short']) {
      const text = written(date, language, { dateStyle });
      expect(showsDates(text, [iso(date)], [language]), text).not.toBe('no');
      expect(showsDates(text, [iso(new Date(Number(date) + 86_400_000))], [language]), text).toBe('no');
    }
  }
});

test.each([
  ['2027-03-09 14:30', 'surely'],
  ['9. März 2027', 'surely'],
  ['03/09/2027', 'maybe'],
  ['Tue, Mar 9', 'maybe'],
  ['2027-09-03', 'no'],
  ['May 9, 2027', 'no'],
  ['2027-03-09 to 2027-03-12', 'no'],
  ['', 'no'],
])('whether "%s" is 9 March 2027: %s', (text, answer) => {
  expect(showsDates(text, ['2027-03-09'], ['en'])).toBe(answer);
});

test('a range has its days in order, a heading needs its year, and February its leap day', () => {
  expect(showsDates('03/19/2027 - 04/22/2027', ['2027-03-19', '2027-04-22'], ['en'])).toBe('surely');
  expect(showsDates('04/22/2027 - 03/19/2027', ['2027-03-19', '2027-04-22'], ['en'])).toBe('no');
  expect(monthIn('March Su Mo', ['en'])).toBeUndefined();
  expect(['2024-02-01', '2025-02-01', '2025-12-01'].map((day) => daysIn(monthOf(day)))).toEqual([29, 28, 31]);
});
