// Which elements are the records that a target means, and how each is read.
import type { ReadRows, RowColumn, Table } from '../../../../protocol/inpage';
import { closest, contains, matches, queryAll } from '../../dom/tree';
import { boxOf, isOutOfFlow, isRendered, styleOf } from '../../dom/visibility';
import { notYet, Refused } from '../../refusal';
import { gridOf } from '../table';
import { textReader } from '../table/cell-text';
import { findTable, tablesIn } from '../table/find';
import { ROW, TABLE } from '../table/rows';
import { fieldCells, inferredCells } from './cells';
import { withoutRange } from './position';
import { heldAsBefore, repeatedIn } from './repeated';

const RECORD = `${ROW}, li, article, [role=listitem], [role=article], [role=option]`;

export type Cells = { column: RowColumn; text: string }[];

export interface Source {
  isEach: boolean;
  isTable: boolean;
  /** In the order in which a person reads them. */
  elements: Element[];
  cellsOf: (element: Element) => Cells;
  /** Those that are known even if there is no row. */
  columns: RowColumn[];
  part?: Table['part'];
}

export function findSource({ selector, is_each, is_table, holder, fields }: ReadRows): Source {
  const found = selector ? select(selector) : [document.body ?? document.documentElement];
  const [first] = found;
  if (!first) throw notYet('target_not_found', `nothing on the page matches ${selector}`);
  const isEach = is_each ?? (found.length > 1 || matches(first, RECORD));
  // Once the list is known, a short last page must not lose to whatever else on the page repeats.
  const list = () => {
    const asBefore = holder ? heldAsBefore(first, holder) : [];
    return asBefore.length > 0 ? cards(asBefore) : listIn(first, Boolean(selector));
  };
  const source = isEach ? eachOf(found, first) : is_table ? records(first) : list();
  if (fields.length === 0) return source;
  const textOf = textReader(first);
  const columns = fields.map(({ name }) => ({ key: name, name }));
  return { ...source, columns, cellsOf: (element) => fieldCells(element, fields, textOf) };
}

function select(selector: string): Element[] {
  try {
    return queryAll(selector).filter(isRendered);
  } catch {
    throw new Refused('invalid_selector', `${JSON.stringify(selector)} is not a CSS selector`);
  }
}

function eachOf(elements: Element[], first: Element): Source {
  const table = elements.every((element) => matches(element, ROW)) && closest(first, TABLE);
  if (!table || !elements.every((element) => contains(table, element))) return { ...cards(elements), isEach: true };
  const source = records(table);
  const wanted = new Set(elements);
  return { ...source, isEach: true, elements: source.elements.filter((element) => wanted.has(element)) };
}

function listIn(root: Element, isNamed: boolean): Source {
  const tables = matches(root, TABLE) ? [[root]] : tablesIn(root);
  const found = matches(root, TABLE) ? [] : repeatedIn(root, isNamed);
  // A login page must not pass for the list that is behind it.
  const repeated = !isNamed && found.some((it) => it.querySelector('input[type=password]')) ? [] : found;
  const length = (elements: Element[]) => elements.reduce((sum, it) => sum + (it.textContent?.trim().length ?? 0), 0);
  // Tables that begin and end level with each other are one grid's pinned parts, and no records.
  const spans = new Set(
    tables
      .flat()
      .map(boxOf)
      .map(({ top, bottom }) => `${Math.round(top)} ${Math.round(bottom)}`),
  );
  const areParts = spans.size === 1 && length(repeated) <= length(tables.flat());
  // Cards may each hold a table, and a small table may stand beside the page's real list.
  const holdsTables =
    tables.length > 1 && !areParts && tables.flat().every((it) => repeated.some((card) => contains(card, it)));
  const outside = repeated.filter((card) => !tables.flat().some((it) => contains(card, it)));
  const isOutweighed = !isNamed && outside.length > 2 && length(outside) > 3 * length(tables.flat());
  if (tables.length > 0 && !holdsTables && !isOutweighed) return records(root);
  if (isNamed && queryAll('canvas', root).some((canvas) => fills(canvas, root)))
    throw new Refused(
      'not_actionable',
      'that is drawn on a canvas, which has no rows to collect. Read it by screenshot, or use its own export',
    );
  if (repeated.length === 0) throw notYet('target_not_found', 'there is no table or list here');
  return cards(repeated);
}

/** It ends in dots, as "Loading…" does in most languages, or shows a spinner. */
function isWaiting(notice: Element): boolean {
  const spins = notice
    .getAnimations({ subtree: true })
    .some((it) => it.effect?.getComputedTiming().endTime === Infinity);
  return spins || /(…|\.\.\.)\s*$/.test(notice.textContent ?? '');
}

function fills(part: Element, whole: Element): boolean {
  return part.clientWidth * part.clientHeight > (whole.clientWidth * whole.clientHeight) / 2;
}

/** Once it has been scrolled, a grid may hide its header, and show a copy outside itself. */
const knownHeaders = new WeakMap<Element, string[]>();

function records(target: Element): Source {
  const pieces = findTable(target);
  if (!pieces) throw notYet('target_not_found', 'there is no table here');
  const { headers: titles, body, cellsOf, part } = gridOf(pieces);
  const names = titles.map((title) => withoutRange(title, body.length));
  if (names.length > 0) knownHeaders.set(pieces[0], names);
  const headers = knownHeaders.get(pieces[0]) ?? [];
  // A grid with no records often says so in one cell across all its columns.
  const isNotice = body.length === 1 && body[0]?.cells.length === 1 && headers.length > 1;
  if (isNotice && body.some(({ element }) => isWaiting(element)))
    throw notYet('target_not_found', 'the table is still loading');
  const rows = new Map((isNotice ? [] : body).map((row) => [row.element, row]));
  const columnAt = (place: number): RowColumn => {
    const name = headers[place] ?? '';
    const twins = headers.slice(0, place).filter((earlier) => earlier === name).length;
    return { key: headers.length > 0 ? `${name} ${twins}` : String(place), name };
  };
  return {
    isEach: false,
    isTable: true,
    elements: [...rows.keys()],
    columns: headers.map((_, place) => columnAt(place)),
    cellsOf: (element) => {
      const row = rows.get(element);
      return (row ? cellsOf(row) : []).map((text, place) => ({ column: columnAt(place), text }));
    },
    part,
  };
}

function cards(found: Element[]): Source {
  const [first = document.documentElement] = found;
  const textOf = textReader(first);
  const total = Number(first.ariaSetSize);
  return {
    isEach: false,
    isTable: false,
    elements: inReadingOrder(found),
    columns: [],
    cellsOf: (element) => withDescriptions(element).flatMap((part, at) => keyedBy(at, inferredCells(part, textOf))),
    part: total > 0 ? { rows: { drawn: found.length, total } } : undefined,
  };
}

/** A term of a description list is one record with the descriptions after it. */
function withDescriptions(record: Element): Element[] {
  const parts = [record];
  let next = record.localName === 'dt' ? record.nextElementSibling : null;
  for (; next?.localName === 'dd'; next = next.nextElementSibling) parts.push(next);
  return parts;
}

function keyedBy(part: number, cells: Cells): Cells {
  return part === 0
    ? cells
    : cells.map(({ column, text }) => ({ column: { ...column, key: `dd:${part}${column.key}` }, text }));
}

/** A virtual list reuses its items, and moves them by their style. */
function inReadingOrder(elements: Element[]): Element[] {
  if (!elements.every((element) => isOutOfFlow(styleOf(element).position))) return elements;
  const placed = elements.map((element) => ({ element, box: boxOf(element) }));
  return placed.sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left).map(({ element }) => element);
}
