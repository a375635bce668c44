// A record of the elements as they are now, in which a later check can look up its target. The engine keeps it,
// since the document may be gone by then.
import type { Recall, Recalled } from '../../../protocol/inpage';
import { checkedState } from '../aria/state';
import { tidy } from '../dom/text';
import { childrenOf, eachChild, isElement, isText, matches, parentOf, tagOf } from '../dom/tree';
import { isRendered, styleOf } from '../dom/visibility';
import { chosenLabels, isNativeText } from '../fields';
import { nodeAsIs } from '../refs/registry';
import { isSensitive } from '../secrets';

const MOST_ELEMENTS = 30_000;
const LONGEST_ATTRIBUTE = 300;
/** Nobody sees them, and a page's security policy may forbid us to make them again. */
const LEFT_OUT = 'head, script, style, noscript, template, object, embed';

interface Past {
  tag: string;
  serial: number;
  attributes: [string, string][];
  visible: boolean;
  inline: boolean;
  values: string[];
  content: (Past | string)[];
}

const serials = new WeakMap<Element, number>();
let lastSerial = 0;

export function remember(): string | null {
  const isTooLarge = document.querySelectorAll('*').length > MOST_ELEMENTS;
  return isTooLarge ? null : JSON.stringify(describe(document.documentElement));
}

function describe(element: Element): Past {
  const serial = serials.get(element) ?? ++lastSerial;
  serials.set(element, serial);
  const visible = isRendered(element);
  const content: Past['content'] = [];
  eachChild(element, (child) => {
    if (isElement(child) && !matches(child, LEFT_OUT)) content.push(describe(child));
    else if (isText(child) && visible) content.push(child.data);
  });
  const inline = visible && styleOf(element).display === 'inline';
  const attributes = attributesOf(element);
  return { tag: tagOf(element), serial, attributes, visible, inline, values: valuesOf(element), content };
}

/** With the live state in place of the initial one, so that `:checked` still means the same. */
function attributesOf(element: Element): [string, string][] {
  const isKept = (name: string) =>
    !/^(on|srcdoc$|checked$|selected$)/.test(name) && !(name === 'value' && isSensitive(element));
  const all: Attr[] = [...Reflect.get(Element.prototype, 'attributes', element)];
  const kept = all
    .filter(({ name }) => isKept(name))
    .map(({ name, value }): [string, string] => [name, value.slice(0, LONGEST_ATTRIBUTE)]);
  if (matches(element, ':checked')) kept.push([tagOf(element) === 'option' ? 'selected' : 'checked', '']);
  return kept;
}

function valuesOf(element: Element): string[] {
  if (!matches(element, 'input, select, textarea, [role], [aria-pressed]') || isSensitive(element)) return [];
  const checked = checkedState(element);
  if (checked !== undefined) return [String(checked)];
  if (element instanceof HTMLSelectElement) return [chosenLabels(element).join(', '), element.value];
  if (isNativeText(element) || element instanceof HTMLInputElement) return [element.value];
  return element.ariaValueNow === null ? [] : [element.ariaValueNow];
}

export function recall({ record, selector, node, is_own }: Recall): Recalled {
  const root: Past = JSON.parse(record);
  if (selector) {
    const found = select(root, selector);
    return summarise(
      found,
      found.some((past) => past.visible),
    );
  }
  if (!node) return summarise([], false);
  const element = nodeAsIs(node);
  const all = flatten(root);
  const itself = is_own ? all.find((past) => past.serial === serials.get(element)) : undefined;
  const earlier = itself ?? inPlaceOf(element, root);
  const now = describe(element);
  const look = lookOf(now);
  const hadTwin = all.some((past) => past.visible && past.tag === now.tag && lookOf(past) === look);
  return summarise(earlier ? [earlier] : [], hadTwin);
}

function summarise(found: Past[], visible: boolean): Recalled {
  const values = found.flatMap((past) => (past.values.length > 0 ? past.values : [tidy(textOf(past))]));
  return { count: found.length, visible, text: found.map(textOf).join('\n'), values };
}

function elementsIn(past: Past): Past[] {
  return past.content.filter((part) => typeof part !== 'string');
}

function flatten(past: Past): Past[] {
  return [past, ...elementsIn(past).flatMap(flatten)];
}

function textOf(past: Past): string {
  const text = past.content.map((part) => (typeof part === 'string' ? part : textOf(part))).join('');
  return past.inline ? text : ` ${text} `;
}

/** What tells an element from others of its tag. */
function lookOf(past: Past): string {
  const names = past.attributes.filter(([name]) => /^(aria-label|alt|title|name|placeholder)$/.test(name));
  return JSON.stringify([tidy(textOf(past)), names]);
}

/** For an element that was drawn anew: the one that stood at the same place in the tree. */
function inPlaceOf(element: Element, root: Past): Past | undefined {
  const parent = parentOf(element);
  if (!parent) return root;
  const tag = tagOf(element);
  const place = childrenOf(parent)
    .filter((sibling) => tagOf(sibling) === tag)
    .indexOf(element);
  const earlierParent = inPlaceOf(parent, root);
  return earlierParent && elementsIn(earlierParent).filter((past) => past.tag === tag)[place];
}

/** The browser's own matching runs on a copy in a document with no window, which loads and runs nothing. */
function select(root: Past, selector: string): Past[] {
  const inert = document.implementation.createHTMLDocument();
  const originals = new Map<Element, Past>();
  const build = (past: Past): Element => {
    const copy = inert.createElement(/^[a-z][\w-]*$/i.test(past.tag) ? past.tag : 'span');
    for (const [name, value] of past.attributes) if (/^[a-z_][\w:.-]*$/i.test(name)) copy.setAttribute(name, value);
    for (const part of past.content) Element.prototype.append.call(copy, typeof part === 'string' ? part : build(part));
    originals.set(copy, past);
    return copy;
  };
  inert.documentElement.replaceWith(build(root));
  return [...inert.querySelectorAll(selector)].flatMap((copy) => originals.get(copy) ?? []);
}
