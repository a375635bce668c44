// The daemon's open questions to the user. It sends them again after a reconnection.
import type { Prompt } from '../../protocol/relay';
import { text } from '../shared/text';
import { ignore } from './async';
import { sendUrgent } from './connection';
import { NEWS_PREFIX } from './news';
import { announceChange, run } from './store';

const prompts = new Map<number, Prompt>();

export function openPrompts(): Prompt[] {
  return [...prompts.values()];
}

/** Unique across daemons, so that a button on a stale notification answers nothing. */
const notifications = new Map<string, number>();

export async function ask(prompt: Prompt): Promise<void> {
  prompts.set(prompt.id, prompt);
  announceChange();
  const tab = await chrome.tabs.get(prompt.tab).catch(ignore);
  if (!prompts.has(prompt.id)) return;
  const borrow = prompt.kind === 'borrow';
  const id = `${run.id}:${crypto.randomUUID()}`;
  notifications.set(id, prompt.id);
  await chrome.notifications.create(id, {
    type: 'basic',
    iconUrl: 'icons/128.png',
    title: text(borrow ? 'borrowTitle' : 'helpTitle', prompt.session),
    message: (borrow ? `${tab?.title}\n${tab?.url}` : prompt.message) ?? '',
    buttons: [{ title: text(borrow ? 'lend' : 'helpDone') }, { title: text(borrow ? 'decline' : 'helpCancel') }],
    requireInteraction: true,
  });
  // Withdrawn meanwhile. Clearing does nothing to a notification whose icon is still loading.
  if (!notifications.has(id)) await chrome.notifications.clear(id);
}

export function withdraw(prompt: number): void {
  for (const [id, shown] of notifications) {
    if (shown === prompt && notifications.delete(id)) chrome.notifications.clear(id).catch(ignore);
  }
  if (prompts.delete(prompt)) announceChange();
}

export function withdrawAll(): void {
  for (const prompt of prompts.keys()) withdraw(prompt);
}

export function answer(prompt: number, accepted: boolean): void {
  if (prompts.has(prompt)) sendUrgent({ type: 'answer', data: { prompt, accepted } });
  withdraw(prompt);
}

export function watchNotifications(): void {
  chrome.notifications.onButtonClicked.addListener((id, button) => answer(notifications.get(id) ?? -1, button === 0));
  // Those of a worker that was ended.
  chrome.notifications.getAll((shown) => {
    for (const id in shown)
      if (!notifications.has(id) && !id.startsWith(NEWS_PREFIX)) chrome.notifications.clear(id).catch(ignore);
  });
}
