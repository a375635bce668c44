// Collects running text into lines.
import type { Line, Place } from '../../../protocol/inpage';
import { printable } from '../dom/text';
import { placeOf, type Scope } from './scope';

/** Lines are what pages and differences are cut by, so none may be much longer than this. */
const LONGEST_LINE = 600;

export class Writer {
  readonly lines: Line[] = [];
  /** Lines that float over the page. */
  readonly floating = new Set<Line>();
  /** Goes in front of the next line that has any text. */
  prefix = '';
  /** While above zero, blocks run on in one line, as in a table row. */
  joining = 0;
  /** A bar in a cell's text is escaped, so that it does not read as the next cell. */
  inCell = false;
  /** How the open line ends. Looking at a string that is still growing would copy it each time. */
  private afterRef = false;
  private afterSpace = true;
  private open: Line | undefined;
  private readonly splitsLongLines: boolean;

  constructor(splitsLongLines: boolean) {
    this.splitsLongLines = splitsLongLines;
  }

  /** Adds our own text, as it is. */
  put(text: string, scope: Scope, place?: Place): void {
    if (this.open && this.splitsLongLines && this.open.text.length > LONGEST_LINE) this.endLine();
    if (!this.open) {
      this.afterSpace = true;
      this.open = { text: '', place: place ?? placeOf(scope.box.top, scope.box.bottom, scope) };
      if (scope.covered) this.open.covered = true;
      if (scope.floating) this.floating.add(this.open);
      this.lines.push(this.open);
    }
    if (scope.kind && this.open.kind !== 'alert') this.open.kind = scope.kind;
    // A ref must not run into the next word or link.
    if (this.afterRef && /^[\p{L}\p{N}_[]/u.test(this.prefix + text)) this.space();
    this.open.text += this.prefix + text;
    this.prefix = '';
    this.afterRef = text.endsWith('\u0002');
    this.afterSpace = text.endsWith(' ');
  }

  /** The same, set off from the words around it. */
  spaced(text: string, scope: Scope): void {
    this.space();
    this.put(text, scope);
    this.space();
  }

  markTicking(): void {
    if (this.open) this.open.ticking = true;
  }

  space(): void {
    if (this.open && !this.afterSpace) this.open.text += ' ';
    this.afterSpace = true;
  }

  /** Adds the page's text. */
  text(data: string, node: Node, scope: Scope): void {
    const text = this.inCell ? printable(data).replaceAll('|', '\\|') : printable(data);
    if (scope.keepsSpace && this.joining === 0) {
      if (this.open && text.length <= LONGEST_LINE && !text.includes('\n')) this.put(text, scope);
      else this.pieces(text.split('\n'), node, scope);
      return;
    }
    const run = text.replace(/\s+/g, ' ');
    if (run.startsWith(' ')) this.space();
    const words = run.trimStart();
    if (this.open && words.length <= LONGEST_LINE) this.put(words, scope);
    else if (words) this.pieces([words], node, scope);
  }

  private pieces(lines: string[], node: Node, scope: Scope): void {
    const pieces =
      this.splitsLongLines && lines.some((line) => line.length > LONGEST_LINE) ? lines.flatMap(splitLong) : lines;
    // A block that runs over the screen's edge does not tell where its text is.
    const straddles =
      scope.box.top < scope.top !== scope.box.bottom < scope.top ||
      scope.box.bottom > scope.bottom !== scope.box.top > scope.bottom;
    const box = straddles && (!this.open || pieces.length > 1) ? boxOf(node) : scope.box;
    const step = box.height / pieces.length;
    pieces.forEach((piece, index) => {
      if (index > 0) this.endLine();
      const isBlankLine = !piece && !this.splitsLongLines && index > 0 && index < pieces.length - 1;
      if (isBlankLine) this.line('', scope);
      if (piece) this.put(piece, scope, placeOf(box.top + step * index, box.top + step * (index + 1), scope));
    });
  }

  /** The edge of a block. */
  edge(): void {
    if (this.joining > 0) this.space();
    else this.endLine();
  }

  endLine(): void {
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

function boxOf(node: Node): DOMRect {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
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
