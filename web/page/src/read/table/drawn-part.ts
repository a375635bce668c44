// Whether a grid has drawn only some of its rows or columns.
import type { Share, TablePart } from '../../../../protocol/inpage';
import { contains, lineage, parentOf } from '../../dom/tree';
import type { Pieces } from './find';
import { type Row, scrollerOf } from './rows';

/** The engine counts in 32 bits. */
const LARGEST_COUNT = 2 ** 32 - 1;

/** `rows` are all that it has drawn, and `body` those with records. */
export function drawnPart(pieces: Pieces, rows: Row[], body: Row[], columns: number): TablePart | undefined {
  const part = { rows: shareOfRows(pieces, rows, body), columns: shareOfColumns(pieces[0], body, columns) };
  return part.rows || part.columns ? part : undefined;
}

function statedCount(text: string | null): number | undefined {
  return text && /^(-1|\d+)$/.test(text) ? Math.min(Number(text), LARGEST_COUNT) : undefined;
}

function shareOfRows(pieces: Pieces, rows: Row[], body: Row[]): Share | undefined {
  const drawn = body.length;
  const stated = statedCount(pieces[0].ariaRowCount);
  const hasHeader = pieces[0].querySelector('[role=columnheader]') !== null;
  const others = Math.max(rows.filter((row) => row.section !== 'body').length, Number(hasHeader));
  // The count should include the header, but many grids leave it out. Then their first record has the number 1.
  const countsHeader = !body.some((row) => row.element.ariaRowIndex === '1');
  const total = stated === undefined ? 0 : stated - (countsHeader ? others : 0);
  if (total > drawn) return { drawn, total };
  return stated === -1 || hasRoomForMore(pieces, rows, body) ? { drawn } : undefined;
}

/** A virtual grid keeps empty room for the rows that it has not drawn, so that its scrollbar is right. */
function hasRoomForMore(pieces: Pieces, rows: Row[], body: Row[]): boolean {
  const middle = body[body.length >> 1];
  const table = middle && pieces.find((piece) => contains(piece, middle.element));
  if (!middle || !table) return false;
  const scroller = scrollerOf(middle.element);
  const words = (element: Element) => element.textContent?.replace(/\s/g, '').length;
  const isOwn = scroller && (contains(table, scroller) || words(scroller) === words(table));
  const room = isOwn ? scroller : table;
  const boxes = body.filter((row) => contains(room, row.element)).map((row) => row.box);
  const top = boxes.reduce((least, box) => Math.min(least, box.top), middle.box.top);
  const bottom = boxes.reduce((most, box) => Math.max(most, box.bottom), middle.box.bottom);
  const others = rows.filter((row) => row.section !== 'body').reduce((sum, row) => sum + row.box.height, 0);
  const empty = room.scrollHeight - (bottom - top) - others;
  return empty > (isOwn ? Math.max(3 * middle.box.height, room.clientHeight / 2) : innerHeight);
}

/** The count also includes columns that the user has hidden, so it matters only in a grid that scrolls sideways. */
function shareOfColumns(table: Element, [row]: Row[], drawn: number): Share | undefined {
  const total = statedCount(table.ariaColCount) ?? 0;
  if (total <= drawn || !row) return undefined;
  const scrolls = (element: Element) => element.scrollWidth > element.clientWidth + 1;
  // The cells of a pinned column are in a box of their own, which does not scroll.
  return row.cells.some((cell) => [...lineage(parentOf(cell.element))].some(scrolls)) ? { drawn, total } : undefined;
}
