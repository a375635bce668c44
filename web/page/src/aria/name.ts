// Accessible names as Chromium computes them. No library can do it here: none sees closed shadow roots.
import { generatedBy, generators } from '../dom/generated';
import { clip, hasWords, tidy } from '../dom/text';
import { eachChild, isElement, isText, labelsOf, matches, referenced, shadowOf } from '../dom/tree';
import { isRendered, styleOf } from '../dom/visibility';
import { treeAnswer } from './from-tree';
import { NAMED_BY_CONTENT } from './role';

export const LONGEST_NAME = 150;
const NEVER_READ = new Set(['script', 'style', 'noscript', 'template', 'select', 'textarea', 'datalist']);
const DEFAULT_BUTTON_TEXT: Record<string, string> = { submit: 'Submit', reset: 'Reset', file: 'Choose File' };
const TOOLTIP = /^data-(\w+-)?((original-)?title|(tooltip|tippy|tip)(-content|-text)?)$/;
const FIELD = 'input:not([type=hidden]), select, textarea';
const FARTHEST_STRAY_LABEL = 3;
const MOST_IN_A_FIELD_BOX = 8;
const CAPTIONS = new Map(Object.entries({ fieldset: 'legend', table: 'caption', figure: 'figcaption', svg: 'title' }));

export function nameOf(element: Element, role: string, fromContent = NAMED_BY_CONTENT.has(role)): string {
  const attribute = (name: string) => tidy(element.getAttribute(name) ?? '');
  const textOf = (sources: Element[]) =>
    sources.length > 0 && tidy(sources.map((source) => labelText(source, element)).join(' '));
  const name =
    tidy(treeAnswer(element)?.name ?? '') ||
    textOf(labellers(element)) ||
    attribute('aria-label') ||
    textOf(labelsOf(element)) ||
    tidy(nativeName(element)) ||
    (fromContent && (tidy(contentOf(element, element, false)) || tidy(generatedParts(element).join('')))) ||
    attribute('title') ||
    attribute('placeholder') ||
    attribute('aria-placeholder') ||
    attribute('data-placeholder') ||
    tooltipOf(element) ||
    strayLabelOf(element) ||
    (fromContent ? inheritedTitleOf(element) : '');
  return clip(name, LONGEST_NAME);
}

/** A library that draws its own tooltips moves the `title` to an attribute of its own. */
function tooltipOf(element: Element): string {
  const name = Element.prototype.getAttributeNames.call(element).find((it) => TOOLTIP.test(it));
  return name ? tidy(element.getAttribute(name) ?? '') : '';
}

/** Hovering over an icon shows the title of the box that wraps it. */
function inheritedTitleOf({ parentElement }: Element): string {
  return parentElement?.childElementCount === 1 ? tidy(parentElement.getAttribute('title') ?? '') : '';
}

/** A `<label>` that is tied to no control, in a box with just one field, is meant for that field. */
function strayLabelOf(field: Element): string {
  if (!matches(field, FIELD)) return '';
  let box = field.parentElement;
  for (let depth = 0; box && depth < FARTHEST_STRAY_LABEL; depth++, box = box.parentElement) {
    if (box.childElementCount > MOST_IN_A_FIELD_BOX || box.querySelectorAll(FIELD).length > 1) break;
    const label = box.querySelector('label');
    if (label) return label.control || !isRendered(label) ? '' : tidy(labelText(label, field));
  }
  return '';
}

/** A script may set the elements themselves, which leaves the attribute empty. */
function labellers(element: Element): Element[] {
  const ids = element.getAttribute('aria-labelledby');
  return ids === '' ? [...(element.ariaLabelledByElements ?? [])] : referenced(element, 'aria-labelledby');
}

/** A label names its control even while it is hidden itself. */
function labelText(label: Element, named: Element): string {
  return (
    label.getAttribute('aria-label') ||
    nativeName(label) ||
    contentOf(label, named, !isRendered(label)) ||
    (label.getAttribute('title') ?? '')
  );
}

function nativeName(element: Element): string {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt || element.value || element.title || 'Submit';
    const labelledByValue = ['button', 'submit', 'reset'].includes(element.type);
    return (labelledByValue && element.value) || (DEFAULT_BUTTON_TEXT[element.type] ?? '');
  }
  if (element instanceof HTMLOptionElement) return element.getAttribute('label') ?? '';
  if (element.localName === 'img' || element.localName === 'area') return element.getAttribute('alt') ?? '';
  const caption = CAPTIONS.get(element.localName);
  return caption ? (element.querySelector(`:scope > ${caption}`)?.textContent ?? '') : '';
}

/** Unlike Chromium, we leave out drawn signs such as an arrow or a tick, which come and go with a control's state. */
function contentOf(parent: Element, named: Element, withHidden: boolean): string {
  const [before = '', after = ''] = generatedParts(parent).map((part) => (hasWords(part) ? part : ''));
  return before + childrenText(parent, named, withHidden) + after;
}

function childrenText(parent: Element, named: Element, withHidden: boolean): string {
  if (!parent.firstElementChild && parent.localName !== 'slot' && !shadowOf(parent)) {
    return (parent.textContent ?? '').slice(0, LONGEST_NAME * 20);
  }
  let text = '';
  eachChild(parent, (child) => {
    // Past any name's length, more text would only cost time.
    if (text.length > LONGEST_NAME * 20) return;
    if (isText(child)) text += child.data;
    else if (isElement(child) && child !== named) text += partOf(child, named, withHidden);
  });
  return text;
}

function partOf(element: Element, named: Element, withHidden: boolean): string {
  if (NEVER_READ.has(element.localName)) return ' ';
  const style = styleOf(element);
  const display = style.display;
  const hidden = display === 'none' || style.visibility !== 'visible' || element.ariaHidden === 'true';
  if (hidden && !withHidden) return '';
  if (element.localName === 'br') return ' ';
  // A nested group is a tree item's children, not its name.
  if (/^(group|menu|listbox|tree|dialog)$/.test(element.getAttribute('role') ?? '')) return ' ';
  // Only the text of what it points to is read, so that no chain of labels can loop.
  const labelled = labellers(element).map((label) => label.getAttribute('aria-label') ?? label.textContent);
  const own = labelled.join(' ').trim() || element.getAttribute('aria-label')?.trim() || nativeName(element);
  if (own) return ` ${own} `;
  const text = contentOf(element, named, withHidden) || (element.getAttribute('title') ?? '');
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/** What a style sheet draws before and after its content. */
function generatedParts(element: Element): string[] {
  if (!generators.mayInclude(element)) return [];
  return (['::before', '::after'] as const).map((pseudo) => {
    const generated = generatedBy(element, pseudo, false);
    if (generated?.style.visibility !== 'visible') return '';
    return generated.style.display === 'inline' ? generated.spoken() : ` ${generated.spoken()} `;
  });
}
