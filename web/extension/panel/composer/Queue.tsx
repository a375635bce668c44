import { Paperclip, Pencil, Play, X } from 'lucide-react';
import { useState } from 'react';
import type { Conversation, Message } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { isActive } from '../state/conversation';
import { call } from '../state/daemon';
import { useAction } from '../state/queries';
import { forgetTyped, useHasTyped } from '../state/typed';
import { Button } from '../ui/Button';
import { confirmed } from '../ui/confirm';
import { Form } from '../ui/Form';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';

export function Queue({ conversation: { id, state, queue, queue_paused } }: { conversation: Conversation }) {
  const { run, error } = useAction();
  // The editor outlives its message's turn, so that the words are not lost if that comes meanwhile.
  const [editing, setEditing] = useState<Message>();
  const resumable = queue_paused && !isActive(state) && state !== 'unknown';
  return (
    <>
      {queue.length > 0 && (
        <section className="queue" aria-label={text('queue')}>
          <div className="row">
            <span className="grow muted small">
              {text(queue_paused ? 'queuePaused' : 'queued', String(queue.length))}
            </span>
            {resumable && (
              <Button
                className="quiet"
                icon={Play}
                label="resumeQueue"
                onClick={() => run(() => call('chat.resume', { id }))}
              />
            )}
          </div>
          {queue.map((message) => (
            <div className="toolbar" key={message.id}>
              <span className="grow clip">{message.text}</span>
              {message.images.length + (message.files?.length ?? 0) + (message.elements?.length ?? 0) > 0 && (
                <Paperclip className="muted" role="img" aria-hidden={false} aria-label={text('withAttachments')} />
              )}
              <EditMark message={message} />
              <IconButton icon={Pencil} label={text('editMessage')} onClick={() => setEditing(message)} />
              <IconButton icon={X} label={text('removeMessage')} onClick={() => run(() => removeQueued(id, message))} />
            </div>
          ))}
          <Problem error={error} />
        </section>
      )}
      {editing && (
        <Sheet title={text('editMessage')} onClose={() => setEditing(undefined)}>
          <Form
            draft={`queued:${editing.id}`}
            submit="save"
            onSubmit={async (value) => {
              await call('chat.edit_message', { id, message_id: editing.id, text: value('text') });
              setEditing(undefined);
            }}
          >
            <textarea
              name="text"
              data-autofocus
              required
              aria-label={text('message')}
              defaultValue={editing.text}
              ref={caretAtEnd}
            />
          </Form>
        </Sheet>
      )}
    </>
  );
}

export async function removeQueued(id: string, message: Message): Promise<void> {
  await confirmed({
    title: text('removeQueuedTitle'),
    quote: message.text,
    lines: [text('removeQueuedBody')],
    yes: 'remove',
  });
  await call('chat.remove_message', { id, message_id: message.id });
  forgetTyped(`queued:${message.id}`);
}

function EditMark({ message }: { message: Message }) {
  return useHasTyped(`queued:${message.id}`) && <span className="skill-mark">{text('notSaved')}</span>;
}

function caretAtEnd(field: HTMLTextAreaElement | null): void {
  field?.setSelectionRange(field.value.length, field.value.length);
}
