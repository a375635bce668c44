// What a person can see. `display` and `visibility` are the easy part; the rest are the ways a box is kept out of sight.
import { eachUntilYield } from './memo';
import { closest, matches, parentOf } from './tree';

export const NO_COLOUR = 'rgba(0, 0, 0, 0)';

/** With any of these, a box holds even its fixed descendants. */
const TRANSFORMING = ['transform', 'translate', 'rotate', 'scale', 'perspective', 'filter', 'backdropFilter'] as const;

export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Box extends Edges {
  width: number;
  height: number;
}

/** As plain numbers, since each read of a `DOMRect` is a call into the browser. */
export function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { left: x, top: y, right: x + width, bottom: y + height, width, height };
}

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

export function overlaps(a: Edges, b: Edges): boolean {
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

export function isOutOfFlow(position: string): boolean {
  return position === 'absolute' || position === 'fixed';
}

/** It is painted over the whole document, and no ancestor can fade or cut it. */
export function isInTopLayer(element: Element): boolean {
  return matches(element, ':modal, :popover-open');
}

/** Whether it is the containing block of a descendant with this `position`. The boxes in between cannot cut that one. */
export function holdsPositioned(element: Element, position: string): boolean {
  const style = styleOf(element);
  if (style.display === 'contents') return false;
  return (
    (position === 'absolute' && style.position !== 'static') ||
    TRANSFORMING.some((property) => style[property] !== 'none') ||
    /layout|paint|strict|content/.test(style.contain) ||
    /transform|translate|rotate|scale|perspective|filter/.test(style.willChange) ||
    style.contentVisibility !== 'visible'
  );
}

/** Nothing of it or of any descendant is painted: it is masked or shrunk away. */
export function isWiped(style: CSSStyleDeclaration, box: { width: number; height: number }, position: string): boolean {
  if (box.width <= 1 || box.height <= 1) {
    if (style.scale === '0' || /^matrix\((0, 0, |[^,]+, [^,]+, 0, 0,)/.test(style.transform)) return true;
  }
  if (isOutOfFlow(position) && /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip'))) return true;
  return /^(inset\((50%|[^)]*\b100%)|circle\(0(px|%)?[ )]|polygon\((0px 0px,? ?)+\))/.test(style.clipPath);
}

/** It has no room and lets nothing overflow, as a closed panel or a text for screen readers. */
export function isShut(style: CSSStyleDeclaration, box: { width: number; height: number }): boolean {
  const cuts = (box.width <= 1 && style.overflowX !== 'visible') || (box.height <= 1 && style.overflowY !== 'visible');
  // Such a box gets its size only once it is scrolled to.
  return cuts && style.contentVisibility !== 'auto';
}

/** Its words are pushed far out of its box, which shows an icon in their place. */
export function isIndentedAway(style: CSSStyleDeclaration): boolean {
  return Number.parseFloat(style.textIndent) < -500;
}

/** The test for one element. Unlike the view, it counts what an ancestor's edge cuts off, since we can scroll to that. */
export function isSeen(element: Element): boolean {
  return isRendered(element) && isInSight(element);
}

export function isInSight(element: Element | null): boolean {
  return isPainted(element) && hasRoom(element);
}

/** Fading and masking pass to every descendant. */
const isPainted = eachUntilYield((element: Element | null): boolean => {
  if (!element || element === document.body) return true;
  const style = styleOf(element);
  const { display, position } = style;
  if (display === 'contents') return isPainted(parentOf(element));
  if (style.opacity === '0' && !isFadingIn(element)) return false;
  const hasOwnBox = display !== 'inline' || position !== 'static';
  if (hasOwnBox && isWiped(style, element.getBoundingClientRect(), position)) return false;
  return (isOutOfFlow(position) && isInTopLayer(element)) || isPainted(parentOf(element));
});

/** Cutting passes only along the chain of containing blocks. */
const hasRoom = eachUntilYield((element: Element | null): boolean => {
  if (!element || element === document.body) return true;
  const style = styleOf(element);
  const { display, position } = style;
  if (display === 'contents' || (display === 'inline' && position === 'static')) return hasRoom(parentOf(element));
  const box = element.getBoundingClientRect();
  if (isShut(style, box)) return false;
  const hasSize = box.width > 0 || box.height > 0;
  if (position !== 'static' && hasSize && box.right + scrollX < 0 && document.dir !== 'rtl') return false;
  if (!isOutOfFlow(position)) return hasRoom(parentOf(element));
  const holder = isInTopLayer(element) ? undefined : closest(parentOf(element), (it) => holdsPositioned(it, position));
  if (holder) return hasRoom(holder);
  const hasArea = box.width > 0 && box.height > 0;
  return position !== 'fixed' || !hasArea || overlaps(box, new DOMRect(0, 0, innerWidth, innerHeight));
});

export function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ effect, playState }) => {
    const last = effect instanceof KeyframeEffect ? effect.getKeyframes().at(-1) : undefined;
    return playState === 'running' && Number(last?.opacity) > 0;
  });
}
