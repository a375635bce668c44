// Files that are dropped on a zone.
import type { DropFiles } from '../../../protocol/inpage';
import { elementAt } from '../dom/tree';
import { ask } from '../hints';
import { nextFrame } from '../settle';
import { dropPoint } from './drag';
import { builtFiles } from './files';
import { afterHandlers } from './popups';

/** A cancelled call never asks what came of its drop, and the user's own must be left alone. */
const LIFETIME = 5000;

let listening = new AbortController();
let wasHandled = false;

function onDrop(event: DragEvent): void {
  afterHandlers(event, () => {
    wasHandled = true;
    // The browser would open the file in the page's place.
    event.preventDefault();
  });
}

export function expectDrop(): void {
  listening.abort();
  listening = new AbortController();
  wasHandled = false;
  addEventListener('drop', onDrop, {
    capture: true,
    signal: AbortSignal.any([listening.signal, AbortSignal.timeout(LIFETIME)]),
  });
}

export async function dropFiles({ files }: DropFiles): Promise<void> {
  const dataTransfer = builtFiles(files);
  const { x: clientX, y: clientY } = dropPoint();
  const isAccepted = (type: string) => {
    const event = new DragEvent(type, {
      dataTransfer,
      clientX,
      clientY,
      bubbles: true,
      cancelable: true,
      composed: true,
    });
    return elementAt(clientX, clientY)?.dispatchEvent(event) === false;
  };
  expectDrop();
  isAccepted('dragenter');
  await nextFrame();
  isAccepted(isAccepted('dragover') ? 'drop' : 'dragleave');
}

/** Many pages accept every drop, only so that the browser does not open it. One that takes the files looks at them. */
export function tookDrop(): boolean {
  listening.abort();
  const wasRead = ask('read_drop');
  return typeof wasRead === 'boolean' ? wasRead : wasHandled;
}
