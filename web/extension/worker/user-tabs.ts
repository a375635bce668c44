// Lists and arranges tabs, whoever holds them.
import type { ChromeTabInfo, PlaceTab, PutInGroup } from '../../protocol/relay';
import { ignore, whenEditable } from './async';
import { allowFocus } from './focus';
import { run, saveRun } from './store';
import { flash, isCover } from './windows';

export async function queryTabs(): Promise<ChromeTabInfo[]> {
  const [tabs, groups] = await Promise.all([chrome.tabs.query({}), chrome.tabGroups.query({})]);
  return tabs
    .filter((tab) => !isCover(tab))
    .flatMap(({ id, ...tab }) =>
      id === undefined || tab.incognito
        ? []
        : {
            id,
            window: tab.windowId,
            index: tab.index,
            url: tab.url || tab.pendingUrl || '',
            title: tab.title ?? '',
            group: groups.find((group) => group.id === tab.groupId)?.title,
            active: tab.active,
            asleep: tab.discarded || tab.frozen === true || tab.status === 'unloaded',
            offered: isOffered({ id, url: tab.url }),
            pinned: tab.pinned,
            audible: tab.audible === true,
            idle_minutes: tab.lastAccessed ? Math.max(0, Math.floor((Date.now() - tab.lastAccessed) / 60_000)) : null,
          },
    );
}

export async function setOffered(tab: number, offered: boolean): Promise<void> {
  const { url } = await chrome.tabs.get(tab);
  if (offered && !run.held.has(tab)) run.offered.set(tab, originOf(url));
  else run.offered.delete(tab);
  await saveRun();
}

/** An offer is for the site that the user had before them, not for wherever they take the tab later. */
export function isOffered({ id = -1, url }: Pick<chrome.tabs.Tab, 'id' | 'url'>): boolean {
  return run.offered.get(id) === originOf(url);
}

function originOf(url = ''): string {
  const origin = URL.canParse(url) ? new URL(url).origin : 'null';
  return origin === 'null' ? url : origin;
}

/** True once the tab has closed; false if it has not within `ms`. */
export function removal(tab: number, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (removed: boolean) => {
      chrome.tabs.onRemoved.removeListener(listener);
      resolve(removed);
    };
    const listener = (id: number) => id === tab && finish(true);
    chrome.tabs.onRemoved.addListener(listener);
    setTimeout(() => finish(false), ms);
  });
}

/** A page with unsaved work asks the user first, and Chrome then answers only if they let it go. */
export function removeTab(tab: number): Promise<boolean> {
  return Promise.race([removal(tab, 5000), whenEditable(() => chrome.tabs.remove(tab)).then(() => true)]);
}

export async function showTab(tabId: number): Promise<void> {
  allowFocus(tabId);
  const tab = await whenEditable(() => chrome.tabs.update(tabId, { active: true }));
  if (tab) await chrome.windows.update(tab.windowId, { focused: true }).catch(ignore);
}

export function nonEmpty(tabs: number[]): [number, ...number[]] {
  const [first, ...rest] = tabs;
  if (first === undefined) throw new Error('no tab was named');
  return [first, ...rest];
}

export async function putInGroup({ tabs, title, color }: PutInGroup): Promise<void> {
  const tabIds = nonEmpty(tabs);
  const { windowId } = await chrome.tabs.get(tabIds[0]);
  const groups = await chrome.tabGroups.query({ windowId });
  const groupId = groups.find((group) => group.title === title && !run.groups.has(group.id))?.id;
  const where = groupId === undefined ? { createProperties: { windowId } } : { groupId };
  const group = await whenEditable(() => chrome.tabs.group({ tabIds, ...where }));
  await chrome.tabGroups.update(group, { title, color: color ?? undefined });
}

export async function placeTab({ tab, index, window }: PlaceTab): Promise<void> {
  const moved = await whenEditable(() => chrome.tabs.move(tab, { index, windowId: window ?? undefined }));
  if (window && run.held.has(tab)) await flash(tab);
  // Chrome puts a tab that lands between two of a group into that group.
  const session = run.groups.get(moved.groupId);
  if (session !== undefined && session !== run.held.get(tab)?.session) await chrome.tabs.ungroup(tab);
}
