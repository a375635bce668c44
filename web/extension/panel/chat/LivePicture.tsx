import { useEffect, useState, useSyncExternalStore } from 'react';
import { text } from '../../shared/text';
import { connection } from '../state/daemon';
import { useStore } from '../state/store';
import { tell, usePanelState } from '../state/worker';

/** The tab that a running request works in. The daemon takes pictures only while this is on screen. */
export function LivePicture({ id }: { id: string }) {
  const client = useStore(connection);
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  const [picture, setPicture] = useState<{ jpeg: string; tab?: string | null }>();
  const tabs = usePanelState()?.sessions.flatMap((session) => session.tabs);
  useEffect(() => {
    if (!client || isHidden) return;
    const abort = new AbortController();
    client
      .call(
        'chat.watch_tab',
        { id },
        { signal: abort.signal, onEvent: (event) => event.type === 'picture' && setPicture(event.data) },
      )
      .catch(() => {});
    return () => abort.abort();
  }, [client, id, isHidden]);
  if (!picture || !client) return null;

  const image = <img src={`data:image/jpeg;base64,${picture.jpeg}`} alt={text('livePicture')} />;
  const tab = tabs?.find((each) => String(each.id) === picture.tab);
  // It is in another browser.
  if (!tab) return <div className="live">{image}</div>;
  return (
    <button
      type="button"
      className="live"
      title={text('showAgentTab')}
      onClick={() => tell({ type: 'show', tab: tab.id })}
    >
      {image}
      <span className="clip small muted">{text('goToTab', tab.title)}</span>
    </button>
  );
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}
