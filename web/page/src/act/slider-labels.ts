// A slider whose steps have labels, such as "Medium" or "16 GB". A person sees those, and never the number behind them.
import type { Move } from '../../../protocol/inpage';
import { roleOf } from '../aria/role';
import { fold, quote } from '../dom/text';
import { focused } from '../dom/tree';
import { describe } from '../refs/registry';
import { Refused } from '../refusal';
import { BARE_NUMBER } from './slider';

const MOST_STEPS = 200;
const LABELS_SHOWN = 12;
/** A label and its number that differ by this factor are in two units. */
const OTHER_UNIT = 10;

const labelOf = (slider: Element): string => slider.ariaValueText ?? '';
const positionOf = (slider: Element): number =>
  slider instanceof HTMLInputElement ? slider.valueAsNumber : Number(slider.ariaValueNow);

/** What the one number in a label may be, since "1,500" and "1.500" are read in two ways. */
function amountsIn(label: string): number[] {
  const [number, another] = label.replace('−', '-').match(/-?\d+([.,\u00a0\u202f]\d+)*/g) ?? [];
  if (!number || another) return [];
  const read = (marks: RegExp) => Number(number.replace(marks, '').replace(',', '.'));
  const thousands = [/[,\s](?=\d{3}(?!\d))/g, /[.\s](?=\d{3}(?!\d))/g];
  return thousands.map(read).filter(Number.isFinite);
}

/** Words always mean a label. So does a number, if the label shows another number than the one behind it. */
export function isSetByLabel(field: Element, text: string): boolean {
  if (roleOf(field) !== 'slider' || !labelOf(field)) return false;
  if (!BARE_NUMBER.test(text)) return true;
  const position = positionOf(field);
  const amounts = amountsIn(labelOf(field));
  const isPosition = (amount: number) => Math.abs(amount - position) < 0.05 || amount === Math.round(position);
  const [amount] = amounts;
  return amount !== undefined && !amounts.some(isPosition) && !isInUnitOf(position, amount, Number(text));
}

/** As 50000 is beside "$20k", or 0.7 beside "20%". A small whole number could be a place on the scale, which nobody sees. */
function isInUnitOf(position: number, shown: number, wanted: number): boolean {
  const middle = Math.sqrt(position * shown);
  if (position >= OTHER_UNIT * shown) return wanted > middle && shown > 0;
  return shown >= OTHER_UNIT * position && wanted < middle && !Number.isInteger(wanted);
}

export function showsLabel(slider: Element, text: string): boolean {
  const label = labelOf(slider);
  return BARE_NUMBER.test(text) ? amountsIn(label)[0] === Number(text) : fold(label) === fold(text);
}

/** Only stepping shows the labels. If none fits, the slider goes back to where it was. */
export function* stepToLabel(slider: Element, text: string): Generator<Move> {
  // A page may round its number, so that only the label tells two steps apart.
  const stepOf = () => `${positionOf(slider)} ${labelOf(slider)}`;
  const start = stepOf();
  const seen = new Map([[labelOf(slider), positionOf(slider)]]);
  const [less, more] = slider.ariaOrientation === 'vertical' ? ['ArrowDown', 'ArrowUp'] : ['ArrowLeft', 'ArrowRight'];
  function* stepUntil(chord: string, isFarEnough: () => boolean): Generator<Move> {
    for (let steps = 0; steps < MOST_STEPS && !isFarEnough() && focused() === slider; steps++) {
      const from = stepOf();
      yield { type: 'press', chord };
      if (stepOf() === from) return;
      seen.set(labelOf(slider), positionOf(slider));
    }
  }
  const isThere = () => showsLabel(slider, text);
  const isBelow = (amountsIn(text)[0] ?? Infinity) < (amountsIn(labelOf(slider))[0] ?? 0);
  const [first, second] = isBelow ? [less, more] : [more, less];
  yield* stepUntil(first, isThere);
  yield* stepUntil(second, isThere);
  if (isThere()) return;
  yield* stepUntil(first, () => stepOf() === start);
  const labels = [...seen].sort(([, a], [, b]) => a - b).map(([label]) => quote(label));
  const listed =
    labels.length > LABELS_SHOWN ? `run from ${labels[0]} to ${labels.at(-1)}` : `are ${labels.join(', ')}`;
  throw new Refused(
    'value_rejected',
    `${describe(slider)} did not reach ${quote(text)}: the steps that it took ${listed}`,
  );
}
