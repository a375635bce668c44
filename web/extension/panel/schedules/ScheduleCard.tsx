import { Pause, Pencil, Play, Trash2 } from 'lucide-react';
import type { Schedule, ScheduleRun } from '../../../protocol/schedules';
import { type TextKey, text } from '../../shared/text';
import { VERDICTS } from '../chat/Evidence';
import { change, useAction } from '../state/queries';
import { openConversation } from '../state/view';
import { Button } from '../ui/Button';
import { confirmedRemoval } from '../ui/confirm';
import { Disclosure } from '../ui/Disclosure';
import { count } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { FailureText, Problem } from '../ui/Problem';
import { STATES, Status, type Tone } from '../ui/Status';
import { describeTiming, moment } from './timing';

export function ScheduleCard({ schedule, onEdit }: { schedule: Schedule; onEdit(): void }) {
  const { id, title, paused, next_run, runs, created_by, mode } = schedule;
  const { run, pending, error } = useAction();
  const remove = () =>
    confirmedRemoval(title, text('removeScheduleBody')).then(() => change('schedules.remove', { id }));
  const [last, ...earlier] = runs;
  const unknown = last?.state === 'unknown' && !last.cleared;
  const notes = [mode !== 'agent' && text('scheduleReplays'), created_by && text('scheduleByAgent')];
  return (
    <section className={unknown ? 'card schedule attention' : 'card schedule'} aria-label={title}>
      <div className="lines">
        <h2>{title}</h2>
        <span className="small muted">{[describeTiming(schedule), ...notes].filter(Boolean).join(' · ')}</span>
        {next_run ? (
          !unknown && <span className="small">{text('nextRun', moment(next_run))}</span>
        ) : (
          <Status is={STATES.paused} />
        )}
      </div>
      {last && <RunRow run={last} isWatch={schedule.notify === 'change'} />}
      {last?.state === 'failed' && last.error && <FailureText failure={last.error} />}
      {unknown && <p className="small">{text('scheduleUnknown')}</p>}
      {earlier.length > 0 && (
        <Disclosure className="small" summary={text('earlierRuns', count(earlier.length))}>
          {earlier.map((each) => (
            <RunRow key={each.number} run={each} isWatch={schedule.notify === 'change'} />
          ))}
        </Disclosure>
      )}
      <Problem error={error} />
      <div className="toolbar">
        {unknown ? (
          <Button label="clearRun" busy={pending} onClick={() => run(() => change('schedules.clear', { id }))} />
        ) : (
          <Button
            label="runNow"
            busy={pending || last?.state === 'running'}
            onClick={() => run(() => change('schedules.run', { id }))}
          />
        )}
        <span className="grow" />
        <IconButton
          icon={paused ? Play : Pause}
          label={text(paused ? 'resume' : 'pause')}
          onClick={() => run(() => change('schedules.pause', { id, paused: !paused }))}
        />
        <IconButton icon={Pencil} label={text('editSchedule')} onClick={onEdit} />
        <IconButton icon={Trash2} label={text('removeNamed', title)} onClick={() => run(remove)} />
      </div>
    </section>
  );
}

/** An ended turn is shown by its verdict, which is all that says whether the goal was met. */
function standing({ state, verdict, news }: ScheduleRun, isWatch: boolean): [TextKey, Tone] {
  if (isWatch && state === 'completed' && verdict !== 'blocked')
    return news ? ['runNews', 'warn'] : ['runNoNews', 'good'];
  if (state !== 'completed' || !verdict) return STATES[state];
  const [, label, tone] = VERDICTS[verdict];
  return [label, tone];
}

function RunRow({ run, isWatch }: { run: ScheduleRun; isWatch: boolean }) {
  const { conversation, started_at, trigger, skipped } = run;
  const notes = [trigger === 'missed' && text('runLate'), skipped > 0 && text('runSkipped', count(skipped))];
  return (
    <button
      type="button"
      className="tab run small"
      disabled={!conversation}
      title={conversation ? undefined : text('runNotStarted')}
      onClick={() => conversation && openConversation(conversation)}
    >
      <span className="grow muted">{[moment(started_at), ...notes].filter(Boolean).join(' · ')}</span>
      <Status is={standing(run, isWatch)} />
    </button>
  );
}
