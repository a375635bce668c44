// Sliders, and spin buttons that a page draws itself. The engine moves them with arrow keys.
import type { Move } from '../../../protocol/inpage';
import { isEditingHost } from '../aria/role';
import { focused } from '../dom/tree';
import { describe } from '../refs/registry';
import { Refused } from '../refusal';
import { announceChange } from './edit';

export function isDrawnSlider(element: Element): boolean {
  const takesText = element.localName === 'input' || isEditingHost(element);
  return /^(slider|spinbutton)$/.test(element.role ?? '') && element.ariaValueNow !== null && !takesText;
}

/** Refuses before it is moved. */
export function checkOnScale(slider: Element, text: string): void {
  const [least, most] = [Number(slider.ariaValueMin ?? -Infinity), Number(slider.ariaValueMax ?? Infinity)];
  if (/^\s*-?\d*\.?\d+\s*$/.test(text) && Number(text) >= least && Number(text) <= most) return;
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
