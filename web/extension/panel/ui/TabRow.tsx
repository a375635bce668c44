import { AppWindow } from 'lucide-react';
import type { TabView } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { tell } from '../state/worker';
import { hostOf } from './format';

/** A page can call itself anything, so its host is always shown. */
export function TabRow({ tab, note }: { tab: TabView; note?: string }) {
  const host = hostOf(tab.url);
  return (
    <button type="button" className="tab" title={text('showTab')} onClick={() => tell({ type: 'show', tab: tab.id })}>
      <AppWindow />
      <span className="lines">
        <span className="clip">{tab.title || host}</span>
        <span className="muted small">{note ? `${host} · ${note}` : host}</span>
      </span>
    </button>
  );
}
