import type { TabView } from '../shared/panel-port';
import { text } from '../shared/text';
import { Icon } from './Icon';
import { tell } from './worker';

/** A page can call itself anything, so its host is always shown. */
export function TabRow({ tab, note }: { tab: TabView; note?: string }) {
  const host = (URL.canParse(tab.url) && new URL(tab.url).host) || tab.url;
  return (
    <button type="button" className="tab" title={text('showTab')} onClick={() => tell({ type: 'show', tab: tab.id })}>
      <Icon name="tab" />
      <span className="lines">
        <span className="clip">{tab.title || host}</span>
        <span className="muted small">{note ? `${host} · ${note}` : host}</span>
      </span>
    </button>
  );
}
