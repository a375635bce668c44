import { useActionState, useState } from 'react';
import { isValidLabel, MAX_LABEL_LENGTH } from '../../shared/label';
import type { PairingFailure, PanelState } from '../../shared/panel-port';
import { type TextKey, text } from '../../shared/text';
import { useAction } from '../state/queries';
import { pair, tell } from '../state/worker';
import { Button } from '../ui/Button';
import { confirmed } from '../ui/confirm';
import { Advanced, Field, Form, type Values } from '../ui/Form';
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
      {(!pairedWith || status.kind === 'revoked') &&
        (status.kind === 'connected' ? (
          <Advanced>
            <PairingForm />
          </Advanced>
        ) : (
          <PairingForm />
        ))}
      {pairedWith && <Paired url={pairedWith} />}
      <p className="muted small">
        {status.kind === 'connected' && status.daemon !== own ? text('skew', own, status.daemon) : `Tabhand ${own}`}
      </p>
    </>
  );
}

function LabelForm({ saved }: { saved: string }) {
  const save = async (value: Values) => {
    if (!isValidLabel(value('label'))) throw new Error(text('labelInvalid'));
    tell({ type: 'label', label: value('label') });
  };
  return (
    <Form draft="label" submit="save" onSubmit={save}>
      <Field
        label="labelTitle"
        help="labelBody"
        id="label"
        name="label"
        required
        maxLength={MAX_LABEL_LENGTH}
        defaultValue={saved}
      />
    </Form>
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
          required
          value={link}
          placeholder="ws://127.0.0.1:…"
          autoComplete="off"
          spellCheck={false}
          onChange={(event) => setLink(event.target.value)}
        />
        <Button type="submit" className="primary" label="pair" busy={pending} />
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
  const { run } = useAction();
  const unpair = async () => {
    await confirmed({ title: text('unpairTitle'), lines: [text('unpairBody')], yes: 'unpair' });
    tell({ type: 'unpair' });
  };
  return (
    <section className="stack tight">
      <div className="row">
        <div className="lines">
          <h3>{text('pairedTitle')}</h3>
          <span className="muted">{new URL(url).host}</span>
        </div>
        <Button label="unpair" className="danger" onClick={() => run(unpair)} />
      </div>
    </section>
  );
}
