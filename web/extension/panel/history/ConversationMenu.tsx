import { Archive, ArchiveRestore, FileJson, FileText, Pencil, Star, StarOff, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Conversation, ExportFormat, UpdateChat } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { isActive } from '../state/conversation';
import { call } from '../state/daemon';
import { clearDraft } from '../state/drafts';
import { saveAs } from '../state/files';
import { change, useAction } from '../state/queries';
import { notice, openConversation, view } from '../state/view';
import { Button } from '../ui/Button';
import { Field, Form } from '../ui/Form';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';

interface Props {
  conversation: Conversation;
  onClose(): void;
}

export function ConversationMenu({ conversation, onClose }: Props) {
  const { id, title, starred, archived_at } = conversation;
  const [[step, setStep], { run, error }] = [useState<'rename' | 'delete'>(), useAction()];
  const update = (changes: Omit<UpdateChat, 'id'>) => change('chat.update', { id, ...changes }).then(onClose);
  const save = async (format: ExportFormat) => {
    saveAs(`${title}.${format === 'json' ? 'json' : 'md'}`, (await call('chat.export', { id, format })).text);
    onClose();
  };
  return (
    <Sheet key={step} title={step === 'delete' ? text('deleteTitle') : title} onClose={onClose}>
      {step === 'rename' && (
        <Form draft={`title:${id}`} submit="save" onSubmit={(value) => update({ title: value('title') })}>
          <Field label="titleField" name="title" required data-autofocus defaultValue={title} />
        </Form>
      )}
      {step === 'delete' && <ConfirmDelete conversation={conversation} onClose={onClose} />}
      {!step && (
        <div className="menu">
          <Button icon={Pencil} label="rename" onClick={() => setStep('rename')} />
          <Button
            icon={starred ? StarOff : Star}
            label={starred ? 'unstar' : 'star'}
            onClick={() => run(() => update({ starred: !starred }))}
          />
          <Button
            icon={archived_at ? ArchiveRestore : Archive}
            label={archived_at ? 'restore' : 'archive'}
            onClick={() => run(() => update({ archived: !archived_at }))}
          />
          <Button icon={FileText} label="exportMarkdown" onClick={() => run(() => save('markdown'))} />
          <Button icon={FileJson} label="exportJson" onClick={() => run(() => save('json'))} />
          <Button icon={Trash2} label="deleteEllipsis" className="danger" onClick={() => setStep('delete')} />
          <Problem error={error} />
        </div>
      )}
    </Sheet>
  );
}

function ConfirmDelete({ conversation: { id, title, state }, onClose }: Props) {
  const { run, pending, error } = useAction();
  const remove = async () => {
    const { remaining } = await change('chat.delete', { id });
    clearDraft(id);
    onClose();
    if (view.get().conversation === id) openConversation(null, view.get().screen);
    if (remaining.length > 0) notice.set(`${text('deleteRemaining')}\n${remaining.join('\n')}`);
  };
  return (
    <>
      <blockquote className="clamp">{title}</blockquote>
      <p>{text('deleteBody')}</p>
      {isActive(state) && <p className="warn">{text(pending ? 'stateStopRequested' : 'deleteRunning')}</p>}
      <Problem error={error} />
      <div className="actions">
        <Button label="helpCancel" data-autofocus onClick={onClose} />
        <Button
          label={isActive(state) ? 'stopAndDelete' : 'delete'}
          className="danger"
          busy={pending}
          onClick={() => run(remove)}
        />
      </div>
    </>
  );
}
