// Finds a point at which the pointer really hits a target.
import type { Aim, Point, Spot } from '../../../protocol/inpage';
import { isControl } from '../aria/role';
import { closest, contains, elementAt, imageOf, labelsOf, lineage, matches, parentOf } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { codeEditorAround, isNativeText } from '../fields';
import { takesPointer } from '../hints';
import { wasJustRestyled } from '../mutations';
import { describe, node, targetInfo } from '../refs/registry';
import { notYet } from '../refusal';
import { isScrolling, nextFrame, runningAnimations } from '../settle';
import { guardPointer } from './guard';
import { covered, hidden, requireEnabled } from './obstacles';

/** Where in a box to try, as fractions of its size: the middle first, the very edges last. */
const SPOTS = [0.5, 0.3, 0.7, 0.12, 0.88, 0.03, 0.97];
/** Other alignments get a target out from under a sticky bar. */
const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];

let grabbed: Element | null = null;

export function pointAt(x: number, y: number): Point {
  return { x, y, width: innerWidth, height: innerHeight };
}

export function isOpaque(element: Element): boolean {
  return element.matches('canvas, embed, object, video') || element.querySelector(':scope > canvas') !== null;
}

export async function aim({ node: id, gesture, still }: Aim): Promise<Spot> {
  const element = node(id);
  const surfaces = surfacesOf(element);
  if (surfaces.length === 0) throw hidden(element);
  if (gesture !== 'hover' && gesture !== 'drop') requireEnabled(element);
  if (still && (await isMoving(element))) throw notYet('not_actionable', `${describe(element)} keeps moving`);

  const spots = gesture === 'drop' ? dropSpots(element) : SPOTS;
  if (gesture === 'grab') {
    grabbed = element;
    dropStraySelection(element);
  }
  const search = new Search(element, surfaces, gesture === 'hover' || gesture === 'drop', spots);
  let point = search.find();
  for (const block of ALIGNMENTS) {
    for (const surface of point ? [] : surfaces) {
      reveal(imageOf(surface) ?? surface, block);
      point ??= search.find();
      if (point) break;
    }
  }
  if (!point) {
    if (!surfaces.some(isSeen)) throw hidden(element);
    throw search.cover
      ? covered(element, search.cover)
      : notYet('not_actionable', `${describe(element)} is out of reach`);
  }
  guardPointer(gesture, node(id), surfaces);
  return { target: targetInfo(element), point, opaque: isOpaque(element) };
}

/** An earlier drag may have selected the text that it crossed, and the browser would drag that text instead. */
function dropStraySelection(element: Element): void {
  const selection = getSelection();
  const range = selection?.type === 'Range' ? selection.getRangeAt(0) : undefined;
  if (range?.intersectsNode(element) && !element.contains(range.commonAncestorContainer)) selection?.removeAllRanges();
}

/** A sortable list moves an item past another only once the pointer has crossed that one's middle. */
function dropSpots(target: Element): number[] {
  const item = closest(grabbed, (part) => part.parentElement?.contains(target) === true);
  if (
    !item ||
    item.contains(target) ||
    item.localName !== closest(target, (part) => part.parentElement === item.parentElement)?.localName
  )
    return SPOTS;
  return [item.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING ? 0.7 : 0.3, ...SPOTS];
}

export function reveal(element: Element, block: ScrollLogicalPosition): void {
  const boxed =
    getComputedStyle(element).display === 'contents' ? (element.firstElementChild ?? parentOf(element)) : element;
  boxed?.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
}

/** What a person would press to work it: the element, or else its label or its editor. */
function surfacesOf(element: Element): Element[] {
  const editor = element.matches('textarea, .native-edit-context') ? codeEditorAround(element) : null;
  // A dropdown's own input is often a sliver inside the box that takes the click.
  const sliver = isNativeText(element) && element.role === 'combobox' && element.offsetWidth < 10;
  const box = sliver ? closest(element, (ancestor) => ancestor.clientWidth >= 30) : undefined;
  return [editor ?? box ?? element, ...labelsOf(element)].filter((surface) => isRendered(imageOf(surface) ?? surface));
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

class Search {
  /** The first thing found in the way. */
  cover: Element | undefined;
  private readonly element: Element;
  private readonly surfaces: Element[];
  private readonly anyPart: boolean;
  private readonly spots: number[];

  constructor(element: Element, surfaces: Element[], anyPart: boolean, spots: number[]) {
    this.spots = spots;
    this.element = element;
    this.surfaces = surfaces;
    this.anyPart = anyPart;
  }

  /** A card's middle may be its Delete button. Only a target that is nothing but inner controls is pressed on one. */
  find(): Point | undefined {
    const inner = new Map<Element, Point>();
    for (const surface of this.surfaces) {
      for (const [x, y] of candidates(surface, this.spots)) {
        const hit = elementAt(x, y);
        if (!hit) continue;
        if (!contains(surface, hit)) {
          if (!contains(hit, surface) || matches(hit, ':modal')) this.cover ??= hit;
          continue;
        }
        const control = this.anyPart ? undefined : this.controlBetween(hit, surface);
        if (!control) return pointAt(x, y);
        // A link in a checkbox's label does not tick it.
        if (!inner.has(control) && (surface === this.element || surface.localName !== 'label'))
          inner.set(control, pointAt(x, y));
      }
    }
    return inner.size === 1 && !this.cover ? [...inner.values()][0] : undefined;
  }

  private controlBetween(hit: Element, surface: Element): Element | undefined {
    for (const part of lineage(hit)) {
      if (part === surface || part === this.element) break;
      if (isControl(part) || takesPointer(part)) return part;
    }
    return undefined;
  }
}

function* candidates(surface: Element, spots: number[]): Generator<[number, number]> {
  const image = imageOf(surface)?.getBoundingClientRect();
  if (image && surface instanceof HTMLAreaElement) {
    const numbers = surface.coords
      .split(/[ ,]+/)
      .map(Number)
      .slice(0, surface.shape === 'circle' ? 2 : undefined);
    const middle = (axis: number) =>
      numbers.filter((_, index) => index % 2 === axis).reduce((sum, value) => sum + value, 0) / (numbers.length / 2);
    yield [image.x + middle(0), image.y + middle(1)];
  }
  const contents = new Range();
  contents.selectNodeContents(surface);
  const usable = (boxes: DOMRectList) => [...boxes].filter((box) => box.width > 0.5 && box.height > 0.5).slice(0, 6);
  const own = usable(surface.getClientRects());
  for (const box of own.length > 0 ? own : usable(contents.getClientRects())) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) continue;
    for (const down of spots) for (const across of spots) yield [left + width * across, top + height * down];
  }
}
