// Reads a list screen by screen. Rows are told apart by their place and never by their text, so that twins are kept.
import type { DrawnRows, ReadRows, RowColumn, ScrollRows } from '../../../../protocol/inpage';
import { childrenOf, contains, lineage, parentOf } from '../../dom/tree';
import { boxOf } from '../../dom/visibility';
import { type Drawn, drawnTogether, originOf, scrollerFor } from './drawn';
import { isAtEndOfSeveral } from './pager';
import { positionOf } from './position';
import { holderOf } from './repeated';
import { findSource } from './source';

/** The last reading, and the place in the list of its first row. */
let last: { rows: Drawn[]; from: number } = { rows: [], from: 0 };

export function isInRows(element: Element): boolean {
  const rows = new Set(last.rows.map((row) => row.element));
  return [...lineage(element)].some((outer) => rows.has(outer));
}

export function lastRows(): Element[] {
  return last.rows.map((row) => row.element);
}

export function readRows(request: ReadRows): DrawnRows {
  const source = findSource(request);
  const rows = drawnTogether(source.elements);
  const position = request.after === 'scroll' ? undefined : positionOf(source.elements);
  const shift = request.after === 'nothing' ? undefined : shiftOf(rows, request.after === 'press');
  const from = shift === undefined ? undefined : last.from + shift;
  const isNews = (row: Drawn, at: number) => shift === undefined || last.rows[at + shift]?.text !== row.text;
  const firstNews = rows.findIndex((row, at) => (from ?? 0) + at >= 0 && isNews(row, at));
  const skipped = firstNews < 0 ? rows.length : firstNews;
  // After a scroll that lost its place, the list may yet draw the rows in between.
  if (from !== undefined || request.after !== 'scroll') last = { rows, from: from ?? 0 };

  const records = rows.slice(skipped).map(({ element }) => source.cellsOf(element));
  const all = [...source.columns, ...records.flatMap((cells) => cells.map(({ column }) => column))];
  const columns: RowColumn[] = [...new Map(all.map((column) => [column.key, column])).values()];
  const lineOf = (cells: (typeof records)[number]) => {
    const texts = new Map(cells.map(({ column, text }) => [column.key, text]));
    return columns.map(({ key }) => texts.get(key) ?? '');
  };
  return {
    is_each: source.isEach,
    is_table: source.isTable,
    holder: source.isTable || source.isEach ? null : holderOf(source.elements),
    columns,
    rows: records.map(lineOf),
    from: from === undefined ? null : Math.max(0, from + skipped),
    has_room: hasRoom(rows),
    total: source.part?.rows?.total ?? position?.total ?? null,
    is_later_page: request.after === 'nothing' && (Boolean(position?.isLaterPage) || isAtEndOfSeveral()),
    has_later_page: position?.hasLaterPage ?? null,
    lacks_columns: request.fields.length === 0 && Boolean(source.part?.columns),
  };
}

/** Which row of the last reading the first of `rows` is. It may lie past that reading's end, or before its start. */
function shiftOf(rows: Drawn[], afterPress: boolean): number | undefined {
  const [first] = rows;
  const end = last.rows.at(-1);
  if (!first || !end) return first || end ? undefined : 0;
  const inPlace = (a: Drawn, b: Drawn) => Math.abs(a.top - b.top) < a.height / 2 && Math.abs(a.left - b.left) < 5;
  const anchoredBy = (isSame: (earlier: Drawn, now: Drawn) => boolean) => {
    const asEarlier = last.rows.findIndex((earlier) => isSame(earlier, first));
    if (asEarlier >= 0) return asEarlier;
    const asNow = rows.findLastIndex((now) => isSame(end, now));
    return asNow < 0 ? undefined : last.rows.length - 1 - asNow;
  };
  const shift =
    anchoredBy((earlier, now) => earlier.text === now.text && inPlace(earlier, now)) ??
    // A picture that loads late moves all that is below it.
    anchoredBy((earlier, now) => earlier.text === now.text && earlier.element === now.element);
  if (afterPress) {
    // The next page may begin with the same row as this one, so here all the rows must agree.
    const agrees = (earlier: Drawn, at: number) => at < (shift ?? 0) || rows[at - (shift ?? 0)]?.text === earlier.text;
    const isPlaced = shift === 0 || rows[0]?.element === last.rows[shift ?? 0]?.element;
    return shift !== undefined && isPlaced && last.rows.every(agrees) ? shift : undefined;
  }
  const followsOn = first.top > end.top && first.top < end.top + 1.5 * end.height;
  return shift ?? anchoredBy(inPlace) ?? (followsOn ? last.rows.length : undefined);
}

/** Whether more than a screen of nothing follows the last row, within the list. */
function hasRoom(rows: Drawn[]): boolean {
  const end = rows.at(-1);
  if (!end) return false;
  const scroller = scrollerFor(end.element);
  const origin = originOf(scroller);
  const isBelow = (other: Element) => other.textContent?.trim() && boxOf(other).top - origin >= end.top + end.height;
  for (const outer of lineage(parentOf(end.element))) {
    if (outer === document.documentElement || childrenOf(outer).some(isBelow)) break;
    const bottom = outer === scroller ? scroller.scrollHeight : boxOf(outer).bottom - origin;
    if (bottom - end.top > scroller.clientHeight + 3 * end.height) return true;
    if (outer === scroller) break;
  }
  return false;
}

export function scrollRows({ to_start }: ScrollRows): boolean {
  const end = last.rows.at(-1);
  if (!end) return false;
  const scroller = scrollerFor(end.element);
  if (to_start) return [reveal(scroller), moveTo(scroller, -scroller.scrollHeight)].includes(true);
  const { scrollTop, clientHeight, scrollHeight } = scroller;
  // The last row stays drawn, which joins the next screen to this one.
  const keepingLast = end.top - Math.min(2 * end.height, clientHeight / 3);
  const further = hasRoom(last.rows) ? scrollTop + clientHeight / 2 : scrollHeight;
  // A list that jumps far may guess anew where its rows are, and among twins only their places tell them apart.
  const furthest = last.rows.at(-2)?.text === end.text && hasRoom(last.rows) ? further : Number.POSITIVE_INFINITY;
  if (moveTo(scroller, Math.min(furthest, keepingLast > scrollTop + 1 ? keepingLast : further))) return true;
  // A feed may watch the page, although a box around its rows overflows too.
  const page = document.scrollingElement;
  return page !== null && page !== scroller && contains(page, scroller) && moveTo(page, page.scrollHeight);
}

/** A virtual list may draw no other rows while its pane is off the screen. */
function reveal(pane: Element): boolean {
  if (pane === document.scrollingElement || !hasRoom(last.rows)) return false;
  const before = boxOf(pane).top;
  pane.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return boxOf(pane).top !== before;
}

function moveTo(scroller: Element, top: number): boolean {
  const before = scroller.scrollTop;
  scroller.scrollTo({ top, behavior: 'instant' });
  return Math.abs(scroller.scrollTop - before) >= 1;
}
