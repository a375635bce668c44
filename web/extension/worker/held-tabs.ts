// Opens, borrows and releases the tabs of sessions.
import type { OpenTab, ResizeWindow, TakeTab } from '../../protocol/relay';
import { ignore, whenEditable } from './async';
import { POPUP_WITHIN_MS, sessionAtWork } from './at-work';
import { send } from './connection';
import { closeWithoutAsking, detach } from './debugger';
import { expectDownload } from './downloads';
import { guardPopup } from './focus';
import { joinGroup, markTab } from './marks';
import { type Held, type Place, run, saveRun } from './store';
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
  await Promise.all([
    saveRun(),
    chrome.tabs.update(tab, { autoDiscardable: false }).catch(ignore),
    // A popup window, and some browsers, have no groups.
    placed.then(() => joinGroup(held.session, tab)).catch(ignore),
  ]);
}

export async function takeTab({ session, tab }: TakeTab): Promise<void> {
  const { windowId, index, groupId, discarded, frozen } = await chrome.tabs.get(tab);
  const group = groupId >= 0 ? await chrome.tabGroups.get(groupId) : undefined;
  await hold(tab, { session, from: { window: windowId, index, group } });
  if (discarded || frozen) await flash(tab);
}

export function adoptPopup(tab: number, opener: number, url: string): void {
  const session = sessionAtWork(opener, POPUP_WITHIN_MS);
  if (session === undefined) {
    if (run.held.has(opener)) leaveSessionGroup(tab).catch(ignore);
    return;
  }
  const unasked = guardPopup(tab, opener);
  send({ type: 'popup', data: { tab, opener } });
  void hold(tab, { session, opener }, unasked ? foldPopupWindow(tab, opener).catch(ignore) : undefined);
  expectDownload(opener, url);
}

/** Chrome puts a new tab in its opener's group, where one of the user's would pass for the session's. */
async function leaveSessionGroup(tab: number): Promise<void> {
  if (run.groups.has((await chrome.tabs.get(tab)).groupId)) await whenEditable(() => chrome.tabs.ungroup(tab));
}

export async function releaseTab(tab: number): Promise<void> {
  const held = run.held.get(tab);
  if (!held) return;
  if (held.from) {
    run.held.delete(tab);
    markTab(tab);
    await Promise.all([saveRun(), detach(tab), putBack(tab, held.from).catch(ignore)]);
    return;
  }
  // Chrome would keep a group that closes with its last tab among the saved ones.
  if (!(await whenEditable(() => chrome.tabs.ungroup(tab)).then(() => true, ignore)) && !(await exists(tab))) {
    forgetTab(tab);
    return;
  }
  const removed = removal(tab, 3000);
  if (await closeWithoutAsking(tab).then(() => removed, ignore)) return;
  await removeTab(tab).catch(ignore);
  if (await exists(tab)) throw new Error(`tab ${tab} is still open`);
}

function exists(tab: number): Promise<chrome.tabs.Tab | undefined> {
  return chrome.tabs.get(tab).catch(ignore);
}

async function putBack(tab: number, { window, index, group }: Place): Promise<void> {
  const now = await chrome.tabs.update(tab, { autoDiscardable: true });
  // If it is not in our group, it is pinned, or it has been put somewhere on purpose.
  if (!now || !run.groups.has(now.groupId)) return;
  await whenEditable(() => chrome.tabs.ungroup(tab));
  await chrome.tabs.move(tab, { windowId: window, index }).catch(ignore);
  if (!group) return;
  if (await chrome.tabGroups.get(group.id).catch(ignore)) {
    await chrome.tabs.group({ tabIds: tab, groupId: group.id });
  } else {
    const again = await chrome.tabs.group({ tabIds: tab, createProperties: { windowId: now.windowId } });
    await chrome.tabGroups.update(again, { title: group.title, color: group.color });
  }
}

export function forgetTab(tab: number): void {
  send({ type: 'tab_closed', data: { tab } });
  if ([run.held.delete(tab), run.offered.delete(tab)].includes(true)) void saveRun();
}

export async function resizeWindow({ tab, width, height }: ResizeWindow): Promise<boolean> {
  const { windowId } = await chrome.tabs.get(tab);
  if (!isOnlyFor(run.held.get(tab)?.session ?? '', await chrome.windows.get(windowId, { populate: true })))
    return false;
  await chrome.windows.update(windowId, { width, height });
  return true;
}
