// The user goes on using a tab that they have lent, and may step into any other of a session's. Chrome does not say whose
// click it was, or whose click opened a tab or began a download, so we go by when the session worked there.
import { type Held, run } from './store';

/** For this long after a click, Chrome lets a page open a popup. */
const POPUP_WITHIN_MS = 5000;
/** A server may take a while to build a file. */
const DOWNLOAD_WITHIN_MS = 60_000;
/** A page's report of input comes soon after it, so few are needed. */
const MOST_SPANS = 200;

/** Unlike the commands that only answer the page's own events. */
const WORK = /^(Input\.|Runtime\.(evaluate|callFunctionOn)$|Page\.(navigate|reload|handleJavaScriptDialog))/;

interface Doings {
  lastWork: number;
  lastUserInput: number;
  /** When each of the session's latest inputs left, and when the page had taken it. */
  inputs: { from: number; until: number }[];
}

const doings = new WeakMap<Held, Doings>();

function doingsIn(held: Held): Doings {
  const known = doings.get(held) ?? { lastWork: 0, lastUserInput: 0, inputs: [] };
  doings.set(held, known);
  return known;
}

export function isWork(method: string): boolean {
  return WORK.test(method);
}

/** Returns what to call when the command is over. */
export function noteCommand(tab: number, method: string): () => void {
  const held = run.held.get(tab);
  if (!held) return () => undefined;
  const own = doingsIn(held);
  const span = { from: Date.now(), until: Number.POSITIVE_INFINITY };
  own.lastWork = span.from;
  if (method.startsWith('Input.') && own.inputs.push(span) > MOST_SPANS) own.inputs.shift();
  return () => {
    span.until = Date.now();
    own.lastWork = span.until;
  };
}

/** Notes input that a page saw at this time. True if it was the user's. */
export function noteInput(held: Held, at: number): boolean {
  const own = doingsIn(held);
  const isUsers = !own.inputs.some(({ from, until }) => from <= at && at <= until);
  if (isUsers) own.lastUserInput = at;
  return isUsers;
}

function sessionAtWork(tab: number, withinMs: number): string | undefined {
  const held = run.held.get(tab);
  const isShared = held && (held.from || held.used);
  return isShared && Date.now() - doingsIn(held).lastWork > withinMs ? undefined : held?.session;
}

/** The session that has caused a popup of this tab's now. None if the user has. */
export function sessionOfPopup(opener: number): string | undefined {
  const held = run.held.get(opener);
  const { lastUserInput = 0, inputs = [] } = (held && doings.get(held)) ?? {};
  const followsUser = lastUserInput > Math.max(inputs.at(-1)?.from ?? 0, Date.now() - POPUP_WITHIN_MS);
  return followsUser ? undefined : sessionAtWork(opener, POPUP_WITHIN_MS);
}

export function sessionOfDownload(tab: number): string | undefined {
  return sessionAtWork(tab, DOWNLOAD_WITHIN_MS);
}
