import { Bell, Bot, Cable, Globe, HardDrive, KeyRound, LockKeyhole, type LucideIcon, ShieldCheck } from 'lucide-react';
import type { ComponentType } from 'react';
import type { PanelState } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { useStore } from '../state/store';
import { type SettingsSection, view } from '../state/view';
import { Disclosure } from '../ui/Disclosure';
import { Agents } from './Agents';
import { Connection } from './Connection';
import { Notifications } from './Notifications';
import { Providers } from './Providers';
import { Rights, Storage } from './Saved';
import { Secrets } from './Secrets';
import { Sites } from './Sites';

const SECTIONS: [SettingsSection, LucideIcon, ComponentType<{ state: PanelState }>][] = [
  ['connection', Cable, Connection],
  ['providers', KeyRound, Providers],
  ['agents', Bot, Agents],
  ['rights', ShieldCheck, Rights],
  ['sites', Globe, Sites],
  ['secrets', LockKeyhole, Secrets],
  ['storage', HardDrive, Storage],
  ['notifications', Bell, Notifications],
];

export function Settings({ state }: { state: PanelState }) {
  const { section } = useStore(view);
  return (
    <div className="sections">
      {SECTIONS.map(([title, Icon, Body]) => (
        <Disclosure
          key={title}
          // Without a connection, nothing else here can be read.
          open={
            title === section ||
            (Body === Connection && (state.status.kind !== 'connected' || state.pairedWith !== null))
          }
          summary={
            <>
              <Icon />
              <span className="grow">{text(title)}</span>
            </>
          }
        >
          <section className="stack body">
            <h2 className="unseen">{text(title)}</h2>
            <Body state={state} />
          </section>
        </Disclosure>
      ))}
    </div>
  );
}
