// One pass over the drawn tree, which writes it as lines of text.
import type { NodeInfo, View } from '../../../protocol/inpage';
import { generatedText, LONGEST_NAME, nameOf } from '../aria/name';
import { isControlRole, roleOf } from '../aria/role';
import { screen } from '../closed-roots';
import { quote, tidy } from '../dom/text';
import { areasOf, eachChild, isElement, isFrame, isText, shadowOf, tagOf } from '../dom/tree';
import { isInkless, NO_COLOUR, styleOf } from '../dom/visibility';
import { codeInputOf } from '../fields';
import { isTicking, observe } from '../mutations';
import { register } from '../refs/registry';
import { isSensitive } from '../secrets';
import * as classify from './classify';
import { controlText, openingText, optionLines, shownValue } from './control-text';
import { enter, type Scope } from './scope';
import { Writer } from './writer';

const SKIPPED = /^(area|head|script|style|noscript|template|datalist|title|desc|defs|metadata|annotation)$/;
const STRUCK = /^(del|s|strike)$/;
const LEAF = /^(input|textarea|select|canvas|video|audio)$/;
const CONTAINER_ROLE = /^(listbox|radiogroup)$/;
const CELL_ROLE = /^(cell|gridcell|columnheader|rowheader)$/;
/** A flex or grid box this low is one line to the eye. */
const ONE_LINE = 50;
/** With `near`, lists longer than this are read only within a few screens of the viewport. */
const LONG_LIST = 300;
const NEAR_SCREENS = 4;
/** Options of an open list that the default view shows. */
const OPTIONS_LISTED = 16;

export interface Control {
  element: Element;
  node: NodeInfo;
  scope: Scope;
  text: string;
}

export class Walker {
  readonly out: Writer;
  readonly controls: Control[] = [];
  readonly frames: number[] = [];
  readonly secrets: string[] = [];
  readonly modals: { element: Element; start: number; end: number }[] = [];
  /** The lines that are headings. */
  readonly headings: number[] = [];
  unread = 0;
  private readonly request: View;
  private readonly markdown: boolean;
  private readonly bare: boolean;
  /** The visible text since the outermost open control began. */
  private shown = '';
  /** The innermost open control has text that belongs to no control inside it. */
  private controlHasWords = false;
  private table = { layout: false, rows: 0 };
  private cells = 0;
  private options = 0;

  /** `bare` leaves links as their words, for a table's cell. */
  constructor(request: View, bare = false) {
    this.request = request;
    this.bare = bare;
    this.markdown = request.style === 'markdown';
    this.out = new Writer(!this.markdown);
  }

  element(element: Element, outer: Scope): void {
    const tag = tagOf(element);
    if (SKIPPED.test(tag)) return;
    const style = styleOf(element);
    const display = style.display;
    // A child that is not slotted has no style at all, which gives its host away.
    if (display === '' && element.parentElement) screen(element.parentElement, true);
    if (display === 'none' || display === '') return;
    if (display === 'inline' && classify.isPlainRun(element, tag, style, outer)) {
      const backdrop = style.backgroundColor;
      this.children(element, style, backdrop === NO_COLOUR ? outer : { ...outer, backdrop }, true);
      return;
    }
    if (tag === 'br') {
      this.out.edge();
      return;
    }
    const scope = enter(element, style, display, outer);
    const role = roleOf(element);
    const block = !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby');
    const classes = block ? (element.getAttribute('class') ?? '') : '';
    if (block || role) {
      scope.kind = classify.kindOfRegion(element, role, block ? `${classes} ${element.getAttribute('id')}` : '', scope);
    }
    if (element.hasAttribute('inert')) scope.covered = true;
    screen(element, !element.hasChildNodes() && (display === 'inline' ? inlineWidth(element) : scope.box.height) !== 0);

    if (block) this.out.edge();
    else if (display !== 'inline') this.out.space();
    const visible = style.visibility === 'visible';
    const modal = block && visible && !scope.unseen && !scope.clipped && classify.isModal(element, role);
    const start = this.out.lines.length;
    if (modal) scope.covered = false;

    const codeInput = block ? codeInputOf(element, classes) : null;
    if (!visible) this.children(element, style, scope, false);
    else if (codeInput) this.leaf(codeInput, 'textbox', scope);
    else if (CELL_ROLE.test(role) && this.out.joining > 0 && !scope.unseen && !scope.clipped) {
      this.cell(scope, () => this.content(element, role, style, display, scope, outer));
    } else this.content(element, role, style, display, scope, outer);

    if (block) this.out.edge();
    else if (display !== 'inline') this.out.space();
    if (modal) this.modals.push({ element, start, end: this.out.lines.length });
  }

  private content(
    element: Element,
    role: string,
    style: CSSStyleDeclaration,
    display: string,
    scope: Scope,
    outer: Scope,
  ): void {
    const tag = element.localName;
    const seen = !scope.unseen && !scope.clipped;
    if (this.request.without_input && element.matches(':read-write')) return;
    if (isFrame(element)) {
      if (seen) this.frame(element, scope);
      return;
    }
    if (LEAF.test(tag)) {
      // A styled checkbox or a widget's input is itself out of sight, but its box is not.
      const helper = !seen && element.ariaHidden === 'true';
      if (role && !outer.clipped && !helper) this.leaf(element, role, scope);
      return;
    }
    if (element instanceof HTMLLabelElement) {
      const behind = classify.controlBehind(element);
      if (behind && seen) this.leaf(behind, roleOf(behind), scope);
      scope.muted = !this.markdown && classify.isEchoed(element);
    }
    scope.pointer = classify.showsPointer(element, style.cursor);
    const structure = () => this.structure(element, role, style, display, scope);
    const usable = isControlRole(role)
      ? seen || (role !== 'link' && !scope.clipped)
      : seen && classify.isClickable(element, scope.pointer, outer);
    if (!usable) structure();
    else if (this.markdown) this.markdownLink(element, scope, structure);
    else this.control(element, role, scope, structure);
  }

  private structure(element: Element, role: string, style: CSSStyleDeclaration, display: string, scope: Scope): void {
    const { out } = this;
    const tag = element.localName;
    const children = () => this.children(element, style, scope, true);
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
      for (const area of areasOf(element)) this.leaf(area, 'link', scope);
      if (name && element.getBoundingClientRect().width > 2)
        this.spaced(this.markdown ? `![${name}]` : `image ${quote(name)}`, scope);
    } else if (role === 'progressbar' || role === 'meter') {
      const value = element.ariaValueText ?? element.ariaValueNow ?? element.getAttribute('value') ?? 'busy';
      this.spaced(`${role} ${quote(nameOf(element, role))} = ${quote(value)}`, scope);
    } else if ((role === 'dialog' || role === 'alertdialog') && !this.markdown) {
      const name = nameOf(element, role);
      this.out.line(name ? `dialog ${quote(name)}` : 'dialog', scope);
    }
  }

  private children(element: Element, style: CSSStyleDeclaration, scope: Scope, visible: boolean): void {
    if (scope.skipsContent) return;
    const tag = element.localName;
    const shadow = shadowOf(element);
    if (shadow) observe(shadow);
    const onlySummary = tag === 'details' && !element.hasAttribute('open');
    let legible = visible && !scope.unseen && !scope.clipped && !onlySummary ? undefined : false;
    const write = (text: string, node: Node) => {
      if (!scope.keepsSpace && !/\S/.test(text)) {
        this.out.space();
        if (scope.inControl) this.shown += text;
        return;
      }
      legible ??= !isInkless(element, style, scope.backdrop);
      if (!legible) return;
      if (scope.inControl) this.shown += text;
      this.controlHasWords ||= !scope.muted;
      if (scope.muted) return;
      // Run together, 10<sup>3</sup> would read as 103.
      const raised = tag === 'sup' && /^[\d-]/.test(text) && /\d$/.test(element.previousSibling?.textContent ?? '');
      this.out.text(raised ? `^${text}` : STRUCK.test(tag) ? text.replace(/\S(.*\S)?/s, '~~$&~~') : text, node, scope);
      if (isTicking(element)) this.out.markTicking();
    };
    const count = element.childElementCount;
    // Most elements hold only text, and reading it whole spares a script object for each text node.
    if (count === 0 && !shadow && tag !== 'slot') {
      const text = element.textContent || (scope.inControl || scope.unseen ? '' : drawnWords(element));
      if (text) write(text, element);
      return;
    }
    const nearOnly = this.request.near && count > LONG_LIST;
    eachChild(element, (child) => {
      if (isText(child)) write(child.data, child);
      else if (!isElement(child) || (onlySummary && child.localName !== 'summary')) return;
      else if (nearOnly && isFar(child)) this.unread += 1;
      else this.element(child, scope);
    });
  }

  private frame(element: Element, scope: Scope): void {
    const box = element.getBoundingClientRect();
    if (box.width < 5 || box.height < 5) return;
    const { id, name } = register(element, 'frame');
    const line = this.out.line(this.markdown ? '' : `frame${name ? ` ${quote(name)}` : ''}:`, { ...scope, box });
    if (line) line.frame = id;
    this.frames.push(id);
  }

  private leaf(element: Element, role: string, scope: Scope): void {
    if (isSensitive(element) && element.value) this.secrets.push(element.value);
    if (this.markdown) {
      const isButton = role === 'button' || role === 'checkbox' || role === 'radio';
      const ticked = element.matches(':checked') ? '[x]' : '[ ]';
      if (isButton) this.spaced(role === 'button' ? nameOf(element, role) : ticked, scope);
      else if (isControlRole(role)) this.spaced(shownValue(element), scope);
      return;
    }
    const node = register(element, role);
    if (scope.inControl && element.matches('input[readonly]')) this.shown += shownValue(element);
    // Folding a site's navigation must not take its search box along.
    const own =
      scope.kind === 'navigation' && /box$/.test(role) && role !== 'checkbox' ? { ...scope, kind: undefined } : scope;
    if (own !== scope) this.out.endLine();
    this.emit({ element, node, scope: own, text: controlText(element, node, '', this.request.full) });
    if (own !== scope) this.out.endLine();
    if (this.request.full) for (const line of optionLines(element)) this.out.line(line, scope);
  }

  /** Short controls read as one phrase. Those that hold much, or other controls, are announced and then read. */
  private control(element: Element, role: string, scope: Scope, structure: () => void): void {
    const { out } = this;
    const node = register(element, role);
    if (role === 'listbox') this.options = 0;
    if (role === 'option' && ++this.options > OPTIONS_LISTED && element.ariaSelected !== 'true') scope.kind = 'surplus';
    if (!scope.inControl) this.shown = '';
    const rollBack = out.checkpoint();
    const [index, firstLine, shownFrom] = [this.controls.length, out.lines.length - 1, this.shown.length];
    const [frames, headings, outerHasWords] = [this.frames.length, this.headings.length, this.controlHasWords];
    const container = CONTAINER_ROLE.test(role);
    const opening = openingText(element, node, container);
    this.controls.push({ element, node, scope, text: '' });

    scope.inControl = true;
    this.controlHasWords = false;
    if (container) out.line(opening, scope);
    else out.prefix += `${opening} `;
    structure();
    const hasWords = this.controlHasWords;
    this.controlHasWords = outerHasWords;

    const shown = tidy(this.shown.slice(shownFrom));
    const inner = this.controls.slice(index + 1, index + 3);
    const nesting =
      hasWords || (element.hasAttribute('aria-label') && role !== 'combobox') || this.frames.length > frames
        ? 'both'
        : classify.nesting(role, inner);
    const holdsControls = (inner.length > 0 || this.frames.length > frames) && nesting !== 'outer';
    if (holdsControls && nesting === 'inner') {
      this.controls.splice(index, 1);
      out.erase(`${opening} `, firstLine);
    } else if (container || holdsControls || shown.length > LONGEST_NAME || (role === 'row' && shown)) {
      this.controls[index] = { element, node, scope, text: controlText(element, node, '', false) };
    } else {
      rollBack();
      this.controls.length = index;
      this.headings.length = headings;
      if (
        shown ||
        !(isControlRole(role) ? classify.isBlankLink(element, role, scope) : classify.isDecoration(element))
      ) {
        this.emit({ element, node, scope, text: controlText(element, node, shown, this.request.full) });
      }
    }
  }

  private emit(control: Control): void {
    this.controls.push(control);
    if (control.text.startsWith('[')) this.out.put(control.text, control.scope);
    else this.spaced(control.text, control.scope);
  }

  private markdownLink(element: Element, scope: Scope, structure: () => void): void {
    const isLink = !this.bare && element instanceof HTMLAnchorElement && /^(https?|mailto):/.test(element.href);
    const text = isLink ? tidy(element.innerText) : '';
    if (!isLink || !text || text.length > LONGEST_NAME || scope.inControl) {
      structure();
      return;
    }
    const rollBack = this.out.checkpoint();
    this.shown = '';
    scope.inControl = true;
    structure();
    rollBack();
    const address = element.href.replaceAll('(', '%28').replaceAll(')', '%29');
    const words = tidy(this.shown).replace(/[[\]\\]/g, '\\$&');
    const onThisPage = element.hash !== '' && element.pathname === location.pathname && element.host === location.host;
    if (words) this.out.put(onThisPage ? tidy(this.shown) : `[${words}](${address})`, scope);
  }

  private spaced(text: string, scope: Scope): void {
    this.out.space();
    this.out.put(text, scope);
    this.out.space();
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
    this.table = { layout: classify.isLayoutTable(table), rows: 0 };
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
    if (this.cells > 0) this.spaced('|', scope);
    out.endLine();
    if (out.lines.slice(firstLine).every((line) => /^[| ]*$/.test(line.text))) rollBack();
    else if (this.markdown && this.table.rows++ === 0) out.line(`${'| --- '.repeat(this.cells)}|`, scope);
  }

  private cell(scope: Scope, children: () => void): void {
    this.cells += 1;
    this.spaced('|', scope);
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
  if (list instanceof HTMLOListElement && list.childElementCount <= LONG_LIST) {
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

/** What a style sheet writes into an empty element, unless it is an icon. */
function drawnWords(element: Element): string {
  const text =
    element.hasAttributes() && !element.hasChildNodes() && element.getClientRects()[0]?.width
      ? generatedText(element)
      : '';
  return /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(text) && !/^[a-z_]+$/.test(text) ? text : '';
}

function isFar(element: Element): boolean {
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && (bottom < -innerHeight || top > innerHeight * NEAR_SCREENS);
}

function inlineWidth(element: Element): number {
  return element instanceof HTMLElement ? element.offsetWidth : 0;
}
