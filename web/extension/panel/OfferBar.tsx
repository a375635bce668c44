import { useEffect, useState } from 'react';
import type { PanelState } from '../shared/panel-port';
import { text } from '../shared/text';
import { TabRow } from './TabRow';
import { tell } from './worker';

/** The web page that is in front in the panel's window. */
function useFrontPage(): chrome.tabs.Tab | undefined {
  const [tab, setTab] = useState<chrome.tabs.Tab>();
  useEffect(() => {
    const update = async () => {
      const tabs = await chrome.tabs.query({ active: true, url: ['http://*/*', 'https://*/*'] });
      const { id, type } = await chrome.windows.getCurrent();
      // In a window of its own, the panel has no tab beside it.
      setTab(type === 'normal' ? tabs.find(({ windowId }) => windowId === id) : tabs.sort(byLastUse)[0]);
    };
    const events = [chrome.tabs.onActivated, chrome.tabs.onUpdated];
    for (const event of events) event.addListener(update);
    void update();
    return () => {
      for (const event of events) event.removeListener(update);
    };
  }, []);
  return tab;
}

function byLastUse(left: chrome.tabs.Tab, right: chrome.tabs.Tab): number {
  return (right.lastAccessed ?? 0) - (left.lastAccessed ?? 0);
}

/** Lets the user hand over the tab that they are looking at, so that no question is needed. */
export function OfferBar({ state }: { state: PanelState }) {
  const { id, title = '', url = '' } = useFrontPage() ?? {};
  const taken = [...state.offered, ...state.sessions.flatMap(({ tabs }) => tabs)];
  if (id === undefined || taken.some((tab) => tab.id === id)) return null;
  return (
    <footer className="bar">
      <TabRow tab={{ id, title, url }} />
      <button type="button" onClick={() => tell({ type: 'offer', tab: id, offered: true })}>
        {text('offer')}
      </button>
    </footer>
  );
}
