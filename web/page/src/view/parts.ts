// Tells when a list or a grid has drawn only some of its rows.
import { childrenOf, lineage, parentOf, queryAll } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import type { Pane } from './region';
import type { Scope } from './scope';

const COLLECTION_ROLE = /^(list|listbox|tree|feed|menu|table|grid|treegrid)$/;
const ROW = 'tr, [role=row]';
const FEWEST_ROWS = 3;
/** Less blank space than this is a margin. */
const SMALLEST_GAP = 40;

export function isCollection(element: Element, role: string): boolean {
  return COLLECTION_ROLE.test(role) || element.localName === 'ul' || element.localName === 'ol';
}

/** By what the page declares: `aria-rowcount`, `aria-colcount` and `aria-setsize`, where -1 is an unknown number. */
export function declaredPart(element: Element): string | undefined {
  const share = (drawn: number, total: number, noun: string) => {
    if (drawn === 0 || (total >= 0 && total <= drawn) || Number.isNaN(total)) return [];
    return total < 0 ? `the first or nearest ${drawn} ${noun}` : `${drawn} of ${total} ${noun}`;
  };
  const shares = [];
  if (element.hasAttribute('aria-rowcount')) {
    const rows = new Set(queryAll(ROW, element).map((row) => row.ariaRowIndex ?? row));
    shares.push(share(rows.size, Number(element.ariaRowCount), 'rows'));
  } else if (element.hasAttribute('role') || element.firstElementChild?.hasAttribute('aria-setsize')) {
    const items = [...element.querySelectorAll('[aria-setsize]')];
    const sizes = items.map((item) => Number(item.ariaSetSize));
    shares.push(share(items.length, sizes.includes(-1) ? -1 : sizes.reduce((a, b) => Math.max(a, b), 0), 'items'));
  }
  if (element.hasAttribute('aria-colcount')) {
    shares.push(share(drawnColumns(element), Number(element.ariaColCount), 'columns'));
  }
  const text = shares.flat().join(' and ');
  return text ? `(only ${text} are drawn: scroll or turn the page for the rest)` : undefined;
}

function drawnColumns(grid: Element): number {
  const columns = new Set<number>();
  for (const cell of queryAll('[aria-colindex]', grid)) {
    const span = Math.min(Number(cell.ariaColSpan ?? cell.getAttribute('colspan')) || 1, 1000);
    for (let step = 0; step < span; step++) columns.add(Number(cell.ariaColIndex) + step);
  }
  return columns.size;
}

/** By geometry: rows run to the edge of the pane's window, and beyond them is room for more that shows nothing. */
export function measuredPart(pane: Pane): string | undefined {
  const { element, contents } = pane;
  if (contents.length < FEWEST_ROWS) return undefined;
  const isPage = element === document.documentElement;
  const { scrollTop, scrollHeight, clientHeight } = (isPage && document.scrollingElement) || element;
  if (scrollHeight < clientHeight + SMALLEST_GAP) return undefined;
  const top = isPage ? 0 : element.getBoundingClientRect().top;
  const shown = { top, bottom: top + clientHeight, height: clientHeight };
  const growsUp = styleOf(element).flexDirection === 'column-reverse';
  const start = (growsUp ? shown.bottom - scrollHeight : top) - scrollTop;

  /** `limit` is where the blank space beside `content` ends, and `way` is 1 if that is below it. */
  const endsEarly = (content: Element, limit: number, way: 1 | -1) => {
    for (const row of lineage(content)) {
      if (row === element) break;
      const box = row.getBoundingClientRect();
      const edge = way > 0 ? box.bottom : box.top;
      const pastWindow = (edge - (way > 0 ? shown.bottom : shown.top)) * way;
      // In the flow, up to a window of blank space is left so that the end can be scrolled to the top.
      const isLoose = pane.scrolls && styleOf(row).position !== 'absolute';
      const least = Math.max(1.5 * box.height, isLoose ? 1.1 * shown.height : SMALLEST_GAP);
      if ((limit - edge) * way >= least && pastWindow > -box.height && isOneOfRows(row, box)) return true;
    }
    return false;
  };
  const ways = new Set<string>();
  let reached = start;
  let last: Element | undefined;
  for (const { box, owner } of contents.toSorted((a, b) => a.box.top - b.box.top)) {
    if (box.top - reached >= SMALLEST_GAP) {
      if (endsEarly(owner, reached, -1)) ways.add('above');
      if (last && endsEarly(last, box.top, 1)) ways.add('below');
    }
    if (box.bottom > reached) {
      reached = box.bottom;
      last = owner;
    }
  }
  if (last && endsEarly(last, start + scrollHeight, 1)) ways.add('below');
  const remedy = pane.scrolls ? 'scroll' : 'scroll or expand it';
  return ways.size > 0
    ? `(only part of the list is drawn: ${remedy} for more ${[...ways].sort().join(' and ')})`
    : undefined;
}

/** A pane fills its box, unless it is only the tall box that gives a virtual list its scroll range. */
export function noteInnerPane(outer: Pane, inner: Pane, scope: Scope): void {
  const isSizer =
    !inner.scrolls && inner.contents.length >= FEWEST_ROWS && scope.box.height > outer.element.clientHeight;
  if (isSizer) for (const content of inner.contents) outer.contents.push(content);
  else if (inner.contents.length > 0) outer.contents.push(scope);
}

/** It has siblings of its kind, and one of them lies right above or below it. */
function isOneOfRows(row: Element, box: DOMRect): boolean {
  const siblings = childrenOf(row.parentElement ?? parentOf(row) ?? row);
  const alike = siblings.filter((other) => other.localName === row.localName && other.hasChildNodes());
  const adjoins = (other: Element) => {
    const { top, bottom } = other.getBoundingClientRect();
    const distance = Math.max(top - box.bottom, box.top - bottom);
    return other !== row && distance > -2 && distance < SMALLEST_GAP;
  };
  return alike.length >= FEWEST_ROWS && alike.some(adjoins);
}
