import { text } from '../../shared/text';
import { count } from './format';
import { Scrollable } from './Markdown';
import { isNumberColumn } from './numbers';

export interface Rows {
  headers: string[];
  rows: string[][];
}

/** The first rows of a table, and a line that says if there are more. */
export function DataTable({ table: { headers, rows }, most }: { table: Rows; most: number }) {
  const shown = rows.slice(0, most);
  const columns = Array.from({ length: Math.max(headers.length, ...shown.map((row) => row.length)) }, (_, column) => ({
    header: headers[column] || text('columnNumber', String(column + 1)),
    className: isNumberColumn(shown, column) ? 'number' : undefined,
  }));
  return (
    <div className="markdown data">
      <Scrollable>
        <table>
          <thead>
            <tr>
              {columns.map(({ header, className }, column) => (
                <th key={column} className={className}>
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={index}>
                {columns.map(({ className }, column) => (
                  <td key={column} className={className} title={row[column]}>
                    {row[column]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrollable>
      {rows.length > most && <p className="muted small">{text('firstRows', count(most), count(rows.length))}</p>}
    </div>
  );
}
