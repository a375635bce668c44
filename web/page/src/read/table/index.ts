// A table as the grid of text that a person would copy out of it.
import type { ReadTable, Table } from '../../../../protocol/inpage';
import { node } from '../../refs/registry';
import { Refused } from '../../refusal';
import { FIELD, headerText, recordText, textReader } from './cell-text';
import { drawnPart } from './drawn-part';
import { findTable, type Pieces } from './find';
import { inScreenOrder, joinSplitRows, type Row, rowsOf } from './rows';

/** A table's records, whose cells are read only when they are asked for. */
interface Grid {
  headers: string[];
  body: Row[];
  footer: Row[];
  cellsOf: (row: Row) => string[];
  part: Table['part'];
}

export function readTable({ node: id }: ReadTable): Table {
  const pieces = findTable(id ? node(id) : document.documentElement);
  if (!pieces) throw new Refused('target_not_found', 'there is no table here');
  const { headers, body, footer, cellsOf, part } = gridOf(pieces);
  return { headers, rows: [...body, ...footer].map(cellsOf), part };
}

export function gridOf(pieces: Pieces): Grid {
  const textOf = textReader(pieces[0]);
  const rows = joinSplitRows(pieces.flatMap((piece) => rowsOf(piece)));
  // A column in which no cell starts is hidden, or the far end of a span that is too wide.
  const columns = [...new Set(rows.flatMap((row) => row.cells.map((cell) => cell.column)))].sort((a, b) => a - b);
  const lineOf = (row: Row, read: (cell: Element) => string) =>
    columns.map((column) => {
      const cell = row.slots.get(column);
      return cell ? read(cell) : '';
    });
  const label = (cell: Element) => headerText(cell, textOf);

  const inSection = (section: Row['section']) => rows.filter((row) => row.section === section);
  const headings = inSection('header').map((row) => lineOf(row, label));
  const headers = columns.map((_, at) => [...new Set(headings.map((line) => line[at]))].filter(Boolean).join(' '));
  const repeatsHeader = (row: Row) => {
    if (!row.cells.some((cell) => cell.isHeader)) return false;
    const line = lineOf(row, label);
    return headings.some((heading) => heading.every((text, at) => text === line[at]));
  };
  const mayHaveBlankRecords = columns.length === 1 && headings.length > 0;
  const worded = mayHaveBlankRecords ? inSection('body').filter((row) => row.element.textContent?.trim()) : [];
  const heights = [...new Set(worded.map((row) => row.box.height))];
  const isAsTallAsRecords = ({ box }: Row) => heights.some((height) => Math.abs(height - box.height) < 2);
  const holdsData = (row: Row) => {
    if (repeatsHeader(row)) return false;
    if (row.cells.some((cell) => textOf(cell.element) !== '')) return true;
    // An empty record is kept. Spacers, rules and a footer's empty filters are not.
    const isOnlyCell = () => row.element.querySelector(FIELD) !== null || isAsTallAsRecords(row);
    const isRecord = row.cells.length > 1 || (columns.length === 1 && isOnlyCell());
    return row.section === 'body' && isRecord && row.box.height > 1 && row.element.ariaHidden !== 'true';
  };
  const body = inScreenOrder(inSection('body').filter(holdsData));
  return {
    headers: headings.length > 0 ? headers : [],
    body,
    footer: inSection('footer').filter(holdsData),
    cellsOf: (row) => lineOf(row, (cell) => recordText(cell, textOf)),
    part: drawnPart(pieces, rows, body, columns.length),
  };
}
