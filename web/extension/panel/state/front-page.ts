import { useEffect, useState } from 'react';
import type { TabView } from '../../shared/panel-port';

/** The web page that is in front in the panel's window. */
export async function frontPage(): Promise<TabView | undefined> {
  const tabs = await chrome.tabs.query({ active: true, url: ['http://*/*', 'https://*/*'] });
  const own = await chrome.windows.getCurrent();
  // In a window of its own, the panel has no tab beside it.
  const front = own.type === 'normal' ? tabs.find(({ windowId }) => windowId === own.id) : tabs.sort(byLastUse)[0];
  const { id, title = '', url = '' } = front ?? {};
  return id === undefined ? undefined : { id, title, url };
}

export function useFrontPage(): TabView | undefined {
  const [page, setPage] = useState<TabView>();
  useEffect(() => {
    const update = () => frontPage().then(setPage);
    const events = [chrome.tabs.onActivated, chrome.tabs.onUpdated, chrome.tabs.onRemoved];
    for (const event of events) event.addListener(update);
    void update();
    return () => {
      for (const event of events) event.removeListener(update);
    };
  }, []);
  return page;
}

function byLastUse(left: chrome.tabs.Tab, right: chrome.tabs.Tab): number {
  return (right.lastAccessed ?? 0) - (left.lastAccessed ?? 0);
}
