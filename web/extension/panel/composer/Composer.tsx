import { ArrowUp, Paperclip, Pause, Square, Video } from 'lucide-react';
import { type KeyboardEvent, useRef } from 'react';
import type { ChatOptions, Conversation, SendMode } from '../../../protocol/chat';
import type { PanelState } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { PickButton, Picks } from '../picker/Picks';
import { picks } from '../picker/picks';
import { useMissingArguments } from '../skills/MissingArguments';
import { useSkillMenu } from '../skills/SkillMenu';
import { isActive } from '../state/conversation';
import { call } from '../state/daemon';
import { type Draft, draftOf, editDraft } from '../state/drafts';
import { useFrontPage } from '../state/front-page';
import { useAction } from '../state/queries';
import { sendDraft } from '../state/send';
import { useStore } from '../state/store';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { Attachments, useDroppedFiles, withFiles } from './Attachments';
import { OptionsBar } from './OptionsBar';

const INPUT_METHOD_KEY = 229;

interface Props {
  /** Absent until the first message. */
  conversation?: Conversation;
  defaults: ChatOptions;
  state: PanelState;
}

export function Composer({ conversation, defaults, state }: Props) {
  const id = conversation?.id ?? null;
  const [draft, front, picker] = [useStore(draftOf(id)), useFrontPage(), useRef<HTMLInputElement>(null)];
  const [sending, other] = [useAction(), useAction()];
  const edit = (change: Partial<Draft>) => editDraft(id, change);
  const addFiles = (files: File[]) =>
    other.run(async () => edit({ files: await withFiles(() => draftOf(id).get().files, files) }));
  const dragging = useDroppedFiles(addFiles);
  const [skills, missing] = [useSkillMenu(id, draft.text, front?.url), useMissingArguments(id)];

  const running = !!conversation && isActive(conversation.state);
  const recovering = conversation?.state === 'unknown';
  // A page goes along by itself only if it is news: not one that was just sent, nor one that an agent works in.
  const request = conversation?.request;
  const lastSent = (request?.ending?.evidence ?? request?.evidence)?.sent_with?.url;
  const held = state.sessions.some(({ tabs }) => tabs.some((tab) => tab.id === front?.id));
  // Attaching lends the tab, which picking an element must not do.
  const picked = useStore(picks).list.length > 0;
  const attached = draft.page ?? (!held && !picked && (!conversation || (!!lastSent && lastSent !== front?.url)));

  const isEmpty = draft.text.trim() === '';
  const canSend = !isEmpty && !sending.pending;
  const send = (mode: SendMode = 'queue') =>
    canSend &&
    sending.run(() =>
      missing.sendOrAsk(() => sendDraft(id, recovering ? 'recover' : mode, attached ? front?.id : undefined)),
    );
  const onKeyDown = (event: KeyboardEvent) => {
    // Some input methods end the composition just before the key that ended it arrives.
    const composing = event.nativeEvent.isComposing || event.keyCode === INPUT_METHOD_KEY;
    if (composing || skills.takesKey(event) || event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    void send(running && (event.ctrlKey || event.metaKey) ? 'stop_and_send' : 'queue');
  };
  const steer = (method: 'chat.pause' | 'chat.stop') => () => id && other.run(() => call(method, { id }));

  return (
    <>
      <Problem error={sending.error ?? other.error} />
      {draft.unconfirmed && !sending.pending && <p className="warn small">{text('unconfirmed')}</p>}
      {skills.view}
      {missing.sheet}
      <div className={`composer ${dragging ? 'dragging' : ''}`}>
        <Attachments draft={draft} page={front} attached={attached} onEdit={edit} />
        <Picks words={draft.text} />
        <textarea
          id="message"
          // biome-ignore lint/a11y/noAutofocus: The user opens the panel in order to write.
          autoFocus
          aria-label={text('message')}
          placeholder={text(
            recovering
              ? 'placeholderRecover'
              : picked
                ? 'placeholderPicked'
                : running
                  ? 'placeholderQueue'
                  : conversation
                    ? 'placeholderReply'
                    : 'placeholderNew',
          )}
          value={draft.text}
          readOnly={sending.pending}
          onChange={(event) => edit({ text: event.target.value })}
          onKeyDown={onKeyDown}
          {...skills.field}
          onPaste={(event) => {
            // A word processor adds a picture of the text that was copied.
            const { files, types } = event.clipboardData;
            if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
            event.preventDefault();
            void addFiles([...files]);
          }}
        />
        <div className="toolbar">
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              void addFiles([...(target.files ?? [])]);
              target.value = '';
            }}
          />
          <IconButton icon={Paperclip} label={text('addFiles')} onClick={() => picker.current?.click()} />
          <PickButton />
          <IconButton
            icon={Video}
            label={text('record')}
            aria-pressed={draft.record}
            onClick={() => edit({ record: !draft.record })}
          />
          <span className="grow" />
          {running && canSend && (
            <Button
              className="quiet"
              label="stopAndSend"
              title={text('stopAndSendKeys')}
              onClick={() => send('stop_and_send')}
            />
          )}
          {conversation?.state === 'running' && !canSend && (
            <IconButton icon={Pause} label={text('pause')} onClick={steer('chat.pause')} />
          )}
          {running && (
            <IconButton
              icon={Square}
              label={text('stop')}
              className={canSend ? '' : 'round'}
              onClick={steer('chat.stop')}
            />
          )}
          {(!running || canSend) && !recovering && (
            <IconButton
              icon={ArrowUp}
              label={text(running ? 'addToQueue' : 'send')}
              className="round"
              busy={sending.pending}
              unavailable={isEmpty && 'writeFirst'}
              onClick={() => send()}
            />
          )}
        </div>
        {recovering && (
          <Button
            className="primary"
            label="continueInNew"
            busy={sending.pending}
            unavailable={isEmpty && 'writeFirst'}
            onClick={() => send()}
          />
        )}
      </div>
      <OptionsBar conversation={conversation} defaults={defaults} />
    </>
  );
}
