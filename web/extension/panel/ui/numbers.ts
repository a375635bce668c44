/** A number as tables have it, with a sign, a currency or a short unit. One with a leading zero is a code. */
const NUMBER = /^[-+−(~]?(\p{Sc}|[A-Z]{2,3}\p{Sc}? ?)?\s?[-−]?(?!0\d)\d[\d.,'’\s]*(%|\p{Sc}|\p{L}{1,3})?\)?$/u;
const NOTHING = /^(|[-–—]|n\/a)$/i;

export function isNumberColumn(rows: string[][], column: number): boolean {
  const cells = rows.map((row) => row[column]?.trim() ?? '').filter((cell) => !NOTHING.test(cell));
  return cells.length > 0 && cells.every((cell) => NUMBER.test(cell));
}
