import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { AgentInfo, ConfigChange, ConfigureAgent } from '../../../protocol/agents';
import { type TextKey, text } from '../../shared/text';
import { ModelForm } from '../composer/ModelForm';
import { BUILTIN } from '../state/conversation';
import { call } from '../state/daemon';
import { change, useAction, useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { Field, Form } from '../ui/Form';
import { Scrollable } from '../ui/Markdown';
import { FailureText, Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { Status, type Tone } from '../ui/Status';

/** What an agent CLI can still do beside Tabhand's tools. */
export function limitsOf({ id, limits }: Pick<AgentInfo, 'id' | 'limits'>): string | null | undefined {
  return limits && id === 'codex' ? text('codexLimits') : limits;
}

export function agentStatus({ installed, supported, logged_in, problem }: AgentInfo): [TextKey, Tone] {
  if (!installed) return ['agentMissing', 'plain'];
  if (!supported) return ['agentUnsupported', 'warn'];
  if (logged_in === false) return ['agentLoggedOut', 'warn'];
  if (problem) return ['agentProblem', 'warn'];
  return logged_in ? ['agentLoggedIn', 'good'] : ['agentInstalled', 'plain'];
}

export function Agents() {
  const [{ data, error }, discover] = [useQuery('agents.list', {}), useAction()];
  const [open, setOpen] = useState<AgentInfo | 'default'>();
  const close = () => setOpen(undefined);
  if (!data) return error ? <Problem error={error} /> : <p className="muted">{text('lookingForAgents')}</p>;
  const { agent, provider, model } = data.defaults;
  return (
    <>
      <div className="row">
        <div className="lines">
          <span>{text('defaultAgent')}</span>
          <span className="muted small">
            {[provider ?? agent, model ?? text('defaultModel')].filter(Boolean).join(' · ')}
          </span>
        </div>
        <Button label="changeDefault" onClick={() => setOpen('default')} />
      </div>
      {data.agents
        .filter(({ id }) => id !== BUILTIN)
        .map((cli) => (
          <div className="item" key={cli.id}>
            <div className="lines">
              <span>
                {cli.name} <span className="muted small">{cli.version}</span>
              </span>
              <Status is={agentStatus(cli)} />
            </div>
            {cli.installed && (
              <Button label="configure" aria-label={text('configureNamed', cli.name)} onClick={() => setOpen(cli)} />
            )}
          </div>
        ))}
      <Button
        icon={RefreshCw}
        label="discover"
        busy={discover.pending}
        onClick={() => discover.run(() => change('agents.list', { reload: true }))}
      />
      <Problem error={discover.error} />
      {open && (
        <Sheet title={open === 'default' ? text('defaultAgent') : open.name} onClose={close}>
          {open === 'default' ? (
            <ModelForm
              draft="model:default"
              options={data.defaults}
              onSave={(defaults) => change('settings.update', { defaults }).then(close)}
            />
          ) : (
            <Configure agent={open} />
          )}
        </Sheet>
      )}
    </>
  );
}

/** Changes an agent CLI's own file. Only the change that was previewed can be applied. */
function Configure({ agent: { id, path, limits, problem } }: { agent: AgentInfo }) {
  const [shown, setShown] = useState<ConfigChange & { previewed?: ConfigureAgent }>();
  const { run, pending, error } = useAction();
  const preview = async (previewed: ConfigureAgent) =>
    setShown({ ...(await call('agents.configure', previewed)), previewed });
  const apply = shown?.diff ? shown.previewed : undefined;
  return (
    <>
      <p className="muted small">{path}</p>
      {problem && <FailureText failure={problem} />}
      {limits && <p className="small">{limitsOf({ id, limits })}</p>}
      <p className="muted small">{text('configureBody')}</p>
      <Form
        draft={`configure:${id}`}
        submit="preview"
        onSubmit={(value) => preview({ id, model: value('model') || null, effort: value('effort') || null })}
      >
        <Field label="model" name="model" onInput={() => setShown(undefined)} />
        <Field label="effort" name="effort" onInput={() => setShown(undefined)} />
      </Form>
      {shown && (
        <div className="stack tight" role="status">
          <p className="small">
            {text(!shown.diff ? 'configSame' : shown.written ? 'configWritten' : 'configPreview', shown.path)}
          </p>
          {shown.diff && <ChangedLines diff={shown.diff} />}
          {shown.kept.length > 0 && <p className="small">{text('configKept', shown.kept.join(', '))}</p>}
        </div>
      )}
      <Problem error={error} />
      <div className="actions">
        <Button
          label="restoreConfig"
          busy={pending}
          onClick={() => run(async () => setShown(await change('agents.restore', { id })))}
        />
        {apply && (
          <Button
            label="apply"
            className="primary"
            busy={pending}
            onClick={() => run(async () => setShown(await change('agents.configure', { ...apply, apply: true })))}
          />
        )}
      </div>
    </>
  );
}

/** Without the diff's header, since the file is named above it. */
function ChangedLines({ diff }: { diff: string }) {
  const lines = diff
    .split('\n')
    .slice(2)
    .filter((line) => /^[+-]/.test(line));
  return (
    <Scrollable className="verbatim">
      {lines.map((line, index) => (
        <p key={index} className={line.startsWith('+') ? 'good' : 'bad'}>
          {line}
        </p>
      ))}
    </Scrollable>
  );
}
