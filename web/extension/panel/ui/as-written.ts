// Markdown that shows what a model meant. Its sums, ranges and paths are full of characters that Markdown takes for marks.
import type { Emphasis, PhrasingContent, Root, Strong, Table } from 'mdast';
import { toString as wordsOf } from 'mdast-util-to-string';
import type { Options } from 'react-markdown';
import remarkBreaks from 'remark-breaks';
import remarkGfm from 'remark-gfm';
import { visit } from 'unist-util-visit';
import { isNumberColumn } from './numbers';

export function pluginsFor(source: string): Options['remarkPlugins'] {
  return [[remarkGfm, { singleTilde: false }], [asWritten, source], remarkBreaks];
}

interface Extensions {
  micromarkExtensions?: unknown[];
  fromMarkdownExtensions?: unknown[];
}

interface Compiler {
  stack: { value?: string }[];
}

function asWritten(this: { data(): object }, source: string) {
  const settings: Extensions = this.data();
  // Every line break is kept anyway, so a backslash at the end of a line is a folder's.
  settings.micromarkExtensions?.push({ disable: { null: ['hardBreakEscape'] } });
  function escapeMarker(this: Compiler, { start }: { start: { offset: number } }) {
    const words = this.stack.at(-1);
    if (words?.value !== undefined && isInPath(source, start.offset)) words.value += '\\';
  }
  settings.fromMarkdownExtensions?.push({ exit: { escapeMarker } });

  return (tree: Root) => {
    visit(tree, (node, index, parent) => {
      if (node.type === 'table') alignNumbers(node);
      if ((node.type !== 'emphasis' && node.type !== 'strong') || index === undefined) return;
      const mark = unmeantMark(node, source);
      if (!mark || !parent) return;
      const literal: PhrasingContent = { type: 'text', value: mark };
      (parent.children as PhrasingContent[]).splice(index, 1, literal, ...node.children, { ...literal });
      return index;
    });
  };
}

/** A backslash before a letter escapes nothing, so a word that has one is a path. So is a drive's root. */
function isInPath(source: string, offset: number): boolean {
  const before = /[^\s|]*$/.exec(source.slice(Math.max(0, offset - 260), offset))?.[0] ?? '';
  const after = /^[^\s|]*/.exec(source.slice(offset, offset + 260))?.[0] ?? '';
  return /\\[\p{L}\p{N}]|\b[a-z]:\\/iu.test(before + after);
}

/** The mark around `node`, if it is part of a sum, a name or a path. */
function unmeantMark(node: Emphasis | Strong, source: string): string | undefined {
  const start = node.position?.start.offset ?? 0;
  const mark = source.slice(start, start + (node.type === 'strong' ? 2 : 1));
  const startsInAWord = /[a-z0-9)\\/]/i.test(source[start - 1] ?? '');
  const isAName = mark === '__' && /^\w+$/.test(wordsOf(node));
  // Chinese has no spaces, so its bold words follow a number or a Latin word directly.
  const isChinese = /\p{Script=Han}/u.test(wordsOf(node));
  return (startsInAWord && !isChinese) || isAName ? mark : undefined;
}

function alignNumbers(table: Table): void {
  const body = table.children.slice(1).map((row) => row.children.map((cell) => wordsOf(cell)));
  table.align = table.align?.map((chosen, column) =>
    isNumberColumn(body, column) && chosen !== 'center' ? 'right' : chosen,
  );
}
