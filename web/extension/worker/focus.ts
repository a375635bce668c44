// Chrome brings a popup to the front. This puts the user back where they were.
import { ignore } from './async';

/** Focus may move a little before or after Chrome reports the popup. A later move is the user's own. */
const GRACE_MS = 700;

/** Most recent first. */
let frontTabs: { tabId: number; windowId: number }[] = [];
let frontWindows: { windowId: number; at: number }[] = [];

/** Tabs that may be about to take the focus, and the window that had it, once it is known. */
const intruders = new Map<number, { window?: number }>();

export function watchFocus(): void {
  chrome.tabs.onActivated.addListener((front) => {
    frontTabs = [front, ...frontTabs.filter(({ tabId }) => tabId !== front.tabId)];
    restoreAll();
  });
  chrome.tabs.onRemoved.addListener((closed) => {
    frontTabs = frontTabs.filter(({ tabId }) => tabId !== closed);
  });
  chrome.windows.onFocusChanged.addListener((windowId) => {
    frontWindows = [{ windowId, at: performance.now() }, ...frontWindows.slice(0, 20)];
    restoreAll();
  });
  void chrome.windows.getAll({ populate: true }).then((windows) => {
    const tabs = windows.flatMap((window) => window.tabs ?? []).filter(({ active }) => active);
    frontTabs.push(...tabs.map(({ id = -1, windowId }) => ({ tabId: id, windowId })));
    const windowId = windows.find(({ focused }) => focused)?.id ?? chrome.windows.WINDOW_ID_NONE;
    frontWindows.push({ windowId, at: Number.NEGATIVE_INFINITY });
  });
}

/** Undoes any focus that `tab` takes about now, unless the user was looking at `cause`. */
export function giveFocusBack(tab: number, cause: number): void {
  const window = frontWindows.find(({ at }) => at < performance.now() - GRACE_MS)?.windowId;
  const front = frontTabs.find(({ tabId, windowId }) => windowId === window && tabId !== tab);
  if (front?.tabId === cause) return;
  intruders.set(tab, { window });
  setTimeout(() => allowFocus(tab), GRACE_MS);
  restoreAll();
}

export function allowFocus(tab: number): void {
  intruders.delete(tab);
}

function restoreAll(): void {
  for (const [tab, { window }] of intruders) restore(tab, window).catch(ignore);
}

async function restore(tab: number, usersWindow: number | undefined): Promise<void> {
  const { active, windowId } = await chrome.tabs.get(tab);
  const before = frontTabs.find((front) => front.windowId === windowId && !intruders.has(front.tabId));
  if (!intruders.has(tab)) return;
  if (active && before) await chrome.tabs.update(before.tabId, { active: true });
  if (usersWindow === undefined || usersWindow === windowId || frontWindows[0]?.windowId !== windowId) return;
  if (usersWindow === chrome.windows.WINDOW_ID_NONE) await chrome.windows.update(windowId, { focused: false });
  else await chrome.windows.update(usersWindow, { focused: true });
}
