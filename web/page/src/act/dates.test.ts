import { expect, test } from 'vitest';
import { daysIn, monthIn, monthOf, showsDate } from './dates';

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
      expect(showsDate(text, iso(date), [language]), text).toBe(true);
      expect(showsDate(text, iso(new Date(Number(date) + 86_400_000)), [language]), text).toBe(false);
    }
  }
});

test('a range, another month and a heading with no year are none of these', () => {
  expect(showsDate('2027-03-09 14:30', '2027-03-09', ['en'])).toBe(true);
  expect(showsDate('2027-03-09 to 2027-03-12', '2027-03-09', ['en'])).toBe(false);
  expect(showsDate('May 9, 2027', '2027-03-09', ['en'])).toBe(false);
  expect(monthIn('March Su Mo', ['en'])).toBeUndefined();
  expect(['2024-02-01', '2025-02-01', '2025-12-01'].map((day) => daysIn(monthOf(day)))).toEqual([29, 28, 31]);
});
