// What an element inherits from the boxes around it: whether it can be seen, and where it is.
import type { LineKind, Place } from '../../../protocol/inpage';
import { matches, parentOf } from '../dom/tree';
import { isCollapsed, isInSight, isOffPage, NO_COLOUR, overlaps } from '../dom/visibility';

const WIPING_FILTER = /opacity\(0\)|blur\(\d\d/;
const PUT_AWAY = 'dialog, [role=dialog], [role=alertdialog], [aria-hidden=true], [class*=modal i]';

export interface Scope {
  /** The nearest block's box. */
  box: DOMRect;
  /** The part of the screen that the scrolling boxes around it show. */
  top: number;
  bottom: number;
  /** What `overflow: hidden` leaves of it, and the same for a child that is positioned absolutely. */
  clip: DOMRect | undefined;
  absoluteClip: DOMRect | undefined;
  inScroller: boolean;
  /** It is laid out, but transparent or off the page. Controls in it are kept: hovering often reveals them. */
  unseen: boolean;
  /** It is cut away by a box around it. */
  clipped: boolean;
  /** It floats over the page, so it may be over a modal too. */
  floating: boolean;
  /** `content-visibility: hidden`. */
  skipsContent: boolean;
  covered: boolean;
  opacity: number;
  backdrop: string;
  keepsSpace: boolean;
  pointer: boolean;
  inControl: boolean;
  /** Its text is a label that its control already shows. */
  muted: boolean;
  kind: LineKind | undefined;
}

/** The scope in which a walk starts at `root`. */
export function rootScope(root: Element): Scope {
  const parent = parentOf(root);
  const dark = getComputedStyle(document.documentElement).colorScheme.includes('dark');
  return {
    box: new DOMRect(0, 0, innerWidth, innerHeight),
    top: 0,
    bottom: innerHeight,
    clip: undefined,
    absoluteClip: undefined,
    inScroller: false,
    unseen: parent !== null && !isInSight(parent),
    clipped: false,
    floating: false,
    skipsContent: false,
    covered: false,
    backdrop: dark ? 'unknown' : 'rgb(255, 255, 255)',
    opacity: 1,
    keepsSpace: false,
    pointer: false,
    inControl: false,
    muted: false,
    kind: undefined,
  };
}

export function placeOf(top: number, bottom: number, scope: Scope): Place {
  if (bottom <= scope.top && top < scope.top) return 'above';
  return top >= scope.bottom ? 'below' : 'on';
}

export function enter(element: Element, style: CSSStyleDeclaration, display: string, outer: Scope): Scope {
  const scope = { ...outer };
  if (display === 'contents') return scope;
  const opacity = Number(style.opacity);
  if (opacity < 1 && !isFadingIn(element)) scope.opacity *= opacity;
  if (scope.opacity < 0.05) scope.unseen = true;
  const background = style.backgroundColor;
  if (background !== NO_COLOUR) scope.backdrop = background;
  // Most elements are inline ones, which stay in their line and cannot clip, so their geometry is never read.
  if (display === 'inline' && (!element.hasAttributes() || style.position === 'static')) return scope;

  const box = element.getBoundingClientRect();
  scope.box = box;
  scope.skipsContent = display !== 'inline' && style.contentVisibility === 'hidden';
  scope.keepsSpace = style.whiteSpaceCollapse !== 'collapse';
  if (element.localName === 'body' || element.localName === 'html') return scope;

  const position = style.position;
  const fixed = position === 'fixed';
  if (fixed) {
    Object.assign(scope, { top: 0, bottom: innerHeight, clip: undefined, inScroller: false });
    if (box.width * box.height < 0.6 * innerWidth * innerHeight) scope.kind ??= 'overlay';
  } else if (position === 'absolute') {
    scope.clip = outer.absoluteClip;
  }
  if (fixed || position === 'absolute') scope.floating = true;
  const hasArea = box.width > 0 && box.height > 0;
  scope.clipped = scope.clip !== undefined && (hasArea ? !overlaps(box, scope.clip) : outer.clipped);
  if (isOffPage(box, fixed) && (!scope.inScroller || box.right < -2000)) scope.unseen = true;
  const { textIndent, filter } = style;
  if (Number.parseFloat(textIndent) < -500 || textIndent === '100%' || WIPING_FILTER.test(filter)) scope.unseen = true;
  if (box.height < 4 && element instanceof HTMLElement && element.offsetHeight > 5 * box.height + 5)
    scope.unseen = true;

  // Hovering reveals a row's buttons, but not a dialog that has faded out.
  const isPutAway = scope.unseen && style.pointerEvents === 'none' && matches(element, PUT_AWAY);
  if (isPutAway || isCollapsed(style, box, position !== 'static')) {
    scope.clipped = true;
    scope.clip = new DOMRect(-1e7, -1e7, 0, 0);
  } else if (style.overflow !== 'visible' && !scope.clipped) {
    narrow(scope, style, box);
  }
  if (position !== 'static' || (scope.clip && style.transform !== 'none')) scope.absoluteClip = scope.clip;
  return scope;
}

function narrow(scope: Scope, style: CSSStyleDeclaration, box: DOMRect): void {
  const cuts = (overflow: string) => overflow === 'hidden' || overflow === 'clip';
  const [cutsX, cutsY] = [cuts(style.overflowX), cuts(style.overflowY)];
  const far = 1e7;
  scope.clip = new DOMRect(
    cutsX ? box.x : -far,
    cutsY ? box.y : -far,
    cutsX ? box.width : 2 * far,
    cutsY ? box.height : 2 * far,
  );
  scope.inScroller = true;
  if (!cutsY && placeOf(box.top, box.bottom, scope) === 'on') {
    scope.top = Math.max(scope.top, box.top);
    scope.bottom = Math.min(scope.bottom, box.bottom);
  }
}

function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ effect, playState }) => {
    const last = effect instanceof KeyframeEffect ? effect.getKeyframes().at(-1) : undefined;
    return playState === 'running' && Number(last?.opacity) > 0;
  });
}
