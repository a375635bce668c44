// The quantity that the running action changed. The amounts beside it change with it, and its row stays the same row.
import { nameOf } from '../aria/name';
import { isControl } from '../aria/role';
import { isNativeToggle } from '../aria/state';
import { closest, contains } from '../dom/tree';

const STEPPER = /^[+＋−–-]$|\b((in|de)cre(ase|ment)|plus|minus|quantity)\b/i;

let entry: Element | undefined;

/** Takes `input` and `click` events. */
export function noteEntry(event: Event): void {
  const [target] = event.composedPath();
  if (!(target instanceof Element) || isNativeToggle(target)) return;
  const steps = () => STEPPER.test(nameOf(closest(target, isControl) ?? target, 'button'));
  if (event.type === 'input' || steps()) entry = target;
}

export function forgetEntry(): void {
  entry = undefined;
}

export function holdsNewEntry(item: Element): boolean {
  return entry !== undefined && contains(item, entry);
}
