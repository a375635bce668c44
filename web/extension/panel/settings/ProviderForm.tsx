import { useState } from 'react';
import { Refused } from '../../shared/daemon-client';
import { text } from '../../shared/text';
import { BUILTIN } from '../state/conversation';
import { call } from '../state/daemon';
import { refresh, useQuery } from '../state/queries';
import { Disclosure } from '../ui/Disclosure';
import { Field, Form, Select, type Values } from '../ui/Form';

/** The key goes straight to the daemon, and is kept only if the provider accepts it. */
export function ProviderForm({ makeDefault = false }: { makeDefault?: boolean }) {
  const { providers = [], kinds = [] } = useQuery('provider.list', {}).data ?? {};
  const [picked, setPicked] = useState<string>();
  const kind = kinds.find(({ id }) => id === picked) ?? kinds[0];
  if (!kind) return null;

  const save = async (value: Values, form: HTMLFormElement) => {
    const id = value('name') || kind.id;
    // Trying a new key under a name in use would overwrite one that works.
    if (providers.some((provider) => provider.id === id)) throw new Error(text('providerExists', id));
    const [key, base_url, model] = ['key', 'base_url', 'model'].map((name) => value(name) || null);
    await call('provider.add', { id, kind: kind.id, key, base_url, model });
    try {
      await call('provider.models', { id }).catch((error) => {
        // Some servers have no list of models. The first task then tests the key.
        if (!(model && error instanceof Refused && !['model_auth', 'model_unreachable'].includes(error.failure.code)))
          throw error;
      });
    } catch (error) {
      await call('provider.remove', { id });
      throw error;
    }
    if (makeDefault) await call('settings.update', { defaults: { agent: BUILTIN, provider: id } });
    for (const input of form.querySelectorAll('input')) input.value = '';
    refresh();
  };
  const address = (
    <Field
      label="baseUrl"
      name="base_url"
      type="url"
      required={!kind.base_url}
      placeholder={kind.base_url ?? 'https://…/v1'}
    />
  );
  return (
    <Form submit="testAndSave" onSubmit={save}>
      <Select label="provider" name="kind" value={kind.id} onChange={({ target }) => setPicked(target.value)}>
        {kinds.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
      {!kind.base_url && address}
      <Field label="apiKey" name="key" type="password" required={kind.needs_key} help="apiKeyHelp" />
      <Disclosure className="stack" holdsFields summary={text('more')}>
        {kind.base_url && address}
        <Field label="model" name="model" placeholder={text('defaultModel')} />
        <Field label="nameField" name="name" placeholder={kind.id} />
      </Disclosure>
    </Form>
  );
}
