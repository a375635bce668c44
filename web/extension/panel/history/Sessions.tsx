import type { PanelState, SessionView } from '../../shared/panel-port';
import { isOutsideSession } from '../../shared/session-name';
import { text } from '../../shared/text';
import { tell, usePanelState } from '../state/worker';
import { TabRow } from '../ui/TabRow';
import { OfferBar } from './OfferBar';

/** Agents that drive this browser through the CLI or MCP. */
export function Sessions({ state }: { state: PanelState }) {
  const { offered, status } = state;
  const idle = !state.sessions.some(({ name }) => isOutsideSession(name));
  return (
    <section className="stack tight">
      <h2 className="caption">{text('outsideAgents')}</h2>
      {idle && <p className="muted">{text('noOutsideAgents')}</p>}
      <OutsideSessions state={state} />
      {offered.length > 0 && (
        <section className="card">
          <h2>{text('offeredTitle')}</h2>
          <p className="muted">{text('offeredBody')}</p>
          {offered.map((tab) => (
            <div className="row" key={tab.id}>
              <TabRow tab={tab} />
              <button type="button" onClick={() => tell({ type: 'offer', tab: tab.id, offered: false })}>
                {text('withdraw')}
              </button>
            </div>
          ))}
        </section>
      )}
      {status.kind === 'connected' && <OfferBar state={state} />}
    </section>
  );
}

export function OutsideSessions({ state: { sessions, prompts } }: { state: PanelState }) {
  return sessions
    .filter(({ name }) => isOutsideSession(name))
    .map((session) => (
      <SessionCard
        key={session.name}
        session={session}
        waiting={prompts.some((prompt) => prompt.session === session.name)}
      />
    ));
}

const TONES = { stopped: 'plain', notConnected: 'warn', waiting: 'warn', working: 'busy' };

interface CardProps {
  session: SessionView;
  title?: string;
  waiting: boolean;
}

export function SessionCard({ session: { name, stopped, tabs }, title = name, waiting }: CardProps) {
  const online = usePanelState()?.status.kind === 'connected';
  const phase = stopped ? 'stopped' : !online ? 'notConnected' : waiting ? 'waiting' : 'working';
  return (
    <section className="card" aria-label={title}>
      <div className="row">
        <div className="lines">
          <h2 className="clip">{title}</h2>
          <span className={`status ${TONES[phase]}`} role="status">
            {text(phase)}
          </span>
        </div>
        <button
          type="button"
          className={stopped ? 'primary' : 'danger'}
          onClick={() => tell({ type: 'stop', session: name, stopped: !stopped })}
        >
          {text(stopped ? 'allow' : 'stop')}
        </button>
      </div>
      {stopped && <p className="muted">{text('stoppedBody')}</p>}
      {tabs.map((tab) => (
        <TabRow key={tab.id} tab={tab} note={tab.borrowed ? text('borrowed') : undefined} />
      ))}
    </section>
  );
}
