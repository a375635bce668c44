import type { PanelState } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { useFrontPage } from '../state/front-page';
import { tell } from '../state/worker';
import { TabRow } from '../ui/TabRow';

/** Lets the user hand over the tab that they are looking at, so that no question is needed. */
export function OfferBar({ state }: { state: PanelState }) {
  const { id, title = '', url = '' } = useFrontPage() ?? {};
  const taken = [...state.offered, ...state.sessions.flatMap(({ tabs }) => tabs)];
  if (id === undefined || taken.some((tab) => tab.id === id)) return null;
  return (
    <div className="row">
      <TabRow tab={{ id, title, url }} />
      <button type="button" onClick={() => tell({ type: 'offer', tab: id, offered: true })}>
        {text('offer')}
      </button>
    </div>
  );
}
