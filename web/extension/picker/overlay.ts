// All that the picker adds to the page: one element, whose closed shadow root covers the window.
import { closest, focused, isFrame } from '../../page/src/dom/tree';
import type { PickerWords } from '../shared/picker';
import { labelOf } from './describe';
import { boxOf, contentOf, deepElementAt } from './frames';
import css from './overlay.css?inline';

const TAG_HEIGHT = 26;

export class Overlay {
  readonly host = document.createElement('tabhand-picker');
  current: Element | undefined;
  concealed = false;

  readonly #words: PickerWords;
  readonly #hadFocus = focused();
  readonly #layer = part('layer');
  readonly #outline = part('outline', this.#layer);
  readonly #tag = part('tag', this.#layer);
  readonly #help = part('help', this.#layer);
  readonly #spoken = part('spoken', this.#layer);
  readonly #marks = new Map<Element, HTMLElement>();
  #frame = 0;

  constructor(words: PickerWords) {
    this.#words = words;
    part('strong', this.#help).textContent = words.help;
    part('keys', this.#help).textContent = words.keys;
    this.#spoken.ariaLive = 'assertive';
    // A popover is drawn above everything, and `application` makes a screen reader pass the arrow keys on.
    const ariaLabel = `${words.title}. ${words.help} ${words.keys}`;
    Object.assign(this.#layer, { popover: 'manual', tabIndex: -1, role: 'application', ariaLabel });
    // Unlike a style element, a constructed sheet is not subject to the page's content security policy.
    const [root, sheet] = [this.host.attachShadow({ mode: 'closed' }), new CSSStyleSheet()];
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#layer);
    // Outside a modal dialog it would be inert, and a click would reach a frame in the dialog.
    const modal = closest(this.#hadFocus, 'dialog:modal') ?? document.querySelector('dialog:modal');
    (modal ?? document.documentElement).append(this.host);
    this.#layer.showPopover();
    this.#layer.focus({ preventScroll: true });
    this.#draw();
  }

  elementAt(x: number, y: number): Element | undefined {
    this.#help.classList.toggle('above', y > innerHeight - 120);
    this.#layer.style.pointerEvents = 'none';
    const element = deepElementAt(x, y);
    this.#layer.style.pointerEvents = '';
    return element?.closest('svg') ?? element;
  }

  point(element: Element | undefined): void {
    this.current = element;
    this.#tag.textContent = element ? this.#caption(element) : '';
  }

  /** Points at it for someone who may not see it. */
  reveal(element: Element | undefined): void {
    if (!element) return;
    this.point(element);
    if (!this.concealed) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    this.#spoken.textContent = this.#caption(element);
  }

  has(element: Element): boolean {
    return this.#marks.has(element);
  }

  hasMarks(): boolean {
    return this.#marks.size > 0;
  }

  /** True if it is marked now. */
  toggle(element: Element): boolean {
    this.#marks.get(element)?.remove();
    const marked = !this.#marks.delete(element);
    if (marked) this.#marks.set(element, part('outline marked', this.#layer));
    this.#spoken.textContent = marked ? `${this.#words.picked} ${labelOf(element)}` : labelOf(element);
    return marked;
  }

  /** For a picture. It still takes the input. */
  conceal(concealed: boolean): void {
    this.concealed = concealed;
    this.#layer.classList.toggle('concealed', concealed);
  }

  remove(): void {
    if (!this.host.isConnected) return;
    cancelAnimationFrame(this.#frame);
    this.host.remove();
    if (this.#hadFocus instanceof HTMLElement) this.#hadFocus.focus({ preventScroll: true });
  }

  #caption(element: Element): string {
    return isFrame(element) && !contentOf(element) ? this.#words.wholeFrame : labelOf(element);
  }

  #draw(): void {
    for (const [element, mark] of this.#marks) fit(mark, boxOf(element));
    const box = this.current && boxOf(this.current);
    this.#outline.hidden = !box;
    this.#tag.hidden = !box;
    if (box) {
      fit(this.#outline, box);
      const top = box.top >= TAG_HEIGHT ? box.top - TAG_HEIGHT : Math.min(box.bottom + 4, innerHeight - TAG_HEIGHT);
      const left = Math.max(0, Math.min(box.left, this.#layer.clientWidth - this.#tag.offsetWidth));
      this.#tag.style.translate = `${left}px ${top}px`;
    }
    this.#frame = requestAnimationFrame(() => this.#draw());
  }
}

function part(className: string, parent?: HTMLElement): HTMLElement {
  const element = Object.assign(document.createElement('div'), { className });
  return parent?.appendChild(element) ?? element;
}

function fit({ style }: HTMLElement, { x, y, width, height }: DOMRect): void {
  Object.assign(style, { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` });
}
