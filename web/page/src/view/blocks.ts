// How structure reads in the view: headings, lists, tables, code and pictures.
import { nameOf } from '../aria/name';
import { quote } from '../dom/text';
import { styleOf } from '../dom/visibility';
import { isLayoutTable } from './classify';
import type { Scope } from './scope';
import type { Writer } from './writer';

/** A flex or grid box this low is one line to the eye. */
const ONE_LINE = 50;
/** Finding an item's number means counting those before it. */
const LONGEST_NUMBERED = 300;

export class Blocks {
  /** The lines that are headings. */
  readonly headings: number[] = [];
  private readonly out: Writer;
  private readonly markdown: boolean;
  private table = { layout: false, rows: 0 };
  private cells = 0;

  constructor(out: Writer, markdown: boolean) {
    this.out = out;
    this.markdown = markdown;
  }

  write(element: Element, role: string, display: string, scope: Scope, children: () => void): void {
    const { out } = this;
    const tag = element.localName;
    const seen = !scope.unseen && !scope.clipped;
    if (role === 'heading') this.heading(element, scope, children);
    else if (role === 'listitem' && out.joining === 0) this.prefixed(bullet(element), children);
    else if (tag === 'table' || role === 'table' || role === 'grid' || role === 'treegrid')
      this.inTable(element, scope, children);
    else if (role === 'row' && !this.table.layout && seen) this.row(scope, children);
    else if (tag === 'pre' && this.markdown && out.joining === 0 && seen) this.fenced(scope, children);
    else if (/flex|grid/.test(display) && scope.box.height < ONE_LINE) this.joined(children);
    else {
      if (seen && role) this.announce(element, role, scope);
      children();
      if (this.markdown && tag === 'p' && out.joining === 0) out.line('', scope);
    }
  }

  /** Things that say what they are. */
  private announce(element: Element, role: string, scope: Scope): void {
    if (role === 'image' && !scope.inControl) {
      const name = nameOf(element, role);
      if (name && element.getBoundingClientRect().width > 2)
        this.out.spaced(this.markdown ? `![${name}]` : `image ${quote(name)}`, scope);
    } else if (role === 'progressbar' || role === 'meter') {
      const value = element.ariaValueText ?? element.ariaValueNow ?? element.getAttribute('value') ?? 'busy';
      this.out.spaced(`${role} ${quote(nameOf(element, role))} = ${quote(value)}`, scope);
    } else if ((role === 'dialog' || role === 'alertdialog') && !this.markdown) {
      const name = nameOf(element, role);
      this.out.line(name ? `dialog ${quote(name)}` : 'dialog', scope);
    }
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
    this.table = { layout: isLayoutTable(table), rows: 0 };
    children();
    this.table = outer;
    if (this.markdown) this.out.line('', scope);
  }

  private row(scope: Scope, children: () => void): void {
    const { out } = this;
    this.cells = 0;
    out.endLine();
    const rollBack = out.checkpoint();
    const firstLine = out.lines.length;
    this.joined(children);
    if (this.cells > 0) this.out.spaced('|', scope);
    out.endLine();
    if (out.lines.slice(firstLine).every((line) => /^[| ]*$/.test(line.text))) rollBack();
    else if (this.markdown && this.table.rows++ === 0) out.line(`${'| --- '.repeat(this.cells)}|`, scope);
  }

  cell(scope: Scope, children: () => void): void {
    this.cells += 1;
    this.out.spaced('|', scope);
    this.out.inCell = true;
    children();
    this.out.inCell = false;
  }

  private fenced(scope: Scope, children: () => void): void {
    this.out.line('```', scope);
    children();
    this.out.line('```', scope);
  }
}

function bullet(item: Element): string {
  const list = item.parentElement;
  if (list instanceof HTMLOListElement && list.childElementCount <= LONGEST_NUMBERED) {
    const items = [...list.children].filter((child) => child instanceof HTMLLIElement);
    const step = list.reversed ? -1 : 1;
    let number = (list.reversed && !list.hasAttribute('start') ? items.length : list.start) - step;
    for (const each of items) {
      number = each.hasAttribute('value') ? each.value : number + step;
      if (each === item) return `${number}. `;
    }
  }
  return styleOf(item).listStyleType === 'none' ? '' : '- ';
}
