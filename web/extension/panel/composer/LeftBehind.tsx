import { X } from 'lucide-react';
import type { Conversation, FileInput, KeptFile, Message } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { call } from '../state/daemon';
import { change, refresh, useAction, useQuery } from '../state/queries';
import { deliver } from '../state/send';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { removeQueued } from './Queue';

/** Messages that waited behind a request which was cut off. They counted on its end, so none goes on by itself. */
export function LeftBehind({ conversation: { id, continues } }: { conversation: Conversation }) {
  const earlier = useQuery('chat.get', continues ? { id: continues, limit: 1 } : null).data?.conversation;
  const { run, pending, error } = useAction();
  if (!earlier?.queue.length) return null;
  return (
    <section className="queue" aria-label={text('leftBehind')}>
      <p className="muted small">{text('leftBehind')}</p>
      {earlier.queue.map((message) => (
        <div className="toolbar" key={message.id}>
          <span className="grow clip">{message.text}</span>
          <Button
            className="quiet"
            label="sendNow"
            busy={pending}
            onClick={() => run(() => move(message, earlier.id, id))}
          />
          <IconButton
            icon={X}
            label={text('removeMessage')}
            onClick={() => run(() => removeQueued(earlier.id, message).then(refresh))}
          />
        </div>
      ))}
      <Problem error={error} />
    </section>
  );
}

async function move(message: Message, from: string, to: string): Promise<void> {
  const base64Of = async ({ digest }: KeptFile) => (await call('chat.file', { id: from, digest })).base64;
  const copy = async (file: KeptFile): Promise<FileInput> => ({
    data: { name: file.name, base64: await base64Of(file) },
  });
  const elements = (message.elements ?? []).map(async ({ element, picture }) => ({
    element,
    picture: picture && (await base64Of(picture)),
  }));
  const isOpen = await chrome.tabs.get(message.page?.tab ?? 0).then(
    ({ url }) => url === message.page?.url,
    () => false,
  );
  await deliver({
    id: to,
    // Made from the old one, so that it is sent once even if the removal below is cut off.
    message_id: `${to} ${message.id}`,
    text: message.text,
    record: message.record,
    tab: isOpen ? message.page?.tab : undefined,
    images: await Promise.all(message.images.map(copy)),
    files: await Promise.all((message.files ?? []).map(copy)),
    elements: await Promise.all(elements),
  });
  await change('chat.remove_message', { id: from, message_id: message.id });
}
