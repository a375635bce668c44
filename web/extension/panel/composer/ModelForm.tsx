import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { ChatOptions } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { limitsOf } from '../settings/Agents';
import { BUILTIN } from '../state/conversation';
import { change, refresh, useAction, useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { Advanced, Field, Form, Select } from '../ui/Form';
import { Problem } from '../ui/Problem';

/** No model's id has a space. */
const CUSTOM = 'a custom id';

type Who = Pick<ChatOptions, 'agent' | 'provider'>;
const keyOf = ({ agent, provider }: Who) => (provider ? `provider:${provider}` : `agent:${agent}`);

export function ModelForm({
  draft,
  options,
  onSave,
}: {
  draft: string;
  options: ChatOptions;
  onSave(options: ChatOptions): Promise<unknown>;
}) {
  const [agents, providers, reload] = [useQuery('agents.list', {}), useQuery('provider.list', {}), useAction()];
  const clis = agents.data?.agents.filter(({ id, installed }) => installed && id !== BUILTIN) ?? [];
  const choices = new Map<string, Who & { name: string }>();
  const offer = (who: Who, name?: string | null) =>
    name && name !== BUILTIN && choices.set(keyOf(who), { ...who, name });
  offer({ agent: options.agent, provider: options.provider }, options.provider ?? options.agent);
  for (const { id } of providers.data?.providers ?? []) offer({ agent: BUILTIN, provider: id }, id);
  for (const { id, name } of clis) offer({ agent: id }, name);

  const [picked, setPicked] = useState<{ who?: string; model: string }>({ model: options.model ?? '' });
  const who = choices.get(picked.who ?? '') ?? [...choices.values()][0];
  const same = !!who && keyOf(who) === keyOf(options);
  const cli = clis.find(({ id }) => id === who?.agent);
  // A provider's list is read from its saved address, so an address given apart from it has none.
  const fetched = useQuery(
    'provider.models',
    who?.provider && !(same && options.base_url) ? { id: who.provider } : null,
  );
  const models = cli?.models ?? fetched.data?.models ?? [];
  const unlisted = ![CUSTOM, '', ...models.map(({ id }) => id)].includes(picked.model);
  const efforts = models.find((model) => (picked.model ? model.id === picked.model : model.is_default))?.efforts ?? [];
  const effort = (same && options.effort) || '';

  const save = (value: (name: string) => string) =>
    onSave({
      agent: who?.agent,
      provider: who?.provider,
      model: picked.model === CUSTOM ? value('custom') : picked.model,
      effort: value('effort'),
      service_tier: value('service_tier'),
    });
  return (
    <Form draft={draft} submit="save" onSubmit={save} unavailable={!who && 'noAgentYet'}>
      <Select
        label="agent"
        name="agent"
        value={who && keyOf(who)}
        onChange={({ target }) => setPicked({ who: target.value, model: '' })}
      >
        {[...choices].map(([key, { name }]) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </Select>
      {cli?.limits && <p className="muted small">{limitsOf(cli)}</p>}
      <Select
        label="model"
        name="model"
        value={picked.model}
        onChange={({ target }) => setPicked({ ...picked, model: target.value })}
      >
        <option value="">{text('defaultModel')}</option>
        {unlisted && <option>{picked.model}</option>}
        {models.map(({ id, name }) => (
          <option key={id} value={id}>
            {name ?? id}
          </option>
        ))}
        <option value={CUSTOM}>{text('customModel')}</option>
      </Select>
      {picked.model === CUSTOM && <Field label="customModel" name="custom" required />}
      <div className="row">
        <p className="grow muted small">{text('listedModels')}</p>
        <Button
          className="quiet"
          icon={RefreshCw}
          label="reloadModels"
          busy={reload.pending}
          onClick={() =>
            reload.run(async () => (cli ? change('agents.list', { id: cli.id, reload: true }) : refresh()))
          }
        />
      </div>
      <Problem error={reload.error ?? fetched.error ?? agents.error} />
      {efforts.length > 0 && (
        <Select key={picked.who} label="effort" name="effort" defaultValue={effort}>
          <option value="">{text('usual')}</option>
          {[...new Set([...efforts, effort])].filter(Boolean).map((each) => (
            <option key={each}>{each}</option>
          ))}
        </Select>
      )}
      {(efforts.length === 0 || who?.agent === 'codex') && (
        <Advanced>
          {efforts.length === 0 && (
            <Field key={picked.who} label="effort" name="effort" placeholder={text('usual')} defaultValue={effort} />
          )}
          {who?.agent === 'codex' && (
            <Field
              label="serviceTier"
              name="service_tier"
              placeholder={text('usual')}
              defaultValue={options.service_tier ?? ''}
            />
          )}
        </Advanced>
      )}
    </Form>
  );
}
