import type { PanelState, SessionView } from '../shared/panel-port';
import { text } from '../shared/text';
import { Command } from './Command';
import { TabRow } from './TabRow';
import { tell } from './worker';

export function Activity({ state }: { state: PanelState }) {
  const { sessions, offered, prompts, status } = state;
  const idle = sessions.length + offered.length + prompts.length === 0;
  if (idle && status.kind === 'connected') return <Empty />;
  return (
    <>
      {sessions.map((session) => (
        <SessionCard
          key={session.name}
          session={session}
          waiting={prompts.some((prompt) => prompt.session === session.name)}
        />
      ))}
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
    </>
  );
}

function Empty() {
  return (
    <section className="empty">
      <img src="/icons/128.png" alt="" width="48" height="48" />
      <h2>{text('emptyTitle')}</h2>
      <p className="muted">{text('emptyBody')}</p>
      <Command>tabhand open example.com</Command>
    </section>
  );
}

function SessionCard({ session: { name, stopped, tabs }, waiting }: { session: SessionView; waiting: boolean }) {
  const phase = stopped ? 'stopped' : waiting ? 'waiting' : 'working';
  return (
    <section className="card" aria-label={name}>
      <div className="row">
        <div className="lines">
          <h2 className="clip">{name}</h2>
          <span className={`phase ${phase}`} role="status">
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
