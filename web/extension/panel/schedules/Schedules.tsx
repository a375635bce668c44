import { Plus } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Schedule } from '../../../protocol/schedules';
import type { PanelState } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { FailureText, Problem } from '../ui/Problem';
import { ScheduleCard } from './ScheduleCard';
import { ScheduleEditor } from './ScheduleEditor';

/** Runs start and end by themselves, and the daemon answers this from memory. */
const REREAD_MS = 1000;

export function Schedules({ state }: { state: PanelState }) {
  const { data, error } = useQuery('schedules.list', {}, useBeat());
  const [editing, setEditing] = useState<Schedule | 'new'>();
  if (editing) {
    const schedule = editing === 'new' ? undefined : editing;
    return <ScheduleEditor schedule={schedule} browser={state.browser} onDone={() => setEditing(undefined)} />;
  }
  return (
    <>
      <div className="row">
        <p className="grow muted small">{text('schedulesBody')}</p>
        <Button className="primary" icon={Plus} label="newSchedule" onClick={() => setEditing('new')} />
      </div>
      <Problem error={error} />
      {data?.problems.map((problem) => (
        <FailureText key={problem.message} failure={problem} />
      ))}
      {data?.schedules.length === 0 && <p className="muted centered empty">{text('noSchedules')}</p>}
      {data?.schedules.map((schedule) => (
        <ScheduleCard key={schedule.id} schedule={schedule} onEdit={() => setEditing(schedule)} />
      ))}
    </>
  );
}

/** Counts up while the panel is in view. */
function useBeat(): number {
  const [beat, setBeat] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setBeat((before) => before + 1), REREAD_MS);
    return () => clearInterval(timer);
  }, []);
  return beat;
}
