import { useState } from 'react';
import { text } from '../../shared/text';
import { BUILTIN } from '../state/conversation';
import { call } from '../state/daemon';
import { refresh, useQuery } from '../state/queries';
import { confirmed } from '../ui/confirm';
import { Disclosure } from '../ui/Disclosure';
import { Field, Form, Select, type Values } from '../ui/Form';

interface Props {
  makeDefault?: boolean;
  firstKind?: string | null;
  onSaved?(): void;
}

/** The key goes straight to the daemon, and is kept only if the provider accepts it. */
export function ProviderForm({ makeDefault = false, firstKind, onSaved }: Props) {
  const { providers = [], kinds = [] } = useQuery('provider.list', {}).data ?? {};
  const [picked, setPicked] = useState(firstKind);
  const kind = kinds.find(({ id }) => id === picked) ?? kinds[0];
  if (!kind) return null;

  const save = async (value: Values, form: HTMLFormElement) => {
    const id = value('name') || kind.id;
    if (providers.some((provider) => provider.id === id)) {
      await confirmed({ title: text('replaceTitle', id), lines: [text('providerExists')], yes: 'replace' });
    }
    const [key, base_url, model] = ['key', 'base_url', 'model'].map((name) => value(name) || null);
    await call('provider.add', { id, kind: kind.id, key, base_url, model, verify: true });
    if (makeDefault) await call('settings.update', { defaults: { agent: BUILTIN, provider: id } });
    for (const input of form.querySelectorAll('input')) input.value = '';
    refresh();
    onSaved?.();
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
    <Form draft="provider" submit="testAndSave" onSubmit={save}>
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
