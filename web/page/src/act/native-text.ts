// What the browser's own inputs take, and how long text gets into them.
import type { NativeText } from '../fields';
import { describe } from '../refs/registry';
import { Refused } from '../refusal';

/** Inputs that take no text, with the form that each wants. */
export const PICKERS: Record<string, string> = {
  date: '2027-03-09',
  time: '14:30',
  'datetime-local': '2027-03-09T14:30',
  month: '2027-03',
  week: '2027-W10',
  color: '#1a2b3c',
  range: 'a number on its scale',
};

const MANY_LINES = 20;

/** The browser takes seconds to insert hundreds of lines. All but the end is set at once, and the end is real input. */
export function withoutBulk(field: NativeText, text: string): string {
  const end = text.trimEnd().lastIndexOf('\n');
  if (text.split('\n', MANY_LINES).length < MANY_LINES || end < 0) return text;
  field.setRangeText(text.slice(0, end), field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
  return text.slice(end);
}

/** Refuses before anything is overwritten. */
export function checkFits(field: NativeText, text: string): void {
  const refuse = (why: string) => new Refused('value_rejected', `${describe(field)} ${why}; it was left as it was`);
  if (field.maxLength >= 0 && text.length > field.maxLength && field.type !== 'number') {
    throw refuse(`takes at most ${field.maxLength} characters, not ${text.length}`);
  }
  if (field instanceof HTMLInputElement && text.trim().includes('\n')) throw refuse('takes one line only');
  if (field.type === 'number' && !/^\s*(-?\d*\.?\d+(e[+-]?\d+)?)?\s*$/i.test(text)) throw refuse('takes only a number');
}

export function checkedValue(input: HTMLInputElement, text: string): string {
  const wanted = input.type === 'datetime-local' ? text.trim().replace(' ', 'T') : text.trim();
  const trial = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step']) trial.setAttribute(name, input.getAttribute(name) ?? '');
  trial.value = wanted;
  const taken =
    input.type === 'range'
      ? wanted !== '' && Number(trial.value) === Number(wanted)
      : trial.value !== '' || wanted === '';
  if (!taken || (input.type === 'color' && trial.value !== wanted.toLowerCase())) {
    const nearest = input.type === 'range' ? `; the nearest is ${trial.value}` : '';
    throw new Refused(
      'value_rejected',
      `${describe(input)} takes ${input.type === 'range' ? '' : 'a value like '}${PICKERS[input.type]}${nearest}`,
    );
  }
  return wanted;
}
