// Where a box's content can come into sight, given the boxes that cut or scroll it.
import type { Place } from '../../../protocol/inpage';
import { type Box, type Edges, isShut, overlaps } from '../dom/visibility';
import { hasHint } from '../hints';
import type { Scope } from './scope';

const EVERYWHERE: Edges = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const NOWHERE: Edges = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
/** A subtree may be scrolled any way up or down, but what lies this far to its left was put there to hide it. */
const FAR_LEFT = 2000;

/** A box that shows its content through a window: the page, or one whose `overflow` is not visible. */
export interface Pane {
  element: Element;
  scrolls: boolean;
  /** The boxes in it that show something. */
  contents: Pick<Scope, 'box' | 'owner'>[];
}

export interface Region {
  /** What `overflow: hidden` leaves. */
  clip: Edges;
  /** What scrolling can bring onto the screen. */
  reach: Edges;
  /** The part of the screen's height in which it shows now. */
  top: number;
  bottom: number;
  pane: Pane | undefined;
}

export function pageRegion(): Region {
  const root = document.documentElement;
  const { direction, writingMode } = getComputedStyle(document.body ?? root);
  const growsLeft = direction === 'rtl' || writingMode.endsWith('-rl');
  const reach = { ...EVERYWHERE, left: growsLeft ? -root.scrollWidth : -scrollX, top: -scrollY };
  return { clip: EVERYWHERE, reach, top: 0, bottom: innerHeight, pane: { element: root, scrolls: true, contents: [] } };
}

/** For a walk that starts inside the page: its root was asked for, wherever that is. */
export function subtreeRegion(root: Element): Region {
  const reach = { ...EVERYWHERE, left: Math.min(root.getBoundingClientRect().left, 0) - FAR_LEFT };
  return { clip: EVERYWHERE, reach, top: 0, bottom: innerHeight, pane: undefined };
}

/** For a box that is fixed to the screen. A script may move one that is taller than that, so all of it counts. */
export function screenRegion(box: Box): Region {
  const reach = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  if (overlaps(box, reach) && box.height > innerHeight) Object.assign(reach, { top: -Infinity, bottom: Infinity });
  return { clip: EVERYWHERE, reach, top: 0, bottom: innerHeight, pane: undefined };
}

/** The region inside a box whose `overflow` is not visible. */
export function regionInside(element: Element, style: CSSStyleDeclaration, box: Box, outer: Region): Region {
  if (isShut(style, box) || !touches(box, outer.clip)) return { ...outer, clip: NOWHERE, pane: undefined };
  const clip = { ...outer.clip };
  const reach = { ...outer.reach };
  const isReached = touches(box, outer.reach);
  const narrow = (overflow: string, start: 'left' | 'top', end: 'right' | 'bottom', range: () => number) => {
    if (overflow === 'hidden' || overflow === 'clip') {
      clip[start] = Math.max(clip[start], box[start]);
      clip[end] = Math.min(clip[end], box[end]);
    } else if (overflow !== 'visible' && isReached) {
      // Content may grow from either end, as a chat's does.
      Object.assign(reach, { [start]: box[start] - range(), [end]: Infinity });
      Object.assign(clip, { [start]: -Infinity, [end]: Infinity });
    }
  };
  const overflowY = style.overflowY === 'hidden' && isScrolledByScript(element) ? 'scroll' : style.overflowY;
  narrow(style.overflowX, 'left', 'right', () => element.scrollWidth - element.clientWidth);
  narrow(overflowY, 'top', 'bottom', () => element.scrollHeight - element.clientHeight);
  if (overflowY === 'visible') return { ...outer, clip, reach };
  const scrolls = overflowY === 'auto' || overflowY === 'scroll';
  return { clip, reach, ...windowOf(box, outer), pane: { element, scrolls, contents: [] } };
}

/** As a box with a drawn scrollbar is. */
function isScrolledByScript(element: Element): boolean {
  return hasHint(element, 'wheel') || element.scrollTop > 0;
}

/** All the content of a pane that is off the screen is where the pane is. */
function windowOf(box: Box, outer: Region): { top: number; bottom: number } {
  const place = placeOf(box.top, box.bottom, outer);
  if (place === 'on') return { top: Math.max(outer.top, box.top), bottom: Math.min(outer.bottom, box.bottom) };
  const edge = place === 'above' ? Infinity : -Infinity;
  return { top: edge, bottom: edge };
}

export function placeOf(top: number, bottom: number, region: Region): Place {
  if (bottom <= region.top && top < region.top) return 'above';
  return top >= region.bottom ? 'below' : 'on';
}

/** Like `overlaps`, but a box with no height or width counts if it lies on the edge. */
export function touches(box: Box, area: Edges): boolean {
  const slackX = box.width > 0 ? 0 : 1;
  const slackY = box.height > 0 ? 0 : 1;
  return (
    box.left - slackX < area.right &&
    box.right + slackX > area.left &&
    box.top - slackY < area.bottom &&
    box.bottom + slackY > area.top
  );
}

export function liesWithin(box: Box, { clip, reach }: Region): boolean {
  const fits = (area: Edges) =>
    box.left + 1 >= area.left &&
    box.right - 1 <= area.right &&
    box.top + 1 >= area.top &&
    box.bottom - 1 <= area.bottom;
  return box.width > 0 && box.height > 0 && fits(clip) && fits(reach);
}

export function isNowhere(region: Region): boolean {
  return region.clip === NOWHERE;
}
