// The columns that a row leaves to cells which reach in from above or from the left. They are written as empty cells.

/** A span that is wider only stretches a banner. */
const WIDEST_SPAN = 30;

export class Spans {
  /** For each column, the last row that it is taken in. */
  private takenUntil: number[] = [];
  private section: Element | null = null;
  private row: Element | null = null;
  private rowIndex = 0;
  /** The column after the one in which the last cell began. */
  private next = 0;

  /** How many columns lie between the last cell's first and this cell's. */
  columnsBefore(cell: Element): number {
    const row = cell.parentElement;
    if (!(cell instanceof HTMLTableCellElement) || !row) return 0;
    if (row !== this.row) this.beginRow(row);
    const from = this.next;
    let column = from;
    while ((this.takenUntil[column] ?? -1) >= this.rowIndex) column += 1;
    const lastRow = cell.rowSpan === 0 ? Infinity : this.rowIndex + cell.rowSpan - 1;
    for (let step = 0; step < Math.min(cell.colSpan, WIDEST_SPAN); step++) this.takenUntil[column + step] = lastRow;
    this.next = column + 1;
    return column - from;
  }

  /** Rows that were left out, as those far from the screen are, may have ended any span. */
  private beginRow(row: Element): void {
    let above = row.previousElementSibling;
    while (above && above !== this.row && !above.checkVisibility()) above = above.previousElementSibling;
    if (row.parentElement !== this.section || above !== this.row) this.takenUntil = [];
    this.section = row.parentElement;
    this.row = row;
    this.rowIndex += 1;
    this.next = 0;
  }
}
