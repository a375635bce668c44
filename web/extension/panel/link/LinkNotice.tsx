import type { LinkStatus } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { tell } from '../state/worker';
import { Command } from '../ui/Command';

const WORDS = {
  no_host: { title: 'noHostTitle', body: 'noHostBody', command: 'tabhand setup', retry: 'tryAgain' },
  daemon_down: { title: 'daemonDownTitle', body: 'daemonDownBody', command: null, retry: 'start' },
  incompatible: { title: 'incompatibleTitle', body: 'incompatibleBody', command: 'tabhand setup', retry: null },
  unreachable: {
    title: 'unreachableTitle',
    body: 'unreachableBody',
    command: 'tabhand daemon start',
    retry: 'tryAgain',
  },
  revoked: { title: 'revokedTitle', body: 'revokedBody', command: 'tabhand pair', retry: null },
} as const;

/** What is wrong with the link to the daemon, and how to mend it. */
export function LinkNotice({ status, onSettings }: { status: LinkStatus; onSettings?: () => void }) {
  if (status.kind === 'connected' || status.kind === 'connecting') return null;
  const { title, body, command, retry } = WORDS[status.kind];
  const versions = status.kind === 'incompatible' ? [chrome.runtime.getManifest().version, status.daemon] : [];
  const offerPairing = onSettings && (status.kind === 'no_host' || status.kind === 'revoked');
  return (
    <section className="card" role="status">
      <h2>{text(title)}</h2>
      <p className="muted">{text(body, ...versions)}</p>
      {status.kind === 'daemon_down' && status.failure && <p className="error">{status.failure}</p>}
      {command && <Command>{command}</Command>}
      {(retry || offerPairing) && (
        <div className="actions">
          {offerPairing && (
            <button type="button" onClick={onSettings}>
              {text('useLink')}
            </button>
          )}
          {retry && (
            <button type="button" className="primary" onClick={() => tell({ type: 'wake' })}>
              {text(retry)}
            </button>
          )}
        </div>
      )}
    </section>
  );
}
