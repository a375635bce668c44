// What a locator may say about an element. Naming one and finding one both go through here, so they cannot disagree.

import type { Locator } from '../../../protocol/inpage';
import { nameOf } from '../aria/name';
import { isControlRole, roleOf } from '../aria/role';
import { clip, fold, tidy } from '../dom/text';
import { closest, contains, imageOf, labelsOf, lineage, parentOf, queryAll } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { codeEditorAround, fieldFor } from '../fields';
import { meaningOf } from '../refs/registry';
import { census, isItem, isStatus, keysOf, LONGEST_TEXT, loneRowOf, type Row, rowOf } from './rows';

const GROUP =
  'fieldset, form, nav, section, table, [role=group], [role=radiogroup], [role=region], [role=toolbar], [role=form], [role=navigation]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
/** Their text is what they report, and so changes from one visit to the next. */
const REGION = /^(status|alert|log|table|grid|list|dialog|alertdialog|main|navigation|region|form|group|tabpanel)$/;
/** What a name ends with in place of a count that may change. */
export const ANY_COUNT = ' (#)';
export const COUNT = /\s*[(（]\d{1,3}\+?[)）]$/;

/** A text field becomes a combobox when its script has loaded. */
function kindOf(element: Element): string {
  const editor = codeEditorAround(element);
  if (editor && element === fieldFor(editor)) return 'textbox';
  return roleOf(element) || 'generic';
}

function hasRole(element: Element, role: string): boolean {
  const own = kindOf(element);
  return (
    own === role ||
    (element instanceof HTMLInputElement && [own, role].every((one) => /^(text|search|combo)box$/.test(one)))
  );
}

export function meaning(element: Element): { role: string; name: string } {
  const role = kindOf(element);
  if (isItem(element) && !isControlRole(role)) return { role, name: '' };
  if (REGION.test(role)) return { role, name: nameOf(element, role, false) };
  return { role, name: meaningOf(element, role === 'generic' ? '' : role).name };
}

export function same(left: string | null | undefined, right: string): boolean {
  if (typeof left !== 'string') return false;
  if (right.endsWith(ANY_COUNT)) return same(left.replace(COUNT, ''), right.slice(0, -ANY_COUNT.length));
  return fold(left) === fold(clip(tidy(right), Math.max(left.length, LONGEST_TEXT)));
}

export function isShown(element: Element): boolean {
  const surface = imageOf(element) ?? codeEditorAround(element) ?? element;
  // A styled checkbox and a button that shows on hover are transparent, and still take a click.
  const isUsable = isControlRole(roleOf(element)) && isRendered(surface) && surface.getClientRects().length > 0;
  return isSeen(surface) || labelsOf(element).some(isSeen) || (isUsable && isInOpenBox(surface));
}

function isInOpenBox(element: Element): boolean {
  const box = closest(element, (part) => isItem(part)) ?? parentOf(element);
  return box !== null && isSeen(box);
}

/** Every element of this role and name, hidden ones too. */
export function namesakes(role: string, name: string): Element[] {
  const word = fold(name).match(/[\p{L}\p{N}]+/u)?.[0] ?? '';
  // Computing a name is slow, and a page has thousands of links and plain elements.
  const mayBe = (element: Element) =>
    (role !== 'generic' && role !== 'link') ||
    (element.textContent ?? '').toLowerCase().includes(word) ||
    element.matches(
      '[aria-label], [aria-labelledby], [title], [alt], :empty, :has(img, svg, slot, [aria-label], [title])',
    );
  const found = queryAll('*').filter(
    (element) =>
      !element.closest('head, script, style') &&
      hasRole(element, role) &&
      mayBe(element) &&
      same(meaning(element).name, name),
  );
  // A text's wrappers have the same text.
  return isControlRole(role) || found.length > 500
    ? found
    : found.filter((element) => !found.some((inner) => inner !== element && contains(element, inner)));
}

export function groupOf(element: Element): string | undefined {
  for (const box of lineage(parentOf(element))) {
    const name = box.matches(`${GROUP}, ${DIALOG}`) && nameOf(box, 'group', false);
    if (name) return clip(name, LONGEST_TEXT);
  }
  return undefined;
}

export function isInDialog(element: Element): boolean {
  return closest(parentOf(element), DIALOG) !== undefined;
}

function* before(element: Element): Generator<Node> {
  for (const box of lineage(element))
    for (let node = box.previousSibling; node; node = node.previousSibling) yield node;
}

/** A heading inside an earlier box belongs to that box, unless the box is only its wrapper. */
export function headingAbove(element: Element): string | undefined {
  for (const node of before(element)) {
    if (!(node instanceof HTMLElement)) continue;
    const heading = node.matches(HEADING)
      ? node
      : node.querySelector('button, input, select')
        ? null
        : node.querySelector(HEADING);
    if (heading instanceof HTMLElement && isRendered(heading)) return clip(tidy(heading.innerText), LONGEST_TEXT);
  }
  return undefined;
}

export function textBefore(element: Element): string | undefined {
  // An editor's line numbers are no label.
  for (const node of before(codeEditorAround(element) ?? element)) {
    const isText = node instanceof HTMLElement && isRendered(node) && !node.matches('button, select, [role=button]');
    const lines = (isText ? node.innerText : node instanceof Text ? node.data : '').split('\n');
    const last = lines.findLast((line) => /[\p{L}\p{N}]/u.test(line));
    if (last) return clip(tidy(last), LONGEST_TEXT);
  }
  return undefined;
}

/** Undefined in the top document. */
export function frameName(): string | undefined {
  if (window === top) return undefined;
  const label = frameElement?.getAttribute('aria-label') || frameElement?.getAttribute('title') || document.title;
  return clip(tidy(label) || location.pathname.replace(/[\w-]*\d{3}[\w-]*/g, '*'), LONGEST_TEXT);
}

/** Elements of one role and name. */
export class Twins {
  readonly all: Element[];
  private readonly counts: Map<Element, number>;
  private readonly rows = new Map<Element, Row | undefined>();

  constructor(all: Element[]) {
    this.all = all;
    this.counts = census(all);
  }

  row(element: Element): Row | undefined {
    if (!this.rows.has(element)) this.rows.set(element, rowOf(element, this.counts));
    return this.rows.get(element);
  }

  fitting(locator: Locator): Element[] {
    const { group, under, after, dialog } = locator;
    const holds = (wanted: string | null | undefined, actual: () => string | undefined) =>
      typeof wanted !== 'string' || same(actual(), wanted);
    const fits = this.all.filter(
      (element) =>
        Boolean(dialog) === isInDialog(element) &&
        this.isInRow(element, locator) &&
        holds(group, () => groupOf(element)) &&
        holds(under, () => headingAbove(element)) &&
        holds(after, () => textBefore(element)),
    );
    return [...new Map(fits.toReversed().map((element) => [effectOf(element), element])).values()].reverse();
  }

  private isInRow(element: Element, { row: lead, with: texts = [], name = '' }: Locator): boolean {
    if (typeof lead !== 'string' && texts.length === 0) {
      // What stood outside any row is not the Delete button of one.
      const row = this.row(element);
      if (!row || !isItem(row.box) || same(row.lead, name)) return true;
      // A link that says where it leads means the same in any row.
      return (element.matches('a[href]') && !isStatus(name)) || (!row.lead && keysOf(row, name).length === 0);
    }
    const row = this.row(element) ?? loneRowOf(element);
    const shows = (wanted: string) => row?.texts.some((text) => same(text, wanted));
    return (typeof lead !== 'string' || same(row?.lead, lead)) && texts.every(shows);
  }
}

/** Links to one place are one choice, and so are the buttons above and below one form. */
function effectOf(element: Element): unknown {
  if (element instanceof HTMLAnchorElement && !/^(#|javascript:|$)/.test(element.getAttribute('href') ?? ''))
    return element.href;
  const submits =
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) && element.type === 'submit';
  const isPlain = submits && !element.matches('[name], [formaction], [onclick]') && !closest(element, isItem);
  return (isPlain && element.getAttribute('type') === 'submit' && element.form) || element;
}
