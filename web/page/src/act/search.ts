// Finds a point at which the pointer really hits an element.
import type { Point } from '../../../protocol/inpage';
import { isControl, roleOf, TOGGLE_ROLES } from '../aria/role';
import { isNativeToggle } from '../aria/state';
import { fold } from '../dom/text';
import { contains, elementAt, imageOf, lineage, matches, parentOf } from '../dom/tree';
import { isNativeText } from '../fields';
import { takesPointer } from '../hints';
import { meaningOf } from '../refs/registry';
import { boxOfText } from '../view/writer';
import { textsIn } from './face';

/** Where in a box to try, as fractions of its size: the middle first, the very edges last. */
const SPOTS = [0.5, 0.3, 0.7, 0.12, 0.88, 0.03, 0.97];
/** A link that fills one of these is what listens, and the rim around it often does nothing. */
const ONE_ACTION = '[role=tab], [role^=menuitem]';
/** Other alignments get a target out from under a sticky bar. */
const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];

export function pointAt(x: number, y: number): Point {
  return { x, y, width: innerWidth, height: innerHeight };
}

export function reveal(element: Element, block: ScrollLogicalPosition): void {
  const boxed =
    getComputedStyle(element).display === 'contents' ? (element.firstElementChild ?? parentOf(element)) : element;
  boxed?.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
}

interface Options {
  /** A control inside it will do too. */
  anyPart: boolean;
  /** A fraction to try before the middle. */
  firstSpot?: number | undefined;
}

export class Search {
  /** The first thing found in the way. */
  cover: Element | undefined;
  private readonly element: Element;
  private readonly surfaces: Element[];
  private readonly anyPart: boolean;
  private readonly spots: number[];

  constructor(element: Element, surfaces: Element[], { anyPart, firstSpot }: Options) {
    this.element = element;
    this.surfaces = surfaces;
    this.anyPart = anyPart;
    this.spots = firstSpot === undefined ? SPOTS : [firstSpot, ...SPOTS];
  }

  findOrScroll(): Point | undefined {
    let point = this.find();
    for (const block of ALIGNMENTS) {
      for (const surface of this.surfaces) {
        if (point) return point;
        reveal(imageOf(surface) ?? surface, block);
        point = this.find();
      }
    }
    return point;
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
        if (!control || this.isOwnBody(control)) return pointAt(x, y);
        if (surface.role === 'combobox' && isNativeText(control)) return pointAt(x, y);
        if (TOGGLE_ROLES.has(surface.role ?? '') && isNativeToggle(control)) return pointAt(x, y);
        if (matches(surface, ONE_ACTION) && this.isOwnLabel(control)) return pointAt(x, y);
        // A link in a checkbox's label does not tick it.
        if (!inner.has(control) && (surface === this.element || surface.localName !== 'label'))
          inner.set(control, pointAt(x, y));
      }
    }
    const label = [...inner].find(([control]) => this.isOwnLabel(control));
    if (label) return label[1];
    return inner.size === 1 && !this.cover ? [...inner.values()][0] : undefined;
  }

  /** It says what the target is called, so pressing it is pressing the target. */
  private isOwnLabel(part: Element): boolean {
    const words = fold(part.textContent ?? '');
    const name = fold(meaningOf(this.element).name);
    const isPlain = !isControl(part) || roleOf(part) === 'link';
    return words !== '' && (name === words || (isPlain && name.startsWith(words)));
  }

  /** The wordless shape that the target's words are written on, as in a diagram. It is what a person presses by them. */
  private isOwnBody(part: Element): boolean {
    if (isControl(part) || part.textContent?.trim()) return false;
    const [label] = textsIn(this.element)[0] ?? [];
    if (!label) return false;
    const words = boxOfText(label);
    const { left, top, right, bottom } = part.getBoundingClientRect();
    return left <= words.left && right >= words.right && top <= words.top && bottom >= words.bottom;
  }

  private controlBetween(hit: Element, surface: Element): Element | undefined {
    for (const part of lineage(hit)) {
      if (part === surface || part === this.element) break;
      if (isControl(part) || takesPointer(part)) return part;
    }
    return undefined;
  }
}

/** The browser rounds a point, so one on a box's last pixel may hit its neighbour. */
function along(start: number, length: number, fraction: number): number {
  const margin = Math.min(1, length / 2);
  return start + Math.min(Math.max(length * fraction, margin), length - margin);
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
    for (const down of spots) for (const across of spots) yield [along(left, width, across), along(top, height, down)];
  }
}
