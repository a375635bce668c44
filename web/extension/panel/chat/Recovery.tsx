import type { Conversation, Review } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { change, useAction, useQuery } from '../state/queries';
import { openConversation } from '../state/view';
import { Button } from '../ui/Button';
import { Disclosure } from '../ui/Disclosure';
import { LongList } from '../ui/LongList';
import { Problem } from '../ui/Problem';
import { StepMark } from './StepRow';
import { wordStep } from './wording';

/** The way on from a request whose outcome is unknown. Nothing here sends anything again. */
export function Recovery({ conversation: { id, continued_in, last_seq } }: { conversation: Conversation }) {
  const { data, error } = useQuery('chat.review', { id }, last_seq);
  const action = useAction();
  const alive = (data?.running.length ?? 0) > 0;
  return (
    <section className="card attention">
      <h2>{text('unknownTitle')}</h2>
      <p className="muted">{text('unknownBody')}</p>
      {data && (
        <Disclosure summary={text('review')}>
          <WhatHappened review={data} />
        </Disclosure>
      )}
      {alive && <p>{text('processAlive', data?.running.map(({ pid }) => pid).join(', ') ?? '')}</p>}
      {alive && (
        <Button
          label="endProcess"
          className="danger"
          busy={action.pending}
          onClick={() => action.run(() => change('chat.end_process', { id }))}
        />
      )}
      {continued_in && (
        <Button label="openContinuation" className="primary" onClick={() => openConversation(continued_in)} />
      )}
      {data && !alive && !continued_in && <p className="muted">{text('continueBody')}</p>}
      <Problem error={action.error ?? error} />
    </section>
  );
}

function WhatHappened({ review: { actions, last_page, files } }: { review: Review }) {
  return (
    <div className="stack tight small">
      <div>
        {actions.length === 0 && <p>{text('noActions')}</p>}
        <LongList
          items={actions}
          row={({ step, outcome, call }) => (
            <p className="step" key={step}>
              <StepMark state={outcome} />
              <span className="sentence">{wordStep(call)}</span>
            </p>
          )}
        />
      </div>
      <dl className="facts">
        <dt>{text('lastPage')}</dt>
        <dd>{last_page ?? text('notRecorded')}</dd>
        {files.length > 0 && <dt>{text('filesTitle')}</dt>}
        {files.length > 0 && <dd>{files.map(({ name }) => name).join(', ')}</dd>}
      </dl>
    </div>
  );
}
