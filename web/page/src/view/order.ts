// Puts children in the order of the screen, where a style sheet or a virtual list has drawn them in another.
import { eachChild, isElement, isText } from '../dom/tree';
import { isOutOfFlow, styleOf } from '../dom/visibility';

/** Boxes that overlap by no more than this are still side by side. */
const SLACK = 3;

interface Item {
  element: Element;
  slot: number;
  top: number;
  bottom: number;
  /** Along the direction of writing. */
  start: number;
  end: number;
}

/** Undefined where the document's order is the screen's, or loose text leaves no boxes to sort by. */
export function inScreenOrder(parent: Element, style: CSSStyleDeclaration, display: string): Element[] | undefined {
  const arranges = /flex|grid/.test(display);
  if (!arranges && !isPlaced(parent.firstElementChild) && !isPlaced(parent.lastElementChild)) return undefined;
  const children: Element[] = [];
  let hasLooseText = false;
  eachChild(parent, (child) => {
    if (isElement(child)) children.push(child);
    else if (isText(child)) hasLooseText ||= /\S/.test(child.data);
  });
  if (hasLooseText) return undefined;

  const isRightToLeft = style.direction === 'rtl';
  const inFlow: Item[] = [];
  const placed: Item[] = [];
  children.forEach((element, slot) => {
    const position = styleOf(element).position;
    if (position !== 'absolute' && (!arranges || isOutOfFlow(position))) return;
    const { top, bottom, left, right, width, height } = element.getBoundingClientRect();
    if (width <= 1 || height <= 1) return;
    const edges = isRightToLeft ? { start: -right, end: -left } : { start: left, end: right };
    (position === 'absolute' ? placed : inFlow).push({ element, slot, top, bottom, ...edges });
  });
  // Each group is sorted among its own slots, so a badge or a popup stays with what it follows.
  for (const group of [inFlow, placed].filter(goesBackwards)) {
    readingOrder(group).forEach(({ element }, index) => {
      children[group[index]?.slot ?? index] = element;
    });
  }
  return children;
}

function isPlaced(element: Element | null): boolean {
  return element !== null && styleOf(element).position === 'absolute';
}

/** Going up to the next column, or back to the start of the next row, is how people read too. */
function goesBackwards(items: Item[]): boolean {
  return items.some((item, index) => {
    const last = items[index - 1];
    if (!last) return false;
    const isAbove = item.bottom <= last.top + SLACK;
    const isBefore = item.end <= last.start + SLACK;
    const isBelow = item.top >= last.bottom - SLACK;
    const isAfter = item.start >= last.end - SLACK;
    return (isAbove && !isAfter) || (isBefore && !isBelow);
  });
}

/** Cuts into rows where it can, and else into columns. Boxes that lie over each other keep the document's order. */
function readingOrder(items: Item[]): Item[] {
  if (items.length < 2) return items;
  const rows = bands(items, 'top', 'bottom');
  const parts = rows.length > 1 ? rows : bands(items, 'start', 'end');
  return parts.length > 1 ? parts.flatMap(readingOrder) : items.toSorted((a, b) => a.slot - b.slot);
}

function bands(items: Item[], from: 'top' | 'start', to: 'bottom' | 'end'): Item[][] {
  const found: Item[][] = [];
  let reached = -Infinity;
  for (const item of items.toSorted((a, b) => a[from] - b[from])) {
    if (item[from] >= reached - SLACK) found.push([]);
    found.at(-1)?.push(item);
    reached = Math.max(reached, item[to]);
  }
  return found;
}
