// Messages that an action showed, and that are gone again by its reply.
import { clip, tidy } from './dom/text';
import { closest, contains, eachChild, isElement, isText, matches, parentOf } from './dom/tree';
import { isSeen, styleOf } from './dom/visibility';

const LIVE = '[role=alert], [role=status], [aria-live]:not([aria-live=off]), output';
/** These come and go too, and say nothing of the outcome. */
const NO_MESSAGE =
  '[role=listbox], [role=menu], [role=tooltip], [role=progressbar], [aria-busy=true], input, select, textarea, [contenteditable]';
const PROGRESS = /(…|\.\.\.)$/;
const LONGEST_MESSAGE = 300;
/** A floating layer with more text than this is a dialog or the application itself. */
const LONGEST_LAYER = 1000;
const MOST_TOLD = 5;
const MOST_WATCHED = 50;
/** Of one render's changes. A message is drawn before or after the rest. */
const CHANGES_AT_EACH_END = 100;
/** A message often fades in, so it is looked at again and again. */
const LOOK_EVERY = 40;
/** A cancelled call never ends its watch. */
const LONGEST_WATCH = 30_000;
/** Enough letters to know a text again, and few enough to be on one line of the view. */
const OPENING = 20;

const changed = new Set<Element>();
/** Each possible message, with the text that it was last seen to show. */
const watched = new Map<Element, string>();
let pressed: Element[] = [];
/** The lists and calendars that the action itself opened and closed. */
let popups: Element[] = [];
let linesBefore: { text: string }[] = [];
let isButtonDown = false;
let watchUntil = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

function onPointer(event: Event): void {
  isButtonDown = event.type === 'pointerdown';
  const [target] = event.composedPath();
  if (isButtonDown && target instanceof Element) pressed.push(target);
}

/** `lines` are the view's, before the action. */
export function beginNotices(lines: { text: string }[]): void {
  endNotices();
  linesBefore = lines;
  watchUntil = performance.now() + LONGEST_WATCH;
  for (const type of ['pointerdown', 'pointerup', 'drop', 'dragend']) addEventListener(type, onPointer, true);
}

export function endNotices(): void {
  for (const type of ['pointerdown', 'pointerup', 'drop', 'dragend']) removeEventListener(type, onPointer, true);
  changed.clear();
  watched.clear();
  pressed = [];
  popups = [];
  linesBefore = [];
  isButtonDown = false;
  watchUntil = 0;
}

export function notePopup(popup: Element): void {
  if (!popups.includes(popup)) popups.push(popup);
  for (const element of watched.keys()) if (isOfPopup(element)) watched.delete(element);
}

function isOfPopup(element: Element): boolean {
  return popups.some((popup) => contains(popup, element)) && !isLive(element);
}

export function noteChanges(records: MutationRecord[]): void {
  if (performance.now() > watchUntil) return;
  for (const { type, target, addedNodes } of new Set([
    ...records.slice(0, CHANGES_AT_EACH_END),
    ...records.slice(-CHANGES_AT_EACH_END),
  ])) {
    for (const node of type === 'childList' ? [...addedNodes].slice(0, MOST_TOLD) : [target]) {
      const element = isElement(node) ? node : node.parentElement;
      // What floats up while a button is held is a menu, or the picture of what is dragged.
      if (element && (!isButtonDown || isLive(element))) changed.add(element);
    }
  }
  if (changed.size > 0) timer ??= setTimeout(look, LOOK_EVERY);
}

function isLive(element: Element): boolean {
  return closest(element, LIVE) !== undefined;
}

function mayBeMessage(element: Element): boolean {
  const { length } = element.textContent ?? '';
  if (!element.isConnected || length > LONGEST_LAYER || isOfPopup(element)) return false;
  if (closest(element, NO_MESSAGE) || element.querySelector(NO_MESSAGE)) return false;
  if (isLive(element) || element.querySelector(LIVE) || parentOf(element) === document.body) return true;
  const layer = closest(element, (box) => /fixed|absolute/.test(styleOf(box).position));
  return layer !== undefined && (layer.textContent ?? '').length <= LONGEST_LAYER;
}

function shownText(element: Element): string {
  let text = '';
  eachChild(element, (child) => {
    if (isText(child) && isSeen(element)) text += child.data;
    else if (isElement(child) && !matches(child, 'button, [role=button]')) text += ` ${shownText(child)} `;
  });
  return tidy(text);
}

function look(): void {
  clearTimeout(timer);
  timer = undefined;
  for (const element of changed) {
    if (!watched.has(element) && mayBeMessage(element)) watched.set(element, '');
  }
  changed.clear();
  for (const element of [...watched.keys()].slice(0, -MOST_WATCHED)) watched.delete(element);
  for (const [element, earlier] of watched) watched.set(element, shownText(element) || earlier);
  if (watched.size > 0 && performance.now() < watchUntil) timer = setTimeout(look, LOOK_EVERY);
}

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}]+/gu, '');
}

export function vanishedMessages(): string[] {
  look();
  const gone = [...watched].filter(([element, text]) => text !== '' && shownText(element) === '');
  if (gone.length === 0) return [];
  const before = lettersOf(linesBefore.map((line) => line.text).join());
  const isNews = ([element, text]: [Element, string]) => {
    if (text.length > LONGEST_MESSAGE || PROGRESS.test(text) || pressed.some((target) => contains(element, target)))
      return false;
    return matches(element, '[role=alert]') || !before.includes(lettersOf(text).slice(0, OPENING));
  };
  const texts = [...new Set(gone.filter(isNews).map(([, text]) => text))];
  const staying = [...watched.keys()].map(shownText);
  const isTold = (text: string) =>
    staying.some((other) => other.includes(text)) || texts.some((other) => other !== text && other.includes(text));
  return texts
    .filter((text) => !isTold(text))
    .slice(0, MOST_TOLD)
    .map((text) => clip(text, 200));
}
