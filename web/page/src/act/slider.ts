// Sliders and spin buttons that a page draws itself. The engine moves them with arrow keys.
import { isEditingHost } from '../aria/role';
import { describe } from '../refs/registry';
import { Refused } from '../refusal';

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
