// Collects running text into lines.
import type { Line, Place } from '../../../protocol/inpage';
import { hasWords, printable } from '../dom/text';
import { placeOf } from './region';
import type { Scope } from './scope';

/** Lines are what pages and differences are cut by, so none may be much longer than this. */
const LONGEST_LINE = 600;

export class Writer {
  readonly lines: Line[] = [];
  /** Goes in front of the next line that has any text. */
  prefix = '';
  /** While above zero, blocks run on in one line, as in a table row. */
  joining = 0;
  /** A bar in a cell's text is escaped, so that it does not read as the next cell. */
  inCell = false;
  /** Grows with each thing that is written. */
  writes = 0;
  /** How the open line ends. Looking at a string that is still growing would copy it each time. */
  private afterRef = false;
  private afterSpace = true;
  private owesBreak = false;
  private open: Line | undefined;
  /** Where each line began. */
  private readonly scopes: Scope[] = [];
  /** The page's text that the open line ends with, if that ends in a letter or a digit. */
  private lastWord: Node | undefined;
  private readonly splitsLongLines: boolean;

  constructor(splitsLongLines: boolean) {
    this.splitsLongLines = splitsLongLines;
  }

  /** Adds our own text, as it is. */
  put(text: string, scope: Scope, place?: Place): void {
    if (this.open && this.splitsLongLines && this.open.text.length > LONGEST_LINE) this.endLine();
    if (!this.open) {
      this.afterSpace = true;
      this.open = { text: '', place: place ?? placeOf(scope.box.top, scope.box.bottom, scope.region) };
      this.scopes[this.lines.length] = scope;
      scope.region.pane?.contents.push(scope);
      this.lines.push(this.open);
    }
    if (scope.kind && this.open.kind !== 'alert') this.open.kind = scope.kind;
    // A ref must not run into the next word or link.
    if (this.afterRef && /^[\p{L}\p{N}_[]/u.test(this.prefix + text)) this.space();
    this.open.text += this.prefix + text;
    this.prefix = '';
    this.writes += 1;
    this.owesBreak = false;
    this.lastWord = undefined;
    this.afterRef = text.endsWith('\u0002');
    this.afterSpace = text.endsWith(' ');
  }

  /** The same, set off from the words around it. */
  spaced(text: string, scope: Scope): void {
    this.space();
    this.put(text, scope);
    this.space();
  }

  origins(): Map<Line, Scope> {
    const origins = new Map<Line, Scope>();
    this.lines.forEach((line, index) => {
      const scope = this.scopes[index];
      if (scope) origins.set(line, scope);
    });
    return origins;
  }

  markTicking(): void {
    if (this.open) this.open.ticking = true;
  }

  space(): void {
    if (this.open && !this.afterSpace) this.open.text += ' ';
    this.afterSpace = true;
  }

  /** The text would run into the word before it, though a margin sets them apart on the screen. */
  isApart(text: string, node: Node, scope: Scope): boolean {
    if (this.afterSpace || !this.lastWord || scope.content !== 'drawn' || !/^[\p{L}\p{N}]/u.test(text)) return false;
    const before = boxOfText(this.lastWord);
    const after = boxOfText(node);
    return Math.max(after.left - before.right, before.left - after.right) > 2 && after.top < before.bottom;
  }

  /** Adds the page's text. Text that a style sheet draws has no node. */
  text(data: string, node: Node | undefined, scope: Scope, keepsSpace: boolean): void {
    let text = this.inCell ? printable(data).replaceAll('|', '\\|') : printable(data);
    if (this.owesBreak) this.endLine();
    // A line of code in a cell often ends with its own break, which must not cut the row off from its end.
    const endsCellLine = keepsSpace && this.inCell && this.splitsLongLines && text.endsWith('\n');
    if (endsCellLine) text = text.slice(0, -1);
    // A row of a Markdown table cannot go on in another line.
    if (keepsSpace && !(this.inCell && !this.splitsLongLines && text.includes('\n'))) {
      if (this.open && text.length <= LONGEST_LINE && !text.includes('\n')) this.put(text, scope);
      else this.pieces(text.split('\n'), node, scope);
    } else {
      const run = collapsed(text);
      if (run.startsWith(' ')) this.space();
      const words = (run.startsWith(' ') ? run.slice(1) : run).replaceAll('\u00a0', ' ');
      if (!words) return;
      if (this.open && words.length <= LONGEST_LINE) this.put(words, scope);
      else this.pieces([words], node, scope);
    }
    this.owesBreak = endsCellLine;
    if (!this.afterSpace && hasWords(text.slice(-1))) this.lastWord = node;
  }

  private pieces(lines: string[], node: Node | undefined, scope: Scope): void {
    const pieces =
      this.splitsLongLines && lines.some((line) => line.length > LONGEST_LINE) ? lines.flatMap(splitLong) : lines;
    // A block that runs over the screen's edge does not tell where its text is.
    const { top, bottom } = scope.region;
    const straddles =
      scope.box.top < top !== scope.box.bottom < top || scope.box.bottom > bottom !== scope.box.top > bottom;
    const isMeasured = node && straddles && scope.content === 'drawn' && (!this.open || pieces.length > 1);
    const box = isMeasured ? boxOfText(node) : scope.box;
    const step = box.height / pieces.length;
    pieces.forEach((piece, index) => {
      if (index > 0) this.endLine();
      const isBlankLine = !piece && !this.splitsLongLines && index > 0 && index < pieces.length - 1;
      if (isBlankLine) this.line('', scope);
      if (piece) this.put(piece, scope, placeOf(box.top + step * index, box.top + step * (index + 1), scope.region));
    });
  }

  /** The edge of a block. */
  edge(): void {
    if (this.joining > 0) this.space();
    else this.endLine();
  }

  endLine(): void {
    this.owesBreak = false;
    if (!this.open) return;
    this.open.text = this.open.text.trimEnd();
    if (!this.open.text) this.lines.pop();
    this.open = undefined;
  }

  /** A line of its own, which may be empty. */
  line(text: string, scope: Scope): Line | undefined {
    this.endLine();
    this.put(text, scope);
    const line = this.open;
    this.open = undefined;
    return line;
  }

  /** Our own words about the block of this scope. */
  remark(text: string, scope: Scope): void {
    const { prefix } = this;
    this.prefix = '';
    const line = this.line(text, scope);
    if (line) line.kind = 'remark';
    this.prefix = prefix;
  }

  /** Takes our own text out of the first line from `from` on that has it. */
  erase(text: string, from: number): void {
    const line = this.lines.slice(Math.max(from, 0), from + 3).find((candidate) => candidate.text.includes(text));
    if (line) line.text = line.text.replace(text, '');
    this.prefix = this.prefix.replace(text, '');
  }

  /** Returns a function that takes back everything written from now on. */
  checkpoint(): () => void {
    const { open, prefix, afterRef, afterSpace } = this;
    const [length, text] = [this.lines.length, open?.text ?? ''];
    return () => {
      this.lines.length = length;
      Object.assign(this, { open, prefix, afterRef, afterSpace });
      if (!open) return;
      open.text = text;
      this.lines[length - 1] = open;
    };
  }
}

/** The document keeps every range up to date until it is collected, so there is only this one. */
const range = new Range();

export function boxOfText(node: Node): DOMRect {
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** Several spaces that do not break are indentation, and stay. */
function collapsed(text: string): string {
  if (text.includes('\u00a0\u00a0')) return text.replace(/[^\S\u00a0]+/g, ' ');
  return /[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, ' ') : text;
}

function splitLong(text: string): string[] {
  const pieces = [];
  let start = 0;
  while (text.length - start > LONGEST_LINE) {
    const space = text.slice(start, start + LONGEST_LINE).lastIndexOf(' ');
    let end = start + (space > LONGEST_LINE / 2 ? space + 1 : LONGEST_LINE);
    if (/[\udc00-\udfff]/.test(text.charAt(end))) end -= 1;
    pieces.push(text.slice(start, end));
    start = end;
  }
  pieces.push(text.slice(start));
  return pieces;
}
