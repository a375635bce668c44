import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { Schedule } from '../../../protocol/schedules';
import { text } from '../../shared/text';
import { useBeat, useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { Unsaved } from '../ui/Form';
import { FailureText, Problem } from '../ui/Problem';
import { ScheduleCard } from './ScheduleCard';
import { draftOfSchedule, ScheduleEditor } from './ScheduleEditor';

/** Runs start and end by themselves, and the daemon answers this from memory. */
const REREAD_MS = 1000;

export function Schedules() {
  const { data, error } = useQuery('schedules.list', {}, useBeat(REREAD_MS));
  const [editing, setEditing] = useState<Schedule | 'new'>();
  if (editing) {
    const schedule = editing === 'new' ? undefined : editing;
    return <ScheduleEditor schedule={schedule} onDone={() => setEditing(undefined)} />;
  }
  return (
    <>
      <div className="row">
        <p className="grow muted small">{text('schedulesBody')}</p>
        <Button className="primary" icon={Plus} label="newSchedule" onClick={() => setEditing('new')} />
      </div>
      <Unsaved title={text('newScheduleTitle')} draft={draftOfSchedule()} onOpen={() => setEditing('new')} />
      {data?.schedules.map((each) => (
        <Unsaved key={each.id} title={each.title} draft={draftOfSchedule(each.id)} onOpen={() => setEditing(each)} />
      ))}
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
