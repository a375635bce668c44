// Notes whether the page looks at the files that are dropped on it.
import { watch } from './patch';

let wasRead: boolean | undefined;

/** Undefined if this page is not watched. */
export function hasReadDrop(): boolean | undefined {
  return wasRead;
}

export function watchDrops(signal: AbortSignal): void {
  let isDropped = false;
  wasRead = false;
  const onDrag = ({ type }: Event) => {
    isDropped = type === 'drop';
    wasRead = false;
  };
  for (const type of ['dragenter', 'dragover', 'drop']) addEventListener(type, onDrag, { capture: true, signal });
  const noteRead = (): undefined => {
    wasRead = isDropped;
  };
  for (const list of ['files', 'items'] as const) watch(DataTransfer.prototype, list, noteRead, 'get');
}
