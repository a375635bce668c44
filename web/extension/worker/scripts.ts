// Runs code in a tab's frames with no debugger, in a world of the extension's own that the page cannot see.
import { ASK, type Question } from '../../page/src/probe/channel';
import type { Glance, Glimpse } from '../../protocol/relay';
import { delay, ignore } from './async';

/** A page that is stuck, or behind a dialog, runs nothing. */
const PATIENCE_MS = 1500;

/** What `look.js` defines in a frame. */
declare const tabhandGlance: ((wanted: Glance) => Glimpse) | undefined;

function everyFrame(tabId: number) {
  return { target: { tabId, allFrames: true }, injectImmediately: true };
}

function patiently<T>(running: Promise<T>): Promise<T | undefined> {
  return Promise.race([running.catch(ignore), delay(PATIENCE_MS)]);
}

/** `func` travels as text, so it can use nothing from around it. Undefined if the page lets nothing in. */
export async function runInFrames<Arguments extends unknown[], Result>(
  tab: number,
  func: (...args: Arguments) => Result,
  ...args: Arguments
) {
  const frames = await patiently(chrome.scripting.executeScript({ ...everyFrame(tab), func, args }));
  return frames?.map(({ result }) => result);
}

/** What each frame shows of the things wanted. */
export async function glance(wanted: Glance): Promise<Glimpse[]> {
  const look = () =>
    runInFrames(wanted.tab, (given) => typeof tabhandGlance === 'function' && tabhandGlance(given), wanted);
  let frames = await look();
  if (frames?.includes(false)) {
    await patiently(chrome.scripting.executeScript({ ...everyFrame(wanted.tab), files: ['look.js'] }));
    frames = await look();
  }
  return (frames ?? []).flatMap((frame) => frame || []);
}

/** The page gets its own `fetch`, `setTimeout` and the rest back. */
export async function removeProbe(tab: number): Promise<void> {
  const tell = (type: string, detail: Question) => void dispatchEvent(new CustomEvent(type, { detail }));
  await runInFrames(tab, tell, ASK, 'leave');
}
