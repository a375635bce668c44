// Writes an element's own text, and what a style sheet adds to it, where a person could read them.
import type { Pseudo } from '../dom/counters';
import { generatedBy } from '../dom/generated';
import { isInkless } from '../dom/ink';
import { hasWords, squeeze } from '../dom/text';
import { isOutOfFlow, isShut, isWiped, NO_COLOUR, overlaps } from '../dom/visibility';
import { isTicking } from '../mutations';
import type { Controls } from './controls';
import { isNowhere } from './region';
import { isFaded, isInView, type Scope } from './scope';
import { boxOfText, type Writer } from './writer';

/** Only in such a text does it matter whether white space is kept. */
const HAS_LAYOUT = /[\n\t]| {2}|^ /;

export class PageText {
  private readonly out: Writer;
  private readonly controls: Controls;
  private readonly element: Element;
  private readonly style: CSSStyleDeclaration;
  private readonly scope: Scope;
  // Each of these costs a look at the style, which is put off until some text needs it.
  private inked: boolean | undefined;
  private collapse: string | undefined;

  constructor(out: Writer, controls: Controls, element: Element, style: CSSStyleDeclaration, scope: Scope) {
    this.out = out;
    this.controls = controls;
    this.element = element;
    this.style = style;
    this.scope = scope;
  }

  /** `node` is the text node, or the element if the text is all that it holds. */
  write(text: string, node: Node): void {
    const { element, style, scope } = this;
    if (HAS_LAYOUT.test(text)) this.collapse ??= style.whiteSpaceCollapse;
    const keepsSpace = this.collapse !== undefined && this.collapse !== 'collapse';
    if (!keepsSpace && !/[^ \t\r\n]/.test(text)) {
      this.out.space();
      if (scope.inControl) this.controls.shown += text;
      return;
    }
    if (isFaded(scope) || scope.wiped || isNowhere(scope.region)) return;
    if (!this.hasInk() || !this.isInReach(node)) return;
    // Run together, 10<sup>3</sup> would read as 103.
    const isRaised =
      element.localName === 'sup' && /^[\d-]/.test(text) && /\d$/.test(element.previousSibling?.textContent ?? '');
    const drawn = this.collapse === 'preserve-breaks' ? text.replace(/[ \t]*\n[ \t]*/g, '\n') : text;
    this.emit(isRaised ? `^${drawn}` : drawn, node, keepsSpace);
  }

  hasInk(): boolean {
    this.inked ??= !isInkless(this.element, this.style, this.scope.backdrop);
    return this.inked;
  }

  /** Text can lie outside its box, so it is measured wherever the box does not settle the matter. */
  private isInReach(node: Node): boolean {
    const { scope } = this;
    if (scope.content === 'deferred') return isInView(scope);
    scope.indented ??= this.style.textIndent !== '0px';
    if (scope.whole && !scope.indented) return true;
    const box = boxOfText(node);
    if (box.width === 0) return isInView(scope);
    return overlaps(box, scope.region.clip) && overlaps(box, scope.region.reach);
  }

  private emit(text: string, node: Node | undefined, keepsSpace: boolean): void {
    const { out, controls, scope } = this;
    const gap = node && out.isApart(text, node, scope) ? ' ' : '';
    if (scope.inControl) controls.shown += gap + text;
    if (scope.echo?.includes(squeeze(text))) return;
    if (scope.inControl) controls.hasWords ||= /\S/.test(text);
    if (gap) out.space();
    out.text(scope.struck ? text.replace(/\S(.*\S)?/g, '~~$&~~') : text, node, scope, keepsSpace);
    if (isTicking(this.element)) out.markTicking();
  }

  writeGenerated(pseudo: Pseudo): void {
    const { element, scope } = this;
    const generated = isInView(scope) && !isNowhere(scope.region) && generatedBy(element, pseudo, true);
    if (!generated || !/\S/.test(generated.painted) || !isPseudoSeen(element, generated.style, scope)) return;
    const { painted, style } = generated;
    // In a control or its label, a lone sign is an arrow or a colon.
    if ((scope.inControl || scope.echo !== undefined) && !hasWords(painted)) return;
    const standsApart = style.display !== 'inline' || style.fontFamily !== this.style.fontFamily || hasWords(painted);
    this.emit(standsApart ? ` ${painted} ` : painted, undefined, false);
  }
}

function isPseudoSeen(element: Element, style: CSSStyleDeclaration, scope: Scope): boolean {
  if (style.visibility !== 'visible' || Number(style.opacity) < 0.05) return false;
  // An inline box has no size to read, and NaN is below no limit.
  const size = { width: Number.parseFloat(style.width), height: Number.parseFloat(style.height) };
  const { position, backgroundColor } = style;
  const isShrunk = isWiped(style, { width: 0, height: 0 }, position);
  const isOffPage = Number.parseFloat(isOutOfFlow(position) ? style.left : style.textIndent) < -500;
  if (isShrunk || isOffPage || isShut(style, size)) return false;
  return !isInkless(element, style, backgroundColor === NO_COLOUR ? scope.backdrop : backgroundColor);
}
