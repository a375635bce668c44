import { SlidersHorizontal } from 'lucide-react';
import { useEffect } from 'react';
import type { ChatOptions, Conversation, Permission } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { isActive } from '../state/conversation';
import { call } from '../state/daemon';
import { draftOf, editDraft } from '../state/drafts';
import { change, useAction } from '../state/queries';
import { useStore } from '../state/store';
import { optionsSheet } from '../state/view';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { ModelButton } from './ModelButton';
import { ModelForm } from './ModelForm';
import { OptionsForm, PermissionChoices } from './OptionsForm';

/**
 * Before the first message, the model is saved as the default, since people expect it to stay.
 * Rights are not: they belong to the draft, and so to this conversation alone.
 */
export function OptionsBar({ conversation, defaults }: { conversation?: Conversation; defaults: ChatOptions }) {
  const sheet = useStore(optionsSheet);
  useEffect(() => () => optionsSheet.set(undefined), []);
  const [draft, action] = [useStore(draftOf(null)), useAction()];
  const options = conversation?.options ?? { ...defaults, ...draft.options };
  const locked = !!conversation && (isActive(conversation.state) || conversation.state === 'unknown');
  const close = () => optionsSheet.set(undefined);

  const setModel = (next: ChatOptions) =>
    conversation
      ? call('chat.set_options', { id: conversation.id, options: next })
      : change('settings.update', { defaults: next });
  const setRights = async (next: ChatOptions) =>
    conversation
      ? call('chat.set_options', { id: conversation.id, options: { ...options, ...next }, reset: true })
      : editDraft(null, { options: { ...draft.options, ...next } });

  return (
    <>
      <fieldset className="toolbar options" disabled={locked} title={locked ? text('optionsLocked') : undefined}>
        <ModelButton options={options} locked={locked} onClick={() => optionsSheet.set('model')} />
        <span className="grow" />
        <select
          id="permission"
          className="quiet"
          aria-label={text('permission')}
          value={options.permission ?? 'auto'}
          onChange={({ target }) => action.run(() => setRights({ permission: target.value as Permission }))}
        >
          <PermissionChoices />
        </select>
        <IconButton
          icon={SlidersHorizontal}
          label={text('options')}
          unavailable={locked && 'optionsLocked'}
          onClick={() => optionsSheet.set('options')}
        />
      </fieldset>
      <Problem error={action.error} />
      {sheet === 'model' && (
        <Sheet title={text('agentAndModel')} onClose={close}>
          <ModelForm
            draft={`model:${conversation?.id ?? 'default'}`}
            options={options}
            onSave={(next) => setModel(next).then(close)}
          />
        </Sheet>
      )}
      {sheet === 'options' && (
        <Sheet title={text('options')} onClose={close}>
          <OptionsForm
            draft={`options:${conversation?.id ?? 'new'}`}
            options={options}
            onSave={(next) => setRights(next).then(close)}
          />
        </Sheet>
      )}
    </>
  );
}
