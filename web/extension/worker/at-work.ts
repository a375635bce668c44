// The user goes on using a tab that they have lent. Chrome does not say whose click opened a tab or began a download,
// so it counts as the session's only if the session worked there just before.
import { run } from './store';

/** For this long after a click, Chrome lets a page open a popup. */
export const POPUP_WITHIN_MS = 5000;
/** A server may take a while to build a file. */
export const DOWNLOAD_WITHIN_MS = 60_000;

/** Unlike the commands that only answer the page's own events. */
const WORK = /^(Input\.|Runtime\.(evaluate|callFunctionOn)$|Page\.(navigate|reload|handleJavaScriptDialog))/;

const lastWork = new WeakMap<object, number>();

export function noteCommand(tab: number, method: string): void {
  const held = run.held.get(tab);
  if (held?.from && WORK.test(method)) lastWork.set(held, Date.now());
}

/** The session that has caused what happens in this tab now. None if the user has. */
export function sessionAtWork(tab: number, withinMs: number): string | undefined {
  const held = run.held.get(tab);
  return held?.from && Date.now() - (lastWork.get(held) ?? 0) > withinMs ? undefined : held?.session;
}
