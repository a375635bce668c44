import { Play } from 'lucide-react';
import type { Conversation, Extent } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { call } from '../state/daemon';
import { useAction } from '../state/queries';
import { Button } from '../ui/Button';
import { Scrollable } from '../ui/Markdown';
import { Problem } from '../ui/Problem';
import { SiteCard } from './SiteCard';
import { wordApproval } from './wording';

/** What a running request waits for the user to decide. */
export function Questions({ conversation: { id, state, request } }: { conversation: Conversation }) {
  const { run, pending, error } = useAction();
  const { approvals = [], drift = [] } = request ?? {};
  const answer = (approval: number, allow: boolean, extent?: Extent) => () =>
    run(() => call('chat.answer', { id, approval, allow, extent }));
  const resume = (accept_drift: boolean) => () => run(() => call('chat.resume', { id, accept_drift }));
  return (
    <>
      {approvals.map(({ number, url, detail, ...approval }) =>
        approval.subject?.type === 'site' ? (
          <SiteCard
            key={number}
            question={approval.subject}
            url={url}
            busy={pending}
            onAnswer={(extent) => answer(number, extent !== undefined, extent)()}
          />
        ) : (
          <section className="card attention" role="alert" key={number}>
            <h2>{text('approvalTitle')}</h2>
            <p>{wordApproval({ number, ...approval })}</p>
            {detail && <Scrollable className="verbatim">{detail}</Scrollable>}
            {url && <p className="muted small clamp">{url}</p>}
            <div className="actions">
              <Button label="decline" busy={pending} onClick={answer(number, false)} />
              <Button label="approve" className="primary" busy={pending} onClick={answer(number, true)} />
            </div>
          </section>
        ),
      )}
      {drift.length > 0 && (
        <section className="card attention" role="alert">
          <h2>{text('driftTitle')}</h2>
          {drift.map(({ was, now }) => (
            <dl className="facts small" key={`${was} ${now}`}>
              <dt>{text('driftWas')}</dt>
              <dd>{was}</dd>
              <dt>{text('driftNow')}</dt>
              <dd>{now ?? text('driftClosed')}</dd>
            </dl>
          ))}
          <div className="actions">
            <Button label="stopTask" busy={pending} onClick={() => run(() => call('chat.stop', { id }))} />
            <Button label="resumeAnyway" className="primary" busy={pending} onClick={resume(true)} />
          </div>
        </section>
      )}
      {state === 'paused' && drift.length === 0 && (
        <div className="card row">
          <p className="grow muted">{text('pausedBody')}</p>
          <Button label="resume" icon={Play} className="primary" busy={pending} onClick={resume(false)} />
        </div>
      )}
      <Problem error={error} />
    </>
  );
}
