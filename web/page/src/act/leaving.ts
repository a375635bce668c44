// Asks "Leave site?" through the engine. The browser's own dialog would bring the tab in front of the user, take their
// keys, and let those keys answer it.
import type { AsksToStay } from '../../../protocol/inpage';
import { UNLOADING } from '../probe/channel';
import { isHolding } from './hold';

/** The browser asks its own question as a navigation starts. */
const STARTS_WITHIN = 3000;

/** The engine's binding in our world. It exists only in the user's browser. */
declare const tabhandLeaving: ((payload: string) => void) | undefined;

let mayLeaveUntil = 0;
/** Starts again the navigation that was held up. */
let resume: (() => void) | undefined;

/** The page has been asked, so the probe keeps the browser from asking it again. */
export function letLeave(): void {
  mayLeaveUntil = performance.now() + STARTS_WITHIN;
  addEventListener(UNLOADING, onUnloading, true);
}

function onUnloading(event: Event): void {
  if (performance.now() < mayLeaveUntil) event.preventDefault();
}

/** Runs the page's handlers in the browser's place. */
function objects(): boolean {
  // The browser asks only for a page that has had a click or a key.
  if (!navigator.userActivation.hasBeenActive) return false;
  const question = document.createEvent('BeforeUnloadEvent');
  question.initEvent('beforeunload', false, true);
  const hasObjected = !dispatchEvent(question) || question.returnValue !== '';
  if (!hasObjected) letLeave();
  return hasObjected;
}

/** Before the engine's own navigation. */
export function asksToStay({ url, step }: AsksToStay): boolean {
  const isFragment = url?.includes('#') && url.split('#')[0] === location.href.split('#')[0];
  const isWithin = step !== 0 && navigation.entries()[(navigation.currentEntry?.index ?? 0) + step]?.sameDocument;
  return !isFragment && !isWithin && objects();
}

export function leave(): void {
  letLeave();
  resume?.();
}

function onNavigate(event: NavigateEvent): void {
  const { destination, navigationType } = event;
  // A form's request cannot be started again, so the browser asks about that itself.
  const canResume = event.cancelable && !event.formData && /^https?:/.test(destination.url);
  const leaves = !destination.sameDocument && event.downloadRequest === null && !event.defaultPrevented;
  if (!isHolding() || !canResume || !leaves || performance.now() < mayLeaveUntil || !objects()) return;
  event.preventDefault();
  resume = () => {
    if (navigationType === 'reload') location.reload();
    else location[navigationType === 'replace' ? 'replace' : 'assign'](destination.url);
  };
  tabhandLeaving?.('');
}

export function holdLeaving(): void {
  if (typeof tabhandLeaving === 'function' && window === top) navigation.addEventListener('navigate', onNavigate);
}
