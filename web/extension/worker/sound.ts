// Keeps a session's tabs silent while they are in the background.
import { ignore } from './async';
import { run } from './store';

/** What the user has muted, or was listening to when they lent the tab, stays as they have it. */
export async function adjustSound(tabId: number): Promise<void> {
  const tab = await chrome.tabs.get(tabId).catch(ignore);
  const held = run.held.get(tabId);
  const { muted = false, extensionId, reason } = tab?.mutedInfo ?? {};
  const wanted = held !== undefined && !held.wasAudible && tab?.active === false;
  const isOursToChange = muted ? extensionId === chrome.runtime.id : reason !== 'user';
  if (tab && wanted !== muted && isOursToChange) await chrome.tabs.update(tabId, { muted: wanted }).catch(ignore);
}
