// Reads an open calendar from what it shows: its days, the month above them, and the arrows beside that.
import { isControl } from '../aria/role';
import { contains, matches, parentOf, queryAll } from '../dom/tree';
import { boxOf, isSeen, styleOf } from '../dom/visibility';
import { textIn } from '../fields';
import { daysIn, type Month, monthIn } from './dates';
import { textsIn } from './face';

const FEWEST_DAYS = 28;
/** An arrow is no wider than this many days. */
const WIDEST_ARROW = 2;

export interface Sheet {
  month: Month;
  /** From the first to the last. */
  days: Element[];
  /** The lists and boxes above the days. */
  fields: Element[];
  /** From left to right. */
  arrows: Element[];
}

/** The first run of numbers from 1 to the end of a month. The number of a week may stand between two of them. */
export function daysAmong(texts: [Element, string][]): Element[] {
  const numbers = texts.filter(([, text]) => /^\d\d?$/.test(text));
  for (const [start, [first, text]] of numbers.entries()) {
    if (Number(text) !== 1) continue;
    const days = [first];
    for (let at = start; ; ) {
      const isNext = (index: number) => Number(numbers[index]?.[1]) === days.length + 1;
      at = [at + 2, at + 1].find(isNext) ?? -1;
      const [day] = numbers[at] ?? [];
      if (!day) break;
      days.push(day);
    }
    if (days.length >= FEWEST_DAYS) return days;
  }
  return [];
}

/** The first month that `calendar` shows, unless its heading and its days disagree. */
export function sheetOf(calendar: Element): Sheet | undefined {
  const texts = textsIn(calendar);
  const days = daysAmong(texts);
  const [first] = days;
  if (!first) return undefined;
  const isAbove = (part: Element) => isSeen(part) && middleOf(part).y < boxOf(first).top;
  const fields = queryAll('input, select', calendar).filter(isAbove);
  const words = texts.filter(([part]) => isAbove(part) || contains(part, first)).map(([, text]) => text);
  const month = monthIn([...fields.map((field) => textIn(field).value), ...words].join(' '));
  if (month === undefined || daysIn(month) !== days.length) return undefined;
  const places = days.map((day) => middleOf(day).x);
  const widest = (WIDEST_ARROW * (Math.max(...places) - Math.min(...places))) / 6;
  const isArrow = (part: Element) => {
    const { width } = part.getBoundingClientRect();
    return width > 0 && width <= widest && isAbove(part) && isPressable(part) && !opensMore(part);
  };
  const parts = queryAll('*', calendar).filter(isArrow);
  const arrows = parts.filter((part) => !parts.some((outer) => outer !== part && contains(outer, part)));
  return { month, days, fields, arrows: arrows.sort((a, b) => middleOf(a).x - middleOf(b).x) };
}

export function middleOf(element: Element): { x: number; y: number } {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

function isPressable(part: Element): boolean {
  const parent = parentOf(part);
  const startsPointer = styleOf(part).cursor === 'pointer' && (!parent || styleOf(parent).cursor !== 'pointer');
  return (isControl(part) || startsPointer || matches(part, 'a')) && styleOf(part).opacity !== '0';
}

/** The name of the month, or a list beside it, changes to another kind of sheet. */
function opensMore(part: Element): boolean {
  const list = 'input, select, [aria-expanded], [aria-haspopup]';
  const saysWords = textsIn(part).some(([, text]) => /[\p{L}\p{N}]/u.test(text));
  return saysWords || matches(part, list) || part.querySelector(list) !== null;
}
