// File inputs: what they received, and building files where the browser may not read them from disk.
import type { AttachFiles, ExpectFiles, FileChunk, FileInfo } from '../../../protocol/inpage';
import { fieldFor } from '../fields';
import { describe, nodeAsIs } from '../refs/registry';
import { Refused } from '../refusal';
import { announceChange } from './edit';
import { requireEnabled } from './obstacles';

let chunks: Uint8Array<ArrayBuffer>[][] = [];
let expecting: HTMLInputElement | undefined;
let received: FileInfo[] | undefined;

/** An input that a script made to open the chooser need not be in the document. */
const chooserInputs = new Map<number, HTMLInputElement>();
/** No node has this number. */
const CHOOSER = 0;

export function adoptChooser(input: HTMLInputElement): void {
  chooserInputs.set(CHOOSER, input);
}

export function fileInput(id: number): HTMLInputElement {
  const input = chooserInputs.get(id) ?? fieldFor(nodeAsIs(id));
  if (input instanceof HTMLInputElement && input.type === 'file') return input;
  throw new Refused('not_actionable', `${describe(input)} takes no files`);
}

function filesOf(input: HTMLInputElement | undefined): FileInfo[] {
  return [...(input?.files ?? [])].map(({ name, type, size }) => ({ name, mime: type, bytes: size }));
}

export function expectFiles({ node, count }: ExpectFiles): void {
  const input = fileInput(node);
  requireEnabled(input);
  if (count > 1 && !input.multiple) throw new Refused('value_rejected', `${describe(input)} takes one file only`);
  [chunks, expecting, received] = [[], input, undefined];
  // Pages often empty the input as soon as they have read it.
  const note = () => {
    received ??= filesOf(input);
  };
  for (const target of [window, input]) target.addEventListener('input', note, { capture: true, once: true });
}

export function receivedFiles(): FileInfo[] {
  return received ?? filesOf(expecting);
}

export function addChunk({ file, base64 }: FileChunk): void {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  chunks[file] = [...(chunks[file] ?? []), bytes];
}

export function attachFiles({ node, files }: AttachFiles): void {
  const transfer = new DataTransfer();
  for (const [index, { name, mime }] of files.entries())
    transfer.items.add(new File(chunks[index] ?? [], name, { type: mime }));
  chunks = [];
  const input = fileInput(node);
  input.files = transfer.files;
  announceChange(input);
}
