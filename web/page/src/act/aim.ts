// Readies a target for the pointer: it must be enabled, still, on show and uncovered.
import type { Aim, Aimed, Point } from '../../../protocol/inpage';
import { isNativeToggle } from '../aria/state';
import { closest, imageOf, labelsOf, lineage } from '../dom/tree';
import { isRendered, isSeen, styleOf } from '../dom/visibility';
import { codeEditorAround, isNativeText } from '../fields';
import { wasJustRestyled } from '../mutations';
import { describe, node, targetInfo } from '../refs/registry';
import { notYet, type Refused } from '../refusal';
import { isScrolling, nextFrame, runningAnimations } from '../settle';
import { guardPointer } from './guard';
import { forgetHovers, hasHovered, nextHoverPoint } from './hover';
import { covered, hidden, requireEnabled } from './obstacles';
import { Search } from './search';

/** Where the last drag began, and how everything around it was scrolled. */
interface Grab {
  point: Point;
  scrolls: { box: Element; left: number; top: number }[];
}

let grab: Grab | undefined;

export function lastGrab(): Grab | undefined {
  return grab;
}

export function isOpaque(element: Element): boolean {
  return element.matches('canvas, embed, object, video') || element.querySelector(':scope > canvas') !== null;
}

export async function aim({ node: id, gesture, still, is_first }: Aim): Promise<Aimed> {
  const element = node(id);
  if (is_first) forgetHovers();
  const surfaces = surfacesOf(element);
  if (surfaces.length > 0 && gesture !== 'hover') requireEnabled(element);
  if (still && (await isMoving(element))) throw notYet('not_actionable', `${describe(element)} keeps moving`);

  if (gesture === 'grab') dropStraySelection(element);
  const search = new Search(element, surfaces, { anyPart: gesture === 'hover' });
  // Scrolling would take what is hovered away from the pointer before it has shown the target.
  const point = hasHovered() && !surfaces.some(isSeen) ? search.find() : search.findOrScroll();
  if (!point) {
    const refusal = whyUnreachable(element, surfaces, search.cover);
    const hoverPoint = nextHoverPoint(element);
    if (hoverPoint) return { state: 'hover_first', point: hoverPoint, reason: refusal.message };
    throw refusal;
  }
  forgetHovers();
  if (gesture === 'grab') {
    grab = { point, scrolls: [...lineage(element)].map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop })) };
  }
  guardPointer(gesture, node(id), surfaces);
  return { state: 'ready', spot: { target: targetInfo(element), point, opaque: isOpaque(element) } };
}

function whyUnreachable(element: Element, surfaces: Element[], cover: Element | undefined): Refused {
  if (!surfaces.some(isSeen)) return hidden(element);
  return cover ? covered(element, cover) : notYet('not_actionable', `${describe(element)} is out of reach`);
}

/** An earlier drag may have selected the text that it crossed, and the browser would drag that text instead. */
function dropStraySelection(element: Element): void {
  const selection = getSelection();
  const range = selection?.type === 'Range' ? selection.getRangeAt(0) : undefined;
  if (range?.intersectsNode(element) && !element.contains(range.commonAncestorContainer)) selection?.removeAllRanges();
}

/** What a person would press to work it: the element, or else its label or its editor. */
function surfacesOf(element: Element): Element[] {
  const editor = element.matches('textarea, .native-edit-context') ? codeEditorAround(element) : null;
  // A dropdown's own input is often a sliver inside the box that takes the click.
  const sliver = isNativeText(element) && element.role === 'combobox' && element.offsetWidth < 10;
  const box = sliver ? closest(element, (ancestor) => ancestor.clientWidth >= 30) : undefined;
  const { opacity, pointerEvents } = styleOf(element);
  // A custom element may take the pointer for the control that it draws.
  const host =
    pointerEvents === 'none' && element.parentNode instanceof ShadowRoot ? element.parentNode.host : undefined;
  const own = editor ?? box ?? host ?? element;
  // A person aims at what they can see, and the page may listen only there.
  const seenFirst = isNativeToggle(element) && opacity === '0' ? labelsOf(element).filter(isSeen) : [];
  const surfaces = new Set([...seenFirst, own, ...labelsOf(element)]);
  return [...surfaces].filter((surface) => isRendered(imageOf(surface) ?? surface));
}

async function isMoving(element: Element): Promise<boolean> {
  const animated = new Set(runningAnimations().map(({ effect }) => effect instanceof KeyframeEffect && effect.target));
  if (!isScrolling() && !closest(element, (ancestor) => animated.has(ancestor) || wasJustRestyled(ancestor)))
    return false;
  const position = () => JSON.stringify(element.getBoundingClientRect());
  await nextFrame();
  const first = position();
  await nextFrame();
  return position() !== first;
}
