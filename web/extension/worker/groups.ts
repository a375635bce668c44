// Keeps a session's tabs in a group while it works. Chrome saves and syncs every group, and keeps one that the user
// closes or quits with, so a group lasts no longer than it must.
import { text } from '../shared/text';
import { delay, ignore, Queues, whenEditable } from './async';
import { LOOKS } from './marks';
import { openPrompts } from './prompts';
import { type Place, run, saveRun } from './store';

const NO_GROUP = chrome.tabGroups.TAB_GROUP_ID_NONE;
/** Longer than most of a model's turns, so that a group does not come and go with each. */
const IDLE_AFTER_MS = 60_000;
/** The browser names a group that it restores a moment after it makes it. A person takes longer. */
const TITLED_WITHIN_MS = 500;

const turns = new Queues<string>();
/** When each session whose tabs are grouped last worked. */
const lastWork = new Map<string, number>();
const startedAt = Date.now();

async function groupsOf(session: string): Promise<chrome.tabGroups.TabGroup[]> {
  return (await chrome.tabGroups.query({})).filter(({ id }) => run.groups.get(id) === session);
}

function tabsOf(session: string): number[] {
  return [...run.held].filter(([, held]) => held.session === session).map(([tab]) => tab);
}

/** A tab stays in its window, so a session has one group in each. */
export function joinGroup(session: string, tabId: number): Promise<void> {
  return turns.run(session, async () => {
    const [tab, groups] = await Promise.all([chrome.tabs.get(tabId), groupsOf(session)]);
    const held = run.held.get(tabId);
    const { windowId } = tab;
    // Grouping would unpin a pinned tab, and could empty a group of the user's, which deletes it.
    const isPlacedByUser = tab.pinned || (tab.groupId !== NO_GROUP && !run.groups.has(tab.groupId));
    if (!held || run.groups.get(tab.groupId) === session || (isPlacedByUser && held.opener === undefined)) return;
    if (held.from) held.from = { window: windowId, index: tab.index };
    const groupId = groups.find((group) => group.windowId === windowId)?.id;
    const where = groupId === undefined ? { createProperties: { windowId } } : { groupId };
    run.groups.set(await whenEditable(() => chrome.tabs.group({ tabIds: tabId, ...where })), session);
    await saveRun();
  });
}

/** A borrowed tab goes back to `from`. One that is not in our group has been put somewhere on purpose. */
export function leaveGroup(session: string, tabId: number, from?: Place): Promise<void> {
  return turns.run(session, async () => {
    if (!run.groups.has((await chrome.tabs.get(tabId)).groupId)) return;
    await whenEditable(() => chrome.tabs.ungroup(tabId));
    if (from) await chrome.tabs.move(tabId, { windowId: from.window, index: from.index }).catch(ignore);
  });
}

export function noteWork(session: string): void {
  if (!lastWork.has(session)) for (const tab of tabsOf(session)) joinGroup(session, tab).catch(ignore);
  lastWork.set(session, Date.now());
}

/** Its next command groups them again. */
export async function ungroup(session: string): Promise<void> {
  lastWork.delete(session);
  await Promise.all(tabsOf(session).map((tab) => leaveGroup(session, tab, run.held.get(tab)?.from).catch(ignore)));
}

export function ungroupIdle(): void {
  for (const session of new Set([...run.groups.values(), ...lastWork.keys()])) {
    const isWaiting = openPrompts().some((prompt) => prompt.session === session);
    if (!isWaiting && Date.now() - (lastWork.get(session) ?? startedAt) > IDLE_AFTER_MS) void ungroup(session);
  }
}

/** A new group with a title of ours has been restored from a session that is over. Its tabs are the user's. */
export async function dissolveIfRestored({ id }: chrome.tabGroups.TabGroup): Promise<void> {
  await delay(TITLED_WITHIN_MS);
  const title = (await chrome.tabGroups.get(id).catch(ignore))?.title ?? '';
  if (run.groups.has(id) || !Object.values(LOOKS).some((look) => title.startsWith(text(look.title, '')))) return;
  const tabs = await chrome.tabs.query({ groupId: id });
  for (const { id: tab = -1 } of tabs) await whenEditable(() => chrome.tabs.ungroup(tab)).catch(ignore);
}
