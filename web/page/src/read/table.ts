// A table as a grid of text.
import type { ReadTable, Table } from '../../../protocol/inpage';
import { clip, tidy } from '../dom/text';
import { closest, queryAll } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { describe, mark, node, register } from '../refs/registry';
import { Refused } from '../refusal';
import { isLayoutTable } from '../view/classify';
import { rootScope } from '../view/scope';
import { Walker } from '../view/walker';

const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const ROW = 'tr, [role=row]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const HEADER = 'th:not([scope=row]), [role=columnheader], thead td';

export function readTable({ node: id }: ReadTable): Table {
  const table = tableFor(id ? node(id) : document.documentElement);
  const rows = [...table.querySelectorAll(ROW)].filter(
    (row) => row.parentElement?.closest(TABLE) === table && isSeen(row),
  );
  const grid: string[][] = rows.map(() => []);
  let headerRows = 0;
  const scope = rootScope(table);
  rows.forEach((row, top) => {
    const cells = [...row.querySelectorAll(CELL)].filter(
      (cell) => cell.parentElement?.closest(ROW) === row && isRendered(cell),
    );
    if (
      top === headerRows &&
      cells.some((cell) => cell.matches(HEADER)) &&
      cells.every((cell) => cell.matches(HEADER) || !cell.textContent?.trim())
    )
      headerRows += 1;
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left += 1;
      const walker = new Walker({ style: 'markdown', full: true, near: false }, true);
      walker.element(cell, scope);
      const text = tidy(walker.out.lines.map((line) => line.text).join(' '));
      const [across, down] =
        cell instanceof HTMLTableCellElement ? [cell.colSpan, cell.rowSpan || rows.length] : [1, 1];
      for (const line of grid.slice(top, top + down))
        for (let step = 0; step < across; step++) line[left + step] = text;
    }
  });
  const width = grid.reduce((widest, line) => Math.max(widest, line.length), 0);
  const even = grid
    .filter((line) => line.length > 0)
    .map((line) => Array.from({ length: width }, (_, column) => line[column] ?? ''));
  const header = (column: number) =>
    [...new Set(even.slice(0, headerRows).map((line) => line[column]))].filter(Boolean).join(' ');
  return {
    headers: headerRows > 0 ? Array.from({ length: width }, (_, column) => header(column)) : [],
    rows: even.slice(headerRows),
  };
}

function tableFor(element: Element): Element {
  if (element.matches(TABLE)) return element;
  const inside = queryAll(TABLE, element).filter((table) => isRendered(table) && !isLayoutTable(table));
  const table = inside[0] ?? closest(element, TABLE);
  if (!table) throw new Refused('target_not_found', 'there is no table here');
  if (inside.length <= 1) return table;
  const summary = (other: Element) => {
    const firstRow = other.querySelector(ROW);
    const start = clip(tidy(firstRow instanceof HTMLElement ? firstRow.innerText : ''), 60);
    return `\n${describe(other)} ${mark(register(other).id)}: ${other.querySelectorAll(ROW).length} rows, starting "${start}"`;
  };
  throw new Refused(
    'ambiguous_target',
    `there are ${inside.length} tables:${inside.slice(0, 12).map(summary).join('')}`,
  );
}
