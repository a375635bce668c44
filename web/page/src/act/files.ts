// File inputs: what they received, and building files where the browser may not read them from disk.
import type {
  AttachFiles,
  ExpectFiles,
  FileChunk,
  FileInfo,
  FileVerdict,
  FileWay,
  FindFileWays,
  JudgeFiles,
} from '../../../protocol/inpage';
import { isControl } from '../aria/role';
import { clip, tidy } from '../dom/text';
import { closest, matches, queryAll, referenced } from '../dom/tree';
import { fieldFor } from '../fields';
import { hasHint } from '../hints';
import { wasAddedByThisAction } from '../mutations';
import { FOLDER } from '../probe/channel';
import { describe, nodeAsIs } from '../refs/registry';
import { Refused } from '../refusal';
import { announceChange } from './announce';
import { textsIn } from './face';
import { requireEnabled } from './obstacles';

let chunks: Uint8Array<ArrayBuffer>[][] = [];
let expecting: HTMLInputElement | undefined;
let received: FileInfo[] | undefined;
let folderIsRead: Promise<unknown> | undefined;

/** An input that a script made to open the chooser need not be in the document. */
const chooserInputs = new Map<number, HTMLInputElement>();
/** No node has this number. */
const CHOOSER = 0;
const FOLDER_READ_WITHIN = 10_000;

export function adoptChooser(input: HTMLInputElement): void {
  chooserInputs.set(CHOOSER, input);
}

export function fileInput(id: number): HTMLInputElement {
  const input = chooserInputs.get(id) ?? fieldFor(nodeAsIs(id));
  if (input instanceof HTMLInputElement && input.type === 'file') return input;
  throw new Refused('not_actionable', `${describe(input)} takes no files`);
}

/** A click may do something else on a zone, and a page may take a drop anywhere, so each is tried first only where it is meant. */
export function fileWays({ node }: FindFileWays): FileWay[] {
  expecting = undefined;
  const element = nodeAsIs(node);
  const field = fieldFor(element);
  if (matches(field, 'input[type=file]')) return ['input'];
  if (closest(element, 'button, a[href], input[type=button]')) return ['chooser'];
  const isEditor = closest(element, 'textarea, [contenteditable]') !== undefined;
  const takesClick =
    closest(element, (part) => isControl(part) || matches(part, 'label, [onclick]')) !== undefined ||
    hasHint(element, 'click') ||
    getComputedStyle(element).cursor === 'pointer' ||
    queryAll('input[type=file]', element).length > 0;
  return takesClick && !isEditor ? ['chooser', 'drop'] : ['drop', 'chooser'];
}

function filesOf(input: HTMLInputElement | undefined): FileInfo[] {
  return [...(input?.files ?? [])].map(({ name, type, size }) => ({ name, mime: type, bytes: size }));
}

export function expectFiles({ node, count, has_folder }: ExpectFiles): void {
  const input = fileInput(node);
  requireEnabled(input);
  if (has_folder && !input.webkitdirectory)
    throw new Refused('file_error', `${describe(input)} takes files, not a folder`);
  if (input.webkitdirectory && (!has_folder || count > 1))
    throw new Refused('value_rejected', `${describe(input)} takes one folder`);
  if (count > 1 && !input.multiple) throw new Refused('value_rejected', `${describe(input)} takes one file only`);
  chunks = [];
  expecting = input;
  received = undefined;
  // The browser lists a folder only after it has answered the engine. If the input has it already, it says `cancel`.
  folderIsRead = has_folder
    ? new Promise((resolve) => {
        for (const type of ['input', 'cancel']) input.addEventListener(type, resolve, { once: true });
        setTimeout(resolve, FOLDER_READ_WITHIN);
      })
    : undefined;
  // Pages often empty the input as soon as they have read it.
  const note = () => {
    received ??= filesOf(input);
  };
  for (const target of [window, input]) target.addEventListener('input', note, { capture: true, once: true });
}

export async function receivedFiles(): Promise<FileInfo[]> {
  await folderIsRead;
  return received ?? filesOf(expecting);
}

export function judgeFiles({ files }: JudgeFiles): FileVerdict {
  const namesOne = (entry: Element) => files.some(({ name }) => entry.textContent?.includes(name));
  const refused = queryAll('[aria-invalid=true]').find(
    (entry) => namesOne(entry) && closest(entry, wasAddedByThisAction),
  );
  if (!refused) return judgeKind(files);
  const reasons = ['aria-errormessage', 'aria-describedby'].flatMap((name) => referenced(refused, name));
  return refusedBy(reasons[0] ?? refused);
}

function refusedBy(message: Element): FileVerdict {
  return { state: 'refused', words: clip(tidy(message.textContent ?? ''), 200) };
}

/** Pages take other kinds than they ask for, so only an alert, or new words that name the kinds, show that this one did not. */
function judgeKind(files: FileInfo[]): FileVerdict {
  const kinds: string[] = expecting?.accept.toLowerCase().match(/[^\s,]+/g) ?? [];
  const fits = ({ name, mime }: FileInfo) =>
    kinds.some(
      (kind) => kind === '*/*' || name.toLowerCase().endsWith(kind) || mime.startsWith(kind.replace(/\*$/, '')),
    );
  if (kinds.length === 0 || files.every(fits)) return { state: 'no_objection' };
  const isNew = (box: Element) => closest(box, wasAddedByThisAction) && box.textContent?.trim();
  const namesBoth = (text: string) =>
    files.some(({ name }) => text.includes(name)) && kinds.some((kind) => text.toLowerCase().includes(kind));
  const complaint =
    queryAll('[role=alert]').find(isNew) ??
    textsIn(document.body).find(([box, text]) => namesBoth(text) && isNew(box))?.[0];
  return complaint ? refusedBy(complaint) : { state: 'other_kind', asked_for: clip(kinds.join(', '), 100) };
}

export function addChunk({ file, base64 }: FileChunk): void {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  chunks[file] = [...(chunks[file] ?? []), bytes];
}

export function builtFiles(files: FileInfo[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const [index, { name, mime }] of files.entries())
    transfer.items.add(new File(chunks[index] ?? [], name, { type: mime }));
  chunks = [];
  return transfer;
}

export function attachFiles({ node, files }: AttachFiles): void {
  const input = fileInput(node);
  const dataTransfer = builtFiles(files);
  if (input.webkitdirectory && dispatchEvent(new DragEvent(FOLDER, { dataTransfer, cancelable: true })))
    throw new Refused('unsupported', `${describe(input)} cannot be given a folder until its page is reloaded`);
  input.files = dataTransfer.files;
  announceChange(input);
}
