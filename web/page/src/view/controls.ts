// Writes what gets a ref: controls and frames.
import type { View } from '../../../protocol/inpage';
import { LONGEST_NAME, nameOf } from '../aria/name';
import { FIELD_ROLES, isControlRole } from '../aria/role';
import { quote, tidy } from '../dom/text';
import { mark, register } from '../refs/registry';
import { isSensitive } from '../secrets';
import * as classify from './classify';
import { controlText, openingText, optionLines, type Subject, shownValue } from './control-text';
import type { Scope } from './scope';
import type { Writer } from './writer';

const CONTAINER_ROLE = /^(listbox|radiogroup)$/;
/** Options of an open list that the default view shows. */
const OPTIONS_LISTED = 16;
/** Of a run of nameless clickables that read the same. A rating has up to ten. */
const ALIKE_LISTED = 10;

export interface Control extends Subject {
  text: string;
}

export class Controls {
  readonly found: Control[] = [];
  readonly secrets: string[] = [];
  /** The visible text since the outermost open control began. The walker adds to it. */
  shown = '';
  /** The innermost open control has text that belongs to no control inside it. */
  hasWords = false;
  private readonly out: Writer;
  /** A control that is written as one phrase takes back the headings inside it. */
  private readonly headings: number[];
  private readonly markdown: boolean;
  private readonly full: boolean;
  private readonly bare: boolean;
  private frames = 0;
  private options = 0;
  private alike = { words: '', count: 0, writes: 0 };
  private readonly listsAll: boolean;

  constructor(out: Writer, headings: number[], { style, full, root }: View, bare: boolean) {
    this.out = out;
    this.headings = headings;
    this.markdown = style === 'markdown';
    this.full = full;
    this.bare = bare;
    this.listsAll = Boolean(root);
  }

  frame(element: Element, scope: Scope): void {
    const box = element.getBoundingClientRect();
    if (box.width < 5 || box.height < 5) return;
    const { id, name } = register(element, 'frame');
    const line = this.out.line(this.markdown ? '' : `frame${name ? ` ${quote(name)}` : ''}:`, { ...scope, box });
    if (line) line.frame = id;
    this.frames += 1;
  }

  /** A control that has no content to walk. */
  leaf(element: Element, role: string, scope: Scope): void {
    if (isSensitive(element) && element.value) this.secrets.push(element.value);
    if (this.markdown) {
      const isButton = role === 'button' || role === 'checkbox' || role === 'radio';
      const ticked = element.matches(':checked') ? '[x]' : '[ ]';
      if (isButton) this.out.spaced(role === 'button' ? nameOf(element, role) : ticked, scope);
      else if (isControlRole(role)) this.out.spaced(shownValue(element), scope);
      return;
    }
    const node = register(element, role);
    if (scope.inControl && element.matches('input[readonly]')) this.shown += shownValue(element);
    // Folding a site's navigation must not take its search box along.
    const own = scope.kind === 'navigation' && FIELD_ROLES.has(role) ? { ...scope, kind: undefined } : scope;
    const caption =
      element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type) ? element.value : '';
    if (own !== scope) this.out.endLine();
    const subject = { element, node, scope: own };
    this.emit({ ...subject, text: controlText(subject, tidy(caption), this.full) });
    if (own !== scope) this.out.endLine();
    if (this.full) for (const line of optionLines(element)) this.out.line(line, scope);
  }

  /** Short controls read as one phrase. Those that hold much, or other controls, are announced and then read. */
  control(element: Element, role: string, scope: Scope, structure: () => void): void {
    const { out } = this;
    const node = register(element, role);
    if (role === 'listbox') this.options = 0;
    if (role === 'option' && ++this.options > OPTIONS_LISTED && element.ariaSelected !== 'true') scope.kind = 'surplus';
    if (!scope.inControl) this.shown = '';
    const rollBack = out.checkpoint();
    const writes = out.writes;
    const [index, firstLine, shownFrom] = [this.found.length, out.lines.length - 1, this.shown.length];
    const [frames, headings, outerHasWords] = [this.frames, this.headings.length, this.hasWords];
    const container = CONTAINER_ROLE.test(role);
    const subject = { element, node, scope };
    const opening = openingText(subject, container);
    this.found.push({ element, node, scope, text: '' });

    scope.inControl = true;
    this.hasWords = false;
    if (container) out.line(opening, scope);
    else out.prefix += `${opening} `;
    structure();
    const hasWords = this.hasWords;
    this.hasWords = outerHasWords;

    const shown = tidy(this.shown.slice(shownFrom));
    const inner = this.found.slice(index + 1, index + 3);
    const isOneDrawing =
      hasWords && element instanceof SVGElement && this.found.slice(index + 1).every(classify.isBareShape);
    const nesting = hasWords || this.frames > frames ? 'both' : classify.nesting(subject, inner);
    const holdsControls = (inner.length > 0 || this.frames > frames) && nesting !== 'outer' && !isOneDrawing;
    if (holdsControls && nesting === 'inner') {
      this.found.splice(index, 1);
      out.erase(`${opening} `, firstLine);
    } else if (container || holdsControls || shown.length > LONGEST_NAME || (role === 'row' && shown)) {
      this.found[index] = { ...subject, text: controlText(subject, '', false) };
    } else {
      rollBack();
      this.found.length = index;
      this.headings.length = headings;
      if (
        shown ||
        !(isControlRole(role) ? classify.isBlankLink(element, role, scope) : classify.isDecoration(element))
      ) {
        const text = controlText(subject, shown, this.full);
        if (!this.foldsAsAlike(subject, text, writes)) this.emit({ element, node, scope, text });
      }
    }
  }

  /** A chart's or a map's hundreds of wordless shapes would crowd out the page, and a list of them tells nothing. */
  private foldsAsAlike({ node, scope }: Subject, text: string, writesBefore: number): boolean {
    if (node.name || node.role !== 'generic' || this.listsAll) return false;
    const words = text.replace(mark(node.id), '');
    const continues = this.alike.words === words && writesBefore - this.alike.writes <= 1;
    this.alike = { words, count: continues ? this.alike.count + 1 : 1, writes: this.out.writes };
    if (this.alike.count === ALIKE_LISTED + 1) this.out.spaced('(and more like these: use snapshot TARGET)', scope);
    return this.alike.count > ALIKE_LISTED;
  }

  private emit(control: Control): void {
    this.found.push(control);
    if (control.text.startsWith('[')) this.out.put(control.text, control.scope);
    else this.out.spaced(control.text, control.scope);
  }

  /** In Markdown, a link is the only control with a form of its own. */
  markdownLink(element: Element, scope: Scope, structure: () => void): void {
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
}
