// The numbers that the browser counts out as it paints: CSS counters and list markers. No API gives their values.
import { eachUntilYield, untilYield } from './memo';
import { RuleTargets } from './rules';
import { childrenOf, eachChild, isElement } from './tree';
import { styleOf } from './visibility';

export type Pseudo = '::before' | '::after';

interface Counter {
  name: string;
  value: number;
  /** Of the element that made it. It lasts until that element's parent ends. */
  depth: number;
}

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

const counting = new RuleTargets(
  ({ style }) =>
    Boolean(style.counterReset || style.counterIncrement || style.counterSet) || /counter|var\(/.test(style.content),
  '[style*=counter]',
);

/** The counters that each pseudo-element which shows one can see. */
const counted = untilYield(() => {
  const seen = { '::before': new Map<Element, Counter[]>(), '::after': new Map<Element, Counter[]>() };
  const open: Counter[] = [];
  const visitPseudo = (element: Element, pseudo: Pseudo, depth: number) => {
    const style = getComputedStyle(element, pseudo);
    if (style.content === 'none' || style.display === 'none') return;
    count(style, open, depth);
    if (style.content.includes('counter')) seen[pseudo].set(element, structuredClone(open));
  };
  const visit = (element: Element, depth: number) => {
    const counts = counting.mayInclude(element) && Element.prototype.checkVisibility.call(element);
    if (counts) {
      count(styleOf(element), open, depth);
      visitPseudo(element, '::before', depth + 1);
    }
    eachChild(element, (child) => {
      if (isElement(child)) visit(child, depth + 1);
    });
    if (counts) visitPseudo(element, '::after', depth + 1);
    while ((open.at(-1)?.depth ?? 0) > depth) open.pop();
  };
  counting.prepare();
  visit(document.documentElement, 0);
  return seen;
});

function count(style: CSSStyleDeclaration, open: Counter[], depth: number): void {
  const each = (list: string) =>
    [...list.matchAll(/(\S+) (-?\d+)/g)].map(([, name = '', value]) => ({ name, value: Number(value), depth }));
  for (const reset of each(style.counterReset)) {
    const sibling = open.find((counter) => counter.name === reset.name && counter.depth === depth);
    if (sibling) sibling.value = reset.value;
    else open.push(reset);
  }
  const change = (list: string, adds: boolean) => {
    for (const step of each(list)) {
      const counter = open.findLast(({ name }) => name === step.name);
      if (counter) counter.value = (adds ? counter.value : 0) + step.value;
      else open.push(step);
    }
  };
  change(style.counterIncrement, true);
  change(style.counterSet, false);
}

/** The values of the counters of this name around a pseudo-element, the outermost first. */
export function counterValues(element: Element, pseudo: Pseudo, name: string): number[] {
  const item = name === 'list-item' && element.closest('li');
  if (item) return [itemNumber(item)];
  const values = (counted()[pseudo].get(element) ?? []).filter((it) => it.name === name).map((it) => it.value);
  return values.length > 0 ? values : [0];
}

const numbersIn = eachUntilYield((list: Element) => {
  const items = childrenOf(list).filter((child) => child instanceof HTMLLIElement);
  const step = list.hasAttribute('reversed') ? -1 : 1;
  const start = list instanceof HTMLOListElement && list.hasAttribute('start') ? list.start : undefined;
  let next = start ?? (step < 0 ? items.length : 1);
  const numbers = new Map<Element, number>();
  for (const item of items) {
    if (item.hasAttribute('value')) next = item.value;
    numbers.set(item, next);
    if (styleOf(item).display !== 'none') next += step;
  }
  return numbers;
});

export function itemNumber(item: Element): number {
  return (item.parentElement && numbersIn(item.parentElement).get(item)) ?? 1;
}

/** A number in a `list-style-type`. The rarer systems are written as decimals. */
export function inSystem(value: number, system: string): string {
  if (system === 'decimal-leading-zero') return String(value).padStart(2, '0');
  const [, letterCase, kind] = /^(lower|upper)-(alpha|latin|roman)$/.exec(system) ?? [];
  if (!kind || value < 1 || value > 3999) return String(value);
  const text = kind === 'roman' ? roman(value) : alphabetic(value);
  return letterCase === 'upper' ? text.toUpperCase() : text;
}

function roman(value: number): string {
  const [letters, worth] = ROMAN.find(([, worth]) => worth <= value) ?? [];
  return letters && worth ? letters + roman(value - worth) : '';
}

function alphabetic(value: number): string {
  return value > 0 ? alphabetic(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26)) : '';
}
