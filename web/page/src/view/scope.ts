// What the walk knows at an element: what it inherits from the boxes around it, and where its own box is.
import type { LineKind } from '../../../protocol/inpage';
import { alphaOf } from '../dom/colour';
import { backdropIn, isTranscript } from '../dom/ink';
import { untilYield } from '../dom/memo';
import { matches, parentOf } from '../dom/tree';
import {
  type Box,
  boxOf,
  holdsPositioned,
  isFadingIn,
  isInSight,
  isInTopLayer,
  isOutOfFlow,
  isShut,
  isWiped,
  NO_COLOUR,
} from '../dom/visibility';
import { holdsDeferredContent } from './deferred';
import { liesWithin, pageRegion, type Region, regionInside, screenRegion, subtreeRegion, touches } from './region';

const DIALOG_OR_HIDDEN = 'dialog, [role=dialog], [role=alertdialog], [aria-hidden=true]';
/** `overflow` does nothing on these. */
const NEVER_CUTS = /^(inline|table-(row|header|footer).*)$/;
/** A page could be scrolled this far to reach a positioned box, but nobody would. */
const FAR_RIGHT = 9000;

/** A box that may be painted over or under the rest of the page, with all that it holds. */
export interface Layer {
  element: Element;
  outer: Layer | undefined;
  floats: boolean;
}

export interface Scope {
  /** The nearest element whose box was measured, and that box. */
  owner: Element;
  box: Box;
  /** The scope around the owner. */
  outer: Scope | undefined;
  /** For the owner's content. */
  region: Region;
  layer: Layer | undefined;
  /** The box is transparent or off the page. Controls in it are kept: hovering often reveals them. */
  unseen: boolean;
  /** The box is cut away. */
  clipped: boolean;
  /** All of the box is in reach, so its text need not be measured. */
  whole: boolean;
  /** Noted when the first text in the box needs it. */
  indented: boolean | undefined;
  /** Descendants inherit these two, whatever their own boxes. */
  opacity: number;
  wiped: boolean;
  /** `content-visibility` hides the content, or puts off its layout. Measuring would then lay it out, box by box. */
  content: 'drawn' | 'hidden' | 'deferred';
  inert: boolean;
  backdrop: string;
  struck: boolean;
  pointer: boolean;
  inControl: boolean;
  /** In a label: its control's name, which need not be shown twice. */
  echo: string | undefined;
  kind: LineKind | undefined;
}

/** A property of the document is slow to read, since an element's name could stand in its way. */
const pageBoxes = untilYield((): Element[] => [document.documentElement, document.body]);

/** The scope in which a walk starts at `root`. */
export function rootScope(root: Element): Scope {
  const parent = parentOf(root);
  const unseen = parent !== null && !isInSight(parent);
  return {
    owner: parent ?? root,
    box: new DOMRect(0, 0, innerWidth, innerHeight),
    outer: undefined,
    region: parent ? subtreeRegion(root) : pageRegion(),
    layer: undefined,
    unseen,
    clipped: false,
    whole: true,
    indented: undefined,
    opacity: unseen ? 0 : 1,
    wiped: false,
    content: 'drawn',
    inert: false,
    backdrop: backdropIn(parent),
    struck: false,
    pointer: false,
    inControl: false,
    echo: undefined,
    kind: undefined,
  };
}

export function isInView(scope: Scope): boolean {
  return !scope.unseen && !scope.clipped;
}

export function isFaded(scope: Scope): boolean {
  return scope.opacity < 0.05;
}

export function enter(element: Element, style: CSSStyleDeclaration, display: string, outer: Scope): Scope {
  const scope = { ...outer };
  if (element.hasAttribute('inert')) scope.inert = true;
  if (display === 'contents') return scope;
  const position = style.position;
  const onTop = isOutOfFlow(position) && isInTopLayer(element);
  if (onTop) {
    Object.assign(scope, { opacity: 1, wiped: false });
    if (matches(element, ':modal:not([inert])')) scope.inert = false;
  }
  const opacity = Number(style.opacity);
  if (opacity < 1 && !isFadingIn(element)) scope.opacity *= opacity;
  scope.unseen ||= isFaded(scope);
  const background = style.backgroundColor;
  if (background !== NO_COLOUR) scope.backdrop = background;
  // A line through a text is not carried into boxes that are laid out on their own.
  if (isOutOfFlow(position) || display.startsWith('inline-')) scope.struck = false;
  scope.struck ||= style.textDecorationLine.includes('line-through');
  // Most elements are inline ones, which stay in their line and cannot clip, so their geometry is never read.
  if ((display === 'inline' && position === 'static' && outer.whole) || outer.content === 'deferred') return scope;

  const box = boxOf(element);
  scope.owner = element;
  scope.box = box;
  scope.outer = outer;
  scope.indented = undefined;
  // The root's and the body's `overflow` is the page's, and a dialog often locks it for a while.
  if (pageBoxes().includes(element)) return scope;

  if (isOutOfFlow(position)) scope.region = regionOfPositioned(position, box, onTop, outer);
  if (position !== 'static' && (position !== 'relative' || style.zIndex !== 'auto'))
    scope.layer = { element, outer: outer.layer, floats: isOutOfFlow(position) };
  if (position === 'fixed' && isOverlay(box, background)) scope.kind ??= 'overlay';
  judgeBox(element, style, position, scope);
  if (display === 'inline') return scope;
  scope.content = contentState(element, style.contentVisibility);
  if (style.overflow !== 'visible' && scope.content === 'drawn' && !NEVER_CUTS.test(display)) {
    scope.region = regionInside(element, style, box, scope.region);
    scope.clipped ||= isShut(style, box);
  }
  return scope;
}

/** A positioned box is cut and scrolled only by its containing block, and by those around that. */
function regionOfPositioned(position: string, box: Box, onTop: boolean, outer: Scope): Region {
  let around = outer;
  for (; around.outer; around = around.outer) {
    if (!onTop && holdsPositioned(around.owner, position)) return around.region;
  }
  return position === 'fixed' ? screenRegion(box) : around.region;
}

function judgeBox(element: Element, style: CSSStyleDeclaration, position: string, scope: Scope): void {
  const { box, region } = scope;
  const isShrunk = box.height < 4 && element instanceof HTMLElement && element.offsetHeight > 5 * box.height + 5;
  const isFarRight =
    position === 'absolute' && box.left > FAR_RIGHT && region.pane?.element === document.documentElement;
  const isFiltered = /opacity\(0\)|blur\(\d\d/.test(style.filter) && !isTranscript(element);
  if (isShrunk || isFarRight || isFiltered) scope.opacity = 0;
  scope.unseen = isFaded(scope) || !touches(box, region.reach);
  // Hovering reveals a row's buttons, but not a dialog that has faded out.
  const isPutAway =
    isFaded(scope) && style.pointerEvents === 'none' && (position === 'fixed' || matches(element, DIALOG_OR_HIDDEN));
  scope.wiped ||= isPutAway || isWiped(style, box, position);
  scope.clipped = scope.wiped || !touches(box, region.clip);
  scope.whole = liesWithin(box, region);
}

/** A banner, or the tinted sheet that holds a dialog. An application's shell is neither. */
function isOverlay(box: Box, background: string): boolean {
  const alpha = alphaOf(background);
  return box.width * box.height < 0.6 * innerWidth * innerHeight || (alpha > 0 && alpha < 1);
}

function contentState(element: Element, contentVisibility: string): Scope['content'] {
  if (contentVisibility === 'hidden') return 'hidden';
  return contentVisibility === 'auto' && holdsDeferredContent(element) ? 'deferred' : 'drawn';
}
