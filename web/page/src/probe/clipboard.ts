// Turns the page's clipboard calls to the session's clipboard, unless they follow the user's own click or key.
import type { ClipboardPart } from '../../../protocol/inpage';
import { CLIPBOARD, COPIED, PASTING, PROMPT } from './channel';
import { isHeld } from './held';
import { guard } from './patch';

/** What is being pasted. A page may read the session's clipboard only then. */
let pasting: ClipboardPart[] | undefined;

export function endPaste(): void {
  pasting = undefined;
}

function refusal(): Promise<never> {
  return Promise.reject(new DOMException('The clipboard may not be used now.', 'NotAllowedError'));
}

async function write(parts: ClipboardPart[]): Promise<void> {
  isHeld(COPIED, JSON.stringify(parts));
}

async function partsOf(item: ClipboardItem): Promise<ClipboardPart[]> {
  const read = async (mime: string) => ({
    mime,
    text: mime.includes('text/') ? await (await item.getType(mime)).text() : '',
  });
  return Promise.all(item.types.map(read));
}

async function read(): Promise<ClipboardPart[]> {
  if (pasting) return pasting;
  isHeld(PROMPT, 'paste');
  return refusal();
}

function asItem(parts: ClipboardPart[]): ClipboardItem {
  return new ClipboardItem(Object.fromEntries(parts.map(({ mime, text }) => [mime, new Blob([text], { type: mime })])));
}

export function guardClipboard(signal: AbortSignal): void {
  // It exists only in a secure context.
  const clipboard = globalThis.Clipboard?.prototype;
  if (!clipboard) return;
  const divert = (method: keyof Clipboard, instead: (argument: unknown) => Promise<unknown>) =>
    guard(clipboard, method, (run, [argument]) => {
      if (isHeld(CLIPBOARD)) return instead(argument);
      // A session's tab seems to have the focus, which would let a site with the permission use it at any time.
      return navigator.userActivation.isActive ? run() : refusal();
    });
  divert('writeText', (text) => write([{ mime: 'text/plain', text: String(text) }]));
  divert('write', async (items) => write((await Promise.all([...(items as ClipboardItem[])].map(partsOf))).flat()));
  divert('readText', async () => (await read()).find(({ mime }) => mime === 'text/plain')?.text ?? '');
  divert('read', async () => [await read()].filter((parts) => parts.length > 0).map(asItem));
  const notePaste = (event: Event) => {
    pasting = event instanceof CustomEvent ? JSON.parse(event.detail) : undefined;
  };
  addEventListener(PASTING, notePaste, { capture: true, signal });
}
