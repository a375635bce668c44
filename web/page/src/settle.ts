// Waits for what an action set off inside this frame. Requests and navigations are the engine's to wait for.
import type { Activity, Line } from '../../protocol/inpage';
import { disarm } from './act/guard';
import { beginHold, endHold, holdPrompts, takePromptNotes } from './act/prompts';
import { endOfExchange, endOfLoadingExchange, isAnswerDue, POSSIBLE } from './answers';
import { tidy } from './dom/text';
import { focused, matches } from './dom/tree';
import { ask, pendingWork } from './hints';
import { knownShadowRoots, lastChange, mutationCount, noteChange, setActing } from './mutations';
import { beginNotices, endNotices, vanishedMessages } from './notices';
import { AFTER_LOAD, type Work } from './probe/channel';
import { forgetEntry, noteEntry } from './refs/entry';
import { describeWithRef } from './refs/registry';

/** Changing these changes nothing that the view shows. */
const PAINT_ONLY =
  /color|shadow|outline|background|filter|fill|stroke|radius|decoration|^(offset|computedOffset|easing|composite)$/i;
/** Images and adverts can hold up the load event long after the page is usable. */
const LOAD_PATIENCE = 1500;
const LONGEST_ANIMATION = 2000;
/** A smooth scroll fires an event every frame until it ends. */
const SCROLL_GAP = 40;
/** Timers fire a little after they are due. */
const LATE_TIMER = 30;
const AWAITING_ANSWER = 'waiting for an answer from a socket or a worker';
/** The probe cannot tell us when a message comes, so we ask this often. */
const ANSWER_STEP = 15;
const ENTRY_EVENTS = ['click', 'input'];

/** The engine's binding in our world. */
declare const tabhandRested: ((payload: string) => void) | undefined;

let earlierAnimations = new Set<Animation>();
let invalid = new Set<Element>();
let lastScroll = -SCROLL_GAP;
let cutHeights = '';
let scrollEvents = 0;
let submitting = false;
let clicked = false;
/** When the action's last click or key came. */
let inputAt: number | undefined;
let mutationsBefore = 0;
let download = false;
/** Undefined until the first action in this document. */
let beganAt: number | undefined;

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** The timeout serves frames that are not being drawn. */
export function nextFrame(): Promise<void> {
  return Promise.race([new Promise<void>((resolve) => requestAnimationFrame(() => resolve())), sleep(100)]);
}

/** Resolves when the page has no task of its own waiting, such as a framework's render. */
function idleTurn(): Promise<void> {
  return Promise.race([scheduler.postTask(() => undefined, { priority: 'background' }), sleep(30)]);
}

export function isScrolling(): boolean {
  return performance.now() - lastScroll < SCROLL_GAP;
}

function noteScroll(): void {
  lastScroll = performance.now();
  scrollEvents += 1;
}

function noteNavigation(event: NavigateEvent): void {
  download ||= event.downloadRequest !== null;
}

function noteInvalid({ target }: Event): void {
  // Pages also check validity as one types, which stops nothing.
  if ((submitting || clicked) && target instanceof Element) invalid.add(target);
}

function noteSubmitAttempt(event: Event): void {
  const submitter = 'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';
  const isEnter = event instanceof KeyboardEvent && event.key === 'Enter';
  const isClick =
    event.type === 'click' && event.composedPath().some((part) => part instanceof Element && matches(part, submitter));
  submitting ||= isEnter || isClick;
  clicked ||= event.type === 'click';
  inputAt = performance.now();
}

export function runningAnimations(): Animation[] {
  return [document, ...knownShadowRoots()]
    .flatMap((root) => root.getAnimations())
    .filter(({ playState, effect }) => {
      const keyframes = playState === 'running' && effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
      return keyframes.some((keyframe) => Object.keys(keyframe).some((property) => !PAINT_ONLY.test(property)));
    });
}

/** `lines` are the view's. */
export function beginWatch(lines: Line[]): void {
  beganAt = performance.now();
  beginNotices(lines);
  addEventListener('input', noteChange, true);
  earlierAnimations = new Set(runningAnimations());
  invalid = new Set();
  submitting = false;
  clicked = false;
  inputAt = undefined;
  mutationsBefore = mutationCount();
  download = false;
  navigation.addEventListener('navigate', noteNavigation);
  scrollEvents = 0;
  // Added each time, since `document.open` drops every listener.
  addEventListener('scroll', noteScroll, { capture: true, passive: true });
  for (const type of ['click', 'keydown']) addEventListener(type, noteSubmitAttempt, true);
  for (const root of [window, ...knownShadowRoots()]) root.addEventListener('invalid', noteInvalid, true);
  for (const type of ENTRY_EVENTS) addEventListener(type, noteEntry, true);
  forgetEntry();
  beginHold();
  setActing(true);
  ask('begin');
}

export function endWatch(): void {
  disarm();
  endNotices();
  removeEventListener('input', noteChange, true);
  for (const type of ENTRY_EVENTS) removeEventListener(type, noteEntry, true);
  forgetEntry();
  inputAt = undefined;
  endHold();
  setActing(false);
  ask('end');
}

/** Until when an answer may still come by a socket or from a worker. */
function endOfAnswers({ exchanges, hasOpenStream, actionUrls }: Work, load: PerformanceEntry | undefined): number {
  if (beganAt === undefined) {
    const limit = (load?.duration ?? 0) + AFTER_LOAD;
    return Math.max(0, ...exchanges.map((exchange) => endOfLoadingExchange(exchange, limit)));
  }
  // A server may take a request in silence, and push its result.
  const awaitsPush = hasOpenStream && actionUrls.length > 0 && lastChange() === undefined;
  return Math.max(
    awaitsPush ? beganAt + POSSIBLE : 0,
    ...exchanges.map((exchange) => endOfExchange(exchange, lastChange())),
  );
}

/** Before we say that nothing changed, a loop that may draw the page gets one round. */
function endOfRound({ beat }: Work): number {
  const isUnchanged = mutationCount() === mutationsBefore && lastChange() === undefined;
  return beat > 0 && inputAt !== undefined && isUnchanged ? inputAt + beat + LATE_TIMER : 0;
}

/** A script that unfolds a box sets its height in every frame, and cuts off the rest until then. */
function mayBeUnfolding(): boolean {
  const before = cutHeights;
  const boxes = document.querySelectorAll<HTMLElement>('[style*="overflow: hidden"][style*="height"]');
  cutHeights = [...boxes].map(({ style }) => style.height).join();
  return cutHeights !== before;
}

/** What to wait for next, if anything. */
function obstacle(work: Work): { what: string; over: Promise<unknown> } | undefined {
  const [load] = performance.getEntriesByType('navigation');
  const parsedAt = load instanceof PerformanceNavigationTiming ? load.domInteractive : 0;
  const patience = document.readyState === 'loading' ? LOAD_PATIENCE : parsedAt + LOAD_PATIENCE - performance.now();
  if (document.readyState !== 'complete' && patience > 0) {
    const changed = new Promise((resolve) => document.addEventListener('readystatechange', resolve, { once: true }));
    return { what: 'the page is still loading', over: Promise.race([changed, sleep(patience)]) };
  }
  const { next } = work;
  // A timer may be cancelled while we wait for it, so long waits are taken in steps.
  if (next !== undefined) return { what: "the page's timers are still running", over: sleep(Math.min(next, 50)) };
  const untilDrawn = endOfRound(work) - performance.now();
  if (untilDrawn > 0) return { what: "the page's timers are still running", over: sleep(Math.min(untilDrawn, 50)) };
  if (performance.now() < endOfAnswers(work, load)) return { what: AWAITING_ANSWER, over: sleep(ANSWER_STEP) };
  const animation = runningAnimations().find(
    (running) =>
      !earlierAnimations.has(running) && Number(running.effect?.getComputedTiming().endTime) <= LONGEST_ANIMATION,
  );
  if (animation) return { what: 'an animation is still running', over: animation.finished.catch(() => undefined) };
  if (beganAt === undefined && performance.now() < (load?.duration ?? 0) + LONGEST_ANIMATION && mayBeUnfolding())
    return { what: 'an animation is still running', over: nextFrame().then(nextFrame) };
  if (scrollEvents > 1 && isScrolling()) return { what: 'the page is still scrolling', over: sleep(SCROLL_GAP) };
  return undefined;
}

export async function quiet(ms: number): Promise<Activity> {
  const deadline = performance.now() + ms;
  let busy: string | undefined;
  let work: Work;
  holdPrompts();
  do {
    const mutations = mutationCount();
    await idleTurn();
    work = pendingWork();
    const waiting = obstacle(work);
    busy = waiting?.what ?? (mutationCount() === mutations ? undefined : 'the page keeps changing');
    if (waiting) await Promise.race([waiting.over, sleep(deadline - performance.now())]);
  } while (busy && performance.now() < deadline);

  // Its event follows those of the requests that have ended, so the engine need not ask again about them.
  if (!busy && work.actionUrls.length > 0 && typeof tabhandRested === 'function') tabhandRested('');
  const prompts = await takePromptNotes();
  const { later, actionUrls, backgroundUrls, readUrls, exchanges } = busy ? pendingWork() : work;
  if (beganAt !== undefined && exchanges.some((exchange) => isAnswerDue(exchange, lastChange())))
    busy ??= AWAITING_ANSWER;
  const downloading = download;
  download = false;
  // A script that submits, or reports the form's validity, moves the focus to the first fault. One that only looks does not.
  const stopped = submitting || [...invalid].some((field) => field === focused());
  const reason = (field: Element) => ('validationMessage' in field ? tidy(String(field.validationMessage)) : '');
  return {
    busy,
    download: downloading,
    prompts,
    later: later === undefined ? null : Math.round(later),
    action_urls: actionUrls,
    background_urls: backgroundUrls,
    read_urls: readUrls,
    invalid: [...invalid].slice(0, stopped ? 10 : 0).map((field) => `${describeWithRef(field)}: ${reason(field)}`),
    flashes: vanishedMessages(),
  };
}
