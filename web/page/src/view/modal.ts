// Which lines a dialog has put out of use. A dialog's own claim to be modal counts for nothing: hit tests decide.
import type { Line } from '../../../protocol/inpage';
import { alphaOf } from '../dom/colour';
import { closest, contains, elementAt, isFrame, matches, precedes } from '../dom/tree';
import { type Box, isOutOfFlow, isSeen, styleOf } from '../dom/visibility';
import type { Layer, Scope } from './scope';

/** Of the screen's area. */
const SMALLEST_BACKDROP = 0.85;

export interface Modal {
  element: Element;
  /** The painted sheet between it and the page. A native modal has none in the document. */
  backdrop: Element | undefined;
}

/** Of the dialogs that are shown, the one on top, if it shuts off the page. */
export function modalAmong(dialogs: Element[]): Modal | undefined {
  const isOnTop = (dialog: Element) => contains(dialog, elementAt(...middleOf(dialog.getBoundingClientRect())));
  const natives = dialogs.filter((dialog) => matches(dialog, ':modal'));
  const native = natives.findLast(isOnTop) ?? natives.at(-1);
  if (native) return { element: native, backdrop: undefined };
  // A menu or a toast may lie over the middle of the dialog that is on top.
  for (const element of [...dialogs.filter(isOnTop).reverse(), ...dialogs.toReversed()]) {
    const stack = stackAt(element, element.getBoundingClientRect());
    const backdrop = stack.find(isBackdrop);
    if (!backdrop) continue;
    const over = stack.slice(0, stack.indexOf(backdrop) + 1);
    if (over.some((part) => contains(element, part)) && !isShell(backdrop, element)) return { element, backdrop };
  }
  return undefined;
}

function middleOf({ left, top, right, bottom }: Box): [number, number] {
  return [
    (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  ];
}

/** What lies at the middle of a box, topmost first, as the element's own tree sees it. */
function stackAt(element: Element, box: Box): Element[] {
  const root = element.getRootNode();
  return (root instanceof ShadowRoot ? root : document).elementsFromPoint(...middleOf(box));
}

/** It takes the clicks meant for the page. The paint may be its own, or that of a box beside it which takes none. */
function isBackdrop(element: Element): boolean {
  if (isPaintedSheet(element)) return true;
  const beside = [element.previousElementSibling, element.nextElementSibling, element.firstElementChild];
  const paintsForIt = (other: Element | null) =>
    other !== null && styleOf(other).pointerEvents === 'none' && isSeen(other) && isPaintedSheet(other);
  return fillsScreen(styleOf(element), element.getBoundingClientRect()) && beside.some(paintsForIt);
}

function fillsScreen(style: CSSStyleDeclaration, { width, height }: { width: number; height: number }): boolean {
  const area = Math.min(width, innerWidth) * Math.min(height, innerHeight);
  return isOutOfFlow(style.position) && area >= SMALLEST_BACKDROP * innerWidth * innerHeight;
}

function isPaintedSheet(element: Element): boolean {
  const isPainted = (style: CSSStyleDeclaration) =>
    style.opacity !== '0' &&
    (alphaOf(style.backgroundColor) > 0 || style.backgroundImage !== 'none' || style.backdropFilter !== 'none');
  const own = styleOf(element);
  if (fillsScreen(own, element.getBoundingClientRect()) && (isPainted(own) || isFilledByFrame(element))) return true;
  return ['::before', '::after'].some((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    const size = { width: Number.parseFloat(style.width), height: Number.parseFloat(style.height) };
    return fillsScreen(style, size) && isPainted(style);
  });
}

function isFilledByFrame(element: Element): boolean {
  const frame = isFrame(element) ? element : element.querySelector('iframe');
  return frame !== null && frame.clientHeight >= SMALLEST_BACKDROP * innerHeight;
}

/** An application's own ground, which has the page on it and not behind it. */
function isShell(sheet: Element, dialog: Element): boolean {
  const alpha = alphaOf(styleOf(sheet).backgroundColor);
  if (contains(dialog, sheet) || (alpha > 0 && alpha < 1)) return false;
  return (
    (sheet.textContent ?? '').trim().length > (contains(sheet, dialog) ? (dialog.textContent ?? '').trim().length : 0)
  );
}

/** Marks the lines that are behind the modal, or inert because something has taken the page's place. */
export function cover(lines: Map<Line, Scope>, dialogs: Element[]): void {
  const modal = modalAmong(dialogs);
  const hidesInert = dialogs.length > 0 || document.querySelector(':is(main, [role=main]):is([inert], [inert] *)');
  if (hidesInert) for (const [line, scope] of lines) if (scope.inert) line.covered = true;
  if (!modal) return;
  const { element, backdrop } = modal;
  const isInside = (owner: Element) => contains(element, owner);
  const verdicts = new Map<Layer | undefined, boolean>();
  for (const [layer, entries] of Map.groupBy(lines, ([, scope]) => scope.layer)) {
    const onScreen = entries.filter(([line]) => line.place === 'on').map(([, scope]) => scope);
    const samples = [onScreen[0], onScreen.at(-1)].filter((scope) => scope !== undefined);
    const isOver = (scope: Scope) => (backdrop ? liesOver(backdrop, scope) : isPopover(scope));
    if (layer && isInside(layer.element)) verdicts.set(layer, true);
    else if (samples.length > 0) verdicts.set(layer, samples.some(isOver));
  }
  for (const [line, scope] of lines) {
    let layer = scope.layer;
    // What is scrolled out of sight goes with the nearest layer that could be tested.
    while (layer && !verdicts.has(layer)) layer = layer.outer;
    const isToast = line.kind === 'alert' && scope.layer?.floats;
    if (!verdicts.get(layer) && !isToast) line.covered = true;
  }
}

function isPopover({ owner }: Scope): boolean {
  return closest(owner, ':popover-open') !== undefined;
}

function liesOver(backdrop: Element, { owner, box, layer }: Scope): boolean {
  const stack = stackAt(owner, box);
  // From outside its shadow tree, the backdrop shows as that tree's host.
  const isSheet = (part: Element) => part === backdrop || (!contains(part, owner) && isHostOf(part, backdrop));
  const sheet = stack.findIndex(isSheet);
  const own = stack.indexOf(owner);
  if (sheet < 0 || own >= 0) return sheet < 0 || own <= sheet;
  // No hit test finds a tooltip, which takes no pointer. It is added after the backdrop that it lies over.
  const follows = precedes(backdrop, owner);
  return Boolean(layer?.floats && follows) && styleOf(owner).pointerEvents === 'none' && !closest(owner, '[inert]');
}

function isHostOf(host: Element, element: Element): boolean {
  const root = element.getRootNode();
  return root instanceof ShadowRoot && (root.host === host || isHostOf(host, root.host));
}
