// The user goes on using a tab that they have lent, and may step into any other of a session's. Chrome does not say whose
// click it was, or whose click opened a tab or began a download, so we go by when the session worked there.
import { type Held, run } from './store';

/** For this long after a click, Chrome lets a page open a popup. */
export const POPUP_WITHIN_MS = 5000;
/** A server may take a while to build a file. */
export const DOWNLOAD_WITHIN_MS = 60_000;
/** A page's report of input comes soon after it, so few are needed. */
const MOST_SPANS = 200;

/** Unlike the commands that only answer the page's own events. */
const WORK = /^(Input\.|Runtime\.(evaluate|callFunctionOn)$|Page\.(navigate|reload|handleJavaScriptDialog))/;

interface Doings {
  lastWork: number;
  lastUserInput: number;
  /** The user's steps are the session's own. */
  isRecording?: boolean;
  /** When each of the session's latest inputs and navigations left, and when the page had taken it. */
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
  if (/^(Input|Page)\./.test(method) && own.inputs.push(span) > MOST_SPANS) own.inputs.shift();
  return () => {
    span.until = Date.now();
    own.lastWork = span.until;
  };
}

/** The recorder reports through this binding, for as long as a recording lasts. */
export function noteBinding(tab: number, name: string | undefined, isAdded: boolean): void {
  const held = run.held.get(tab);
  if (held && name === 'tabhandReport') doingsIn(held).isRecording = isAdded;
}

/** Notes input that a page saw at this time. True if it was the user's. */
export function noteInput(held: Held, at: number): boolean {
  const own = doingsIn(held);
  const isUsers = !own.inputs.some(({ from, until }) => from <= at && at <= until);
  if (isUsers) own.lastUserInput = at;
  return isUsers;
}

/** The session that has caused what happens in this tab now. None if the user has. */
export function sessionAtWork(tab: number, withinMs: number): string | undefined {
  const held = run.held.get(tab);
  if (!held || !(held.from || held.used)) return held?.session;
  const { lastWork, lastUserInput, inputs, isRecording } = doingsIn(held);
  const since = Date.now() - withinMs;
  const followsUser = lastUserInput > Math.max(inputs.at(-1)?.from ?? 0, since);
  return isRecording || (lastWork >= since && !followsUser) ? held.session : undefined;
}
