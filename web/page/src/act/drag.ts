// Where a drag comes from, where it should be dropped, and where it ended.
import type {
  AimDrop,
  DragEnd,
  DropCheck,
  NoteHome,
  PlanDrop,
  Point,
  Spot,
  TargetInfo,
} from '../../../protocol/inpage';
import { tidy } from '../dom/text';
import { closest, contains, elementAt, lineage, parentOf, precedes, queryAll } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { isNativeText } from '../fields';
import { describe, node, targetInfo } from '../refs/registry';
import { notYet, Refused } from '../refusal';
import { nextFrame, runningAnimations } from '../settle';
import { isOpaque, lastGrab } from './aim';
import { branchesOf, isSameBuild, isTitle, isTitleAbove, listIn, titleOf } from './board';
import { guardDrop, isDropAccepted } from './guard';
import { covered, hidden } from './obstacles';
import { pointAt, Search } from './search';

/** How far below a list's last item to drop, if there is room. */
const BELOW_LAST = 20;
const LEAST_ROOM = 12;
const LONGEST_SLIDE = 500;

/** Counted from the page's corner, so that scrolling does not change it. */
function placeOf(element: Element): string {
  let { x, y } = element.getBoundingClientRect();
  for (const box of lineage(parentOf(element))) {
    x += box.scrollLeft;
    y += box.scrollTop;
  }
  return [x, y].map(Math.round).join();
}

function wordsOf(element: Element): string {
  return tidy(element.textContent ?? '');
}

class Source {
  readonly words: string;
  readonly place: string;
  private readonly element: Element;

  constructor(element: Element) {
    this.element = element;
    this.words = wordsOf(element);
    this.place = placeOf(element);
  }

  /** A page may draw it anew, or move its words to another node. */
  now(): Element | undefined {
    const { element, words } = this;
    if (element.isConnected && wordsOf(element) === words) return element;
    const alike = queryAll(CSS.escape(element.localName)).filter(
      (other) => isSameBuild(other, element) && wordsOf(other) === words,
    );
    if (alike.length > 0) return alike[0];
    return element.isConnected ? element : undefined;
  }

  /** A copy counts too. */
  countIn(box: Element): number {
    const copies = this.words ? wordsOf(box).split(this.words).length - 1 : 0;
    return Math.max(copies, Number(contains(box, this.element)));
  }
}

class Plan {
  readonly target: Element;
  readonly info: TargetInfo;
  /** The list that the target stands for, as a column or its title does. */
  list: Element | undefined;
  /** The pointer may be anywhere in this, once the page has made room for the drop. */
  area: Element;
  firstSpot: number | undefined;
  point = pointAt(0, 0);
  hasAimed = false;
  /** Undefined where the page does not tell what the wanted state is. */
  isReached: (() => boolean) | undefined;
  wasReached = false;
  /** The order is the old one, though a rule or a gap between the items may have shifted them. */
  isAsBefore = () => false;
  /** The other columns, with how often each held the source's words. */
  readonly otherColumns = new Map<Element, number>();
  readonly watcher = new MutationObserver(() => {
    this.wasReached ||= this.isReached?.() === true;
  });
  readonly source: Source | undefined;
  private readonly trace: string;

  constructor(target: Element, source: Source | undefined) {
    this.target = target;
    this.source = source;
    this.info = targetInfo(target);
    this.area = target;
    this.trace = this.traceNow();
    const from = source?.now();
    const branches = from && branchesOf(from, target);
    const board = branches && parentOf(branches.own);
    if (!source || !from || !board || branches.own.localName !== branches.other.localName) return;
    const { own, other } = branches;
    const cameFirst = precedes(own, other);
    const areInBoard = () => parentOf(own) === board && parentOf(other) === board;
    const havePassed = () => areInBoard() && precedes(own, other) !== cameFirst;
    // A page may leave the elements where they were, and move their words.
    const otherWords = wordsOf(other);
    const ownWords = wordsOf(own);
    const haveNewWords = () => wordsOf(own) !== ownWords && wordsOf(other) !== otherWords;
    this.isAsBefore = () => areInBoard() && !havePassed() && !haveNewWords();
    const list = listIn(branches, from);
    if (list) {
      if (contains(target, list) || isTitle(target, other, from)) this.list = list;
      if (this.list || contains(list, target)) this.area = other;
      const count = source.countIn(other);
      // What is held by a handle may look like a column until it moves as a whole.
      this.isReached = () => (other.isConnected && source.countIn(other) > count) || havePassed();
      for (const column of board.children) {
        if (column !== own && column !== other) this.otherColumns.set(column, source.countIn(column));
      }
    } else {
      // A sortable list moves an item past another only once the pointer has crossed that one's middle.
      this.firstSpot = cameFirst ? 0.7 : 0.3;
      this.area = board;
      this.isReached = havePassed;
    }
    this.watcher.observe(board, { childList: true, subtree: true });
  }

  /** With the number of elements, since a drag may only draw a line between two things. */
  private traceNow(): string {
    return [placeOf(this.target), queryAll('*').length, this.target.outerHTML].join();
  }

  hasLeftTrace(): boolean {
    return this.traceNow() !== this.trace;
  }
}

let source: Source | undefined;
let plan: Plan | undefined;

function currentPlan(): Plan {
  if (!plan) throw new Refused('internal', 'no drop was planned');
  return plan;
}

export function noteHome({ node: id }: NoteHome): void {
  source = new Source(node(id));
}

export function planDrop({ node: id, is_local, is_early }: PlanDrop): boolean {
  const target = node(id);
  const dragged = is_local ? source : undefined;
  const from = dragged?.now();
  if (is_early && from && isTitleAbove(from, target)) return true;
  if (is_early && isSeen(target)) {
    const search = new Search(target, [target], { anyPart: true });
    if (!search.findOrScroll() && search.cover) throw covered(target, search.cover);
  }
  plan?.watcher.disconnect();
  plan = new Plan(target, dragged);
  return false;
}

/** Between two items a list may take nothing, and on one it would put the drop in their midst. */
function belowLastItem(list: Element): Point | undefined {
  const last = [...list.children].findLast(
    (child) => /static|relative/.test(getComputedStyle(child).position) && isSeen(child),
  );
  if (!last) return undefined;
  const box = list.getBoundingClientRect();
  const top = last.getBoundingClientRect().bottom;
  const room = Math.min(box.bottom, innerHeight) - top;
  const point = pointAt(box.x + box.width / 2, top + Math.min(room / 2, BELOW_LAST));
  return room >= LEAST_ROOM && !isHiddenAt(point, list) ? point : undefined;
}

/**
 * During a drag, hit tests say little: libraries turn off the pointer events of what they measure, lay a blank sheet over
 * the page, and keep the dragged thing under the pointer. So only another thing with words of its own hides a place.
 */
function isHiddenAt({ x, y }: Point, place: Element): boolean {
  const hit = elementAt(x, y);
  if (!hit) return true;
  if (contains(place, hit)) return false;
  const box = place.getBoundingClientRect();
  if (x < box.left || x > box.right || y < box.top || y > box.bottom) return true;
  if (contains(hit, place)) return false;
  const layer = [...lineage(hit)].findLast((part) => !contains(part, place)) ?? hit;
  const dragged = plan?.source?.words;
  const isDragged = dragged && closest(hit, (part) => contains(layer, part) && wordsOf(part).includes(dragged));
  return wordsOf(layer) !== '' && !isDragged;
}

function pointIn(place: Element, firstSpot: number | undefined): Point | Refused {
  if (!isRendered(place)) return hidden(place);
  const search = new Search(place, [place], { anyPart: true, firstSpot });
  const byGeometry = () => {
    const { x, y, width, height } = place.getBoundingClientRect();
    const point = pointAt(x + width * (firstSpot ?? 0.5), y + height * (firstSpot ?? 0.5));
    const isClipped = closest(parentOf(place), (box) => {
      const { top, bottom, left, right } = box.getBoundingClientRect();
      const isOutside = point.y < top || point.y > bottom || point.x < left || point.x > right;
      return isOutside && !contains(box, document.body) && getComputedStyle(box).overflow !== 'visible';
    });
    return width * height > 0 && isSeen(place) && !isClipped && !isHiddenAt(point, place) ? point : undefined;
  };
  const point = search.find() ?? byGeometry() ?? search.findOrScroll() ?? byGeometry();
  if (point) return point;
  return search.cover && isSeen(place) ? covered(place, search.cover) : hidden(place);
}

export function aimDrop({ is_literal }: AimDrop): Spot {
  const plan = currentPlan();
  const { target, list, firstSpot } = plan;
  if (!target.isConnected) throw notYet('not_actionable', `${describe(target)} is no longer on the page`);
  // The target has made way, and following it would undo the move.
  if (plan.isReached?.() && plan.hasAimed) return armedAt(plan.point);
  const inList = list && !is_literal ? pointIn(list, undefined) : undefined;
  const isInList = list && inList && !(inList instanceof Refused);
  const point = isInList ? (belowLastItem(list) ?? inList) : pointIn(target, firstSpot);
  if (point instanceof Refused) throw point;
  return armedAt(point);
}

function armedAt(point: Point): Spot {
  const plan = currentPlan();
  plan.point = point;
  plan.hasAimed = true;
  guardDrop(false);
  return { target: plan.info, point, opaque: isOpaque(plan.target) };
}

/** A list that is still sliding its items about would take the next move for one onto the item that is passing by. */
export async function followDrag(): Promise<void> {
  await nextFrame();
  await nextFrame();
  const until = performance.now() + LONGEST_SLIDE;
  const slides = ({ effect }: Animation) =>
    effect instanceof KeyframeEffect &&
    plan !== undefined &&
    contains(plan.area, effect.target) &&
    Number(effect.getComputedTiming().endTime) <= LONGEST_SLIDE;
  while (performance.now() < until && runningAnimations().some(slides)) await nextFrame();
}

export function dropPoint(): Point {
  return currentPlan().point;
}

export function checkDrop(): DropCheck {
  const { target, area, point, isReached } = currentPlan();
  const isWithin = (element: Element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return point.x >= left && point.x <= right && point.y >= top && point.y <= bottom;
  };
  const hit = elementAt(point.x, point.y);
  const takesText = hit !== null && (isNativeText(hit) || (hit instanceof HTMLElement && hit.isContentEditable));
  return {
    // A zone may give way to another as the drag enters it.
    is_on_target: isReached?.() === true || !isRendered(target) || isWithin(area) || contains(area, hit),
    is_accepted: isDropAccepted() || takesText,
  };
}

export function wayBack(): Point {
  guardDrop(true);
  const grab = lastGrab();
  if (!grab) throw new Refused('internal', 'nothing was picked up');
  for (const { box, left, top } of grab.scrolls) box.scrollTo({ left, top, behavior: 'instant' });
  return grab.point;
}

export function readDrag(): DragEnd {
  const plan = currentPlan();
  const { source, isReached, otherColumns } = plan;
  plan.watcher.disconnect();
  if (isReached?.()) return { state: 'at_target' };
  for (const [column, count] of otherColumns) {
    if (source && source.countIn(column) > count) return { state: 'elsewhere', title: titleOf(column) };
  }
  const now = source?.now();
  // A virtual list stops drawing the source once it has been scrolled to the target.
  const hasScrolled = lastGrab()?.scrolls.some(({ box, top }) => box.scrollTop !== top);
  if (source && hasScrolled && !(now && wordsOf(now) === source.words)) return { state: 'unmoved', left_trace: true };
  const isBack = plan.wasReached && plan.isAsBefore();
  if (source && !isBack && (!now || placeOf(now) !== source.place)) return { state: 'moved' };
  return plan.wasReached ? { state: 'returned' } : { state: 'unmoved', left_trace: plan.hasLeftTrace() };
}
