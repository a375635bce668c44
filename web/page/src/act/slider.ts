// Sliders, and spin buttons that a page draws itself. The engine moves them with arrow keys.
import type { Move } from '../../../protocol/inpage';
import { isEditingHost } from '../aria/role';
import { focused, lineage, queryAll } from '../dom/tree';
import { describe } from '../refs/registry';
import { Refused } from '../refusal';
import { announceChange } from './announce';
import { pointAt } from './search';

export const BARE_NUMBER = /^\s*-?\d*\.?\d+\s*$/;
const LEVELS_TO_TRACK = 2;

/** A range input that only tells screen readers the value, inside the thumb that takes the keys. */
export function isKeptForReaders(field: Element): boolean {
  return field.matches('[tabindex="0"] > input[type=range][tabindex="-1"][aria-valuenow]');
}

export function isDrawnSlider(element: Element): boolean {
  if (isKeptForReaders(element)) return true;
  const takesText = element.localName === 'input' || isEditingHost(element);
  return /^(slider|spinbutton)$/.test(element.role ?? '') && element.ariaValueNow !== null && !takesText;
}

/** Refuses before it is moved. */
export function checkOnScale(slider: Element, text: string): void {
  const [least, most] = [Number(slider.ariaValueMin ?? -Infinity), Number(slider.ariaValueMax ?? Infinity)];
  if (BARE_NUMBER.test(text) && Number(text) >= least && Number(text) <= most) return;
  const scale = Number.isFinite(most - least) ? ` from ${least} to ${most}` : '';
  throw new Refused(
    'value_rejected',
    `${describe(slider)} takes a number${scale}, and is at ${Number(slider.ariaValueNow)}`,
  );
}

export function hasSteps(field: Element): field is HTMLInputElement {
  return field instanceof HTMLInputElement && field.type === 'range' && field.step.toLowerCase() !== 'any';
}

/** Many a slider keeps its value only when a key or the pointer lets go of it. So a real key takes the last step. */
export function* slideTo(slider: HTMLInputElement, text: string): Generator<Move> {
  const wanted = Number(text);
  if (slider.valueAsNumber === wanted) return;
  const goesUp = slider.valueAsNumber < wanted;
  slider.valueAsNumber = wanted;
  slider.stepDown(goesUp ? 1 : -1);
  slider.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  yield { type: 'wait' };
  if (focused() === slider) yield { type: 'press', chord: goesUp ? 'ArrowUp' : 'ArrowDown' };
  if (slider.valueAsNumber === wanted) return;
  // The page has its own use for the key.
  slider.valueAsNumber = wanted;
  announceChange(slider);
  yield { type: 'wait' };
}

/** For a level slider that ignores the keys. A press on its track takes the thumb there. */
export function* pressTrack(thumb: Element, text: string): Generator<Move> {
  const [least, most] = [Number(thumb.ariaValueMin ?? 0), Number(thumb.ariaValueMax ?? 100)];
  const own = thumb.getBoundingClientRect();
  const isTrack = (box: Element) => box.clientWidth > 3 * own.width && box.clientHeight < 3 * own.height;
  const box = [...lineage(thumb)].slice(1, LEVELS_TO_TRACK + 1).find(isTrack);
  // Of two thumbs, the press would take the nearer.
  if (!box || thumb.role !== 'slider' || queryAll('[role=slider]', box).length > 1) return;
  const track = box.getBoundingClientRect();
  const placeOf = (value: number) => track.left + (track.width * (value - least)) / (most - least);
  // Unless the thumb is where its value belongs, that box is not the scale.
  if (Math.abs(placeOf(Number(thumb.ariaValueNow)) - (own.left + own.width / 2)) > own.width / 2) return;
  const x = Math.min(Math.max(placeOf(Number(text)), track.left + 0.5), track.right - 1);
  yield { type: 'click_at', point: pointAt(x, track.top + track.height / 2) };
}
