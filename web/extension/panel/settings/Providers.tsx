import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import type { ProviderInfo } from '../../../protocol/agents';
import type { ChatOptions } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { call } from '../state/daemon';
import { countConversations, schedulesThat } from '../state/dependents';
import { change, useAction, useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { count, hostOf } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { changeKey } from './ChangeKey';
import { Item } from './Item';
import { ProviderForm } from './ProviderForm';

export function Providers() {
  const { data, error } = useQuery('provider.list', {});
  return (
    <>
      {data?.providers.map((provider) => (
        <Provider key={provider.id} provider={provider} />
      ))}
      <Problem error={error} />
      <h3>{text('addProvider')}</h3>
      <ProviderForm />
    </>
  );
}

function Provider({ provider: { id, key, base_url } }: { provider: ProviderInfo }) {
  const [[models, setModels], { run, pending, error }] = [useState<number>(), useAction()];
  const test = async () => {
    setModels(undefined);
    setModels((await call('provider.models', { id })).models.length);
  };
  const place = text(key === 'keychain' ? 'inKeychain' : key ? 'encrypted' : 'noKey');
  return (
    <div className="stack tight">
      <Item
        name={id}
        note={base_url ? `${hostOf(base_url)} · ${place}` : place}
        whatGoes={() => whatUses(id)}
        onRemove={() => change('provider.remove', { id })}
      >
        <IconButton icon={KeyRound} label={text('changeKey')} onClick={() => changeKey(id)} />
        <Button label="test" busy={pending} onClick={() => run(test)} />
      </Item>
      {models !== undefined && (
        <p className="small" role="status">
          {text('modelsListed', String(models))}
        </p>
      )}
      <Problem error={error} />
    </div>
  );
}

async function whatUses(id: string): Promise<(string | false)[]> {
  const uses = ({ options }: { options: ChatOptions }) => options.provider === id;
  const conversations = (await countConversations(false, uses)) + (await countConversations(true, uses));
  return [
    text('keyGoes'),
    conversations > 0 && text('conversationsUseIt', count(conversations)),
    await schedulesThat(uses),
  ];
}
