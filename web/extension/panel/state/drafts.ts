// What the user has written and not sent, for each conversation. It outlives the panel.
import * as blobs from 'idb-keyval';
import type { ChatOptions } from '../../../protocol/chat';
import { recall, remember, Store } from './store';

export interface Draft {
  /** Becomes the message's id, so sending an unchanged draft twice sends it once. */
  id: string;
  text: string;
  files: File[];
  /** Whether to attach the page. Absent until the user decides. */
  page?: boolean;
  record: boolean;
  /** For a new conversation. */
  options: ChatOptions;
  /** It was sent, and no answer has come. */
  unconfirmed?: boolean;
}

const drafts = new Map<string, Store<Draft>>();
const keyOf = (conversation: string | null) => `draft:${conversation ?? 'new'}`;
const blank = (): Draft => ({ id: crypto.randomUUID(), text: '', files: [], record: false, options: {} });

/** Each window has a panel of its own. One with an old copy of a draft would write it over the new one. */
const otherWindows = new BroadcastChannel('drafts');
otherWindows.onmessage = ({ data }: MessageEvent<{ conversation: string | null; draft: Draft }>) =>
  drafts.get(keyOf(data.conversation))?.set(data.draft);

export function draftOf(conversation: string | null): Store<Draft> {
  const key = keyOf(conversation);
  const store = drafts.get(key) ?? new Store(recall(key, blank()));
  if (!drafts.has(key)) {
    drafts.set(key, store);
    void savedFiles(conversation).then((files) => files.length > 0 && store.set({ ...store.get(), files }));
  }
  return store;
}

async function savedFiles(conversation: string | null): Promise<File[]> {
  return (await blobs.get<File[]>(keyOf(conversation)).catch(() => [])) ?? [];
}

/** An edit makes it another message, unless the change keeps its `id`. */
export function editDraft(conversation: string | null, change: Partial<Draft>): void {
  const [store, key] = [draftOf(conversation), keyOf(conversation)];
  store.set({ ...store.get(), id: crypto.randomUUID(), unconfirmed: undefined, ...change });
  remember(key, { ...store.get(), files: undefined });
  otherWindows.postMessage({ conversation, draft: store.get() });
  if (change.files) blobs.set(key, change.files).catch(() => {});
}

export function clearDraft(conversation: string | null): void {
  draftOf(conversation).set(blank());
  remember(keyOf(conversation), undefined);
  otherWindows.postMessage({ conversation, draft: draftOf(conversation).get() });
  blobs.del(keyOf(conversation)).catch(() => {});
}

/** Adds to what is there, so nothing that the user wrote is lost. */
export function prefill(conversation: string | null, text: string): void {
  const before = draftOf(conversation).get().text;
  editDraft(conversation, { text: before ? `${before}\n\n${text}` : text });
  document.getElementById('message')?.focus();
}
