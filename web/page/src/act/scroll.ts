import type { Direction, ScrollBy, Scrolled } from '../../../protocol/inpage';
import { closest, elementAt, queryAll } from '../dom/tree';
import { isRendered } from '../dom/visibility';
import { node, targetInfo } from '../refs/registry';
import { nextFrame } from '../settle';
import { reveal } from './aim';
import { hidden } from './obstacles';

/** A step keeps a little of the last screen in view. */
const STEP = 0.85;

function canScroll(element: Element, sideways: boolean): boolean {
  const room = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (room <= 1) return false;
  if (element === document.scrollingElement) return true;
  const style = getComputedStyle(element);
  return /auto|scroll/.test(sideways ? style.overflowX : style.overflowY);
}

/** Applications often scroll a pane and not the document, and a dialog scrolls itself. */
function mainScroller(sideways: boolean): Element | undefined {
  const scrolls = (element: Element) => canScroll(element, sideways);
  const page = document.scrollingElement;
  const central = closest(elementAt(innerWidth / 2, innerHeight / 2), scrolls);
  const inDialog = central && closest(central, 'dialog, [aria-modal=true]');
  if (inDialog) return central;
  if (page && scrolls(page)) return page;
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  return (
    central ??
    queryAll('*')
      .filter(scrolls)
      .toSorted((a, b) => area(b) - area(a))[0]
  );
}

function distance(direction: Direction, pixels: number | null | undefined, screen: number): number {
  const size = direction === 'top' || direction === 'bottom' ? 1e9 : (pixels ?? screen * STEP);
  return direction === 'up' || direction === 'left' || direction === 'top' ? -size : size;
}

export async function scroll({ node: id, direction, pixels }: ScrollBy): Promise<Scrolled> {
  const element = id ? node(id) : undefined;
  if (element && !isRendered(element)) throw hidden(element);
  const result: Scrolled = { target: element && targetInfo(element), moved: 0, at_end: true };
  if (element && !direction) {
    const before = element.getBoundingClientRect().top;
    reveal(element, 'center');
    Object.assign(result, { moved: Math.round(Math.abs(element.getBoundingClientRect().top - before)), at_end: false });
  } else {
    const sideways = direction === 'left' || direction === 'right';
    const box = element ? closest(element, (ancestor) => canScroll(ancestor, sideways)) : mainScroller(sideways);
    if (!box) return result;
    const position = () => (sideways ? box.scrollLeft : box.scrollTop);
    const [before, wanted] = [
      position(),
      distance(direction ?? 'down', pixels, sideways ? box.clientWidth : box.clientHeight),
    ];
    box.scrollBy({ [sideways ? 'left' : 'top']: wanted, behavior: 'instant' });
    result.moved = Math.round(Math.abs(position() - before));
    result.at_end = result.moved < Math.abs(wanted) - 1;
  }
  // Scroll handlers run in the next frame, and intersection observers after it.
  await nextFrame();
  await nextFrame();
  return result;
}
