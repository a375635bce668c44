// Finds what a wheel would move, and tells what has moved.
import type { Point, ReadScroll, Revealed, ScrollBy, Scrolled, ScrollStep, ScrollTo } from '../../../protocol/inpage';
import { nameOf } from '../aria/name';
import { roleOf } from '../aria/role';
import { clip, quote, tidy } from '../dom/text';
import { closest, contains, elementAt, isFrame, lineage, queryAll } from '../dom/tree';
import { isRendered, isSeen, styleOf } from '../dom/visibility';
import { mutationCount } from '../mutations';
import { mark, node, register, targetInfo } from '../refs/registry';
import { nextFrame } from '../settle';
import { isOpaque } from './aim';
import { hidden } from './obstacles';
import { Axis } from './scroll-axis';
import { pointAt, reveal, Search } from './search';

/** A step keeps a little of the last screen in view. */
const STEP = 0.85;
/** Past the end of any pane. */
const ALL_THE_WAY = 1e7;
/** Where the screen is sampled, as fractions of each side. */
const SAMPLES = [0.1, 0.3, 0.5, 0.7, 0.9];
/** A pane that takes less of the screen, and is not in its middle, is a side pane. */
const MAIN_SHARE = 0.25;
/** A page that scrolls by less is only a little too tall, and its content moves in some other way. */
const SLIGHT_RANGE = 100;
const MOST_NAMED = 3;

/** How things stood before a real wheel. */
interface Turn {
  axis: Axis;
  request: ScrollBy;
  hit: Element;
  /** Where `hit` was drawn, since a page may move its content without scrolling it. */
  edge: number;
  offsets: Map<Element, number>;
  mutations: number;
  /** The pane that is at its end, or else one that the wheel is not over. */
  pane: Element | undefined;
}

let turn: Turn | undefined;

function paneName(pane: Element): string {
  if (pane === document.scrollingElement) return window === top ? 'the page' : 'the frame';
  const role = roleOf(pane);
  const name = nameOf(pane, role, false);
  const id = tidy(pane.getAttribute('id') ?? '');
  if (name) return `${role || 'pane'} ${quote(clip(name, 40))}`;
  if (id) return `${role || 'pane'} #${clip(id, 40)}`;
  const words = tidy(pane instanceof HTMLElement ? pane.innerText.slice(0, 200) : '');
  return `the ${role || 'pane'}${words && ` with ${quote(clip(words, 30))}`}`;
}

function distance({ direction, pixels }: ScrollBy, screen: number): number {
  return direction === 'top' || direction === 'bottom' ? ALL_THE_WAY : (pixels ?? screen * STEP);
}

/** Scroll handlers run in the next frame, and intersection observers after it. */
async function letPageFollow(): Promise<void> {
  await nextFrame();
  await nextFrame();
}

async function move(pane: Element, axis: Axis, request: ScrollBy): Promise<Scrolled> {
  const before = axis.offset(pane);
  axis.scroll(pane, distance(request, axis.size(pane)));
  const moved = Math.round(Math.abs(axis.offset(pane) - before));
  const scrolled = { pane: paneName(pane), moved, at_end: !axis.hasRoom(pane), opaque: false, others: [] };
  await letPageFollow();
  return scrolled;
}

function isFixed(element: Element): boolean {
  return styleOf(element).position === 'fixed';
}

/** The nearest pane around `hit`. What lies under a fixed layer, such as the page under a dialog, is not meant. */
function paneAround(hit: Element | null, axis: Axis): Element | undefined {
  const found = closest(hit, (part) => axis.scrolls(part) || isFixed(part));
  if (found) return axis.scrolls(found) ? found : undefined;
  const page = document.scrollingElement;
  return hit && page && axis.scrolls(page) ? page : undefined;
}

/** The pane that a person would put the pointer on: the one with the most to show, on the most of the screen. */
function mainPane(axis: Axis): { pane: Element; point: Point; isMain: boolean } | undefined {
  const middle = pointAt(innerWidth / 2, innerHeight / 2);
  const central = paneAround(elementAt(middle.x, middle.y), axis);
  if (central && closest(central, isFixed)) return { pane: central, point: middle, isMain: true };
  const points = SAMPLES.flatMap((down) => SAMPLES.map((across) => pointAt(innerWidth * across, innerHeight * down)));
  const panes = [...Map.groupBy(points, ({ x, y }) => paneAround(elementAt(x, y), axis))].flatMap(([pane, on]) => {
    if (!pane) return [];
    const range = axis.range(pane);
    const isLarge = pane === central || on.length / points.length >= MAIN_SHARE;
    const isMain = isLarge && (range >= SLIGHT_RANGE || pane !== document.scrollingElement);
    const point = pane === central ? middle : (on[Math.floor(on.length / 2)] ?? middle);
    return { pane, point, isMain, weight: on.length * Math.min(range, innerHeight) };
  });
  return panes.toSorted((one, other) => other.weight - one.weight)[0];
}

/** The largest first. */
function panesWithRoom(axis: Axis, within: Document | Element = document): Element[] {
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  const isReachable = (pane: Element) =>
    isSeen(pane) && new Search(pane, [pane], { anyPart: true }).find() !== undefined;
  return queryAll('*', within)
    .filter(
      (pane) => pane !== document.scrollingElement && axis.scrolls(pane) && axis.hasRoom(pane) && isReachable(pane),
    )
    .toSorted((one, other) => area(other) - area(one));
}

function wheelAt(point: Point, axis: Axis, request: ScrollBy, pane: Element | undefined): ScrollStep {
  const hit = elementAt(point.x, point.y) ?? document.documentElement;
  const offsets = new Map([...lineage(hit)].map((box) => [box, axis.offset(box)]));
  turn = { axis, request, hit, edge: axis.edge(hit), offsets, mutations: mutationCount(), pane };
  if (isFrame(hit)) return { state: 'inside', frame: register(hit).id };
  return {
    state: 'wheel',
    point,
    ...axis.deltas(distance(request, axis.size(paneAround(hit, axis) ?? document.documentElement))),
  };
}

async function scrollTarget(target: Element, axis: Axis, request: ScrollBy): Promise<ScrollStep> {
  if (!isRendered(target)) throw hidden(target);
  const point = new Search(target, [target], { anyPart: true }).find();
  const under = point && paneAround(elementAt(point.x, point.y), axis);
  const isWhole = contains(target, document.body);
  const own = axis.scrolls(target) ? target : under && !isWhole && contains(target, under) ? under : undefined;
  const pane = own ?? (isWhole ? undefined : panesWithRoom(axis, target)[0]) ?? paneAround(target, axis);
  // Anything else may follow the wheel by itself, as a map or an editor does.
  const isPlain = pane && (isWhole || contains(target, pane) || !point);
  if (pane && isPlain && axis.hasRoom(pane)) return { state: 'done', scrolled: await move(pane, axis, request) };
  if (point && !isPlain) return wheelAt(point, axis, request, pane);
  if (point && isWhole) return wheelAt(point, axis, request, pane);
  // A pane that was named does not pass the wheel on to the page around it.
  if (pane)
    return { state: 'done', scrolled: { pane: paneName(pane), moved: 0, at_end: true, opaque: false, others: [] } };
  reveal(target, 'center');
  const { x, y, width, height } = target.getBoundingClientRect();
  return wheelAt(pointAt(x + width / 2, y + height / 2), axis, request, undefined);
}

export async function scroll(request: ScrollBy): Promise<ScrollStep> {
  const axis = new Axis(request.direction);
  if (request.node) return scrollTarget(node(request.node), axis, request);
  const main = mainPane(axis);
  if (main?.isMain && axis.hasRoom(main.pane)) return { state: 'done', scrolled: await move(main.pane, axis, request) };
  if (main?.isMain) return wheelAt(main.point, axis, request, main.pane);
  return wheelAt(pointAt(innerWidth / 2, innerHeight / 2), axis, request, undefined);
}

export async function readScroll({ may_use_spare }: ReadScroll): Promise<Scrolled> {
  const nothing = { pane: null, moved: 0, at_end: false, opaque: false, others: [] };
  if (!turn) return nothing;
  const { axis, request, hit, edge, offsets, mutations, pane } = turn;
  turn = undefined;
  for (const [box, offset] of offsets) {
    const moved = box.isConnected ? Math.round(Math.abs(axis.offset(box) - offset)) : 0;
    // A pane that draws only what is in view is no longer than that, so its end says nothing.
    if (moved > 0) return { ...nothing, pane: paneName(box), moved, at_end: axis.scrolls(box) && !axis.hasRoom(box) };
  }
  const shifted = isRendered(hit) ? Math.round(Math.abs(axis.edge(hit) - edge)) : 0;
  if (shifted > 0) return { ...nothing, pane: 'what follows the wheel', moved: shifted };
  if (!may_use_spare) return nothing;
  const others = request.node ? [] : panesWithRoom(axis);
  const opaque = isOpaque(hit) && !pane;
  const wasIgnored = mutationCount() === mutations && !opaque;
  if (!pane && wasIgnored && others[0]) return move(others[0], axis, request);
  const ended = pane ?? paneAround(hit, axis);
  return {
    ...nothing,
    pane: ended && !axis.hasRoom(ended) ? paneName(ended) : null,
    opaque,
    others: others.slice(0, MOST_NAMED).map((other) => `${paneName(other)} ${mark(register(other).id)}`),
  };
}

export async function scrollToNode({ node: id }: ScrollTo): Promise<Revealed> {
  const element = node(id);
  if (!isRendered(element)) throw hidden(element);
  const target = targetInfo(element);
  const before = element.getBoundingClientRect();
  reveal(element, 'center');
  const after = element.getBoundingClientRect();
  await letPageFollow();
  return { target, has_moved: Math.hypot(after.x - before.x, after.y - before.y) >= 1 };
}
