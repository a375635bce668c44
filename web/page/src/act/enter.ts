// Enter as a field's own key, which makes a tag or takes a date. Nobody asked for the form around it to be sent.
import type { Move } from '../../../protocol/inpage';

/** A plan that is given up never resumes, so its listeners also go by themselves after this many milliseconds. */
const LONGEST_PRESS = 3000;

/** With `within`, nothing outside that box hears the key. */
export function* pressEnterAlone(within?: Element): Generator<Move> {
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(LONGEST_PRESS)]);
  // The browser would click the form's default button.
  addEventListener('keypress', (event) => event.preventDefault(), { capture: true, signal });
  for (const type of ['keydown', 'keypress', 'keyup'])
    within?.addEventListener(type, (event) => event.stopPropagation(), { signal });
  yield { type: 'press', chord: 'Enter' };
  done.abort();
}
