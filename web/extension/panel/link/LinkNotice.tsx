import type { LinkStatus } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { tell } from '../state/worker';
import { Button } from '../ui/Button';
import { Command } from '../ui/Command';

const wake = () => tell({ type: 'wake' });

const WORDS = {
  no_host: { title: 'noHostTitle', body: 'noHostBody', cure: ['tryAgain', wake] },
  daemon_down: { title: 'daemonDownTitle', body: 'daemonDownBody', cure: ['start', wake] },
  incompatible: {
    title: 'incompatibleTitle',
    body: 'incompatibleBody',
    cure: ['reloadExtension', () => chrome.runtime.reload()],
  },
  unreachable: { title: 'unreachableTitle', body: 'unreachableBody', cure: ['tryAgain', wake] },
  revoked: { title: 'revokedTitle', body: 'revokedBody', cure: null },
} as const;

/** What is wrong with the link to the daemon, and how to mend it. */
export function LinkNotice({ status, onSettings }: { status: LinkStatus; onSettings?: () => void }) {
  if (status.kind === 'connected' || status.kind === 'connecting') return null;
  const { title, body, cure } = WORDS[status.kind];
  const versions = status.kind === 'incompatible' ? [chrome.runtime.getManifest().version, status.daemon] : [];
  const offerPairing = onSettings && (status.kind === 'no_host' || status.kind === 'revoked');
  return (
    <section className="card" role="status">
      <h2>{text(title)}</h2>
      <p className="muted">{text(body, ...versions)}</p>
      {'failure' in status && status.failure && <p className="error">{status.failure}</p>}
      {/* Tabhand is not installed yet, and so can do nothing by itself. */}
      {status.kind === 'no_host' && <Command>tabhand setup</Command>}
      {(cure || offerPairing) && (
        <div className="actions">
          {offerPairing && <Button label="useLink" onClick={onSettings} />}
          {cure && <Button label={cure[0]} className="primary" onClick={cure[1]} />}
        </div>
      )}
    </section>
  );
}
