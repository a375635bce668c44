import type { ReviewNote } from '../../../protocol/replay';
import { text } from '../../shared/text';
import { Button } from '../ui/Button';
import { STATES } from '../ui/Status';

interface Props {
  notes: ReviewNote[];
  /** Lets the user choose how a step finds its row in a list. */
  onKeep?(step: number, by: 'place' | 'text'): void;
}

export function Notes({ notes, onKeep }: Props) {
  return notes.map((note, index) => {
    const isAboutRow = note.kind === 'by_place' || note.kind === 'by_text';
    return (
      <p key={index} className={isAboutRow ? 'small' : 'warn small'}>
        {wordNote(note)}{' '}
        {isAboutRow && onKeep && (
          <Button
            className="quiet"
            label={note.kind === 'by_place' ? 'keepByText' : 'keepByPlace'}
            onClick={() => onKeep(note.step, note.kind === 'by_place' ? 'text' : 'place')}
          />
        )}
      </p>
    );
  });
}

function wordPlace(step: number, nth: number): string {
  if (Math.abs(nth) === 1) return text(nth > 0 ? 'noteFirstRow' : 'noteLastRow', String(step));
  return text(nth > 0 ? 'noteRowFromTop' : 'noteRowFromEnd', String(step), String(Math.abs(nth)));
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
    case 'by_place':
      return wordPlace(note.step, note.nth);
    case 'by_text':
      return text('noteByText', String(note.step), note.row);
    case 'row_check':
      return text('noteRowCheck', note.summary);
  }
}
