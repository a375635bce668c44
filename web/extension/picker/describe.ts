// What is told of a picked element. The daemon masks it again, and cuts it to size.
import { nameOf } from '../../page/src/aria/name';
import { roleOf } from '../../page/src/aria/role';
import { clip, printable, tidy } from '../../page/src/dom/text';
import { isElement, shadowOf } from '../../page/src/dom/tree';
import { isSensitive, MASK, maskedCopy } from '../../page/src/secrets';
import type { PickedElement } from '../../protocol/chat';
import { allElements, frameAround } from './frames';

/** Far past what the daemon keeps, so that a secret is never cut in two before it is masked. */
const LONGEST = 50_000;
const LONGEST_ATTRIBUTE = 400;
const LABEL_WORDS = 6;

const PROPERTIES = `display position inset z-index width height margin padding border border-radius box-shadow color
  background-color background-image opacity font-family font-size font-weight line-height letter-spacing text-align
  text-transform text-decoration-line overflow transform`.split(/\s+/);
const LAYOUT = 'flex-direction flex-wrap justify-content align-items gap grid-template-columns'.split(' ');
const SAYS_NOTHING = /^(|none|normal|auto|static|visible|start|0px|0px none .*|rgba\(0, 0, 0, 0\))$/;

export function secretValues(): string[] {
  return allElements()
    .filter(isSensitive)
    .map(({ value }) => value)
    .filter(Boolean);
}

export function describeElement(element: Element, secrets: string[]): PickedElement {
  const [text, html] = [textOf(element), htmlOf(element, secrets)].map((part) => printable(part).slice(0, LONGEST));
  return {
    url: location.href,
    label: labelOf(element).toWellFormed(),
    selector: selectorOf(element).toWellFormed(),
    text: text?.toWellFormed() ?? '',
    html: html?.toWellFormed() ?? '',
    styles: stylesOf(element),
  };
}

/** Words are kept whole, and groups of digits together, so that a secret among them can still be recognised. */
export function labelOf(element: Element): string {
  const name = nameOf(element, roleOf(element)) || (element.childElementCount < 4 ? tidy(element.textContent) : '');
  const words = name.split(/(?<!\d) | (?!\d)/);
  const short = words.slice(0, LABEL_WORDS).join(' ') + (words.length > LABEL_WORDS ? ' …' : '');
  if (short && short.length < LONGEST_ATTRIBUTE) return `${element.localName} "${short}"`;
  return element.localName + (element.classList[0] ? `.${clip(element.classList[0], 40)}` : '');
}

function textOf(element: Element): string {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return element.value && isSensitive(element) ? MASK : element.value;
  }
  const parts = [...(shadowOf(element)?.children ?? []), element].filter((part) => part.localName !== 'style');
  return parts
    .map((part) => (part instanceof HTMLElement ? part.innerText : tidy(part.textContent)))
    .join('\n')
    .trim();
}

function htmlOf(element: Element, secrets: string[]): string {
  const copy = maskedCopy(element);
  for (const part of [copy, ...copy.querySelectorAll('*')]) {
    if (part.matches('script, style, noscript, template, tabhand-picker')) {
      part.remove();
      continue;
    }
    for (const attribute of part.attributes) {
      const { name, value } = attribute;
      // A hidden field holds the form's tokens.
      const isToken = name === 'value' && part.matches('input[type=hidden i]');
      if (isToken || secrets.some((secret) => secret.length > 3 && value.includes(secret))) attribute.value = MASK;
      else if (value.length > LONGEST_ATTRIBUTE || name === 'd' || name === 'srcdoc') attribute.value = '…';
    }
  }
  return copy.outerHTML;
}

function stylesOf(element: Element): string {
  const style = getComputedStyle(element);
  return [...PROPERTIES, ...(/flex|grid/.test(style.display) ? LAYOUT : [])]
    .map((name) => [name, style.getPropertyValue(name)] as const)
    .filter(([name, value]) => !SAYS_NOTHING.test(value) && !(name === 'opacity' && value === '1'))
    .map(([name, value]) => `${name}: ${value.length > LONGEST_ATTRIBUTE ? '…' : value};`)
    .join('\n');
}

/** The shortest chain of parents that matches only this element. */
function selectorOf(element: Element): string {
  const root = element.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return element.localName;
  const steps: string[] = [];
  for (let current: Element | null = element; current; current = current.parentElement) {
    steps.unshift(stepTo(current));
    if (root.querySelectorAll(steps.join(' > ')).length === 1) break;
  }
  const outer = root instanceof ShadowRoot ? root.host : frameAround(element);
  return (outer ? `${selectorOf(outer)} >>> ` : '') + steps.join(' > ');
}

function stepTo(element: Element): string {
  const [tag, id, testId] = [
    CSS.escape(element.localName),
    element.getAttribute('id'),
    element.getAttribute('data-testid'),
  ];
  // Utility classes with odd characters, and generated names, would not help to find it in the source.
  const isPlain = (name: string) => /^[a-z][\w-]*$/i.test(name) && !/\d{3}/.test(name);
  const classes = [...element.classList].filter(isPlain).slice(0, 2);
  const own =
    id && isPlain(id) ? `#${id}` : testId ? `[data-testid="${CSS.escape(testId)}"]` : [tag, ...classes].join('.');
  // Not `children`, which a form's field of that name would shadow.
  const all = [...(element.parentNode?.childNodes ?? [element])].filter(isElement);
  return all.filter((each) => each.matches(own)).length > 1 ? `${own}:nth-child(${all.indexOf(element) + 1})` : own;
}
