// Clicks, drags and the hovers that they need. A press is reported at once, since many menus act on it.

import type { TraceStep } from '../../../protocol/inpage';
import { targetOf } from '../act/guard';
import { isControl, roleOf, TOGGLE_ROLES } from '../aria/role';
import { checkedState, isDisabled, isNativeToggle } from '../aria/state';
import { tidy } from '../dom/text';
import { closest, contains, elementAt, parentOf } from '../dom/tree';
import { fieldFor } from '../fields';
import { ask, takesPointer } from '../hints';
import { locate } from '../locate/locate';
import { mutationCount } from '../mutations';
import { type Listen, newGesture, report, type Subject } from './report';
import { editOf, endEdit, isTextField, lastPress } from './typing';

/** A hand moves this far without meaning to. */
const DRAG_PIXELS = 8;
/** A click on plain text is a step only if the page answers it within this time. */
const ANSWERS_WITHIN = 400;
/** What appears this soon after the pointer came is taken for its doing. */
const OPENS_WITHIN = 700;
const BUTTONS = [undefined, 'middle', 'right'] as const;

interface Press extends Subject {
  gesture: string;
  x: number;
  y: number;
}

let pressed: Press | undefined;
/** The last input was the pointer's, so a click event adds nothing to it. */
let byPointer = false;
let hovered: { element: Element; at: number } | undefined;
/** What was under the pointer when each node appeared. */
const openers = new WeakMap<Node, Element>();

/** The press that made a file input open its chooser, which the upload then stands for. */
let chooser: { input: Element | null | undefined; press: Press | undefined } | undefined;

export const pressThatOpened = (input: Element): Press | undefined =>
  chooser?.input === input && chooser.press === pressed ? pressed : undefined;

function looksClickable(element: Element): boolean {
  const points = (part: Element | null) => part !== null && /^(pointer|grab|move)$/.test(getComputedStyle(part).cursor);
  const isSmall = (element.textContent ?? '').length < 300 && element !== document.body;
  return (
    isSmall &&
    ((points(element) && !points(parentOf(element))) || takesPointer(element) || element.matches('[draggable=true]'))
  );
}

/** The control that was meant, and whether it is plain that it takes clicks. */
function subjectOf(hit: Element): { element: Element; sure: boolean } | undefined {
  if (hit.closest('[contenteditable]') || isTextField(hit)) return { element: fieldFor(hit), sure: true };
  ask('hints');
  const control = closest(
    hit,
    (part) => isControl(part) || (part instanceof HTMLLabelElement && part.control !== null),
  );
  if (control && !/^(listbox|radiogroup)$/.test(roleOf(control)))
    return { element: control instanceof HTMLLabelElement ? (control.control ?? control) : control, sure: true };
  const clickable = closest(hit, looksClickable);
  // A row's whole text changes with any of its cells, so the words under the pointer name it better.
  const words = hit.childElementCount === 0 && tidy(hit.textContent ?? '');
  if (words && words.length < 150) return { element: hit, sure: clickable !== undefined };
  return clickable && { element: clickable, sure: true };
}

function clickStep(
  { element, located: { locator: target } }: Subject,
  event: MouseEvent,
  willTick: boolean,
): TraceStep {
  if (TOGGLE_ROLES.has(roleOf(element)) && !roleOf(element).startsWith('menu') && event.button === 0)
    return { type: willTick || roleOf(element) === 'radio' ? 'check' : 'uncheck', target };
  const held = [event.ctrlKey && 'Control', event.altKey && 'Alt', event.metaKey && 'Meta', event.shiftKey && 'Shift'];
  return {
    type: 'click',
    target,
    button: BUTTONS[event.button],
    modifiers: held.filter(Boolean).join('+') || undefined,
  };
}

function reportOpener(element: Element): void {
  const menu = closest(element, (part) => openers.has(part));
  const opener = menu && openers.get(menu);
  if (!menu || !opener?.isConnected || contains(menu, opener)) return;
  openers.delete(menu);
  reportOpener(opener);
  const located = locate(opener);
  report(newGesture(), { type: 'hover', target: located.locator }, { element: opener, located });
}

function press(event: PointerEvent): void {
  const hit = targetOf(event);
  const subject = hit && subjectOf(hit);
  endEdit();
  [pressed, byPointer, hovered] = [undefined, true, undefined];
  if (!subject || isDisabled(subject.element) || subject.element.matches('select, option') || event.button > 2) return;
  const { element, sure } = subject;
  // The browser's own menu is no part of the page.
  if (event.button === 2 && isTextField(element)) return;
  reportOpener(element);
  // Typing replaces the click that began it.
  const { gesture, located } = isTextField(element)
    ? editOf(element)
    : { gesture: newGesture(), located: locate(element) };
  const current = { element, located, gesture, x: event.clientX, y: event.clientY };
  pressed = current;
  report(gesture, clickStep(current, event, checkedState(element) !== true), current);
  if (sure) return;
  const [changes, address] = [mutationCount(), location.href];
  const takeBack = () => mutationCount() === changes && location.href === address && report(gesture, null);
  addEventListener('pointerup', () => setTimeout(takeBack, ANSWERS_WITHIN), { capture: true, once: true });
}

function release(event: MouseEvent): void {
  if (!pressed || isTextField(pressed.element)) return;
  if (Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) < DRAG_PIXELS) return;
  const { element, gesture, located } = pressed;
  const under = document.elementsFromPoint(event.clientX, event.clientY).find((other) => !contains(element, other));
  // A press that wanders inside its button is still a click.
  if (event.type === 'pointerup' && isControl(element) && contains(element, elementAt(event.clientX, event.clientY)))
    return;
  const selects = event.type === 'pointerup' && getSelection()?.isCollapsed === false;
  const isDraggable = event.type === 'drop' || !isControl(element);
  const to = under && under !== document.body && under !== document.documentElement && isDraggable && !selects;
  report(gesture, to ? { type: 'drag', from: located.locator, to: locate(under).locator } : null, pressed);
  pressed = undefined;
}

export function watchPointer(on: Listen, onAny: Listen, signal: AbortSignal): void {
  let earlier: Press | undefined;
  on('pointerdown', (event) => {
    earlier = pressed;
    press(event);
  });
  on('pointerup', release);
  on('drop', release);
  on('keydown', () => {
    [byPointer, hovered] = [false, undefined];
  });
  on('dblclick', () => {
    if (!pressed || earlier?.element !== pressed.element || !takesDoubleClicks(pressed.element)) return;
    report(earlier.gesture, null);
    report(pressed.gesture, null);
    report(newGesture(), { type: 'dblclick', target: earlier.located.locator }, earlier);
  });
  on('contextmenu', (event) => {
    const gesture = pressed?.gesture;
    setTimeout(() => gesture && !event.defaultPrevented && byPointer && report(gesture, null));
  });
  // By Enter, Space or a screen reader. Enter in a field also clicks its form's button, but is a step already.
  on('click', (event) => {
    const hit = targetOf(event);
    const element = hit && !byPointer && !lastPress && subjectOf(hit)?.element;
    if (!element) return;
    endEdit();
    pressed = { element, located: locate(element), gesture: newGesture(), x: 0, y: 0 };
    const ticks = isNativeToggle(element) ? element.checked : checkedState(element) !== true;
    report(pressed.gesture, clickStep(pressed, event, ticks), pressed);
  });
  // A page's own button passes its click on by script.
  onAny('click', (event) => {
    const input = targetOf(event);
    if (input instanceof HTMLInputElement && input.type === 'file') chooser = { input, press: pressed };
  });
  // A form that the browser would not send is a failed attempt.
  let submitting: string | undefined;
  on('click', (event) => {
    const button = closest(targetOf(event), 'button, input');
    const submits =
      (button instanceof HTMLButtonElement || button instanceof HTMLInputElement) && button.type === 'submit';
    const isChecked = submits && !button.formNoValidate && button.form?.noValidate === false;
    submitting = isChecked && button.form?.querySelector(':invalid') ? (lastPress ?? pressed?.gesture) : undefined;
  });
  on('invalid', () => {
    if (submitting) report(submitting, null);
    submitting = undefined;
  });

  on('pointerover', (event) => {
    const hit = targetOf(event);
    const element = hit && closest(hit, '[aria-haspopup], [aria-expanded], [role=menuitem], button, a');
    if (element !== hovered?.element)
      hovered = element && !byPointerJustNow(event) ? { element, at: event.timeStamp } : undefined;
  });
  const observer = new MutationObserver((records) => {
    if (!hovered || performance.now() - hovered.at > OPENS_WITHIN) return;
    for (const { addedNodes } of records)
      for (const added of addedNodes) if (isFloating(added)) openers.set(added, hovered.element);
  });
  observer.observe(document, { subtree: true, childList: true });
  signal.addEventListener('abort', () => observer.disconnect());
}

/** Two quick clicks on a button are two clicks, and in a field they only select a word. */
function takesDoubleClicks(element: Element): boolean {
  if (isTextField(element)) return false;
  return !isControl(element) || element.matches('[ondblclick], [role=option], [role=treeitem], [role=tab]');
}

/** The pointer has not moved since its press, so what appears is that press's doing. */
function byPointerJustNow({ clientX, clientY }: MouseEvent): boolean {
  return pressed !== undefined && Math.hypot(clientX - pressed.x, clientY - pressed.y) < DRAG_PIXELS;
}

function isFloating(node: Node): boolean {
  if (!(node instanceof Element) || node.matches('dialog, [role=dialog], [role=alert], [role=status]')) return false;
  return (
    node.matches('[role=menu]') ||
    node.querySelector('[role=menu]') !== null ||
    getComputedStyle(node).position === 'absolute'
  );
}
