// Runs in an isolated world of the page, for as long as the user picks. It only ever points: the panel sends.
import { rememberClosedRoot } from '../../page/src/dom/tree';
import type { Picker, PickerEvent, PickerWords } from '../shared/picker';
import { describeElement, secretValues } from './describe';
import { recogniseNodesOfFrames } from './frames';
import { listen } from './input';
import { Overlay } from './overlay';
import { sceneOf } from './scene';

const HEARTBEAT_MS = 1000;
/** If the debugger is cut off, nobody can tell the picker to go. */
const LEASE_MS = 10_000;
const PAINT_WAIT_MS = 500;
const LONGEST_SCRIPT = 30_000_000;

export function run(words: PickerWords): Picker {
  recogniseNodesOfFrames();
  const [overlay, ending] = [new Overlay(words), new AbortController()];
  const queue: [PickerEvent, Element?][] = [];
  const everPicked = new Set<Element>();
  let [subject, wake, lease, finished] = [undefined as Element | undefined, () => {}, 0, false];

  const report = (event: PickerEvent, element?: Element) => {
    if (finished) return;
    finished = event === 'ended';
    queue.push([event, element]);
    wake();
  };
  const stop = () => {
    ending.abort();
    clearTimeout(lease);
    overlay.remove();
    report('ended');
  };
  listen(overlay, ending.signal, {
    toggle: (element) => report(overlay.toggle(element) ? 'picked' : 'unpicked', element),
    finish(element) {
      if (element && !overlay.has(element) && overlay.toggle(element)) report('picked', element);
      report('ended');
    },
    cancel: stop,
  });
  lease = window.setTimeout(stop, LEASE_MS);

  return {
    async next() {
      clearTimeout(lease);
      overlay.conceal(finished);
      if (queue.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
          setTimeout(resolve, HEARTBEAT_MS);
        });
      }
      const [event, element] = queue.shift() ?? [finished ? 'ended' : 'nothing'];
      subject = element;
      if (event === 'picked') {
        overlay.conceal(true);
        await painted();
      }
      lease = window.setTimeout(stop, LEASE_MS);
      return event;
    },
    stop,
    number: () => [...everPicked.add(picked())].indexOf(picked()),
    element: () => subject,
    describe() {
      const secrets = secretValues();
      return { element: describeElement(picked(), secrets), secrets };
    },
    scene: () => sceneOf(picked()),
    adoptRoot: (root) => void (root && root.host !== overlay.host && rememberClosedRoot(root)),
    async fetchText(url) {
      const response = await fetch(url, { mode: 'same-origin', signal: AbortSignal.timeout(LEASE_MS / 4) });
      const text = response.ok ? await response.text() : undefined;
      return text && text.length <= LONGEST_SCRIPT ? text : undefined;
    },
  };

  function picked(): Element {
    if (!subject) throw new Error('nothing was picked');
    return subject;
  }
}

function painted(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    setTimeout(resolve, PAINT_WAIT_MS);
  });
}
