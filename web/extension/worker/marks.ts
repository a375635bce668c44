// Shows which tabs an agent works in: a named group, and a badge on the toolbar icon. Nothing enters the page.
import { text } from '../shared/text';
import { ignore, whenEditable } from './async';
import { openPrompts } from './prompts';
import { run } from './store';

export const LOOKS = {
  working: { title: 'groupWorking', color: 'blue', badge: '▶', badgeColor: '#2f5bea' },
  waiting: { title: 'groupWaiting', color: 'orange', badge: '!', badgeColor: '#b45309' },
  stopped: { title: 'groupStopped', color: 'grey', badge: '■', badgeColor: '#5b6472' },
} as const;

function lookOf(session: string) {
  if (run.stopped.has(session)) return LOOKS.stopped;
  return openPrompts().some((prompt) => prompt.session === session) ? LOOKS.waiting : LOOKS.working;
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
