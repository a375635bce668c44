import { CircleDot, Square } from 'lucide-react';
import type { PanelState } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { inThisBrowser } from '../state/context';
import { call } from '../state/daemon';
import { useFrontPage } from '../state/front-page';
import { change, refresh, useAction, useBeat, useQuery } from '../state/queries';
import { forgetTyped } from '../state/typed';
import { show } from '../state/view';
import { Button } from '../ui/Button';
import { confirmed } from '../ui/confirm';
import { Problem } from '../ui/Problem';
import { draftOfSteps, SaveSteps } from './SaveSteps';
import { StepList } from './StepList';

/** Soon enough that a step seems to appear as it is done. */
const READ_EVERY_MS = 600;
/** The session that the daemon makes for a recording. */
const SESSION = 'recording';

export function Recording({ state }: { state: PanelState }) {
  const tick = useBeat(READ_EVERY_MS, isRecording(state));
  const { data, error } = useQuery('record.status', {}, `${tick} ${isRecording(state)}`);
  const [page, action] = [useFrontPage(), useAction()];
  if (!data) return <Problem error={error} />;

  const start = () => call('record.start', { tab: page?.id }, inThisBrowser()).finally(refresh);
  const throwAway = async () => {
    const lines = [text('discardRecordingBody', String(data.trace?.steps.length ?? 0))];
    await confirmed({ title: text('discardRecordingTitle'), lines, yes: 'discard' });
    await change('record.discard', {});
    forgetTyped(draftOfSteps('recording'));
  };
  const discard = <Button label="discard" busy={action.pending} onClick={() => action.run(throwAway)} />;
  if (data.session) {
    return (
      <>
        <p className="recording-now" role="status">
          <CircleDot /> {text('recordRunning')}
        </p>
        <StepList steps={data.trace?.steps ?? []} />
        <Problem error={action.error} />
        <div className="actions">
          {discard}
          <Button
            icon={Square}
            label="recordStop"
            className="primary"
            busy={action.pending}
            onClick={() => action.run(() => change('record.stop', {}))}
          />
        </div>
      </>
    );
  }
  if (data.trace) {
    return (
      <>
        <div className="row">
          <h2 className="grow">{text('recordReview')}</h2>
          {discard}
        </div>
        <Problem error={action.error} />
        <SaveSteps source="recording" onSaved={() => show('skills')} />
      </>
    );
  }
  return (
    <>
      <p>{text('recordIntro')}</p>
      <p className="muted">{text('recordPrivacy')}</p>
      {page && <p className="clip">{text('recordStartsOn', page.title)}</p>}
      <Problem error={action.error} />
      <div className="actions">
        <Button
          icon={CircleDot}
          label="recordStart"
          className="primary"
          busy={action.pending}
          unavailable={!page && 'recordNeedsPage'}
          onClick={() => action.run(start)}
        />
      </div>
    </>
  );
}

function isRecording({ sessions }: PanelState): boolean {
  return sessions.some(({ name, tabs }) => name === SESSION && tabs.length > 0);
}

/** The way back to a running recording, from any other screen. */
export function RecordingNotice({ state }: { state: PanelState }) {
  if (!isRecording(state)) return null;
  return (
    <div className="card row">
      <p className="recording-now grow">
        <CircleDot /> {text('recordNotice')}
      </p>
      <Button label="recordShow" onClick={() => show('recording')} />
    </div>
  );
}
