// Opens, borrows and releases the tabs of sessions.
import type { OpenTab, Parting, ReleaseTab, ResizeWindow, TakeTab } from '../../protocol/relay';
import { ignore, whenEditable } from './async';
import { POPUP_WITHIN_MS, sessionAtWork } from './at-work';
import { send } from './connection';
import { closeWithoutAsking, detach, forgetAttachment } from './debugger';
import { expectDownload } from './downloads';
import { guardPopup } from './focus';
import { joinGroup, leaveGroup } from './groups';
import { markTab } from './marks';
import { removeProbe } from './scripts';
import { refreshRules } from './site-rules';
import { adjustSound } from './sound';
import { type Held, run, saveRun } from './store';
import { listenIfInFront } from './user-input';
import { removal, removeTab } from './user-tabs';
import { flash, foldPopupWindow, isOnlyFor, windowFor } from './windows';

export async function openTab({ session, own_window }: OpenTab): Promise<number> {
  const windowId = await windowFor(session, own_window);
  const { id } = await whenEditable(() => chrome.tabs.create({ url: 'about:blank', windowId, active: false }));
  if (id === undefined) throw new Error('no tab was made');
  await hold(id, { session });
  return id;
}

/** It is the session's at once, and joins the group when it has been `placed`. */
async function hold(tab: number, held: Held, placed: Promise<void> = Promise.resolve()): Promise<void> {
  run.held.set(tab, held);
  run.offered.delete(tab);
  void listenIfInFront(tab);
  await Promise.all([
    saveRun(),
    held.limits && refreshRules().catch(ignore),
    adjustSound(tab),
    chrome.tabs.update(tab, { autoDiscardable: false }).catch(ignore),
    // A popup window, and some browsers, have no groups.
    placed.then(() => joinGroup(held.session, tab)).catch(ignore),
  ]);
}

export async function takeTab({ session, tab }: TakeTab): Promise<void> {
  const { windowId, index, discarded, frozen, audible, autoDiscardable } = await chrome.tabs.get(tab);
  await hold(tab, { session, from: { window: windowId, index }, wasAudible: audible, wasKeptAwake: !autoDiscardable });
  if (discarded || frozen) await flash(tab);
}

export function adoptPopup(tab: number, opener: number, url: string): void {
  const session = sessionAtWork(opener, POPUP_WITHIN_MS);
  const { session: holder, limits } = run.held.get(opener) ?? {};
  if (session === undefined) {
    // Chrome puts a new tab in its opener's group, where one of the user's would pass for the session's.
    if (holder !== undefined) leaveGroup(holder, tab).catch(ignore);
    return;
  }
  const unasked = guardPopup(tab, opener);
  send({ type: 'popup', data: { tab, opener } });
  void hold(tab, { session, opener, limits }, unasked ? foldPopupWindow(tab, opener).catch(ignore) : undefined);
  expectDownload(opener, url);
}

export async function releaseTab({ tab, even_in_front }: ReleaseTab): Promise<Parting> {
  const held = run.held.get(tab);
  const found = await exists(tab);
  if (!held || !found) {
    if (held) forgetTab(tab);
    return found ? 'left_to_user' : 'closed';
  }
  if (held.from || held.used || (!even_in_front && (await isInSight(found)))) {
    await leaveToUser(tab, held);
    return 'left_to_user';
  }
  // Chrome would keep a group that closes with its last tab among the saved ones.
  await leaveGroup(held.session, tab).catch(ignore);
  const removed = removal(tab, 3000);
  if (await closeWithoutAsking(tab).then(() => removed, ignore)) return 'closed';
  await removeTab(tab).catch(ignore);
  if (await exists(tab)) throw new Error(`tab ${tab} is still open`);
  return 'closed';
}

/** For when no daemon is there to ask for it. */
export function releaseAll(which: (held: Held) => boolean = () => true): void {
  for (const [tab, held] of run.held) if (which(held)) releaseTab({ tab, even_in_front: false }).catch(ignore);
}

function exists(tab: number): Promise<chrome.tabs.Tab | undefined> {
  return chrome.tabs.get(tab).catch(ignore);
}

/** A window need not have the focus to be read, as on a second screen. */
async function isInSight({ active, windowId }: chrome.tabs.Tab): Promise<boolean> {
  return active && (await chrome.windows.get(windowId)).state !== 'minimized';
}

async function leaveToUser(tab: number, { session, from, wasKeptAwake }: Held): Promise<void> {
  run.held.delete(tab);
  markTab(tab);
  await Promise.all([
    saveRun(),
    refreshRules(),
    adjustSound(tab),
    detach(tab).then(() => removeProbe(tab)),
    chrome.tabs.update(tab, { autoDiscardable: !wasKeptAwake }).catch(ignore),
    leaveGroup(session, tab, from).catch(ignore),
  ]);
}

export function forgetTab(tab: number): void {
  send({ type: 'tab_closed', data: { tab } });
  forgetAttachment(tab);
  if (![run.held.delete(tab), run.offered.delete(tab)].includes(true)) return;
  void saveRun();
  refreshRules().catch(ignore);
}

export async function resizeWindow({ tab, width, height }: ResizeWindow): Promise<boolean> {
  const { windowId } = await chrome.tabs.get(tab);
  if (!isOnlyFor(run.held.get(tab)?.session ?? '', await chrome.windows.get(windowId, { populate: true })))
    return false;
  await chrome.windows.update(windowId, { width, height });
  return true;
}
