import { useActionState, useState } from 'react';
import { isValidLabel, MAX_LABEL_LENGTH } from '../shared/label';
import type { PairingFailure, PanelState } from '../shared/panel-port';
import { type TextKey, text } from '../shared/text';
import { pair, tell } from './worker';

const FAILURES: Record<PairingFailure, TextKey> = {
  malformed: 'linkMalformed',
  insecure: 'linkInsecure',
  unreachable: 'linkUnreachable',
  refused: 'linkRefused',
};

export function Settings({ state }: { state: PanelState }) {
  const own = chrome.runtime.getManifest().version;
  const { status, label, pairedWith } = state;
  return (
    <>
      <LabelForm key={label} saved={label} />
      {(!pairedWith || status.kind === 'revoked') && <PairingForm />}
      {pairedWith && <Paired url={pairedWith} />}
      <p className="muted small centered">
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
    <form className="card" action={() => tell({ type: 'label', label })}>
      <h2>
        <label htmlFor="label">{text('labelTitle')}</label>
      </h2>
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
    <form className="card" action={submit}>
      <h2>
        <label htmlFor="link">{text('pairTitle')}</label>
      </h2>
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
    <section className="card">
      <div className="row">
        <div className="lines">
          <h2>{text('pairedTitle')}</h2>
          <span className="muted">{new URL(url).host}</span>
        </div>
        <button type="button" className="danger" onClick={() => tell({ type: 'unpair' })}>
          {text('unpair')}
        </button>
      </div>
    </section>
  );
}
