// Witnesses real input. It confirms what reaches its target, and holds back what would land elsewhere.
import type { Delivery, Gesture } from '../../../protocol/inpage';
import { isControl, isEditingHost } from '../aria/role';
import { closest, contains, elementAt, focused, matches, shadowOf } from '../dom/tree';
import { isRendered, overlaps } from '../dom/visibility';
import { isNativeText } from '../fields';
import { ask, hasHint } from '../hints';
import { isChallengeOrPayment, isEmbedded } from '../probe/embedded';
import { describe, isStillMeant, successorOf } from '../refs/registry';

const PRESS = ['pointerdown', 'mousedown'];
const RELEASE = ['pointerup', 'mouseup'];
const CLICK = ['click', 'auxclick', 'contextmenu', 'dblclick'];
/** A cancelled call never disarms its guard, and the user's own input must not be held back for long. */
const LIFETIME = 5000;

/** The engine's binding in our world. Its event leaves the page ahead of any navigation. */
declare const tabhandArrived: ((payload: string) => void) | undefined;

class Guard {
  delivery: Delivery = { state: 'unseen' };
  hovered = false;
  /** A press that never becomes a click does not work this target. */
  needsClick = () => false;
  lastDragOver: Event | undefined;
  private readonly listeners = new AbortController();
  private readonly armedAt = performance.now();

  on(types: string[], listener: (event: Event) => void): void {
    const { signal } = this.listeners;
    for (const type of types) {
      addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal, passive: false });
    }
  }

  holdBack(event: Event): void {
    if (performance.now() - this.armedAt > LIFETIME) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** Told at once, since the page may be gone a moment later. */
  arrived(): void {
    if (this.delivery.state !== 'arrived' && typeof tabhandArrived === 'function') tabhandArrived('');
    this.delivery = { state: 'arrived' };
  }

  end(): Delivery {
    if (this.delivery.state === 'pressed' && this.needsClick()) this.delivery = { state: 'slipped' };
    this.listeners.abort();
    return this.delivery;
  }
}

let guard = new Guard();

function arm(): Guard {
  if (isEmbedded() && !isChallengeOrPayment()) ask('enter');
  guard.end();
  guard = new Guard();
  return guard;
}

export const disarm = (): Delivery => guard.end();
export const isDropAccepted = (): boolean => guard.lastDragOver?.defaultPrevented === true;
export const isHovered = (): boolean => guard.hovered;

/** From outside a closed shadow root, an event names only its host. */
export function targetOf(event: Event): Element | null {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  if (first.shadowRoot || !shadowOf(first)) return first;
  return event instanceof MouseEvent ? elementAt(event.clientX, event.clientY) : focused();
}

export function guardPointer(gesture: Gesture, element: Element, surfaces: Element[]): void {
  const guard = arm();
  const hits = (event: Event) => surfaces.some((surface) => contains(surface, targetOf(event)));
  guard.on(['pointermove', 'pointerover'], (event) => {
    guard.hovered = hits(event);
    if (guard.hovered && gesture === 'hover') guard.arrived();
  });
  if (gesture === 'hover') return;
  const box = element.getBoundingClientRect();
  const mustClick = needsClick(element);
  guard.needsClick = () => mustClick && !hasBecomeField(element, box);
  let clicked = false;

  guard.on([...PRESS, ...RELEASE, ...CLICK], (event) => {
    const { state } = guard.delivery;
    if (state === 'unseen' && PRESS.includes(event.type)) {
      const other = targetOf(event);
      if (hits(event) && isStillMeant(element)) guard.delivery = { state: 'pressed' };
      else guard.delivery = { state: 'blocked', by: other ? describe(other) : 'something else' };
      if (gesture === 'grab' && guard.delivery.state === 'pressed') guard.arrived();
    } else if (state === 'pressed' && clicked && event.type === 'pointerdown' && event instanceof MouseEvent) {
      if (!hits(event) && isForAnother(element, surfaces, event)) guard.delivery = { state: 'clicked_once' };
    } else if (state === 'pressed' && event.type === 'pointerup' && event instanceof MouseEvent) {
      if (!hits(event) && movedAway(surfaces, event)) guard.delivery = { state: 'slipped' };
    } else if (state === 'pressed' && CLICK.includes(event.type) && hits(event)) {
      if (gesture === 'click' || event.type === 'dblclick') guard.arrived();
      clicked = true;
      guard.needsClick = () => false;
    }
    // After a slip the click would go to whatever holds both places.
    const stray = guard.delivery.state === 'slipped' && CLICK.includes(event.type);
    if (stray || guard.delivery.state === 'blocked' || guard.delivery.state === 'clicked_once') guard.holdBack(event);
  });
}

/** A first click may draw its target anew, or lay a selection or an editor over it, and the second is still meant for it. */
function isForAnother(element: Element, surfaces: Element[], secondPress: MouseEvent): boolean {
  const hit = targetOf(secondPress);
  const successor = element.isConnected ? undefined : successorOf(element);
  if ((successor && contains(successor, hit)) || (hit && isNativeText(hit))) return false;
  const control = closest(hit, (part) => isControl(part) && !contains(part, element));
  return control !== undefined || !surfaces.some(isRendered) || movedAway(surfaces, secondPress);
}

/** Fields, menus and suggestions act on the press, and are often gone or covered by the release. Buttons and links do not. */
function needsClick(element: Element): boolean {
  if (isNativeText(element) || element.matches('select, [contenteditable]')) return false;
  if (element.matches('[aria-haspopup], [aria-expanded], [role=option], [role=combobox], [role=tab]')) return false;
  const submits =
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
    element.form &&
    element.type === 'submit';
  const native = 'a[href]:not([href^="#"], [href^="javascript:"]), [type=checkbox], [type=radio], [onclick]';
  return submits || element.matches(native) || hasHint(element, 'click');
}

/** A placeholder gives way to its field as soon as it is pressed, and that is all that a click on it does. */
function hasBecomeField(element: Element, box: DOMRect): boolean {
  const isField = (other: Element) => isNativeText(other) || isEditingHost(other) || matches(other, 'select, iframe');
  const inItsPlace = [focused(), elementAt(box.x + box.width / 2, box.y + box.height / 2)];
  return (
    !isRendered(element) &&
    inItsPlace.some((other) => {
      const field = closest(other, isField);
      return field !== undefined && overlaps(field.getBoundingClientRect(), box);
    })
  );
}

function movedAway(surfaces: Element[], { clientX: x, clientY: y }: MouseEvent): boolean {
  const boxes = surfaces.filter(isRendered).flatMap((surface) => [...surface.getClientRects()]);
  return boxes.length > 0 && !boxes.some((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
}

/** Letting go where a drag began would be a click, which a cancelled drag must not become. */
export function guardDrop(isCancelled: boolean): void {
  const guard = arm();
  guard.on(['dragover'], (event) => {
    guard.lastDragOver = event;
  });
  guard.on(['drop', 'pointerup'], () => guard.arrived());
  if (isCancelled) guard.on(CLICK, (event) => guard.holdBack(event));
}

export function watchMouse(): void {
  const guard = arm();
  guard.on(['pointermove', 'wheel', ...PRESS, ...RELEASE], () => guard.arrived());
}

/** With `only`, text bound for any other field is held back. */
export function guardKeys(only: Element | undefined, typedInto: (field: Element) => void): void {
  const guard = arm();
  // With the focus on nothing, text still lands at the caret, and only `textInput` tells of it.
  guard.on(['keydown', 'beforeinput', 'textInput'], (event) => {
    const target = targetOf(event);
    if (only && !contains(only, target) && guard.delivery.state !== 'arrived') {
      guard.delivery = { state: 'blocked', by: target ? describe(target) : 'something else' };
      guard.holdBack(event);
      return;
    }
    if (event.type === 'beforeinput' && target) typedInto(target);
    if (!only || event.type === 'beforeinput') guard.arrived();
    else if (guard.delivery.state === 'unseen') guard.delivery = { state: 'pressed' };
  });
}
