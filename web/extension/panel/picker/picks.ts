// The elements that were picked and not sent yet. They belong to no conversation, so any can be given them.
import * as saved from 'idb-keyval';
import type { PickedElement } from '../../../protocol/chat';
import { Store } from '../state/store';

export const MAX_PICKS = 10;
const KEY = 'picks';

/** Masked already. */
export interface Pick {
  id: string;
  element: PickedElement;
  markdown: string;
  /** A `data:` address. */
  picture?: string;
}

/** The version goes into a message's id, since other elements make it another message. */
export const picks = new Store<{ version: string; list: Pick[] }>({ version: '', list: [] });

saved.get(KEY).then(
  (kept) => kept && !picks.get().version && picks.set(kept),
  () => {},
);

export function changePicks(change: (list: Pick[]) => Pick[]): void {
  picks.set({ version: crypto.randomUUID(), list: change(picks.get().list) });
  saved.set(KEY, picks.get()).catch(() => {});
}

export function removePicks(...ids: string[]): void {
  changePicks((list) => list.filter(({ id }) => !ids.includes(id)));
}
