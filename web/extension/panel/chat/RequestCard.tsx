import { memo } from 'react';
import type { Conversation, Message } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { RepairOffer, SaveAsSkill } from '../replay/AfterRequest';
import { WatchButton } from '../schedules/WatchSheet';
import { connection } from '../state/daemon';
import { allSteps, type Card, type Item } from '../state/journal';
import { useStore } from '../state/store';
import { CopyButton } from '../ui/CopyButton';
import { count, duration } from '../ui/format';
import { Markdown } from '../ui/Markdown';
import { FailureText } from '../ui/Problem';
import { STATES, Status, statusOf } from '../ui/Status';
import { Collected } from './Collected';
import { Checks, Pages } from './Evidence';
import { Files, VideoRow } from './Files';
import { LivePicture } from './LivePicture';
import { Questions } from './Questions';
import { GoOn, Retry } from './Retry';
import { SentMessage } from './SentMessage';
import { Steps } from './Steps';
import { WhatChanged } from './WhatChanged';

interface Props {
  id: string;
  card: Card;
  message?: Message;
  /** The conversation, while this request runs. */
  live?: Conversation;
  saying: string;
  newest: boolean;
}

export const RequestCard = memo(function RequestCard({ id, card, message, live, saying, newest }: Props) {
  const { start, end, video } = card;
  const replay = end?.replay;
  const answer = [...card.words, saying].filter(Boolean).join('\n\n') || end?.answer;
  const evidence = end ? end.evidence : live?.request?.evidence;
  const steps = allSteps(card);
  // Sending it again then doubles nothing.
  const hasOnlyLooked = steps.every(({ call }) => call.effect === 'passive_read' || call.method === 'page.open');
  const retriable = newest && start && !replay && end?.state === 'failed' && (start.message.skill || hasOnlyLooked);
  const canGoOn =
    newest && !replay && !retriable && card.steps > 0 && (end?.state === 'failed' || end?.state === 'stopped');
  const files = steps.reduce((sum, step) => sum + (step.result?.files.length ?? 0), 0);
  const collected = steps.flatMap(({ number, result }) => (result?.rows ? { number, rows: result.rows } : []));
  const isReusable =
    end?.state === 'completed' && end.verdict !== 'blocked' && !replay && card.steps > 0 && !message?.origin;
  return (
    <article className="request" aria-label={text('requestNumber', String(card.number))} aria-busy={!start}>
      <h2 className="unseen">{text('requestNumber', String(card.number))}</h2>
      {message ? <SentMessage id={id} message={message} /> : <p className="muted small centered">{text('loading')}</p>}
      {card.items.length > 0 && <Steps card={card} />}
      {replay?.stopped_at && (
        <p className="muted small">
          {text(
            replay.agent_from ? 'replayTakenOver' : 'replayStopped',
            String(replay.stopped_at),
            String(replay.steps),
          )}
        </p>
      )}
      {live && card.steps > 0 && <LivePicture id={id} />}
      {answer && <Markdown>{answer}</Markdown>}
      {end?.error && (end.state === 'failed' || end.state === 'completed') && <FailureText failure={end.error} />}
      {retriable && <Retry id={id} message={start.message} />}
      {canGoOn && <GoOn id={id} />}
      {collected.map(({ number, rows }) => (
        <Collected key={number} id={id} rows={rows} open={number === collected.at(-1)?.number} />
      ))}
      {files > 0 && <Files id={id} request={card.number} stamp={`${files} ${end?.at}`} />}
      {video && <VideoRow id={id} video={video} />}
      {end && (card.steps > 0 || end.verdict !== 'not_checked') && (
        <Checks verdict={end.verdict} evidence={evidence} items={steps} />
      )}
      {(end || evidence) && <Pages evidence={evidence} />}
      {replay?.repairable && <RepairOffer id={id} />}
      {live && <Questions conversation={live} />}
      {card.news && <WhatChanged news={card.news} />}
      {isReusable && message && (
        <div className="row wrapping next">
          {(!!evidence?.acted_on.length || steps.some(({ call }) => call.method.startsWith('data.'))) && (
            <SaveAsSkill id={id} request={card.number} />
          )}
          <WatchButton id={id} card={card} message={message} />
        </div>
      )}
      <footer className="row small muted">
        {live && <LiveStatus conversation={live} last={card.items.at(-1)} />}
        {end && (
          <Status
            is={replay && end.state === 'completed' && !replay.agent_from ? ['replayDone', 'plain'] : STATES[end.state]}
          />
        )}
        {start && <Cost card={card} />}
        {end && answer && <CopyButton content={() => answer} />}
      </footer>
    </article>
  );
});

/** Without a connection, the panel cannot know that it is still at work. */
function LiveStatus({ conversation, last }: { conversation: Conversation; last?: Item }) {
  const asksForHelp = last?.kind === 'step' && last.call.method === 'human.ask' && !last.result;
  if (!useStore(connection)) return <Status is={['notConnected', 'warn']} />;
  return <Status is={asksForHelp && conversation.state === 'running' ? ['waiting', 'warn'] : statusOf(conversation)} />;
}

function Cost({ card: { start, end, usage } }: { card: Card }) {
  const tokens = usage.input + usage.output;
  // An unknown ending is written at the next start, so its time says nothing about the request.
  const took = start && end && end.state !== 'unknown' && duration(end.at - start.at);
  const detail = text('usageDetail', count(usage.input), count(usage.cached), count(usage.output));
  return (
    <span className="grow clip" title={[start?.options.model, tokens > 0 && detail].filter(Boolean).join('\n')}>
      {[took, tokens > 0 && text('tokens', count(tokens))].filter(Boolean).join(' · ')}
    </span>
  );
}
