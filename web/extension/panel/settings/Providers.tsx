import { useState } from 'react';
import type { ProviderInfo } from '../../../protocol/agents';
import { text } from '../../shared/text';
import { call } from '../state/daemon';
import { change, useAction, useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { hostOf } from '../ui/format';
import { Problem } from '../ui/Problem';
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
        precious
        onRemove={() => change('provider.remove', { id })}
      >
        <Button label="test" disabled={pending} onClick={() => run(test)} />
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
