// A table's rows: which cell is in which column, which rows are its header, and their order on the screen.
import { nameOf } from '../../aria/name';
import { closest, eachChild, isElement, lineage, matches, parentOf, queryAll, referenced } from '../../dom/tree';
import { isRendered, isSeen } from '../../dom/visibility';
import { isNumber, PRESSABLE } from '../rows/page-number';
import { ONWARD } from '../rows/pager-names';
import { FIELD } from './cell-text';

export const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
export const ROW = 'tr, [role=row]';
export const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const GROUP = `thead, tbody, tfoot, [role=rowgroup], ${TABLE}`;
const HEADER_CELL = 'th:not([scope^=row], [role=rowheader]), [role=columnheader]';
/** HTML's own limit. */
const WIDEST_SPAN = 1000;

export interface Cell {
  element: Element;
  /** The first that it takes up. */
  column: number;
  isHeader: boolean;
}

export interface Row {
  element: Element;
  group: Element;
  box: DOMRect;
  /** Filters are neither names nor data. */
  section: 'header' | 'filters' | 'body' | 'footer';
  /** Those that start in this row. */
  cells: Cell[];
  /** The cell in each column, also one that reaches in from the left or from above. */
  slots: Map<number, Element>;
}

export function rowsOf(table: Element): Row[] {
  const rows = partsOf(table, ROW)
    .filter(isSeen)
    .map((element): Row => {
      const group = closest(parentOf(element), GROUP) ?? table;
      const section = group.localName === 'tfoot' ? 'footer' : 'body';
      return { element, group, section, box: boxOf(element), cells: [], slots: new Map() };
    });
  for (const group of Map.groupBy(rows, (row) => row.group).values()) placeCells(group);
  const filled = rows.filter((row) => row.slots.size > 0);
  markHeader(filled);
  markPager(filled);
  return filled;
}

/** The outermost matches below `root`, through shadow roots and `aria-owns`. */
function partsOf(root: Element, selector: string): Element[] {
  const found = new Set<Element>();
  const visit = (child: Node) => {
    if (!isElement(child)) return;
    if (matches(child, selector)) found.add(child);
    else eachChild(child, visit);
  };
  eachChild(root, visit);
  for (const owned of referenced(root, 'aria-owns')) visit(owned);
  return [...found];
}

/** A row of a CSS grid has no box of its own. */
function boxOf(row: Element): DOMRect {
  const box = row.getBoundingClientRect();
  return box.height > 0 ? box : (partsOf(row, CELL)[0]?.getBoundingClientRect() ?? box);
}

function numberIn(text: string | null): number | undefined {
  return text && /^\d+$/.test(text.trim()) ? Number(text) : undefined;
}

/** A span ends with its group of rows, as it does on the screen. */
function placeCells(group: Row[]): void {
  group.forEach((row, top) => {
    let column = numberIn(row.element.ariaColIndex) ?? 1;
    for (const element of cellsOf(row.element)) {
      while (row.slots.has(column)) column += 1;
      column = numberIn(element.ariaColIndex) ?? column;
      const native = element instanceof HTMLTableCellElement ? element : undefined;
      const across = Math.min(numberIn(element.ariaColSpan) || native?.colSpan || 1, WIDEST_SPAN);
      const down = numberIn(element.ariaRowSpan) ?? native?.rowSpan ?? 1;
      row.cells.push({ element, column, isHeader: matches(element, HEADER_CELL) });
      for (const spanned of group.slice(top, down === 0 ? undefined : top + down))
        for (let step = 0; step < across; step++) spanned.slots.set(column + step, element);
    }
  });
}

/** From the start of the line. Grids move a column by its style, and leave its cells where they were in the markup. */
function cellsOf(row: Element): Element[] {
  const marked = partsOf(row, CELL);
  const cells = (marked.length > 0 || closest(row, TABLE) ? marked : [...row.children]).filter(isRendered);
  const { display, direction } = getComputedStyle(row);
  if (display === 'table-row') return cells;
  const placed = cells.map((cell) => ({ cell, box: cell.getBoundingClientRect() }));
  const isOneLine = placed.every(({ box }) => placed[0] && box.top < placed[0].box.bottom);
  // A sticky cell lies over those that have scrolled past it.
  if (!isOneLine || cells.some((cell) => getComputedStyle(cell).position === 'sticky')) return cells;
  return placed
    .sort((a, b) => (direction === 'rtl' ? b.box.right - a.box.right : a.box.left - b.box.left))
    .map(({ cell }) => cell);
}

/** A row at either end that is one cell across all columns may hold a pager: its controls, or a table where no other row has one. */
function markPager(rows: Row[]): void {
  if (!rows.some((row) => row.cells.length > 1)) return;
  const holdsTable = ({ cells: [cell, other] }: Row) => cell && !other && cell.element.querySelector('table');
  const last = rows.at(-1);
  if (last && rows.find(holdsTable) === last) last.section = 'footer';
  const body = rows.filter((row) => row.section === 'body');
  for (const row of [...body.slice(0, 1), ...body.slice(-2)]) {
    const controls = row.cells.length === 1 ? queryAll(PRESSABLE, row.element) : [];
    const isOnward = (control: Element) => ONWARD.test(nameOf(control, 'button'));
    if (controls.some(isOnward) || controls.filter(isNumber).length > 1) row.section = 'footer';
  }
}

function markHeader(rows: Row[]): void {
  const hasHead = rows.some((row) => row.group.localName === 'thead');
  const groupsWithData = new Set(rows.filter((row) => !namesColumns(row) && !isFilters(row)).map((row) => row.group));
  const hasBodyElsewhere = (row: Row) =>
    !groupsWithData.has(row.group) && rows.some(({ group }) => group !== row.group);
  // Each container of pinned columns may have a header of its own.
  const byGroup = [...Map.groupBy(rows, (row) => row.group).values()];
  for (const group of byGroup) {
    for (const [at, row] of group.entries()) {
      const isInHead = row.group.localName === 'thead';
      const isFirst = at === 0 && (isInHead || group === byGroup[0]);
      const mayBeHeader =
        isInHead || (!hasHead && row.section === 'body' && (group === byGroup[0] || hasHeaderRole(row)));
      if (!mayBeHeader) break;
      const isGroupTitle = !isInHead && at > 0 && row.cells.length === 1 && (group[at - 1]?.cells.length ?? 0) > 1;
      if (at > 0 && (isInHead || hasBodyElsewhere(group[0] ?? row)) && isFilters(row)) row.section = 'filters';
      else if ((isFirst && isInHead) || (namesColumns(row) && !isGroupTitle)) row.section = 'header';
      else if (isInHead && !group[0]?.cells.some((cell) => cell.isHeader)) row.section = 'header';
      else if (!isInHead) break;
    }
  }
}

function hasHeaderRole(row: Row): boolean {
  return row.cells.some(({ element }) => element.role === 'columnheader');
}

function namesColumns({ cells, group }: Row): boolean {
  const headers = cells.filter((cell) => cell.isHeader);
  // One name and then empty cells is a record that has no values yet.
  const isRecord = group.localName !== 'thead' && headers.length === 1 && cells.length > 1 && cells[0]?.isHeader;
  if (headers.length === 0 || (isRecord && cells[0]?.element.role !== 'columnheader')) return false;
  return cells.every((cell) => cell.isHeader || !cell.element.textContent?.trim());
}

/** It has fields to type or choose in, and no words but theirs and its buttons'. */
function isFilters({ element: row }: Row): boolean {
  const hasWords = (node: Node): boolean => {
    if (!isElement(node)) return node instanceof Text && node.data.trim() !== '';
    if (matches(node, `${FIELD}, label, button, [role=button], [aria-hidden=true]`) || !isSeen(node)) return false;
    return [...node.childNodes].some(hasWords);
  };
  return !hasWords(row) && queryAll(FIELD, row).length > 0;
}

/** A grid with pinned columns draws each row in parts, one in each of its containers. */
export function joinSplitRows(rows: Row[]): Row[] {
  const joined: Row[] = [];
  const byPlace = new Map<string, Row[]>();
  for (const row of rows) {
    const place = `${row.section} ${row.element.ariaRowIndex ?? `at ${Math.round(row.box.top)}`}`;
    const others = byPlace.get(place) ?? [];
    const start = others.find((other) => areParts(other, row));
    if (start) addPart(start, row);
    else {
      joined.push(row);
      byPlace.set(place, [...others.slice(-2), row]);
    }
  }
  return joined;
}

function hasColumnNumbers(row: Row): boolean {
  return row.element.ariaColIndex !== null || row.cells.every(({ element }) => element.ariaColIndex !== null);
}

function areParts(a: Row, b: Row): boolean {
  if (parentOf(a.element) === parentOf(b.element)) return false;
  const isLevel = Math.abs(a.box.top - b.box.top) <= 1;
  if (a.element.ariaRowIndex === null) return isLevel && Math.abs(a.box.left - b.box.left) > 1;
  // Some grids count the rows of each group anew.
  return isLevel || (hasColumnNumbers(b) && b.cells.every((cell) => !a.slots.has(cell.column)));
}

function addPart(row: Row, part: Row): void {
  const shift = hasColumnNumbers(part) ? 0 : Math.max(...row.slots.keys());
  row.cells.push(...part.cells.map((cell) => ({ ...cell, column: cell.column + shift })));
  for (const [column, cell] of part.slots) {
    // The scrolling container may hold an empty stand-in for a pinned cell.
    if (!row.slots.get(column + shift)?.textContent?.trim()) row.slots.set(column + shift, cell);
  }
}

/** A virtual grid reuses its rows, and moves them by their style. */
export function inScreenOrder(rows: Row[]): Row[] {
  const containers = new Map<Element | null, { clip: DOMRect | undefined; isSticky: boolean }>();
  const isSticky = (element: Element) => getComputedStyle(element).position === 'sticky';
  const containerOf = (row: Row) => {
    const parent = parentOf(row.element);
    const container = containers.get(parent) ?? {
      clip: scrollerOf(row.element)?.getBoundingClientRect(),
      isSticky: parent !== null && isSticky(parent),
    };
    containers.set(parent, container);
    return container;
  };
  let lowest = { shown: -Number.MAX_VALUE, top: -Number.MAX_VALUE };
  const placed = rows.map((row) => {
    const container = containerOf(row);
    // A sticky row floats over others, so it stays after those that the markup has before it.
    if (container.isSticky || isSticky(row.element)) return { row, ...lowest };
    // Rows that have scrolled out of sight must not pass those that are pinned above or below the scrolling box.
    const { top } = row.box;
    const shown = container.clip ? Math.min(Math.max(top, container.clip.top), container.clip.bottom - 1) : top;
    if (top > lowest.top) lowest = { shown, top };
    return { row, shown, top };
  });
  return placed.sort((a, b) => a.shown - b.shown || a.top - b.top).map(({ row }) => row);
}

/** The nearest box around `element` that hides some of its height. */
export function scrollerOf(element: Element): Element | undefined {
  for (const outer of lineage(parentOf(element))) {
    if (outer === document.documentElement) break;
    if (outer.scrollHeight > outer.clientHeight + 1 && getComputedStyle(outer).overflowY !== 'visible') return outer;
  }
  return undefined;
}
