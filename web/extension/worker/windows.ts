// Which window a session's tab goes in.
import { ignore } from './async';
import { run } from './store';

/**
 * The front tab of a window that we made: the panel's page. A mouse press in a tab that is on screen makes Chrome
 * focus its window, so a session's tabs stay behind this one until the user picks them.
 */
const COVER = chrome.runtime.getURL('panel.html#window');

export function isCover({ url, pendingUrl }: chrome.tabs.Tab): boolean {
  return url === COVER || pendingUrl === COVER;
}

function normalWindows(): Promise<chrome.windows.Window[]> {
  return chrome.windows.getAll({ populate: true, windowTypes: ['normal'] });
}

/** It holds tabs that this session opened, and no others. */
export function isOnlyFor(session: string, { tabs = [] }: chrome.windows.Window): boolean {
  const held = tabs.filter((tab) => !isCover(tab)).map(({ id = -1 }) => run.held.get(id));
  return held.length > 0 && held.every((each) => each?.session === session && !each.from);
}

export async function windowFor(session: string, own: boolean): Promise<number | undefined> {
  const windows = await normalWindows();
  const holds = ({ tabs = [] }: chrome.windows.Window) =>
    tabs.some(({ id = -1 }) => run.held.get(id)?.session === session);
  const users = windows.filter(({ incognito, tabs }) => !incognito && !tabs?.some(isCover));
  const found = own
    ? windows.find((window) => isOnlyFor(session, window))?.id
    : (windows.find(holds) ?? users.find(({ focused }) => focused) ?? users[0])?.id;
  return found ?? (await chrome.windows.create({ url: COVER, focused: false }))?.id;
}

/** A popup that has a window to itself is on screen, so it becomes a background tab beside its opener. */
export async function foldPopupWindow(tab: number, opener: number): Promise<void> {
  const [popup, { windowId }] = await Promise.all([chrome.tabs.get(tab), chrome.tabs.get(opener)]);
  if (popup.windowId === windowId) return;
  await chrome.tabs.move(tab, { windowId, index: -1 });
  await flash(tab);
}

/** Shows a tab for an instant. One that is asleep, or comes from another window, draws nothing until it is shown. */
export async function flash(tab: number): Promise<void> {
  const [front] = await chrome.tabs.query({ windowId: (await chrome.tabs.get(tab)).windowId, active: true });
  await chrome.tabs.update(tab, { active: true });
  if (front?.id !== undefined) await chrome.tabs.update(front.id, { active: true });
}

/** Closes a window that we made, once only its cover is left. */
export async function closeIfEmpty(windowId: number): Promise<void> {
  const [only, ...others] = await chrome.tabs.query({ windowId });
  if (only && isCover(only) && others.length === 0) await chrome.windows.remove(windowId).catch(ignore);
}
