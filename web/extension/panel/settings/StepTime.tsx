import { text } from '../../shared/text';
import { call } from '../state/daemon';
import { change, useAction, useQuery } from '../state/queries';
import { Select } from '../ui/Form';
import { duration } from '../ui/format';
import { Problem } from '../ui/Problem';

const USUAL_SECONDS = 25;
const CHOICES = [USUAL_SECONDS, 60, 120, 300];

export async function allowMoreTime(): Promise<void> {
  const now = (await call('settings.get', {})).step_seconds ?? USUAL_SECONDS;
  await change('settings.update', { step_seconds: CHOICES.find((seconds) => seconds > now) ?? 2 * now });
}

export function StepTime() {
  const { data } = useQuery('settings.get', {});
  const action = useAction();
  if (!data) return null;
  const now = data.step_seconds ?? USUAL_SECONDS;
  return (
    <>
      <Select
        label="stepTime"
        name="step_seconds"
        value={now}
        onChange={({ target }) => action.run(() => change('settings.update', { step_seconds: Number(target.value) }))}
      >
        {[...new Set([...CHOICES, now])].map((seconds) => (
          <option key={seconds} value={seconds}>
            {duration(seconds * 1000)}
          </option>
        ))}
      </Select>
      <p className="muted small">{text('stepTimeHelp')}</p>
      <Problem error={action.error} />
    </>
  );
}
