// Which table a target means. One table to the eye may be several elements, so that its header stays while it scrolls.
import { clip, tidy } from '../../dom/text';
import { closest, lineage, matches, parentOf, precedes, queryAll } from '../../dom/tree';
import { isRendered, isSeen } from '../../dom/visibility';
import { describe, mark, register } from '../../refs/registry';
import { Refused } from '../../refusal';
import { isLayoutTable } from '../../view/classify';
import { CELL, ROW, TABLE } from './rows';

/** The most pixels between a header and the box that scrolls under it, and between their left edges. */
const GAP = 20;
const LEVELS_TO_BODY = 3;

/** From the top down. */
export type Pieces = [Element, ...Element[]];

export function findTable(target: Element): Pieces | undefined {
  const inside = matches(target, TABLE) ? [] : tablesIn(target);
  if (inside.length > 1) throw ambiguous(inside);
  const table = inside[0]?.[0] ?? closest(target, TABLE);
  if (!table) return undefined;
  const whole = outermost(table);
  return tablesIn(document.documentElement).find((pieces) => pieces.includes(whole)) ?? [whole];
}

/** A grid may draw its header and its body as tables. One within a cell is a table of its own. */
function outermost(table: Element): Element {
  let whole = table;
  for (const element of lineage(table)) {
    if (matches(element, `${CELL}, ${ROW}`)) break;
    if (matches(element, TABLE)) whole = element;
  }
  return whole;
}

export function tablesIn(root: Element): Pieces[] {
  const holdsData = (table: Element) =>
    matches(table, '[role=table], [role=grid], [role=treegrid]') || !isLayoutTable(table);
  const found = queryAll(TABLE, root).filter((table) => isRendered(table) && holdsData(table));
  const tables: Pieces[] = [];
  const filled = found.filter((table) => queryAll(ROW, table).length > 0);
  const all = new Set((filled.length > 0 ? filled : found).map(outermost));
  for (const table of all) {
    // One in a cell of another is that cell's content, until it is asked for itself.
    if (closest(parentOf(table), (outer) => all.has(outer))) continue;
    const last = tables.at(-1);
    if (last && continues(last, table)) last.push(table);
    else tables.push([table]);
  }
  for (const pieces of tables) if (pieces.length === 1) pieces.push(...looseRowsUnder(pieces[0]));
  return tables;
}

/** A table may be only the header of a virtual list, whose rows are in no table. This is their box. */
function looseRowsUnder(table: Element): Element[] {
  if (table.querySelector('tbody td, [role=cell], [role=gridcell]')) return [];
  const isLoose = (row: Element) => !closest(row, TABLE) && precedes(table, row);
  const around = [...lineage(table)].slice(1, LEVELS_TO_BODY + 1);
  const box = around.flatMap((outer) => queryAll('[role=row]', outer).find(isLoose) ?? [])[0]?.parentElement;
  return box ? [box] : [];
}

/** Whether `table` is the body under a header that has none, or the footer under both. */
function continues(pieces: Pieces, table: Element): boolean {
  const [first] = pieces;
  const above = pieces.at(-1) ?? first;
  const shows = (piece: Element, selector: string) =>
    [...piece.querySelectorAll(selector)].some((cell) => cell.getBoundingClientRect().height > 2 && isSeen(cell));
  if (!(first instanceof HTMLTableElement && table instanceof HTMLTableElement)) return false;
  if (!shows(first, 'th') || shows(first, 'tbody td') || shows(table, 'thead th')) return false;
  if (pieces.length > 1 && shows(table, 'tbody td')) return false;
  const upper = wrapperOf(above, table).getBoundingClientRect();
  const lower = wrapperOf(table, above).getBoundingClientRect();
  return Math.abs(lower.top - upper.bottom) <= GAP && Math.abs(lower.left - upper.left) <= GAP;
}

/** The largest box around `table` that leaves `other` out. It stays in place when the table scrolls. */
function wrapperOf(table: Element, other: Element): Element {
  const shared = new Set(lineage(other));
  return [...lineage(table)].findLast((element) => !shared.has(element)) ?? table;
}

function ambiguous(tables: Pieces[]): Refused {
  const summary = (pieces: Pieces) => {
    const [table] = pieces;
    const rows = pieces.flatMap((piece) => queryAll(ROW, piece));
    const start = clip(tidy(rows[0] instanceof HTMLElement ? rows[0].innerText : ''), 60);
    return `\n${describe(table)} ${mark(register(table).id)}: ${rows.length} rows, starting "${start}"`;
  };
  return new Refused(
    'ambiguous_target',
    `there are ${tables.length} tables:${tables.slice(0, 12).map(summary).join('')}`,
  );
}
