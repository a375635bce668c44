import { Play, Square } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { SheetContent } from '../../../protocol/chat';
import type { RowReport, RowsStatus } from '../../../protocol/replay';
import { text } from '../../shared/text';
import { StepMark } from '../chat/StepRow';
import { change, useAction } from '../state/queries';
import { openConversation } from '../state/view';
import { Button } from '../ui/Button';
import { confirmed } from '../ui/confirm';
import { count, duration } from '../ui/format';
import { LongList } from '../ui/LongList';
import { FailureText, Original, Problem } from '../ui/Problem';
import { SaveRows } from '../ui/SaveRows';
import { beginRound, job, readResults, startRows } from './job';

interface Props {
  status: RowsStatus;
  content?: SheetContent;
  /** The file that this skill's rows were last run from. */
  ranFrom?: string;
}

export function Progress({ status, content, ranFrom }: Props) {
  const { id, running, counts, seconds_left, waiting, error } = status;
  const action = useAction();
  const [isStopping, setStopping] = useState(false);
  if (isStopping && !running) setStopping(false);
  const over = counts.done + counts.failed + counts.unknown;
  const troubled = status.rows.filter(({ state }) => state === 'failed' || state === 'unknown');
  const stop = () => change('replay.rows_stop', { id }).then(() => setStopping(true));
  const again = async ({ row, state }: RowReport) => {
    const lines = [
      text(state === 'unknown' ? 'againUnknown' : 'againFailed'),
      counts.pending > 0 && text('againGoesOn'),
    ];
    await confirmed({ title: text('againTitle', String(row)), lines, yes: 'runAgain' });
    await startRows([row]);
  };
  const afresh = () =>
    confirmed({ title: text('afreshTitle'), lines: [text('afreshBody', count(over))], yes: 'rowsAfresh' }).then(
      beginRound,
    );
  const file = job.get().file?.name ?? '';
  const name = file.replace(/\.[^.]*$/, '');
  // The form comes back above it when the run ends, and would push it out of sight.
  const standing = useRef<HTMLElement>(null);
  const hasEnded = !running && over > 0;
  useEffect(() => {
    if (hasEnded) standing.current?.scrollIntoView();
  }, [hasEnded]);
  return (
    <>
      {(running || over > 0) && (
        <section className="card" ref={standing}>
          <progress aria-label={text('rowsProgress')} max={over + counts.pending} value={over} />
          <p role="status">
            {text('rowsDone', count(counts.done), count(over + counts.pending))}
            {counts.failed > 0 && <span className="bad"> · {text('stepsFailed', count(counts.failed))}</span>}
            {counts.unknown > 0 && <span className="warn"> · {text('stepsUnknown', count(counts.unknown))}</span>}
          </p>
          {seconds_left != null && <p className="muted small">{text('timeLeft', duration(seconds_left * 1000))}</p>}
          {ranFrom && ranFrom !== file && <p className="warn small">{text('rowsRanFrom', ranFrom)}</p>}
          {!running && counts.pending > 0 && <p className="muted small">{text('rowsHalted', count(counts.pending))}</p>}
        </section>
      )}
      {waiting.map((conversation) => (
        <div className="card attention row" role="alert" key={conversation}>
          <p className="grow">{text('rowWaits')}</p>
          <Button label="recordShow" className="primary" onClick={() => openConversation(conversation)} />
        </div>
      ))}
      {error && <FailureText failure={error} />}
      <Problem error={action.error} />
      <div className="actions">
        {hasEnded && <Button className="quiet" label="rowsAfresh" onClick={() => action.run(afresh)} />}
        {running && (
          <Button
            icon={Square}
            label="stop"
            busy={action.pending}
            unavailable={isStopping && 'rowsStopping'}
            onClick={() => action.run(stop)}
          />
        )}
        {!running && counts.pending > 0 && (
          <Button
            icon={Play}
            className="primary"
            label={over > 0 ? 'goOn' : counts.pending === 1 ? 'runOneRow' : 'runRows'}
            values={[count(counts.pending)]}
            busy={action.pending}
            onClick={() => action.run(startRows)}
          />
        )}
      </div>
      {troubled.length > 0 && (
        <section className="stack tight troubled">
          <h2>{text('rowsToCheck')}</h2>
          {counts.failed > 0 && <p className="muted small">{text('rowsHowToMend')}</p>}
          <LongList
            items={troubled}
            row={(report) => (
              <TroubledRow
                key={report.row}
                report={report}
                cells={content?.rows[content.numbers.indexOf(report.row)]}
                onAgain={running ? undefined : () => action.run(() => again(report))}
              />
            )}
          />
        </section>
      )}
      {!running && over > 0 && (
        <section className="stack tight">
          <h2>{text('rowsResults')}</h2>
          <SaveRows name={text('resultsFileName', name)} read={readResults} />
        </section>
      )}
    </>
  );
}

function TroubledRow({ report, cells = [], onAgain }: { report: RowReport; cells?: string[]; onAgain?(): void }) {
  const { row, state, error, conversation } = report;
  return (
    <div className="step">
      <StepMark state={state === 'failed' ? 'failed' : 'unknown'} />
      <div className="lines">
        <span className="clip">
          <b>{text('rowNumber', String(row))}</b> · {cells.filter(Boolean).join(', ')}
        </span>
        <span className={state === 'failed' ? 'bad' : 'warn'}>
          {text(state === 'failed' ? 'stateFailed' : 'rowUnknown')}
        </span>
        {error && (
          <Original>
            <span className="muted sentence">{error}</span>
          </Original>
        )}
        <div className="row wrapping next">
          {conversation && (
            <Button className="quiet" label="seeWhatHappened" onClick={() => openConversation(conversation)} />
          )}
          {onAgain && <Button className="quiet" label="runAgain" onClick={onAgain} />}
        </div>
      </div>
    </div>
  );
}
