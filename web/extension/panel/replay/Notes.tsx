import type { ReviewNote } from '../../../protocol/replay';
import { text } from '../../shared/text';
import { STATES } from '../ui/Status';

export function Notes({ notes }: { notes: ReviewNote[] }) {
  return notes.map((note, index) => (
    <p key={index} className="warn small">
      {wordNote(note)}
    </p>
  ));
}

function wordNote(note: ReviewNote): string {
  switch (note.kind) {
    case 'headless':
      return text('noteHeadless');
    case 'tabs_closed':
      return text('noteTabsClosed');
    case 'daemon_stopped':
      return text('noteDaemonStopped');
    case 'hour_passed':
      return text('noteHourPassed');
    case 'full':
      return text('noteFull');
    case 'unfinished':
      return text('noteUnfinished', text(STATES[note.state][0]));
    case 'written_file':
      return text('noteWrittenFile', note.name);
    case 'unknown_step':
      return text('noteUnknownStep', note.summary);
    case 'unreplayable_step':
      return text('noteUnreplayableStep', note.summary);
    case 'widened_check':
      return text('noteWidenedCheck', note.summary);
    case 'dropped_check':
      return text('noteDroppedCheck', note.summary);
    case 'twin':
      return text('noteTwin', String(note.step));
    case 'selector':
      return text('noteSelector', String(note.step), note.selector);
    case 'fixed_target':
      return text('noteFixedTarget', String(note.step), note.parameter);
    case 'withheld':
      return text('noteWithheld', note.parameter);
    case 'no_final_check':
      return text('noteNoFinalCheck');
  }
}
