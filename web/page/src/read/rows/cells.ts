// The cells of a record that is no table's row: by the fields that were asked for, or by the record's own parts.
import type { RowField } from '../../../../protocol/inpage';
import { hasWords, tidy } from '../../dom/text';
import { childrenOf, eachChild, isElement, isText, matches, queryAll, tagOf } from '../../dom/tree';
import { isRendered, isSeen } from '../../dom/visibility';
import { Refused } from '../../refusal';
import { isSensitive, MASK } from '../../secrets';
import { FIELD, type TextOf } from '../table/cell-text';
import type { Cells } from './source';

const ADDRESSES = new Set(['href', 'src', 'action', 'poster']);
/** A smaller picture is an icon. */
const SMALLEST_PICTURE = 33;
/** Among a part's classes, one of these says more than those that only style it. */
const TELLING =
  /(?:^|[\s_-])(title|name|label|tag|price|amount|total|date|time|author|user|status|state|description|summary|comment|size|count|number|index|email|category|rating)(?:s|link|stamp)?(?=$|[\s_-])/i;
const LINK_OR_TIME = 'a[href], [datetime]';
const NAMES_BY_TAG: Record<string, string> = { time: 'time', button: 'button', img: 'image' };

export function fieldCells(record: Element, fields: RowField[], textOf: TextOf): Cells {
  return fields.map(({ name, selector, attribute }) => {
    const found = selector ? partsOf(record, selector) : [record];
    const element = attribute ? found.find((it) => it.hasAttribute(attribute)) : (found.find(isRendered) ?? found[0]);
    const text = element && (attribute ? attributeOf(element, attribute) : textOf(element));
    return { column: { key: name, name }, text: text ?? '' };
  });
}

function partsOf(record: Element, selector: string): Element[] {
  try {
    const inside = queryAll(selector.startsWith('>') ? `:scope ${selector}` : selector, record);
    return inside.length === 0 && !selector.startsWith('>') && matches(record, selector) ? [record] : inside;
  } catch {
    throw new Refused('invalid_selector', `${JSON.stringify(selector)} is not a CSS selector`);
  }
}

function attributeOf(element: Element, name: string): string {
  const value = element.getAttribute(name) ?? '';
  if (name.toLowerCase() === 'value' && isSensitive(element)) return MASK;
  return ADDRESSES.has(name.toLowerCase()) && value ? (URL.parse(value, element.baseURI)?.href ?? value) : value;
}

/** One cell for each part that has words of its own, and for each address. A part's place in the record is its key. */
export function inferredCells(record: Element, textOf: TextOf): Cells {
  const cells = new Map<string, Cells[number]>();
  const put = (key: string, name: string, text: string) => {
    const earlier = cells.get(key)?.text;
    if (text) cells.set(key, { column: { key, name }, text: earlier ? `${earlier}, ${text}` : text });
  };
  const addresses = new Set<string>();
  const visit = (element: Element, key: string, outerName: string, isRead: boolean) => {
    const name = element === record ? outerName : nameOf(element, outerName);
    const ownWords = ownText(element);
    // A sentence stays in one cell with its links and stressed words. The record itself is always taken apart.
    const isWhole = matches(element, FIELD) || (hasWords(ownWords) && element !== record);
    if (!isRead && isSeen(element)) put(key, name, isWhole ? textOf(element) : hasWords(ownWords) ? ownWords : '');
    const isPicture = element instanceof HTMLImageElement && element.width >= SMALLEST_PICTURE;
    const address = matches(element, 'a[href]')
      ? attributeOf(element, 'href')
      : isPicture && attributeOf(element, 'src');
    if (address && /^(https?|mailto|tel|file):/.test(address) && !addresses.has(address)) {
      addresses.add(address);
      put(`${key}@`, isPicture ? 'image' : name === 'text' ? 'link' : `${name} link`, address);
    }
    // In "#7 opened today by Ada", each of the three is also wanted alone.
    const parts = isWhole && !isRead ? childrenOf(element).filter((child) => matches(child, LINK_OR_TIME)) : [];
    for (const [child, step] of steps(element)) {
      const standsAlone = parts.length > 1 && parts.includes(child);
      if (standsAlone && isSeen(child)) put(`${key}/${step}`, nameOf(child, name), textOf(child));
      visit(child, `${key}/${step}`, name, isRead || isWhole);
    }
  };
  visit(record, '', 'text', false);
  return [...cells.values()];
}

function ownText(element: Element): string {
  let text = '';
  eachChild(element, (child) => {
    text += isText(child) ? child.data : ' ';
  });
  return tidy(text);
}

/** Each child with the step to it. Siblings that differ in nothing, such as tags, share a step and so a cell. */
function steps(parent: Element): [Element, string][] {
  const children: Element[] = [];
  eachChild(parent, (child) => {
    if (isElement(child) && !matches(child, 'script, style, svg, option') && isRendered(child)) children.push(child);
  });
  const variants = new Map<string, unknown[]>();
  return children.map((child) => {
    const kind = `${tagOf(child)}.${child.classList[0] ?? ''}`;
    const isOneOfMany = childrenOf(child).length < 2 && (child.classList.length > 0 || tagOf(child) === 'li');
    const variant = isOneOfMany ? child.classList.value : child;
    const known = variants.get(kind) ?? [];
    if (!known.includes(variant)) variants.set(kind, [...known, variant]);
    return [child, `${kind}:${variants.get(kind)?.indexOf(variant)}`];
  });
}

/** A class is only a guess at a label. One with a digit or a colon is more likely made by a tool. */
function nameOf(element: Element, outerName: string): string {
  const tag = tagOf(element);
  // A long list of classes describes states, and not what the part is.
  const classes = element.classList.length > 4 ? '' : element.classList.value;
  const telling = element.getAttribute('itemprop') ?? TELLING.exec(classes)?.[1]?.toLowerCase();
  if (telling) return telling;
  if (element.hasAttribute('datetime')) return 'time';
  if (/^h[1-6]$/.test(tag)) return 'title';
  if (TELLING.test(outerName)) return outerName;
  const fromClass = [...element.classList].find((name) => /^[a-z][a-z_-]{2,}$/i.test(name));
  return fromClass?.split(/__|--/).at(-1) ?? NAMES_BY_TAG[tag] ?? outerName;
}
