import { useEffect, useRef } from 'react';
import { Refused } from '../../shared/daemon-client';
import { text } from '../../shared/text';
import { inThisBrowser } from '../state/context';
import { connection } from '../state/daemon';
import { draftOf } from '../state/drafts';
import { useFrontPage } from '../state/front-page';
import { useStore } from '../state/store';
import { notice, openConversation, view } from '../state/view';

/** Tells the daemon of each page that has loaded beside the panel. The daemon decides whether a skill runs on it. */
export function useAutomaticRuns(): void {
  const [page, client, told] = [useFrontPage(), useStore(connection), useRef('')];
  useEffect(() => {
    if (!page || !client) return;
    const visit = async () => {
      const [{ status }, which] = [await chrome.tabs.get(page.id), `${page.id} ${page.url}`];
      if (status !== 'complete' || told.current === which) return;
      told.current = which;
      const { skill, conversation } = await client.call('skill.visit', { tab: page.id }, inThisBrowser());
      if (!skill || !conversation) return;
      notice.set(text('skillStarted', skill));
      const { screen, conversation: shown } = view.get();
      if (screen === 'chat' && !shown && !draftOf(null).get().text) openConversation(conversation);
    };
    visit().catch((error) => error instanceof Refused && notice.set(text('skillNotStarted', error.message)));
  }, [page, client]);
}
