// The sections that edit the daemon's settings.
import { useState } from 'react';
import type { ChatOptions } from '../../../protocol/chat';
import type { UpdateSettings } from '../../../protocol/settings';
import { text } from '../../shared/text';
import { OptionsForm } from '../composer/OptionsForm';
import { countConversations } from '../state/dependents';
import { change, useQuery } from '../state/queries';
import { confirmed } from '../ui/confirm';
import { Field, Form } from '../ui/Form';
import { count } from '../ui/format';
import { Problem } from '../ui/Problem';
import { StepTime } from './StepTime';

function useSettings() {
  const { data, error } = useQuery('settings.get', {});
  const [saved, setSaved] = useState(false);
  const save = async (update: UpdateSettings) => {
    setSaved(false);
    await change('settings.update', update);
    setSaved(true);
  };
  const outcome = error ? (
    <Problem error={error} />
  ) : (
    <p className="good small" role="status">
      {saved && text('saved')}
    </p>
  );
  return { settings: data, save, outcome };
}

/** With no list of tools, an unticked box is the usual state. Saved as a ban, it would override a later `--tools eval`. */
function withoutIdleBans(options: ChatOptions): ChatOptions {
  if (options.tools) return options;
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [name, value === false ? null : value]));
}

export function Rights() {
  const { settings, save, outcome } = useSettings();
  const defaults = settings?.defaults ?? {};
  return (
    <>
      <p className="muted">{text('rightsBody')}</p>
      {settings && (
        <OptionsForm
          draft="rights"
          options={defaults}
          onSave={(next) => save({ defaults: { ...defaults, ...withoutIdleBans(next) }, reset_defaults: true })}
        />
      )}
      {outcome}
      <StepTime />
    </>
  );
}

const DAY_MS = 86_400_000;

async function confirmDeletion(days: number): Promise<void> {
  const before = Date.now() - days * DAY_MS;
  const going = await countConversations(true, ({ starred, archived_at }) => !starred && (archived_at ?? 0) <= before);
  if (going === 0) return;
  await confirmed({
    title: text('deleteNowTitle', count(going)),
    lines: [text('deleteNowBody', count(days))],
    yes: 'delete',
  });
}

function deletionAfter(days: string): UpdateSettings {
  return days ? { keep_archived_days: Number(days) } : { delete_archived: false };
}

export function Storage() {
  const { settings, save, outcome } = useSettings();
  return (
    <>
      {settings && (
        <Form
          draft="storage"
          submit="save"
          onSubmit={async (value) => {
            if (value('days')) await confirmDeletion(Number(value('days')));
            await save({ storage_budget_mb: Number(value('budget')), ...deletionAfter(value('days')) });
          }}
        >
          <Field
            label="budget"
            name="budget"
            type="number"
            min={1}
            required
            help="budgetHelp"
            defaultValue={settings.storage_budget_mb}
          />
          <Field
            label="keepDays"
            name="days"
            type="number"
            min={1}
            help="keepDaysHelp"
            defaultValue={settings.delete_archived ? settings.keep_archived_days : ''}
          />
        </Form>
      )}
      {outcome}
    </>
  );
}
