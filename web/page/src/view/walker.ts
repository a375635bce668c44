// One pass over the drawn tree, which decides what is seen and hands each part to its writer.
import type { View } from '../../../protocol/inpage';
import { generatedText } from '../aria/name';
import { isControlRole, roleOf } from '../aria/role';
import { screen } from '../closed-roots';
import { areasOf, eachChild, isElement, isFrame, isText, shadowOf, tagOf } from '../dom/tree';
import { isInkless, NO_COLOUR, styleOf } from '../dom/visibility';
import { codeInputOf } from '../fields';
import { isTicking, observe } from '../mutations';
import { Blocks } from './blocks';
import * as classify from './classify';
import { Controls } from './controls';
import { enter, type Scope } from './scope';
import { Writer } from './writer';

const SKIPPED = /^(area|head|script|style|noscript|template|datalist|title|desc|defs|metadata|annotation)$/;
const STRUCK = /^(del|s|strike)$/;
const LEAF = /^(input|textarea|select|canvas|video|audio)$/;
const CELL_ROLE = /^(cell|gridcell|columnheader|rowheader)$/;
/** With `near`, lists longer than this are read only within a few screens of the viewport. */
const LONG_LIST = 300;
const NEAR_SCREENS = 4;

export class Walker {
  readonly out: Writer;
  readonly blocks: Blocks;
  readonly controls: Controls;
  readonly modals: { element: Element; start: number; end: number }[] = [];
  unread = 0;
  private readonly request: View;
  private readonly markdown: boolean;

  /** `bare` leaves links as their words, for a table's cell. */
  constructor(request: View, bare = false) {
    this.request = request;
    this.markdown = request.style === 'markdown';
    this.out = new Writer(!this.markdown);
    this.blocks = new Blocks(this.out, this.markdown);
    this.controls = new Controls(this.out, this.blocks.headings, request, bare);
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
    else if (codeInput) this.controls.leaf(codeInput, 'textbox', scope);
    else if (CELL_ROLE.test(role) && this.out.joining > 0 && !scope.unseen && !scope.clipped) {
      this.blocks.cell(scope, () => this.content(element, role, style, display, scope, outer));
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
      if (seen) this.controls.frame(element, scope);
      return;
    }
    if (LEAF.test(tag)) {
      // A styled checkbox or a widget's input is itself out of sight, but its box is not.
      const helper = !seen && element.ariaHidden === 'true';
      if (role && !outer.clipped && !helper) this.controls.leaf(element, role, scope);
      return;
    }
    if (element instanceof HTMLLabelElement) {
      const behind = classify.controlBehind(element);
      if (behind && seen) this.controls.leaf(behind, roleOf(behind), scope);
      scope.muted = !this.markdown && classify.isEchoed(element);
    }
    scope.pointer = classify.showsPointer(element, style.cursor);
    const children = () => this.children(element, style, scope, true);
    const structure = () => {
      if (role === 'image' && seen && !scope.inControl)
        for (const area of areasOf(element)) this.controls.leaf(area, 'link', scope);
      this.blocks.write(element, role, display, scope, children);
    };
    const usable = isControlRole(role)
      ? seen || (role !== 'link' && !scope.clipped)
      : seen && classify.isClickable(element, scope.pointer, outer);
    if (!usable) structure();
    else if (this.markdown) this.controls.markdownLink(element, scope, structure);
    else this.controls.control(element, role, scope, structure);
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
        if (scope.inControl) this.controls.shown += text;
        return;
      }
      legible ??= !isInkless(element, style, scope.backdrop);
      if (!legible) return;
      if (scope.inControl) this.controls.shown += text;
      this.controls.hasWords ||= !scope.muted;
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
