// Which page of a list a pager says that it is at.
import { textsIn } from '../../act/face';
import { isDisabled } from '../../aria/state';
import { tidy } from '../../dom/text';
import { closest, contains, lineage, queryAll } from '../../dom/tree';

export const PRESSABLE = 'a[href], button, [role=button]';
/** As in "Page 2 of 7". Without its first word it might count steps or pictures. */
const PAGE_OF = /^(?:page|seite|p[aá]gina|第)\s*(\d+)\s*(?:\/|[\p{L}，, ]+)\s*(\d+)\s*页?$/iu;
const LEVELS_TO_STRIP = 3;
const MOST_NUMBERS = 20;

export interface PageNumber {
  current: number;
  last: number;
}

export function statedPage(caption: string): PageNumber | undefined {
  const [current = 0, last = 0] = PAGE_OF.exec(caption)?.slice(1).map(Number) ?? [];
  return current > 0 && current <= last ? { current, last } : undefined;
}

export function isNumber(element: Element): boolean {
  return /^\d+$/.test(tidy(element.textContent ?? ''));
}

/** From a row of page numbers, in which the current one is marked so, or is the only one that leads nowhere. */
export function pageInStrip(isOfList: (part: Element) => boolean): PageNumber | undefined {
  const links = queryAll(PRESSABLE).filter(isNumber).filter(isOfList).slice(0, MOST_NUMBERS);
  for (const strip of new Set(links.flatMap((link) => [...lineage(link)].slice(1, LEVELS_TO_STRIP + 1)))) {
    if (strip.querySelectorAll('*').length > 10 * MOST_NUMBERS) continue;
    const parts = textsIn(strip).filter(([part, text]) => /^\d+$/.test(text) && isOfList(part));
    const numbers = parts.map(([, text]) => Number(text));
    const [current = 0, another] = parts.flatMap(([part, text]) => (isCurrent(part, strip) ? Number(text) : []));
    const rises = numbers.every((number, at) => number > (numbers[at - 1] ?? 0));
    const hasNeighbour = numbers.includes(current - 1) || numbers.includes(current + 1);
    if (current > 0 && !another && rises && hasNeighbour) return { current, last: Math.max(...numbers) };
  }
  return undefined;
}

/** A pager may show no number but its own. */
export function markedPage(isOfList: (part: Element) => boolean): PageNumber | undefined {
  const current = Number(queryAll('[aria-current=page]').filter(isNumber).find(isOfList)?.textContent);
  return current > 0 ? { current, last: current } : undefined;
}

function isCurrent(number: Element, strip: Element): boolean {
  const within = (selector: string) => {
    const found = closest(number, selector);
    return found && contains(strip, found) ? found : undefined;
  };
  if (within('[aria-current]:not([aria-current=false])')) return true;
  const control = within(PRESSABLE);
  return !control || isDisabled(control) || (control instanceof HTMLAnchorElement && isHere(control));
}

/** A link that its page's script works often points at `#`. */
export function isHere(link: HTMLAnchorElement): boolean {
  return link.href === location.href && !/^#?$/.test(link.getAttribute('href') ?? '');
}
