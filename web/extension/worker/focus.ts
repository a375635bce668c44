// Chrome brings a tab to the front for a popup, for "Leave site?", and for a mouse press in a tab that is on screen.
// This puts the user back where they were.
import { ignore } from './async';

const NO_WINDOW = chrome.windows.WINDOW_ID_NONE;

/** Focus moves a little before or after Chrome reports the cause. A later move is the user's own. */
const POPUP_GRACE_MS = 700;
const PRESS_GRACE_MS = 300;

interface Intrusion {
  /** The window that had the focus. */
  window: number | undefined;
  /** The tab was in the background, and goes back there. */
  hide: boolean;
}

/** Most recent first. */
let frontTabs: { tabId: number; windowId: number; at: number }[] = [];
let frontWindows: { windowId: number; at: number }[] = [];

/** Most recent first. Within these spans the focus was not where the user had put it, so `frontWindows` misleads. */
let disturbances: { window: number | undefined; from: number; until: number }[] = [];

const intrusions = new Map<number, Intrusion>();
/** When each open "Leave site?" dialog appeared. */
const dialogs = new Map<number, number>();

export function watchFocus(): void {
  chrome.tabs.onActivated.addListener((front) => {
    frontTabs = [{ ...front, at: performance.now() }, ...frontTabs.filter(({ tabId }) => tabId !== front.tabId)];
    undoAll();
  });
  chrome.tabs.onRemoved.addListener((closed) => {
    frontTabs = frontTabs.filter(({ tabId }) => tabId !== closed);
    dialogs.delete(closed);
  });
  chrome.windows.onFocusChanged.addListener((windowId) => {
    noteFocus(windowId);
    // On X11, "no window" may be the last event although one of ours has the focus.
    if (windowId === NO_WINDOW) setTimeout(() => checkFocus().catch(ignore), PRESS_GRACE_MS);
  });
  void chrome.windows.getAll({ populate: true }).then((windows) => {
    const at = Number.NEGATIVE_INFINITY;
    const tabs = windows.flatMap((window) => window.tabs ?? []).filter(({ active }) => active);
    frontTabs.push(...tabs.map(({ id = -1, windowId }) => ({ tabId: id, windowId, at })));
    frontWindows.push({ windowId: windows.find(({ focused }) => focused)?.id ?? NO_WINDOW, at });
  });
}

function noteFocus(windowId: number): void {
  frontWindows = [{ windowId, at: performance.now() }, ...frontWindows.slice(0, 20)];
  undoAll();
}

async function checkFocus(): Promise<void> {
  const { id, focused } = await chrome.windows.getLastFocused();
  if (focused && id !== undefined && frontWindows[0]?.windowId === NO_WINDOW) noteFocus(id);
}

/** The window that the user had chosen by then. */
function windowBefore(time: number): number | undefined {
  const disturbance = disturbances.find(({ from, until }) => from <= time && time <= until);
  return disturbance ? disturbance.window : frontWindows.find(({ at }) => at < time)?.windowId;
}

/** False when the user was looking at the opener, and so expects the popup. */
export function guardPopup(tab: number, opener: number): boolean {
  const window = windowBefore(performance.now() - POPUP_GRACE_MS);
  const front = frontTabs.find(({ tabId, windowId }) => windowId === window && tabId !== tab);
  if (front?.tabId === opener) return false;
  guard(tab, { window, hide: true }, POPUP_GRACE_MS);
  return true;
}

export function guardPress(tab: number): void {
  const [window, its] = [windowBefore(performance.now()), frontTabs.find(({ tabId }) => tabId === tab)?.windowId];
  const onScreen = frontTabs.find(({ windowId }) => windowId === its)?.tabId === tab;
  if (onScreen && its !== window && !intrusions.has(tab)) guard(tab, { window, hide: false }, PRESS_GRACE_MS);
}

export function noteLeaveDialog(tab: number): void {
  dialogs.set(tab, performance.now() - PRESS_GRACE_MS);
}

/** The dialog holds the whole window, so nothing can be given back until it closes. */
export function guardClosedDialog(tab: number): void {
  const opened = dialogs.get(tab);
  if (opened === undefined || !dialogs.delete(tab)) return;
  const hide = frontTabs.some(({ tabId, at }) => tabId === tab && at > opened);
  guard(tab, { window: windowBefore(opened), hide }, PRESS_GRACE_MS);
}

export function allowFocus(tab: number): void {
  intrusions.delete(tab);
}

function guard(tab: number, intrusion: Intrusion, ms: number): void {
  const now = performance.now();
  disturbances = [{ window: intrusion.window, from: now - ms, until: now + ms }, ...disturbances.slice(0, 20)];
  intrusions.set(tab, intrusion);
  setTimeout(() => intrusions.get(tab) === intrusion && allowFocus(tab), ms);
  undoAll();
}

function undoAll(): void {
  for (const [tab, intrusion] of intrusions) undo(tab, intrusion).catch(ignore);
}

async function undo(tab: number, { window, hide }: Intrusion): Promise<void> {
  const { active, windowId } = await chrome.tabs.get(tab);
  if (!intrusions.has(tab)) return;
  const before = frontTabs.find((front) => front.windowId === windowId && !intrusions.get(front.tabId)?.hide);
  if (hide && active && before) await chrome.tabs.update(before.tabId, { active: true });
  if (window === undefined || window === windowId || frontWindows[0]?.windowId !== windowId) return;
  // An extension cannot focus another program; it can only step back.
  await chrome.windows.update(window === NO_WINDOW ? windowId : window, { focused: window !== NO_WINDOW });
}
