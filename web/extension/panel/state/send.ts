import type { SendMessage, SendMode, Sent } from '../../../protocol/chat';
import { Disconnected } from '../../shared/daemon-client';
import { text } from '../../shared/text';
import { stopPicking } from '../picker/picking';
import { picks, removePicks } from '../picker/picks';
import { inThisBrowser } from './context';
import { call, connection } from './daemon';
import { clearDraft, draftOf, editDraft } from './drafts';
import { asInput, isImage } from './files';
import { openConversation, view } from './view';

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
    const { record, options } = draft;
    const images = await Promise.all(draft.files.filter(isImage).map(asInput));
    const files = await Promise.all(draft.files.filter((file) => !isImage(file)).map(asInput));
    const sent = await deliver({
      id: conversation,
      message_id,
      text: draft.text,
      images,
      files,
      elements,
      record,
      options,
      mode,
      tab,
    });
    if (list.length > 0) removePicks(...list.map(({ id }) => id));
    if (unchanged()) clearDraft(conversation);
    const { screen, conversation: shown } = view.get();
    if (shown === conversation && shown !== sent.conversation.id) openConversation(sent.conversation.id, screen);
  } catch (error) {
    if (unchanged() && !(error instanceof Disconnected)) editDraft(conversation, { id: draft.id });
    throw error;
  }
}

export async function deliver(message: SendMessage): Promise<Sent> {
  // A conversation that began elsewhere stays in its own browser, unless it is given a tab of this one.
  const here = !message.id || message.tab !== undefined;
  for (let attempt = 1; ; attempt++) {
    const wasConnected = connection.get() !== undefined;
    try {
      return await call('chat.send', message, here ? inThisBrowser() : {});
    } catch (error) {
      if (!(error instanceof Disconnected) || !wasConnected || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** Asks the agent to carry on with a request that ended early. */
export async function sendGoOn(id: string): Promise<void> {
  await deliver({ id, message_id: crypto.randomUUID(), text: text('goOnMessage') });
  openConversation(id);
}

export async function takeOver(id: string): Promise<void> {
  await call('replay.take_over', { id, message_id: crypto.randomUUID() });
  openConversation(id);
}
