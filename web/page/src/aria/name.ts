// Accessible names as Chromium computes them. No library can do it here: none sees closed shadow roots.
import { clip, tidy } from '../dom/text';
import { eachChild, isElement, isText, labelsOf, referenced, shadowOf } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import { NAMED_BY_CONTENT } from './role';

export const LONGEST_NAME = 150;
const NEVER_READ = new Set(['script', 'style', 'noscript', 'template', 'select', 'textarea', 'datalist']);
const DEFAULT_BUTTON_TEXT: Record<string, string> = { submit: 'Submit', reset: 'Reset', file: 'Choose File' };
const CAPTIONS = new Map(Object.entries({ fieldset: 'legend', table: 'caption', figure: 'figcaption', svg: 'title' }));

export function nameOf(element: Element, role: string, fromContent = NAMED_BY_CONTENT.has(role)): string {
  const attribute = (name: string) => tidy(element.getAttribute(name) ?? '');
  const textOf = (sources: Element[]) =>
    sources.length > 0 && tidy(sources.map((source) => labelText(source, element)).join(' '));
  const name =
    textOf(referenced(element, 'aria-labelledby')) ||
    attribute('aria-label') ||
    textOf(labelsOf(element)) ||
    tidy(nativeName(element)) ||
    (fromContent && (tidy(contentOf(element, element, false)) || generatedText(element))) ||
    attribute('title') ||
    attribute('placeholder') ||
    attribute('aria-placeholder') ||
    attribute('data-placeholder');
  return clip(name, LONGEST_NAME);
}

/** A label names its control even while it is hidden itself. */
function labelText(label: Element, named: Element): string {
  return label.getAttribute('aria-label') || nativeName(label) || contentOf(label, named, !label.checkVisibility());
}

function nativeName(element: Element): string {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt || element.value || element.title || 'Submit';
    const labelledByValue = ['button', 'submit', 'reset'].includes(element.type);
    return (labelledByValue && element.value) || (DEFAULT_BUTTON_TEXT[element.type] ?? '');
  }
  if (element.localName === 'img' || element.localName === 'area') return element.getAttribute('alt') ?? '';
  const caption = CAPTIONS.get(element.localName);
  return caption ? (element.querySelector(`:scope > ${caption}`)?.textContent ?? '') : '';
}

function contentOf(parent: Element, named: Element, withHidden: boolean): string {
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
  if (/^(group|menu)$/.test(element.getAttribute('role') ?? '')) return ' ';
  const own = element.getAttribute('aria-label')?.trim() || nativeName(element);
  if (own) return ` ${own} `;
  const text = contentOf(element, named, withHidden) || (element.getAttribute('title') ?? '');
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/** Text that a style sheet draws, such as a close button's cross. */
export function generatedText(element: Element): string {
  const content = (pseudo: string) => /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? '';
  return tidy(content('::before') + content('::after'));
}
