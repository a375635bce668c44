// A widget gives itself away by the `<select>` that it has hidden inside or beside it.
import { lineage } from '../dom/tree';
import { faceOf, hasOwnBox } from './face';

const MOST_LEVELS = 4;

/** The hidden select that a widget, or the bare input in its frame, stands in for. */
export function selectBehind(control: Element): HTMLSelectElement | undefined {
  const boxes = [...lineage(control)].slice(1, MOST_LEVELS + 1);
  const beside = boxes.flatMap((box) => [box.previousElementSibling, box.nextElementSibling]);
  const select = [control.querySelector('select'), boxes[0]?.querySelector(':scope > select'), ...beside].find(
    (other) => other instanceof HTMLSelectElement,
  );
  if (!select || hasOwnBox(select)) return undefined;
  return control.localName !== 'input' || faceOf(control) !== control ? select : undefined;
}
