// Puts the debugger on a tab, and takes it off.
import type { AttachDebugger } from '../../protocol/relay';
import { admit } from './admission';
import { delay, ignore, messageOf, Queues } from './async';
import { Attachment, type Command } from './attachment';
import { send } from './connection';
import { FOREIGN_FRAME, restoreForeignFrames, setForeignFramesAside } from './foreign-frames';
import type { Link } from './link';
import { isOurPage, OUR_PAGE } from './our-pages';
import { removeProbe } from './scripts';
import { setLimits, setUserTurn } from './site-rules';
import { run } from './store';

/** Attaching to a frozen tab never answers. */
const ATTACH_WAIT_MS = 10_000;
/** After each refusal for a foreign frame. They add up to the time that the PDF viewer may take to start. */
const PAUSES_MS = [0, 10, 25, 50, 100, 200, 400, 800, 1600];
/** Another extension that brings its frame back this often, with no command done in between, has won the tab. */
const MOST_RETURNS = 8;

const attachments = new Map<number, Attachment>();
const turns = new Queues<number>();
const returning = new WeakMap<Attachment, Promise<void>>();
/** For each tab that the user is being asked about: what ends that pause. */
const pauses = new Map<number, () => void>();

/** For each tab that the user picks elements in: what ends that, and takes the picker out of the page. */
const loans = new Map<number, () => Promise<void>>();

export function attachmentOf(tab: number): Attachment | undefined {
  return attachments.get(tab);
}

export function recall(tabId: number): Promise<void> | undefined {
  return loans.get(tabId)?.();
}

export function lend(tabId: number, end: (() => Promise<void>) | undefined): void {
  if (end) loans.set(tabId, end);
  else loans.delete(tabId);
}

async function connect(tabId: number): Promise<void> {
  await chrome.debugger.detach({ tabId }).catch(ignore);
  const { url, pendingUrl } = await chrome.tabs.get(tabId);
  if ([url, pendingUrl].some(isOurPage)) throw new Error(OUR_PAGE);
  for (let attempt = 0; ; attempt++) {
    try {
      const attaching = chrome.debugger.attach({ tabId }, '1.3').then(() => true);
      if (await Promise.race([attaching, delay(ATTACH_WAIT_MS)])) return;
      throw new Error('the tab is frozen');
    } catch (error) {
      const pause = PAUSES_MS[attempt];
      if (pause === undefined || !messageOf(error).includes(FOREIGN_FRAME)) throw error;
      await delay(pause);
      await setForeignFramesAside(tabId, attempt > 1);
    }
  }
}

/** Always a new attachment, so that the engine finds no domain enabled and no frame attached already. */
export async function attach({ tab, limits }: AttachDebugger): Promise<void> {
  if (loans.has(tab)) await recall(tab);
  return turns.run(tab, async () => {
    forgetAttachment(tab);
    await Promise.all([connect(tab), setLimits(tab, limits ?? undefined), setUserTurn(tab, false)]);
    const attachment: Attachment = new Attachment(tab, {
      // Once it has ended, the next link numbers its requests afresh.
      send: (message) => attachments.get(tab) === attachment && send(message),
      admit,
      needsDebugger: () => void bringBack(tab),
    });
    attachments.set(tab, attachment);
  });
}

export function forgetAttachment(tab: number, reason?: string): void {
  attachments.get(tab)?.end(reason);
  attachments.delete(tab);
  endPause(tab);
}

/** Ends an attachment that the daemon still counts on. */
export async function giveUp(tab: number, reason?: string): Promise<void> {
  forgetAttachment(tab, reason);
  send({ type: 'detached', data: { tab } });
  await detach(tab);
}

/** Puts the debugger back under an attachment that has lost it. */
export function bringBack(tab: number): Promise<void> {
  const attachment = attachments.get(tab);
  if (!attachment || attachment.hasDebugger) return Promise.resolve();
  const isCurrent = () => attachments.get(tab) === attachment;
  const tryTo = async () => {
    if (attachment.fruitlessReturns >= MOST_RETURNS) throw new Error(FOREIGN_FRAME);
    // Chrome fails commands before it says why. If the cause was Stop, that has been heard by the end of this.
    await Promise.all([setForeignFramesAside(tab, false), setUserTurn(tab, false)]);
    if (!isCurrent()) return;
    if (run.stopped.has(run.held.get(tab)?.session ?? '')) throw new Error('Debugger is not attached: it was stopped');
    await connect(tab);
    returning.delete(attachment);
    if (isCurrent()) attachment.debuggerReturned();
  };
  const fail = (error: unknown) => void (isCurrent() && giveUp(tab, `Debugger is not attached: ${messageOf(error)}`));
  if (!returning.has(attachment)) returning.set(attachment, turns.run(tab, tryTo).catch(fail));
  return returning.get(attachment) ?? Promise.resolve();
}

/** Chrome has taken the debugger off. In front, the user may have opened the menu that did it, and can keep it. */
export async function noteDetached(tab: number): Promise<void> {
  const attachment = attachments.get(tab);
  attachment?.debuggerLeft();
  const isInFront = (await chrome.tabs.get(tab).catch(ignore))?.active;
  // With no command to serve, we do not fight for the tab.
  if (attachment && !isInFront && attachment.fruitlessReturns < MOST_RETURNS / 2) await bringBack(tab);
}

/** Leaves the tab to the user until the next command. */
export async function rest(tab: number): Promise<void> {
  const attachment = attachments.get(tab);
  const stepAside = async () => {
    attachment?.rest();
    await Promise.all([chrome.debugger.detach({ tabId: tab }).catch(ignore), setUserTurn(tab, true)]);
    await restoreForeignFrames(tab);
  };
  if (!loans.has(tab)) await attachment?.after(turns.run(tab, stepAside));
}

/** Leaves the tab to the user, with no trace of the engine in its page, until `endPause`. */
export async function pause(tab: number): Promise<void> {
  endPause(tab);
  void attachments.get(tab)?.after(new Promise<void>((resume) => pauses.set(tab, resume)));
  await rest(tab);
  await removeProbe(tab);
}

export function endPause(tab: number): void {
  pauses.get(tab)?.();
  pauses.delete(tab);
}

/** Takes the debugger off, and leaves the page as it was found. */
export async function detach(tab: number): Promise<void> {
  if (loans.has(tab)) await recall(tab);
  return turns.run(tab, async () => {
    forgetAttachment(tab);
    await chrome.debugger.detach({ tabId: tab }).catch(ignore);
    await restoreForeignFrames(tab);
  });
}

export function detachAll(): void {
  const tabs = [...attachments.keys()];
  const ended = [...attachments.values()];
  attachments.clear();
  for (const attachment of ended) attachment.end();
  for (const tab of tabs) void detach(tab);
}

/** An attachment outlives the worker that made it. Chrome refuses to detach any debugger but ours. */
export async function detachLeftovers(): Promise<void> {
  for (const { tabId, attached: hasDebugger } of await chrome.debugger.getTargets()) {
    if (tabId === undefined || !hasDebugger) continue;
    turns.run(tabId, async () => attachments.has(tabId) || chrome.debugger.detach({ tabId })).catch(ignore);
  }
}

export function relay(command: Command, link: Link): void {
  const attachment = attachments.get(command.tab);
  // An agent's input is as real as the user's, and must never pick.
  if (/^(Input|Runtime)\./.test(command.method)) void recall(command.tab);
  if (attachment) attachment.relay(command);
  else link.send({ type: 'failed', data: { id: command.id, message: 'Debugger is not attached to the tab' } });
}

/** Starts closing a tab without the "Leave site?" question, which would take the user's focus. */
export function closeWithoutAsking(tabId: number): Promise<void> {
  return turns.run(tabId, async () => {
    const hasDebugger = attachments.get(tabId)?.hasDebugger;
    forgetAttachment(tabId);
    try {
      if (!hasDebugger) await connect(tabId);
      const target = (await chrome.debugger.getTargets()).find((each) => each.tabId === tabId);
      await chrome.debugger.sendCommand({ tabId }, 'Target.closeTarget', { targetId: target?.id });
    } finally {
      // Chrome waits for a hung page for as long as a debugger is on it.
      await chrome.debugger.detach({ tabId }).catch(ignore);
    }
  });
}
