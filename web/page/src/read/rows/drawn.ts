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
  return nearestRun(measure(elements));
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

/** Of the runs of rows that have undrawn ones between them, that which is nearest to the middle of the pane. */
function nearestRun(rows: Drawn[]): Drawn[] {
  const runs: Drawn[][] = [];
  rows.forEach((row, at) => {
    const above = rows[at - 1];
    if (!above || skipsRows(above, row)) runs.push([]);
    runs.at(-1)?.push(row);
  });
  if (runs.length < 2) return rows;
  const { scrollTop, clientHeight } = scrollerFor(rows[0]?.element);
  const middle = scrollTop + clientHeight / 2;
  const distance = (run: Drawn[]) => Math.max((run[0]?.top ?? 0) - middle, middle - (run.at(-1)?.top ?? 0));
  return runs.reduce((nearest, run) => (distance(run) < distance(nearest) ? run : nearest));
}

/** The rows' own numbers jump across the gap, or one of the two is only drawn because it has the focus. */
function skipsRows(above: Drawn, below: Drawn): boolean {
  const gap = Math.abs(below.top - above.top);
  if (gap <= 1.5 * Math.max(above.height, below.height)) return false;
  const numberOf = ({ element }: Drawn) => Number(element.ariaRowIndex ?? element.ariaPosInSet ?? Number.NaN);
  const skipped = numberOf(below) - numberOf(above) - 1;
  const leavesRoom = gap > (skipped * Math.min(above.height, below.height)) / 2;
  return (skipped >= FEWEST_SKIPPED && leavesRoom) || [above, below].some(isKeptForItsFocus);
}

function isKeptForItsFocus({ element, top, height }: Drawn): boolean {
  if (!contains(element, focused()) || !isOutOfFlow(styleOf(element).position)) return false;
  const { scrollTop, clientHeight } = scrollerFor(element);
  return top + height <= scrollTop || top >= scrollTop + clientHeight;
}
