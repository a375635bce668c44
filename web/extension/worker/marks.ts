// Shows which tabs an agent works in: a named group, and a badge on the toolbar icon. Nothing enters the page.
import { text } from '../shared/text';
import { ignore, Queues, whenEditable } from './async';
import { openPrompts } from './prompts';
import { run, saveRun } from './store';

const LOOKS = {
  working: { title: 'groupWorking', color: 'blue', badge: '▶', badgeColor: '#2f5bea' },
  waiting: { title: 'groupWaiting', color: 'orange', badge: '!', badgeColor: '#b45309' },
  stopped: { title: 'groupStopped', color: 'grey', badge: '■', badgeColor: '#5b6472' },
} as const;

const turns = new Queues<string>();

function lookOf(session: string) {
  if (run.stopped.has(session)) return LOOKS.stopped;
  return openPrompts().some((prompt) => prompt.session === session) ? LOOKS.waiting : LOOKS.working;
}

export async function groupsOf(session: string): Promise<chrome.tabGroups.TabGroup[]> {
  return (await chrome.tabGroups.query({})).filter(({ id }) => run.groups.get(id) === session);
}

/** A tab stays in its window, so a session has one group in each. Grouping would unpin a pinned tab. */
export function joinGroup(session: string, tabId: number): Promise<void> {
  return turns.run(session, async () => {
    const [{ windowId, pinned }, groups] = await Promise.all([chrome.tabs.get(tabId), groupsOf(session)]);
    if (pinned) return;
    const groupId = groups.find((group) => group.windowId === windowId)?.id;
    const where = groupId === undefined ? { createProperties: { windowId } } : { groupId };
    run.groups.set(await whenEditable(() => chrome.tabs.group({ tabIds: tabId, ...where })), session);
    await saveRun();
  });
}

export function markTab(tabId: number): void {
  const session = run.held.get(tabId)?.session;
  const look = session === undefined || openPrompts().length + run.unseen.size > 0 ? undefined : lookOf(session);
  // Without a text of its own, a tab shows the count of open questions and unseen news.
  chrome.action.setBadgeText({ tabId, text: look?.badge }).catch(ignore);
  chrome.action.setBadgeBackgroundColor({ tabId, color: (look ?? LOOKS.waiting).badgeColor }).catch(ignore);
}

export function refreshMarks(): void {
  for (const [group, session] of run.groups) {
    const { title, color } = lookOf(session);
    whenEditable(() => chrome.tabGroups.update(group, { title: text(title, session), color })).catch(ignore);
  }
  for (const tab of run.held.keys()) markTab(tab);
  void chrome.action.setBadgeText({ text: String(openPrompts().length + run.unseen.size || '') });
  void chrome.action.setBadgeBackgroundColor({ color: LOOKS.waiting.badgeColor });
}
