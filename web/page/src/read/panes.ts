// Makes scrolling panes as tall as their content for a picture, and puts them back.
import type { CountPartialPanes, ExpandPanes } from '../../../protocol/inpage';
import { contains, lineage, matches, queryAll } from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { node, nodeAsIs } from '../refs/registry';
import { nextFrame } from '../settle';
import { overrideStyle } from './override-style';

/** A pane with this share of the viewport holds the page's content. A smaller one is a part of the layout. */
const LARGE_SHARE = 0.25;
/** Rounding and borders make many boxes overflow by a few pixels. */
const SLACK = 4;
const TOP_LAYER = ':modal, :popover-open';

interface Growth {
  pane: Element;
  box: DOMRect;
  pixels: number;
}

let undoSteps: (() => void)[] = [];
let positions: { element: Element; left: number; top: number }[] = [];
let grown: Growth[] = [];

export async function expandPanes({ node: id, full, frames, most }: ExpandPanes): Promise<void> {
  const growth = (pane: Element, pixels: number) => ({
    pane,
    box: pane.getBoundingClientRect(),
    pixels: Math.min(pixels, most),
  });
  const panes = id ? panesOfElement(node(id), full) : panesOfPage();
  grown = [
    ...panes.map((pane) => growth(pane, hiddenHeight(pane))),
    ...frames.map((frame) => growth(nodeAsIs(frame.node), frame.hidden_height)),
  ].filter(({ pixels }) => pixels > 0);
  if (grown.length > 0) grow(grown);
  // The caller may be about to grow this document's frame, which loses its scroll position too.
  if (grown.length === 0 && window !== top && !id) rememberPositions();
  if (grown.length > 0) await layoutByScripts();
}

export async function restorePanes(): Promise<void> {
  const scrolled = positions;
  for (const step of undoSteps.toReversed()) step();
  undoSteps = [];
  positions = [];
  grown = [];
  if (scrolled.length === 0) return;
  const scrollBack = () => {
    for (const { element, left, top } of scrolled) element.scrollTo({ left, top, behavior: 'instant' });
  };
  scrollBack();
  // A pane that a script sizes is short again only now.
  await layoutByScripts();
  scrollBack();
}

export function countPartialPanes({ node: id }: CountPartialPanes): number {
  const root = id ? node(id) : document.documentElement;
  const hidesContent = (element: Element) => isPane(element) || scrollsSideways(element);
  const scrolling = [root, ...queryAll('*', root)].filter(hidesContent);
  const undrawn = grown.filter((growth) => contains(root, growth.pane) && endsBlank(growth)).map(({ pane }) => pane);
  return new Set([...scrolling, ...undrawn]).size;
}

/** Resize observers run after one frame, and what they render is there after the next. */
async function layoutByScripts(): Promise<void> {
  for (let frames = 0; frames < 3; frames++) await nextFrame();
}

function hiddenHeight(element: Element): number {
  return element.scrollHeight - element.clientHeight;
}

/** The root's overflow, and usually the body's, is the viewport's. */
function hasOwnOverflow(element: Element): boolean {
  if (element === document.body) return getComputedStyle(document.documentElement).overflow !== 'visible';
  return element !== document.documentElement && element.clientHeight > SLACK && !matches(element, 'input, select');
}

function isPane(element: Element): boolean {
  if (hiddenHeight(element) <= SLACK || !hasOwnOverflow(element)) return false;
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && isSeen(element);
}

function scrollsSideways(element: Element): boolean {
  if (element.scrollWidth - element.clientWidth <= SLACK || !hasOwnOverflow(element)) return false;
  return /auto|scroll/.test(getComputedStyle(element).overflowX) && isSeen(element);
}

/** A pane with a drawn scrollbar hides its overflow. Unlike a mere clip, it cuts off content that is in the flow. */
function isScrolledByScript(element: Element): boolean {
  if (hiddenHeight(element) <= SLACK || !hasOwnOverflow(element)) return false;
  if (getComputedStyle(element).overflowY !== 'hidden' || !isSeen(element)) return false;
  const { height, top } = element.getBoundingClientRect();
  const end = top + height - element.scrollTop + SLACK;
  return [...element.children].some(
    (child) => /static|relative/.test(getComputedStyle(child).position) && child.getBoundingClientRect().bottom > end,
  );
}

function panesOfPage(): Element[] {
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  const isLarge = (element: Element) => area(element) >= LARGE_SHARE * innerWidth * innerHeight;
  const elements = queryAll('*');
  const panes = elements.filter(isPane).toSorted((a, b) => area(b) - area(a));
  const pageScrolls = pageHeight() > innerHeight + SLACK;
  if (pageScrolls || panes.some(isLarge)) return panes.filter(isLarge);
  const scripted = elements.filter((element) => isLarge(element) && isScrolledByScript(element));
  return scripted.length > 0 ? scripted : panes.slice(0, 1);
}

function panesOfElement(element: Element, full: boolean): Element[] {
  const { height } = element.getBoundingClientRect();
  const around = [...lineage(element)].slice(1).filter((outer) => isPane(outer) && outer.clientHeight < height);
  return full ? [...around, ...[element, ...queryAll('*', element)].filter(isPane)] : around;
}

function pageHeight(): number {
  return Math.max((document.scrollingElement ?? document.documentElement).scrollHeight, innerHeight);
}

function rememberPositions(): void {
  positions = queryAll('*')
    .filter((element) => element.scrollTop !== 0 || element.scrollLeft !== 0)
    .map((element) => ({ element, left: element.scrollLeft, top: element.scrollTop }));
}

/** Gives each pane, and each box around it, a least height. That wins over any height and limit of the page's. */
function grow(growths: Growth[]): void {
  rememberPositions();
  const root = document.documentElement;
  const within = new Map<Element, Growth[]>();
  for (const growth of growths) {
    for (const box of boxesAround(growth.pane)) within.set(box, [...(within.get(box) ?? []), growth]);
  }
  // Everything is measured before anything moves.
  const boxes = [...within].map(([element, inside]) => ({
    element,
    top: element.getBoundingClientRect().top,
    height: Number.parseFloat(getComputedStyle(element).height) + addedHeight(inside),
  }));
  const rootHeight = pageHeight() + addedHeight(growths);

  for (const element of [root, ...within.keys()])
    undoSteps.push(overrideStyle(element, { 'transition-duration': '0s' }));
  // Transitions stay off until the old heights have been laid out again.
  undoSteps.push(() => root.getBoundingClientRect());
  // With a transform on the root, fixed boxes take their place from the whole page, so a footer goes to its end.
  undoSteps.push(overrideStyle(root, { 'min-height': `${rootHeight}px`, transform: 'translate(0)' }));
  for (const { element, height } of boxes) {
    if (Number.isFinite(height)) undoSteps.push(overrideStyle(element, { 'min-height': `${Math.ceil(height)}px` }));
  }
  for (const { element, top } of boxes) if (matches(element, TOP_LAYER)) pinToPage(element, top);
}

/** The pane and the boxes that hold it, short of the root. */
function* boxesAround(pane: Element): Generator<Element> {
  for (const element of lineage(pane)) {
    if (element === document.documentElement) return;
    yield element;
    if (getComputedStyle(element).position === 'fixed') return;
  }
}

/** Panes above or within each other add up. Of those side by side, the tallest counts. */
function addedHeight(growths: Growth[]): number {
  const inColumnOf = ({ box }: Growth) =>
    growths.filter((other) => other.box.left < box.right - SLACK && other.box.right > box.left + SLACK);
  return Math.max(...growths.map((growth) => inColumnOf(growth).reduce((sum, { pixels }) => sum + pixels, 0)));
}

/** The top layer is placed by the viewport whatever the root does, so a centred dialog would grow past the page's top. */
function pinToPage(element: Element, top: number): void {
  undoSteps.push(overrideStyle(element, { position: 'absolute' }));
  const shift = top - scrollY - element.getBoundingClientRect().top;
  const own = getComputedStyle(element).transform.replace('none', '');
  undoSteps.push(overrideStyle(element, { transform: `translateY(${shift}px) ${own}` }));
}

/** A virtual list that does not notice its new height leaves more than a pane's worth empty. */
function endsBlank({ pane, box }: Growth): boolean {
  if (pane.childElementCount === 0) return false;
  const lastScreen = pane.getBoundingClientRect().bottom - box.height;
  const hasOwnText = (element: Element) =>
    [...element.childNodes].some((child) => child instanceof Text && child.data.trim() !== '');
  const drawsSomething = (element: Element) => {
    if (hasOwnText(element) || matches(element, 'img, svg, canvas, video, iframe, input, textarea')) return true;
    const { backgroundColor, backgroundImage } = getComputedStyle(element);
    return element.childElementCount === 0 && (backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none');
  };
  return (
    !hasOwnText(pane) &&
    !queryAll('*', pane).some((inner) => inner.getBoundingClientRect().bottom > lastScreen && drawsSomething(inner))
  );
}
