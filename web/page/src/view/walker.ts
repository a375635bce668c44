// One pass over the drawn tree, which decides what is seen and hands each part to its writer.
import type { View } from '../../../protocol/inpage';
import { noteCustomElement } from '../aria/from-tree';
import { isControlRole, roleOf } from '../aria/role';
import { screen } from '../closed-roots';
import { generators } from '../dom/generated';
import { isInkless } from '../dom/ink';
import { areasOf, eachChild, isElement, isFrame, isText, shadowOf, tagOf } from '../dom/tree';
import { NO_COLOUR, styleOf } from '../dom/visibility';
import { codeInputOf } from '../fields';
import { observe } from '../mutations';
import { Blocks } from './blocks';
import * as classify from './classify';
import { Controls } from './controls';
import { styleDeferredContent } from './deferred';
import { kindOfRegion } from './landmarks';
import { inScreenOrder } from './order';
import { PageText } from './page-text';
import { declaredPart, isCollection, measuredPart, noteInnerPane } from './parts';
import { placeOf } from './region';
import { enter, isInView, type Scope } from './scope';
import { Writer } from './writer';

const SKIPPED = /^(area|head|script|style|noscript|template|datalist|title|desc|defs|metadata|annotation)$/;
const LEAF = /^(input|textarea|select|canvas|video|audio)$/;
const CELL_ROLE = /^(cell|gridcell|columnheader|rowheader)$/;
/** With `near`, lists longer than this are read only within a few screens of the viewport. */
const LONG_LIST = 40;
const NEAR_SCREENS = 4;

export class Walker {
  readonly out: Writer;
  readonly blocks: Blocks;
  readonly controls: Controls;
  /** Those that are shown, modal or not. */
  readonly dialogs: Element[] = [];
  unread = 0;
  private readonly request: View;
  private readonly markdown: boolean;
  private readonly bare: boolean;
  /** Within a code editor, the field that stands for all its text. */
  private codeInput: Element | null = null;
  /** How many lists have said that they are only a part. One that is around them need not say so again. */
  private parts = 0;
  private inDeclaredPart = false;
  private readonly plainTokens = new Set<string>();
  private hasStyledDeferred = false;
  /** Until then, every element is known to be in the document's own tree. */
  private hasMetShadow: boolean;

  /** `bare` leaves links as their words, for a table's cell. */
  constructor(request: View, bare = false) {
    this.request = request;
    this.markdown = request.style === 'markdown';
    this.bare = bare;
    this.hasMetShadow = bare || Boolean(request.root);
    this.out = new Writer(!this.markdown);
    this.blocks = new Blocks(this.out, this.markdown, bare);
    this.controls = new Controls(this.out, this.blocks.headings, request, bare);
  }

  element(element: Element, outer: Scope): void {
    const tag = tagOf(element);
    if (SKIPPED.test(tag) || (this.codeInput && classify.isEditorText(element, this.codeInput))) return;
    const style = styleOf(element);
    const display = style.display;
    // A child that is not slotted has no style at all, which gives its host away.
    if (display === '' && element.parentElement) screen(element.parentElement, true);
    if (display === 'none' || display === '') return;
    if (display === 'inline' && classify.isPlainRun(element, tag, style, outer)) {
      const backdrop = style.backgroundColor;
      this.children(element, style, display, backdrop === NO_COLOUR ? outer : { ...outer, backdrop }, true);
      return;
    }
    if (tag === 'br') {
      this.out.edge();
      return;
    }
    const scope = enter(element, style, display, outer);
    if (scope.content === 'deferred' && !this.hasStyledDeferred) {
      this.hasStyledDeferred = true;
      styleDeferredContent((holder) => !this.request.near || !isFar(holder.getBoundingClientRect()));
    }
    if (tag.includes('-')) noteCustomElement(element, placeOf(scope.box.top, scope.box.bottom, scope.region) === 'on');
    const role = roleOf(element);
    const block = !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby');
    if (block || role) scope.kind = kindOfRegion(element, role, block, scope);
    screen(element, scope.content === 'drawn' && !element.hasChildNodes() && takesRoom(element, display, scope));
    const visible = style.visibility === 'visible';
    if (visible && isInView(scope) && classify.isDialog(element, role)) {
      this.dialogs.push(element);
      scope.layer = { element, outer: scope.layer, floats: true };
    }

    if (display !== 'inline') this.setApart(block, outer);
    const content = () => this.content(element, role, style, display, scope, outer);
    const codeInput = block && !this.codeInput ? codeInputOf(element, element.getAttribute('class') ?? '') : null;
    if (!visible) this.children(element, style, display, scope, false);
    else if (codeInput) this.codeEditor(element, codeInput, style, display, scope);
    else if (CELL_ROLE.test(role) && this.out.joining > 0 && isInView(scope)) this.blocks.cell(element, scope, content);
    else if (block) this.withPartNoted(element, role, scope, outer, content);
    else content();
    if (display !== 'inline') this.setApart(block, outer);
  }

  private setApart(block: boolean, outer: Scope): void {
    if (block) this.out.edge();
    else this.out.space();
    if (block && outer.inControl) this.controls.shown += ' ';
  }

  /** Writes a block, and then says so if it holds only some rows of a list. */
  private withPartNoted(element: Element, role: string, scope: Scope, outer: Scope, content: () => void): void {
    const { pane } = scope.region;
    const isPane = pane?.element === element;
    const mayBePart = !this.bare && !this.inDeclaredPart && !this.codeInput && isInView(scope);
    const declared = mayBePart && isCollection(element, role) ? declaredPart(element) : undefined;
    const partsBefore = this.parts;
    if (declared) this.inDeclaredPart = true;
    content();
    if (declared) this.inDeclaredPart = false;
    const remark = declared ?? (mayBePart && isPane && this.parts === partsBefore ? measuredPart(pane) : undefined);
    if (remark) {
      this.out.remark(remark, element === document.documentElement ? outer : scope);
      this.parts += 1;
    }
    if (isPane && outer.region.pane && pane !== outer.region.pane) noteInnerPane(outer.region.pane, pane, scope);
  }

  /** Its text is one field's value. A search box or a list of suggestions inside it is read as usual. */
  private codeEditor(root: Element, input: Element, style: CSSStyleDeclaration, display: string, scope: Scope): void {
    if (scope.clipped) return;
    this.controls.leaf(input, 'textbox', scope);
    if (this.markdown) return;
    this.codeInput = input;
    this.children(root, style, display, scope, false);
    this.codeInput = null;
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
    const seen = isInView(scope);
    if (this.request.without_input && element.matches(':read-write')) return;
    if (isFrame(element)) {
      if (seen) this.controls.frame(element, scope);
      return;
    }
    if (LEAF.test(tag)) {
      // A styled checkbox or a widget's input is itself out of sight, but the box around it is not.
      const isHelper = (!seen && element.ariaHidden === 'true') || (this.codeInput && tag === 'canvas');
      const isShown = seen || !outer.clipped || classify.isDrawnByItsWrapper(element);
      if (role && isShown && !isHelper) this.controls.leaf(element, role, scope);
      if (tag === 'canvas' && seen) this.blocks.tableIn(element, scope);
      return;
    }
    if (tag === 'label' && element instanceof HTMLLabelElement) {
      const behind = classify.controlBehind(element);
      if (behind && seen) this.controls.leaf(behind, roleOf(behind), scope);
      scope.echo = this.markdown ? undefined : classify.echoOf(element);
    }
    scope.pointer = classify.showsPointer(element, style.cursor);
    const children = () => this.children(element, style, display, scope, true);
    const structure = () => {
      if (role === 'image' && seen && !scope.inControl)
        for (const area of areasOf(element)) this.controls.leaf(area, 'link', scope);
      this.blocks.write(element, role, display, scope, children);
    };
    const usable = isControlRole(role)
      ? seen || (role !== 'link' && !scope.clipped)
      : seen && !this.codeInput && classify.isClickable(element, scope.pointer, outer);
    if (!usable) structure();
    else if (this.markdown) this.controls.markdownLink(element, scope, structure);
    else this.controls.control(element, role, scope, structure);
  }

  private children(
    element: Element,
    style: CSSStyleDeclaration,
    display: string,
    scope: Scope,
    visible: boolean,
  ): void {
    if (scope.content === 'hidden') return;
    const tag = element.localName;
    const shadow = shadowOf(element);
    if (shadow) observe(shadow);
    this.hasMetShadow ||= shadow !== undefined;
    const text = new PageText(this.out, this.controls, element, style, scope);
    const generates = generators.mayInclude(element, this.hasMetShadow ? undefined : false);
    if (generates) text.writeGenerated('::before');
    const onlySummary = tag === 'details' && classify.isClosedDetails(element);
    const showsText = visible && !onlySummary;
    const count = (shadow ?? element).childElementCount;
    if (count === 0 && !shadow && tag !== 'slot') {
      // Most elements hold only text, and reading it whole spares a script object for each text node.
      const whole = showsText && element.textContent;
      if (whole) text.write(whole, element);
    } else {
      const nearOnly = this.request.near && count > LONG_LIST;
      const isCode = showsText && (tag === 'pre' || tag === 'code') && text.hasInk();
      const code = isCode && `${tag}.${element.className} `;
      const visit = (child: Node) => {
        if (isText(child)) {
          if (showsText) text.write(child.data, child);
        } else if (isElement(child) && (!onlySummary || child.localName === 'summary')) {
          if (code && this.isPlainToken(child, code, style, scope)) text.write(child.textContent ?? '', child);
          else if (!nearOnly || !this.skipsAsFar(child, scope)) this.element(child, scope);
        }
      };
      const mayBeArranged = (count > 1 || tag === 'slot') && display !== 'inline' && scope.content === 'drawn';
      const arranged = mayBeArranged ? inScreenOrder(element, style, display) : undefined;
      if (!arranged) eachChild(element, visit);
      for (const child of arranged ?? []) {
        visit(child);
        this.out.space();
      }
    }
    if (generates) text.writeGenerated('::after');
  }

  /** Highlighted code is thousands of spans in a few classes, so a class that proves to be plain text is not read again. */
  private isPlainToken(span: Element, code: string, style: CSSStyleDeclaration, scope: Scope): boolean {
    const kind = classify.tokenKind(span);
    if (kind === undefined || generators.mayInclude(span, this.hasMetShadow ? undefined : false)) return false;
    if (this.plainTokens.has(code + kind)) return true;
    const own = styleOf(span);
    const isPlain =
      own.display === 'inline' &&
      own.whiteSpaceCollapse === style.whiteSpaceCollapse &&
      classify.isPlainRun(span, 'span', own, scope) &&
      !isInkless(span, own, scope.backdrop);
    if (isPlain) this.plainTokens.add(code + kind);
    return isPlain;
  }

  private skipsAsFar(element: Element, scope: Scope): boolean {
    const box = element.getBoundingClientRect();
    if (!isFar(box)) return false;
    this.unread += 1;
    scope.region.pane?.contents.push({ box, owner: element });
    return true;
  }
}

function isFar({ top, bottom, height }: DOMRect): boolean {
  return height > 0 && (bottom < -innerHeight || top > innerHeight * NEAR_SCREENS);
}

function takesRoom(element: Element, display: string, scope: Scope): boolean {
  if (display !== 'inline') return scope.box.height !== 0;
  return element instanceof HTMLElement && element.offsetWidth !== 0;
}
