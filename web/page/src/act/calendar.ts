// Reads an open calendar from what it shows: its days, the month above them, and the arrows beside that.
import { isControl } from '../aria/role';
import { backdropIn } from '../dom/ink';
import { closest, contains, matches, parentOf, queryAll } from '../dom/tree';
import { boxOf, isSeen, styleOf } from '../dom/visibility';
import { textIn } from '../fields';
import { textsIn } from './face';
import { daysIn, type Month, monthIn, monthsNamedIn } from './months';

export type Texts = [Element, string][];

const FEWEST_DAYS = 28;
const FEWEST_YEARS = 9;
/** Of the calendar's width. */
const WIDEST_ARROW = 0.3;
/** Words on an arrow, or the name of its glyph in an icon font. Any others may be "Today" or "Clear". */
const DIRECTION = /prev|next|left|right|back|forward/i;
const LIST = 'input, select, [aria-expanded], [aria-haspopup]';

export interface Sheet {
  /** The first that it shows. */
  month: Month;
  /** The days of that month, and of any beside it. */
  months: Element[][];
  /** The lists and boxes above the days. */
  fields: Element[];
  /** The words above the days. */
  heading: Texts;
  /** Found only when asked for, since a sheet is read on every frame of a wait. */
  arrows(): Element[];
}

/** Each run of numbers from 1 to the end of a month. The number of a week may stand at the start of a row. */
export function monthsAmong(texts: Texts): Element[][] {
  const numbers = texts.filter(([, text]) => /^\d\d?$/.test(text));
  const dayAt = (index: number, day: number) => (Number(numbers[index]?.[1]) === day ? numbers[index]?.[0] : undefined);
  const runFrom = (index: number, day: number): Element[] => {
    const own = dayAt(index, day);
    if (!own) return [];
    const next = dayAt(index + 1, day + 1);
    const isInRow = next && middleOf(next).x > middleOf(own).x;
    return [own, ...runFrom(!isInRow && dayAt(index + 2, day + 1) ? index + 2 : index + 1, day + 1)];
  };
  const runs = numbers.map((_, index) => (dayAt(index + 1, 1) ? [] : runFrom(index, 1)));
  return runs.filter((days) => days.length >= FEWEST_DAYS);
}

/** The choices of a calendar that shows years in place of days. */
export function yearsAmong(texts: Texts): Texts {
  const years = texts.filter(([, text]) => /^\d{4}\D?$/.test(text));
  return years.length >= FEWEST_YEARS ? years : [];
}

/** The same for months, from January on. */
export function monthChoicesAmong(texts: Texts): Element[] {
  const words = texts.filter(([, text]) => !/\d{4}/.test(text)).slice(-36);
  const indexOf = (text: string) => monthsNamedIn(text)[0] ?? Number.parseInt(text, 10) - 1;
  const start = words.findLastIndex(([, text]) => indexOf(text) === 0);
  const choices = start < 0 ? [] : words.slice(start, start + 12);
  return choices.length === 12 && monthsAmong(texts).length === 0 ? choices.map(([part]) => part) : [];
}

/** Nothing, if `calendar` shows no days, or they do not fit its heading. */
export function sheetOf(calendar: Element): Sheet | undefined {
  const texts = textsIn(calendar);
  const months = monthsAmong(texts);
  const [days = []] = months;
  const [first] = days;
  if (!first) return undefined;
  const fields = queryAll('input, select', calendar).filter((field) => isAbove(field, first));
  const heading = texts.filter(([part]) => (isSeen(part) && isAbove(part, first)) || contains(part, first));
  const words = [...fields.filter(isSeen).map((field) => textIn(field).value), ...heading.map(([, text]) => text)];
  // The 28th cannot be taken for a month.
  const labelled = closest(days[FEWEST_DAYS - 1] ?? null, (box) => /28/.test(box.ariaLabel ?? ''));
  const month = monthIn(labelled?.ariaLabel ?? '') ?? monthIn(words.filter((text) => !namesDay(text)).join(' '));
  if (month === undefined || daysIn(month) !== days.length) return undefined;
  return { month, months, fields, heading, arrows: () => arrowsAbove(first, calendar) };
}

/** A banner such as "Fri, Jan 15" gives the chosen day, whichever month is shown. */
function namesDay(text: string): boolean {
  return monthsNamedIn(text).length > 0 && /(?<!\d)\d\d?(?!\d)/.test(text);
}

/** From left to right. */
export function arrowsAbove(first: Element, calendar: Element): Element[] {
  const widest = WIDEST_ARROW * boxOf(calendar).width;
  const isArrow = (part: Element) =>
    isAbove(part, first) && isSeen(part) && boxOf(part).width <= widest && isPressable(part) && !doesMore(part);
  const parts = queryAll('*', calendar).filter(isArrow);
  const arrows = parts.filter((part) => !parts.some((outer) => outer !== part && contains(outer, part)));
  return arrows.sort((a, b) => middleOf(a).x - middleOf(b).x);
}

/** It says so, or lies on a colour that no other day of its month has. */
export function looksChosen(day: Element, days: Element[]): boolean {
  const colour = backdropIn(day);
  const isMarked = closest(day, '[aria-selected=true], [aria-pressed=true]') !== undefined;
  return isMarked || days.every((other) => other === day || backdropIn(other) !== colour);
}

export function middleOf(element: Element): { x: number; y: number } {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

function isAbove(part: Element, first: Element): boolean {
  return part.getClientRects().length > 0 && middleOf(part).y < first.getBoundingClientRect().top;
}

function isPressable(part: Element): boolean {
  const parent = parentOf(part);
  const startsPointer = styleOf(part).cursor === 'pointer' && (!parent || styleOf(parent).cursor !== 'pointer');
  return isControl(part) || startsPointer || matches(part, 'a');
}

function doesMore(part: Element): boolean {
  const saysWords = textsIn(part).some(([, text]) => /[\p{L}\p{N}]/u.test(text) && !DIRECTION.test(text));
  return saysWords || matches(part, LIST) || part.querySelector(LIST) !== null;
}
