import type { AgentInfo } from '../../../protocol/agents';
import { Refused } from '../../shared/daemon-client';
import { text } from '../../shared/text';
import { agentStatus } from '../settings/Agents';
import { ProviderForm } from '../settings/ProviderForm';
import { BUILTIN } from '../state/conversation';
import { call } from '../state/daemon';
import { change, useAction, useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { Problem } from '../ui/Problem';
import { Status } from '../ui/Status';

/** Shown until there is someone to answer. */
export function FirstRun() {
  const { data, error } = useQuery('agents.list', {});
  const action = useAction();
  const found = data?.agents.filter((agent) => (agent.id === BUILTIN ? agent.provider : agent.installed));
  return (
    <>
      <section className="welcome">
        <img src="/icons/128.png" alt="" width="44" height="44" />
        <h2>{text('firstRunTitle')}</h2>
        <p className="muted">{text('firstRunBody')}</p>
      </section>
      <section className="card">
        <h2>{text('installedAgents')}</h2>
        {!found?.length && !error && <p className="muted">{text(found ? 'noAgentsFound' : 'lookingForAgents')}</p>}
        {found?.map((agent) => (
          <div className="row" key={agent.id}>
            <div className="lines">
              <span>{agent.provider ?? agent.name}</span>
              <Status is={agentStatus(agent)} />
            </div>
            <Button label="testAndUse" busy={action.pending} onClick={() => action.run(() => testAndUse(agent))} />
          </div>
        ))}
        <Problem error={action.error ?? error} />
      </section>
      <section className="card">
        <h2>{text('useOwnKey')}</h2>
        <ProviderForm makeDefault />
      </section>
    </>
  );
}

async function testAndUse({ id, name, provider }: AgentInfo): Promise<void> {
  const [agent] = (await call('agents.list', { id, reload: true })).agents;
  if (agent?.problem) throw new Refused(agent.problem);
  if (!agent?.supported || agent.logged_in === false) throw new Error(text('logInFirst', name));
  await change('settings.update', { defaults: { agent: id, provider } });
}
