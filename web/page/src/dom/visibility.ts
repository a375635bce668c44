// What a person can see. `display` and `visibility` are the easy part; the rest are the ways text is kept out of sight.
import { lineage, parentOf } from './tree';

export const NO_COLOUR = 'rgba(0, 0, 0, 0)';
/** Below this many pixels, text is a smudge. */
const SMALLEST_FONT = 3;

/** A page could be scrolled this far, but nobody would. */
const FAR_RIGHT = 9000;

const styles = new WeakMap<Element, CSSStyleDeclaration>();

/** A computed style is live, so one serves every later look. */
export function styleOf(element: Element): CSSStyleDeclaration {
  let style = styles.get(element);
  if (!style) {
    style = getComputedStyle(element);
    styles.set(element, style);
  }
  return style;
}

/** It has a box, and is not `visibility: hidden`. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const style = getComputedStyle(element);
  const parent = parentOf(element);
  return style.display === 'contents' && style.visibility === 'visible' && parent !== null && isRendered(parent);
}

/** Its content is cut down to nothing, as in a collapsed panel or a text for screen readers. */
export function isCollapsed(style: CSSStyleDeclaration, box: DOMRect, positioned: boolean): boolean {
  if (box.width <= 1 || box.height <= 1) {
    if ((box.width <= 1 ? style.overflowX : style.overflowY) !== 'visible') return true;
    if (style.scale === '0' || /^matrix\((0, |[^,]+, [^,]+, [^,]+, 0,)/.test(style.transform)) return true;
  }
  if (positioned && /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip'))) return true;
  return /^(inset\((50%|[^)]*\b100%)|circle\(0(px|%)?[ )]|polygon\((0px 0px,? ?)+\))/.test(style.clipPath);
}

/** No scrolling brings it into view. */
export function isOffPage(box: DOMRect, fixed: boolean): boolean {
  if (box.width === 0 && box.height === 0) return false;
  if (fixed) return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  if (box.right > 0 && box.bottom > 0) return box.left > FAR_RIGHT;
  return (box.right + scrollX <= 0 && document.dir !== 'rtl') || box.bottom + scrollY <= 0;
}

/** The element's own text is too small to read, or has no colour of its own to be read by. */
export function isInkless(element: Element, style: CSSStyleDeclaration, backdrop: string): boolean {
  const inSvg = element instanceof SVGElement;
  // A drawing has its own units.
  if ((inSvg ? element.getBoundingClientRect().height : Number.parseFloat(style.fontSize)) < SMALLEST_FONT) return true;
  if (inSvg && style.stroke !== 'none') return false;
  const colour = inSvg ? style.fill.replace(/^none$/, NO_COLOUR) : style.webkitTextFillColor;
  return isAlike(colour, backdrop) && !hasArtworkBehind(element, colour);
}

const alike = new Map<string, Map<string, boolean>>();

function isAlike(colour: string, backdrop: string): boolean {
  const onBackdrop = alike.get(backdrop) ?? new Map<string, boolean>();
  let answer = onBackdrop.get(colour);
  if (answer === undefined) {
    const [ink, paper] = [channels(colour), channels(backdrop)];
    const near = (index: number) => Math.abs((ink[index] ?? 0) - (paper[index] ?? 999)) <= 6;
    answer = (ink[3] ?? 1) < 0.05 || (paper.length === 3 && [0, 1, 2].every(near));
    alike.set(backdrop, onBackdrop.set(colour, answer));
  }
  return answer;
}

function channels(colour: string): number[] {
  if (colour.startsWith('rgb')) return (colour.match(/[\d.]+/g) ?? []).map(Number);
  const pixel = /^(ok)?l(ab|ch)\(|^color\(/.test(colour) && new OffscreenCanvas(1, 1).getContext('2d');
  if (!pixel) return [];
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pixel.getImageData(0, 0, 1, 1).data;
  return alpha === 255 ? [red, green, blue] : [red, green, blue, alpha / 255];
}

/** White on white is often white on a picture, which the colours alone do not tell. */
function hasArtworkBehind(element: Element, colour: string): boolean {
  const box = element.getBoundingClientRect();
  const transparent = (channels(colour)[3] ?? 1) < 0.05;
  for (const current of lineage(element)) {
    const style = getComputedStyle(current);
    if (style.textShadow !== 'none' || style.backgroundClip === 'text') return true;
    if (Number.parseFloat(style.webkitTextStrokeWidth) > 0) return true;
    if (transparent) continue;
    if (style.backgroundImage !== 'none' || style.mixBlendMode !== 'normal' || style.filter !== 'none') return true;
    if (style.backgroundColor !== NO_COLOUR) return false;
    if (['::before', '::after'].some((pseudo) => getComputedStyle(current, pseudo).position === 'absolute'))
      return true;
    for (let other = current.parentNode?.firstElementChild; other; other = other.nextElementSibling) {
      if (other !== current && overlaps(other.getBoundingClientRect(), box)) return true;
    }
  }
  // A frame is transparent, and what lies behind it cannot be seen from inside.
  return !transparent && window !== top;
}

export function overlaps(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

/** The test for one element, where the walk's inherited knowledge is not at hand. */
export function isSeen(element: Element): boolean {
  return isRendered(element) && isInSight(element);
}

/** Elements share their ancestors. Nothing can change before our script yields, so the answers hold until then. */
const inSight = new Map<Element, boolean>();

export function isInSight(element: Element | null): boolean {
  if (!element || element === document.body) return true;
  let answer = inSight.get(element);
  if (answer === undefined) {
    if (inSight.size === 0) queueMicrotask(() => inSight.clear());
    answer = isOwnBoxInSight(element) ?? isInSight(parentOf(element));
    inSight.set(element, answer);
  }
  return answer;
}

/** Undefined when it depends on the boxes around it. */
function isOwnBoxInSight(element: Element): boolean | undefined {
  const style = styleOf(element);
  const { display, position } = style;
  if (display === 'contents') return undefined;
  if (style.opacity === '0') return false;
  const positioned = position !== 'static';
  if (display === 'inline' && !positioned) return undefined;
  const box = element.getBoundingClientRect();
  if (isCollapsed(style, box, positioned)) return false;
  if (position === 'fixed') return !isOffPage(box, true);
  return positioned && box.right + scrollX < 0 && isOffPage(box, false) ? false : undefined;
}
