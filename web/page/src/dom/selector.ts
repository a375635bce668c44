// Writes a CSS selector for an element, from what is likely to be the same on a later visit.
import { childrenOf, lineage, matches, parentOf, queryAll, tagOf } from './tree';

/** The shortest path of ids, tags and classes that matches only this element. */
export function selectorOf(element: Element): string {
  let path = '';
  for (const part of lineage(element)) {
    path = stepTo(part) + (path && ` > ${path}`);
    const found = queryAll(path);
    if (found.length === 1 && found[0] === element) break;
  }
  return path;
}

export function stepTo(element: Element): string {
  // A name with a digit is often made anew for each page.
  const isLasting = (name: string) => name !== '' && !/\d/.test(name);
  const id = element.getAttribute('id') ?? '';
  if (isLasting(id)) return `#${CSS.escape(id)}`;
  const name = [...element.classList].find(isLasting);
  const step = CSS.escape(tagOf(element)) + (name ? `.${CSS.escape(name)}` : '');
  const siblings = childrenOf(parentOf(element) ?? element).filter((other) => tagOf(other) === tagOf(element));
  const hasTwin = siblings.some((other) => other !== element && matches(other, step));
  return hasTwin ? `${step}:nth-of-type(${siblings.indexOf(element) + 1})` : step;
}
