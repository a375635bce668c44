// How structure reads in the view: headings, lists, tables, code and pictures.
import type { Line } from '../../../protocol/inpage';
import { ariaState } from '../aria/from-tree';
import { nameOf } from '../aria/name';
import { inSystem, itemNumber } from '../dom/counters';
import { quote, tidy } from '../dom/text';
import { styleOf } from '../dom/visibility';
import { isLayoutTable } from './classify';
import { clueTo, iconIn, iconText } from './clues';
import { paintedState } from './paint-state';
import { declaredPart } from './parts';
import { isInView, type Scope } from './scope';
import { Spans } from './spans';
import type { Writer } from './writer';

const ANNOUNCED = /^(image|progressbar|meter|dialog|alertdialog)$/;
/** A flex or grid box this low is one line to the eye. */
const ONE_LINE = 50;
/** A nameless picture that is smaller on either side is an icon or a spacer. */
const SMALLEST_PICTURE = 32;

interface Table {
  layout: boolean;
  rows: number;
  spans: Spans;
  /** By `aria-rowindex`. A grid with pinned columns draws each row in several pieces. */
  pieces: Map<string, { line: Line; left: number; top: number }>;
}

export class Blocks {
  /** The lines that are headings. */
  readonly headings: number[] = [];
  private readonly out: Writer;
  private readonly markdown: boolean;
  private readonly bare: boolean;
  private table: Table = { layout: false, rows: 0, spans: new Spans(), pieces: new Map() };
  private cells = 0;
  /** How many items with a bullet are open. */
  private depth = 0;

  /** `bare` gives words with no marks around them, as a table's cell holds them. */
  constructor(out: Writer, markdown: boolean, bare: boolean) {
    this.bare = bare;
    this.out = out;
    this.markdown = markdown;
  }

  write(element: Element, role: string, display: string, scope: Scope, children: () => void): void {
    const { out } = this;
    const tag = element.localName;
    const seen = isInView(scope);
    if (this.bare && (role === 'heading' || role === 'listitem' || tag === 'pre')) children();
    else if (role === 'heading') this.heading(element, scope, children);
    else if (role === 'listitem' && out.joining === 0) this.item(bullet(element), children);
    else if (tag === 'table' || role === 'table' || role === 'grid' || role === 'treegrid')
      this.inTable(element, scope, children);
    else if (role === 'row' && !this.table.layout && seen) this.row(element, scope, children);
    else if (tag === 'pre' && this.markdown && out.joining === 0 && seen) this.fenced(scope, children);
    else if (/flex|grid/.test(display) && isOneLine(scope) && !ANNOUNCED.test(role)) this.joined(children);
    else {
      if (seen && (role || tag === 'svg')) this.announce(element, role || 'image', scope);
      children();
      if (this.markdown && tag === 'p' && out.joining === 0) out.line('', scope);
    }
  }

  /** Things that say what they are. */
  private announce(element: Element, role: string, scope: Scope): void {
    if (role === 'image') {
      this.picture(element, scope);
    } else if (role === 'progressbar' || role === 'meter') {
      const value = ariaState(element, 'valuetext') ?? element.ariaValueNow ?? element.getAttribute('value') ?? 'busy';
      this.out.spaced(`${role} ${quote(nameOf(element, role))} = ${quote(value)}`, scope);
    } else if ((role === 'dialog' || role === 'alertdialog') && !this.markdown) {
      const name = nameOf(element, role);
      this.out.line(name ? `dialog ${quote(name)}` : 'dialog', scope);
    }
  }

  private item(bullet: string, children: () => void): void {
    if (!bullet) {
      children();
      return;
    }
    const indent = this.out.prefix ? '' : '  '.repeat(this.depth);
    this.depth += 1;
    this.prefixed(indent + bullet, children);
    this.depth -= 1;
  }

  private prefixed(prefix: string, children: () => void): void {
    const before = this.out.prefix;
    this.out.prefix += prefix;
    children();
    if (this.out.prefix) this.out.prefix = before;
  }

  private joined(children: () => void): void {
    this.out.joining += 1;
    children();
    this.out.joining -= 1;
  }

  private heading(element: Element, scope: Scope, children: () => void): void {
    if (this.out.joining > 0) {
      children();
      return;
    }
    scope.kind ??= 'heading';
    const level = Number(element.ariaLevel ?? element.localName.charAt(1)) || 2;
    const line = this.out.lines.length;
    this.prefixed(`${'#'.repeat(Math.min(Math.max(level, 1), 6))} `, () => this.joined(children));
    if (this.out.lines.length > line) this.headings.push(line);
  }

  private inTable(table: Element, scope: Scope, children: () => void): void {
    const outer = this.table;
    this.table = { layout: isLayoutTable(table), rows: 0, spans: new Spans(), pieces: new Map() };
    children();
    this.table = outer;
    if (this.markdown) this.out.line('', scope);
  }

  /** A grid on a canvas repeats the rows that it paints inside that, for screen readers. They have no boxes to judge. */
  tableIn(canvas: Element, scope: Scope): void {
    const table = canvas.querySelector('table');
    if (!table) return;
    this.out.remark('(a canvas says that it shows this table; a screenshot would confirm it)', scope);
    for (const { cells } of table.rows) {
      const texts = [...cells].map((cell) => tidy(cell.textContent ?? '').replaceAll('|', '\\|'));
      this.out.line(`| ${texts.join(' | ')} |`, scope);
    }
    const remark = declaredPart(table);
    if (remark) this.out.remark(remark, scope);
  }

  private picture(element: Element, scope: Scope): void {
    const box = scope.content === 'drawn' ? element.getBoundingClientRect() : undefined;
    if (box) scope.region.pane?.contents.push({ box, owner: element });
    if (scope.inControl || (box && box.width <= 2) || element.matches('svg[aria-hidden=true]')) return;
    const name = nameOf(element, 'image');
    if (name) {
      const marked = this.markdown ? `![${name}]` : `image ${quote(name)}`;
      this.out.spaced(this.bare ? name : marked, scope);
      return;
    }
    // An empty `alt` says that the picture is decoration.
    if (this.markdown || !element.matches('img:not([alt]), [role=img]')) return;
    if (box && Math.min(box.width, box.height) < SMALLEST_PICTURE) return;
    const size = box && `${Math.round(box.width)}×${Math.round(box.height)}`;
    const details = [size, clueTo(element)].filter(Boolean).join(', ');
    this.out.spaced(details ? `image (${details})` : 'image', scope);
  }

  private row(element: Element, scope: Scope, children: () => void): void {
    const { out } = this;
    this.cells = 0;
    out.endLine();
    const rollBack = out.checkpoint();
    const firstLine = out.lines.length;
    this.joined(children);
    if (this.cells > 0) this.out.spaced('|', scope);
    const isBlank = out.lines.slice(firstLine).every((line) => /^[| ]*$/.test(line.text));
    // Its cells may each cut off their text, and are then panes of their own.
    if (!isBlank) scope.region.pane?.contents.push(scope);
    // A row that takes clicks gives its state with its ref.
    const state = !isBlank && !this.markdown && !scope.inControl && rowState(element);
    if (state) out.spaced(state, scope);
    out.endLine();
    if (isBlank || this.joinsEarlierPiece(element, scope, firstLine)) rollBack();
    else if (this.markdown && this.table.rows++ === 0) out.line(`${'| --- '.repeat(this.cells)}|`, scope);
  }

  private joinsEarlierPiece(row: Element, { box }: Scope, firstLine: number): boolean {
    const [line, more] = this.out.lines.slice(firstLine);
    const index = row.ariaRowIndex;
    if (!line || more || index === null) return false;
    const earlier = this.table.pieces.get(index);
    // Some grids count their header's rows and their body's apart.
    if (!earlier || Math.abs(box.top - earlier.top) > box.height / 2) {
      this.table.pieces.set(index, { line, left: box.left, top: box.top });
      return false;
    }
    const [left, right] = box.left < earlier.left ? [line, earlier.line] : [earlier.line, line];
    earlier.line.text = left.text.replace(/\|( [a-z ]+)?$/, '') + right.text;
    return true;
  }

  cell(element: Element, scope: Scope, children: () => void): void {
    const { out } = this;
    const columns = 1 + this.table.spans.columnsBefore(element);
    this.cells += columns;
    out.spaced('| '.repeat(columns).trimEnd(), scope);
    const written = out.writes;
    out.inCell = true;
    children();
    out.inCell = false;
    if (this.markdown) return;
    const icon = out.writes === written && iconIn(element);
    if (icon) out.spaced(iconText(icon), scope);
    if (element.ariaSort === 'ascending' || element.ariaSort === 'descending')
      out.spaced(`(${element.ariaSort})`, scope);
  }

  private fenced(scope: Scope, children: () => void): void {
    this.out.line('```', scope);
    children();
    this.out.line('```', scope);
  }
}

function isOneLine({ box, content }: Scope): boolean {
  return content === 'drawn' && box.height < ONE_LINE;
}

function rowState(row: Element): string | undefined {
  return row.ariaSelected === 'true' ? 'selected' : paintedState(row, 'row', '');
}

function bullet(item: Element): string {
  const system = styleOf(item).listStyleType;
  if (system === 'none') return '';
  const isNumbered = item instanceof HTMLLIElement && !/^(disc|circle|square|disclosure|")/.test(system);
  return isNumbered ? `${inSystem(itemNumber(item), system)}. ` : '- ';
}
