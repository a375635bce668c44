// Where a list's rows are drawn. A virtual list keeps some of them drawn far from the rest, and those are read in their turn.
import { contains, focused } from '../../dom/tree';
import { boxOf, isOutOfFlow, styleOf } from '../../dom/visibility';
import { scrollerOf } from '../table/rows';

/** A shorter jump may only pass over a group's title or a row's details. */
const FEWEST_SKIPPED = 5;

export interface Drawn {
  element: Element;
  text: string;
  /** Within all that scrolls, so it stays the same while the list moves. */
  top: number;
  left: number;
  height: number;
}

export function drawnTogether(elements: Element[]): Drawn[] {
  return withoutStraggler(nearestRun(measure(elements)));
}

export function scrollerFor(element: Element | undefined): Element {
  return (element && scrollerOf(element)) ?? document.scrollingElement ?? document.documentElement;
}

export function originOf(scroller: Element): number {
  return (scroller === document.scrollingElement ? 0 : boxOf(scroller).top) - scroller.scrollTop;
}

function measure(elements: Element[]): Drawn[] {
  const origin = originOf(scrollerFor(elements[elements.length >> 1]));
  return elements.map((element) => {
    // A row of a CSS grid has no box of its own.
    const box = boxOf(boxOf(element).height > 0 ? element : (element.firstElementChild ?? element));
    return { element, text: element.textContent ?? '', top: box.top - origin, left: box.left, height: box.height };
  });
}

/** A virtual grid keeps the row that has the focus, however far from it the others are drawn. It is read once it is in sight. */
function withoutStraggler(rows: Drawn[]): Drawn[] {
  const holder = focused();
  const isInSight = ({ element, top, height }: Drawn) => {
    const { scrollTop, clientHeight } = scrollerFor(element);
    return top + height > scrollTop && top < scrollTop + clientHeight;
  };
  const isApart = (end: Drawn | undefined, next: Drawn | undefined) =>
    end &&
    next &&
    contains(end.element, holder) &&
    isOutOfFlow(styleOf(end.element).position) &&
    !isInSight(end) &&
    areApart(end, next);
  if (isApart(rows[0], rows[1])) return rows.slice(1);
  return isApart(rows.at(-1), rows.at(-2)) ? rows.slice(0, -1) : rows;
}

function areApart(one: Drawn, other: Drawn): boolean {
  return Math.abs(one.top - other.top) > 1.5 * Math.max(one.height, other.height);
}

/** Where the rows' own numbers jump across a gap, those between are not drawn. */
function nearestRun(rows: Drawn[]): Drawn[] {
  const numberOf = ({ element }: Drawn) => Number(element.ariaRowIndex ?? element.ariaPosInSet ?? Number.NaN);
  const runs: Drawn[][] = [];
  rows.forEach((row, at) => {
    const above = rows[at - 1];
    const skipped = above ? numberOf(row) - numberOf(above) - 1 : 0;
    const leavesRoom = above && skipped > 0 && row.top - above.top > (skipped * Math.min(row.height, above.height)) / 2;
    if (!above || (leavesRoom && areApart(above, row) && skipped >= FEWEST_SKIPPED)) runs.push([]);
    runs.at(-1)?.push(row);
  });
  if (runs.length < 2) return rows;
  const { scrollTop, clientHeight } = scrollerFor(rows[0]?.element);
  const middle = scrollTop + clientHeight / 2;
  const distance = (run: Drawn[]) => Math.max((run[0]?.top ?? 0) - middle, middle - (run.at(-1)?.top ?? 0));
  return runs.reduce((nearest, run) => (distance(run) < distance(nearest) ? run : nearest));
}
