import type { FileInput, SendMessage, SendMode, Sent } from '../../../protocol/chat';
import { Disconnected } from '../../shared/daemon-client';
import { stopPicking } from '../picker/picking';
import { picks, removePicks } from '../picker/picks';
import { call, connection } from './daemon';
import { clearDraft, draftOf, editDraft } from './drafts';
import { base64Of } from './files';
import { openConversation, view } from './view';
import { workerState } from './worker';

const MAX_ATTEMPTS = 3;

/** The draft stays until the daemon has stored it. Its id makes a second attempt harmless. */
export async function sendDraft(conversation: string | null, mode: SendMode, tab: number | undefined): Promise<void> {
  const draft = draftOf(conversation).get();
  const unchanged = () => draftOf(conversation).get().id === draft.id;
  editDraft(conversation, { id: draft.id, unconfirmed: true });
  try {
    await stopPicking();
    const { version, list } = picks.get();
    const elements = list.map(({ element, picture }) => ({ element, picture: picture?.split(',')[1] }));
    const message_id = list.length > 0 ? `${draft.id} ${version}` : draft.id;
    const { text, record, options } = draft;
    const images = await Promise.all(draft.images.map(encode));
    const sent = await deliver({ id: conversation, message_id, text, images, elements, record, options, mode, tab });
    if (list.length > 0) removePicks(...list.map(({ id }) => id));
    if (unchanged()) clearDraft(conversation);
    const { screen, conversation: shown } = view.get();
    if (shown === conversation && shown !== sent.conversation.id) openConversation(sent.conversation.id, screen);
  } catch (error) {
    if (unchanged() && !(error instanceof Disconnected)) editDraft(conversation, { id: draft.id });
    throw error;
  }
}

async function deliver(message: SendMessage): Promise<Sent> {
  // A conversation that began elsewhere stays in its own browser, unless it is given a tab of this one.
  const here = !message.id || message.tab !== undefined;
  const context = here ? { session: { browser: workerState.get()?.browser } } : undefined;
  for (let attempt = 1; ; attempt++) {
    const wasConnected = connection.get() !== undefined;
    try {
      return await call('chat.send', message, { context });
    } catch (error) {
      if (!(error instanceof Disconnected) || !wasConnected || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

async function encode(image: File): Promise<FileInput> {
  return { data: { name: image.name, base64: await base64Of(image) } };
}
