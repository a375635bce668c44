// What a page says of where its rows are in the whole list.
import { tidy } from '../../dom/text';
import { contains, lineage, queryAll } from '../../dom/tree';
import { isSeen } from '../../dom/visibility';
import { tablesIn } from '../table/find';
import { ROW } from '../table/rows';
import { markedPage, type PageNumber, pageInStrip, statedPage } from './page-number';

/** As in "51–58 of 58" or "Showing 1 to 10 of 57 entries". The words between the numbers may be any language's. */
const RANGE = /(\d[\d,]*)\s*(?:[-–~]|\.\.|\s\p{L}+\s)\s*(\d[\d,]*)\s*(?:\/|\p{L}+\s(?:\p{L}+\s)?)\s*(\d[\d,]*)/u;
const SHARE = /^\D*(\d[\d,]*)\s(?:\p{L}+\s){0,2}(?:of|von|sur|de|\/)\s(\d[\d,]*)\D*$/u;
/** With the white space of its source. */
const LONGEST_CAPTION = 300;
const MOST_PARTS = 8;
const PAGE_KEY = /^(page|pg|paged|page_?(no|num|number))$/i;

export interface Position {
  isLaterPage: boolean;
  hasLaterPage: boolean;
  total: number | undefined;
}

function numbersOf(found: RegExpExecArray | null): number[] {
  return found?.slice(1).map((digits) => Number(digits.replaceAll(',', ''))) ?? [];
}

/** Only a range that is as long as the list is about the list. */
function rangeIn(text: string, rows: number): { at: number; first: number; total: number } | undefined {
  const found = RANGE.exec(text);
  const [first = 0, last = 0, total = 0] = numbersOf(found);
  return found && first > 0 && last - first + 1 === rows && last <= total
    ? { at: found.index, first, total }
    : undefined;
}

/** From a caption such as "Showing 15 of 48 results", if it counts these rows. */
function totalIn(text: string, rows: number): number | undefined {
  const [shown = 0, total = 0] = numbersOf(SHARE.exec(text));
  return rows > 1 && shown === rows && total > rows && !statedPage(text) ? total : undefined;
}

/** A column's title may carry the range, and is the same column on every page. */
export function withoutRange(title: string, rows: number): string {
  return title.slice(0, rangeIn(title, rows)?.at).trim() || title;
}

/** The test for a pager or a caption. One that is nearer to another table belongs to that. */
export function belongsTo(rows: Element[]): (part: Element) => boolean {
  const [first] = rows;
  const tables = tablesIn(document.documentElement).filter(
    (pieces) =>
      pieces.flatMap((piece) => queryAll(ROW, piece)).length > 1 &&
      !pieces.some((piece) => first && (contains(piece, first) || rows.some((row) => row.contains(piece)))),
  );
  return (part) => {
    for (const box of lineage(part)) {
      if (!first || contains(box, first)) return true;
      if (tables.some(([table]) => contains(box, table) && !contains(table, part))) return false;
    }
    return true;
  };
}

export function positionOf(rows: Element[]): Position {
  const isOwn = belongsTo(rows);
  const own = new Set(rows);
  const isBeside = (part: Element) => isSeen(part) && ![...lineage(part)].some((box) => own.has(box)) && isOwn(part);
  let page: PageNumber | undefined;
  for (const caption of captions(own)) {
    const text = tidy(caption.textContent ?? '');
    const range = rangeIn(text, rows.length);
    if (range && isBeside(caption)) return { isLaterPage: range.first > 1, hasLaterPage: false, total: range.total };
    const total = totalIn(text, rows.length);
    if (total && isBeside(caption)) return { isLaterPage: false, hasLaterPage: false, total };
    const stated = statedPage(text);
    if (stated && isBeside(caption)) page ??= stated;
  }
  page ??= pageInStrip(isBeside) ?? markedPage(isBeside);
  const isLaterPage =
    (page !== undefined && page.current > 1) ||
    [...new URLSearchParams(location.search)].some(([key, value]) => PAGE_KEY.test(key) && Number(value) > 1);
  return { isLaterPage, hasLaterPage: page !== undefined && page.current < page.last, total: undefined };
}

/** The short texts outside the rows. */
function* captions(rows: Set<Node>): Generator<Element> {
  const outsideRows = (node: Node) => (rows.has(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT, outsideRows);
  for (let node = walker.nextNode(); node instanceof Element; node = walker.nextNode()) {
    if (node.childElementCount <= MOST_PARTS && (node.textContent ?? '').length <= LONGEST_CAPTION) yield node;
  }
}
