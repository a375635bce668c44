// Compares a program's text of each PDF in a folder with that of `pdftotext`, page by page.
//
//     node measure-pdf.mjs FOLDER PROGRAM [ARGUMENT…]
//
// The program is given a file's path last, and prints a form feed after each page. docs/documents.md explains the figures.

import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const [folder, ...command] = process.argv.slice(2);
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[[\p{L}\p{M}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+/gv;

const words = (text = '') => text.normalize('NFKC').match(WORD) ?? [];

function pages([program, ...rest]) {
  const { stdout } = spawnSync(program, rest, { encoding: 'utf8', maxBuffer: 1 << 30, timeout: 120_000 });
  return (stdout ?? '').split('\f');
}

function inAnyOrder(wanted, found) {
  const left = new Map();
  for (const word of found) left.set(word, (left.get(word) ?? 0) + 1);
  return wanted.filter((word) => left.get(word) > 0 && left.set(word, left.get(word) - 1)).length;
}

/** The length of the longest common subsequence. */
function inOrder(wanted, found) {
  const best = new Uint32Array(found.length + 1);
  for (const word of wanted) {
    let diagonal = 0;
    for (let index = 1; index <= found.length; index++) {
      const above = best[index];
      best[index] = word === found[index - 1] ? diagonal + 1 : Math.max(above, best[index - 1]);
      diagonal = above;
    }
  }
  return best[found.length];
}

function measure(path) {
  const found = pages([...command, path]);
  const drawn = pages(['pdftotext', '-raw', path, '-']);
  const laidOut = pages(['pdftotext', '-layout', path, '-']);
  const counts = { words: 0, anyOrder: 0, paragraphOrder: 0, closestMode: 0, defaultMode: 0 };
  for (const [index, page] of pages(['pdftotext', path, '-']).entries()) {
    const wanted = words(page);
    const ours = words(found[index]);
    const kept = inAnyOrder(wanted, ours);
    const inDefaultOrder = inOrder(wanted, ours);
    const inOtherOrders = [drawn, laidOut].map((mode) => inOrder(words(mode[index]), ours));
    counts.words += wanted.length;
    counts.anyOrder += kept;
    for (const paragraph of page.split('\n\n')) counts.paragraphOrder += inOrder(words(paragraph), ours);
    counts.closestMode += Math.min(kept, Math.max(inDefaultOrder, ...inOtherOrders));
    counts.defaultMode += inDefaultOrder;
  }
  return counts;
}

function print(name, { words, ...kept }) {
  const shares = Object.entries(kept).map(([key, count]) => `${key} ${((100 * count) / (words || 1)).toFixed(1)}%`);
  console.log([name, `${words} words`, ...shares].join('\t'));
}

const names = readdirSync(folder).filter((name) => name.endsWith('.pdf'));
const total = {};
for (const name of names) {
  const counts = measure(join(folder, name));
  for (const [key, count] of Object.entries(counts)) total[key] = (total[key] ?? 0) + count;
  print(name, counts);
}
print(`${names.length} files`, total);
