// The DevTools protocol, passed through as it is.
import type { ToExtension } from '../../protocol/relay';
import { delay, ignore, messageOf, Queues } from './async';
import { noteCommand } from './at-work';
import { guardPress } from './focus';
import type { Link } from './link';
import { run } from './store';

type Command = Extract<ToExtension, { type: 'cdp' }>['data'];

/** Attaching to a frozen tab never answers. */
const ATTACH_WAIT_MS = 10_000;

const attached = new Set<number>();
const awaitingDetach: (() => void)[] = [];
const turns = new Queues<number>();

/** For each tab that the user picks elements in: what ends that, and takes the picker out of the page. */
const loans = new Map<number, () => Promise<void>>();

const OUR_PAGE = 'Tabhand’s own pages are only for the user';

/** Chrome would let us debug our own panel, where an agent could press Allow for itself. */
export function isOurPage(url = ''): boolean {
  return URL.canParse(url) && new URL(url).origin === location.origin;
}

export function isAttached(tabId: number): boolean {
  return attached.has(tabId);
}

export function recall(tabId: number): Promise<void> | undefined {
  return loans.get(tabId)?.();
}

export function lend(tabId: number, end: (() => Promise<void>) | undefined): void {
  if (end) loans.set(tabId, end);
  else loans.delete(tabId);
}

/** Always a new attachment, so that the engine finds no domain enabled and no frame attached already. */
export async function attach(tabId: number): Promise<void> {
  if (loans.has(tabId)) await recall(tabId);
  return turns.run(tabId, async () => {
    await chrome.debugger.detach({ tabId }).catch(ignore);
    const { url, pendingUrl } = await chrome.tabs.get(tabId);
    if ([url, pendingUrl].some(isOurPage)) throw new Error(OUR_PAGE);
    attached.add(tabId);
    const attaching = chrome.debugger.attach({ tabId }, '1.3').then(() => true);
    if (!(await Promise.race([attaching, delay(ATTACH_WAIT_MS)]))) throw new Error('the tab is frozen');
  });
}

export async function detach(tabId: number): Promise<void> {
  if (loans.has(tabId)) await recall(tabId);
  return turns.run(tabId, async () => {
    attached.delete(tabId);
    await chrome.debugger.detach({ tabId }).catch(ignore);
  });
}

export function detachAll(): void {
  for (const tab of attached) void detach(tab);
}

/** An attachment outlives the worker that made it. Chrome refuses to detach any debugger but ours. */
export async function detachLeftovers(): Promise<void> {
  for (const { tabId, attached: hasDebugger } of await chrome.debugger.getTargets()) {
    if (tabId === undefined || !hasDebugger) continue;
    turns.run(tabId, async () => attached.has(tabId) || chrome.debugger.detach({ tabId })).catch(ignore);
  }
}

export function noteDetached(tab: number): void {
  attached.delete(tab);
  for (const resume of awaitingDetach.splice(0)) resume();
}

/** Chrome fails commands before it says why it detached, and the daemon must hear of a Stop first. */
function whyDetached(): Promise<void> {
  return Promise.race([new Promise<void>((resume) => awaitingDetach.push(resume)), delay(1000)]);
}

export function relay({ id, tab, child, method, params }: Command, link: Link): void {
  const fail = (message: string) => link.send({ type: 'failed', data: { id, message } });
  // Input that was on its way when the user pressed Stop.
  if (run.stopped.has(run.held.get(tab)?.session ?? '') && method.startsWith('Input.')) {
    fail('the user pressed Stop');
    return;
  }
  if (method === 'Page.navigate' && isOurPage((params as { url?: string }).url)) {
    fail(OUR_PAGE);
    return;
  }
  if (method === 'Input.dispatchMouseEvent' && (params as { type?: string }).type === 'mousePressed') guardPress(tab);
  // An agent's input is as real as the user's, and must never pick.
  if (/^(Input|Runtime)\./.test(method)) void recall(tab);
  noteCommand(tab, method);
  const target = child ? { tabId: tab, sessionId: child } : { tabId: tab };
  // A callback keeps answers in order with events, where a promise might not.
  chrome.debugger.sendCommand(target, method, (params ?? {}) as Record<string, unknown>, (result) => {
    const error = chrome.runtime.lastError;
    noteCommand(tab, method);
    if (!error) return link.send({ type: 'done', data: { id, result: result ?? {} } });
    const message = protocolMessage(error.message ?? 'refused');
    if (attached.has(tab) && /^Detached while|not attached/.test(message)) void whyDetached().then(() => fail(message));
    else fail(message);
  });
}

/** Chrome hands on the protocol's error object as JSON text. */
function protocolMessage(raw: string): string {
  try {
    return messageOf((JSON.parse(raw) as { message?: string }).message ?? raw);
  } catch {
    return raw;
  }
}

/** Starts closing a tab without the "Leave site?" question, which would take the user's focus. */
export async function closeWithoutAsking(tabId: number): Promise<void> {
  try {
    if (!attached.has(tabId)) await attach(tabId);
    const target = (await chrome.debugger.getTargets()).find((each) => each.tabId === tabId);
    await chrome.debugger.sendCommand({ tabId }, 'Target.closeTarget', { targetId: target?.id });
  } finally {
    // Chrome waits for a hung page for as long as a debugger is on it.
    await detach(tabId);
  }
}
