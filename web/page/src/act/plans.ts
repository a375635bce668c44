// Hands the engine the moves of a plan, one at a time. The page has settled between two of them.
import type { BeginChoice, Choice, FindOption, Move, OptionSearch, Plan } from '../../../protocol/inpage';
import { Refused } from '../refusal';
import { currentEdit, type Edit } from './edit';
import { comeBack, leaveField } from './end-entry';
import { typeIntoCell } from './grid-cell';
import { Picker } from './pick';
import { pickDate } from './pick-date';
import { typeSegments } from './segments';
import { hasSteps, pressTrack, slideTo } from './slider';
import { stepToLabel } from './slider-labels';

type Moves = Iterator<Move> | AsyncIterator<Move>;

let picker: Picker | undefined;
let moves: Moves | undefined;

function currentPicker(): Picker {
  if (!picker) throw new Refused('stale_ref', 'the list is no longer on the page');
  return picker;
}

function enterByKeys(edit: Edit): Moves {
  if (edit.way === 'calendar') return pickDate(edit.field, edit.text);
  if (edit.way === 'label') return stepToLabel(edit.field, edit.text);
  if (hasSteps(edit.field)) return slideTo(edit.field, edit.text);
  if (edit.way === 'cell') return typeIntoCell(edit.field, edit.text);
  return edit.parts ? typeSegments(edit) : edit.entries.type();
}

const PLANS: Record<Plan, () => Moves> = {
  open_list: () => currentPicker().dropdown.open(),
  pick: () => currentPicker().pick(),
  close_list: () => currentPicker().close(false),
  cancel_list: () => currentPicker().close(true),
  keys: () => enterByKeys(currentEdit()),
  press_track: () => pressTrack(currentEdit().field, currentEdit().text),
  leave: () => leaveField(currentEdit(), false),
  leave_always: () => leaveField(currentEdit(), true),
  come_back: () => comeBack(currentEdit()),
};

export function firstMove(plan: Plan): Promise<Move | null> {
  moves = PLANS[plan]();
  return nextMove();
}

export async function nextMove(): Promise<Move | null> {
  const next = await moves?.next();
  return next && !next.done ? next.value : null;
}

export function beginChoice(request: BeginChoice): void {
  picker = new Picker(request);
}

export const findOption = (request: FindOption): Promise<OptionSearch> => currentPicker().find(request);
export const readChoice = (): Choice => currentPicker().judge();
