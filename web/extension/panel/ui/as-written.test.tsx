import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import { expect, test } from 'vitest';
import { pluginsFor } from './as-written';

const drawn = (source) =>
  renderToStaticMarkup(<ReactMarkdown remarkPlugins={pluginsFor(source)}>{source}</ReactMarkdown>);

test.each([
  '3~5 days, or 7~9',
  '2*3*4 = 24',
  '2**3**2',
  '(a+b)*c*d',
  '$5*2 + $6*3, or ~$12 to ~$14',
  'From $5 to $10',
  String.raw`C:\Users\_ada\.ssh\(old)\#1.txt`,
  String.raw`\\server\share\$Recycle.Bin`,
  String.raw`C:\Program Files\App\*.log and D:\*.tmp`,
  'src/__init__.py and snake_case_name',
])('%s is shown as it was written', (source) => {
  expect(drawn(source)).toBe(`<p>${source}</p>`);
});

test('line breaks stay, also after the backslash of a folder', () => {
  expect(drawn('Ada\n1 High St')).toBe('<p>Ada<br/>\n1 High St</p>');
  expect(drawn('C:\\temp\\\nD:\\')).toBe('<p>C:\\temp\\<br/>\nD:\\</p>');
});

test('marks that are meant still count', () => {
  expect(drawn(String.raw`**Total:** *about* ~~$9~~ \*7, 共3**件**`)).toBe(
    '<p><strong>Total:</strong> <em>about</em> <del>$9</del> *7, 共3<strong>件</strong></p>',
  );
});

test('only columns of numbers are aligned to the right', () => {
  const row = drawn('| a | b | c | d |\n|-|-|-|-|\n| Arc | €1,039.50 | 00501 | 12 kg |\n| Halo | – | 10115 | **7%** |');
  const cells = row.split('<tbody><tr>')[1].split('</tr>')[0].split('</td>').slice(0, 4);
  expect(cells.map((cell) => cell.includes('text-align:right'))).toEqual([false, true, false, true]);
});
