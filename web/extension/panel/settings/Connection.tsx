import { useActionState, useState } from 'react';
import { isValidLabel, MAX_LABEL_LENGTH } from '../../shared/label';
import type { PairingFailure, PanelState } from '../../shared/panel-port';
import { type TextKey, text } from '../../shared/text';
import { pair, tell } from '../state/worker';
import { Status } from '../ui/Status';

const FAILURES: Record<PairingFailure, TextKey> = {
  malformed: 'linkMalformed',
  insecure: 'linkInsecure',
  unreachable: 'linkUnreachable',
  refused: 'linkRefused',
};

export function Connection({ state }: { state: PanelState }) {
  const own = chrome.runtime.getManifest().version;
  const { status, label, pairedWith } = state;
  return (
    <>
      <Status is={status.kind === 'connected' ? ['connected', 'good'] : ['notConnected', 'warn']} />
      <LabelForm key={label} saved={label} />
      {(!pairedWith || status.kind === 'revoked') && <PairingForm />}
      {pairedWith && <Paired url={pairedWith} />}
      <p className="muted small">
        {status.kind === 'connected' && status.daemon !== own ? text('skew', own, status.daemon) : `Tabhand ${own}`}
      </p>
    </>
  );
}

function LabelForm({ saved }: { saved: string }) {
  const [draft, setDraft] = useState(saved);
  const label = draft.trim();
  const valid = isValidLabel(label);
  return (
    <form className="stack tight" action={() => tell({ type: 'label', label })}>
      <h3>
        <label htmlFor="label">{text('labelTitle')}</label>
      </h3>
      <p className="muted">{text('labelBody', saved)}</p>
      <div className="row">
        <input
          id="label"
          value={draft}
          maxLength={MAX_LABEL_LENGTH}
          spellCheck={false}
          aria-invalid={!valid}
          onChange={(event) => setDraft(event.target.value)}
        />
        <button type="submit" className="primary" disabled={!valid || label === saved}>
          {text('save')}
        </button>
      </div>
      {!valid && label !== '' && (
        <p className="error" role="alert">
          {text('labelInvalid')}
        </p>
      )}
    </form>
  );
}

function PairingForm() {
  const [link, setLink] = useState('');
  const [failure, submit, pending] = useActionState<PairingFailure | null>(() => pair(link), null);
  return (
    <form className="stack tight" action={submit}>
      <h3>
        <label htmlFor="link">{text('pairTitle')}</label>
      </h3>
      <p className="muted">{text('pairBody')}</p>
      <div className="row">
        <input
          id="link"
          value={link}
          placeholder="ws://127.0.0.1:…"
          autoComplete="off"
          spellCheck={false}
          onChange={(event) => setLink(event.target.value)}
        />
        <button type="submit" className="primary" disabled={pending || link.trim() === ''}>
          {text('pair')}
        </button>
      </div>
      {failure && !pending && (
        <p className="error" role="alert">
          {text(FAILURES[failure])}
        </p>
      )}
      <p className="muted small">{text('pairWarning')}</p>
    </form>
  );
}

function Paired({ url }: { url: string }) {
  return (
    <section className="stack tight">
      <div className="row">
        <div className="lines">
          <h3>{text('pairedTitle')}</h3>
          <span className="muted">{new URL(url).host}</span>
        </div>
        <button type="button" className="danger" onClick={() => tell({ type: 'unpair' })}>
          {text('unpair')}
        </button>
      </div>
    </section>
  );
}
