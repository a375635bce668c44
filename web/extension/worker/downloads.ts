// Tells the daemon of downloads that a session's tab started, and of no others.
import type { ReadDownload } from '../../protocol/relay';
import { DOWNLOAD_WITHIN_MS, sessionAtWork } from './at-work';
import { send } from './connection';
import { run, settings } from './store';

/** A download does not name its tab, so it is matched by address with what a tab announced, in either order. */
const MATCH_WITHIN_MS = 60_000;
const UNCLAIMED_FOR_MS = 2000;
const PIECE_BYTES = 3 << 20;
/** With any other verdict, a download stays in progress until the user answers the browser's warning. */
const UNDOUBTED = /^(safe|accepted|allowlistedByPolicy|async.*Scanning|deepScannedSafe)$/;

interface Expected {
  session: string;
  url: string;
  name?: string;
}

const expected = new Set<Expected>();
const unclaimed = new Set<chrome.downloads.DownloadItem>();
const running = new Set<number>();
/** The only files that a paired daemon may read or delete. */
const finished = new Map<number, { path: string; content?: Blob }>();

export function expectDownload(tab: number, url: string, name?: string): void {
  const session = sessionAtWork(tab, DOWNLOAD_WITHIN_MS);
  if (session === undefined) return;
  const entry = { session, url, name };
  expected.add(entry);
  // A popup may take a while to turn into a download. One that has begun is reported at once.
  setTimeout(() => expected.delete(entry), name === undefined ? MATCH_WITHIN_MS : 5 * UNCLAIMED_FOR_MS);
  match();
}

/** The popup at `url` became a page after all. */
export function expectNoDownload(session: string): void {
  for (const entry of expected) if (entry.session === session && entry.name === undefined) expected.delete(entry);
}

export function watchDownloads(): void {
  chrome.downloads.onCreated.addListener((item) => {
    if (run.held.size === 0 && expected.size === 0) return;
    unclaimed.add(item);
    setTimeout(() => unclaimed.delete(item), UNCLAIMED_FOR_MS);
    match();
  });
  chrome.downloads.onChanged.addListener(({ id, state, danger }) => {
    if ((state || danger) && running.has(id)) void reportIfOver(id);
  });
}

function match(): void {
  for (const item of unclaimed) {
    const matches = [...expected].filter(({ url }) => sameAddress(url, item.url) || sameAddress(url, item.finalUrl));
    const entry = matches.find(({ name }) => name !== undefined) ?? matches[0];
    if (!entry) continue;
    unclaimed.delete(item);
    for (const other of matches) if (other === entry || other.name === undefined) expected.delete(other);
    running.add(item.id);
    const name = entry.name ?? (baseName(item.filename) || baseName(new URL(item.finalUrl).pathname) || 'download');
    send({ type: 'download_started', data: { id: item.id, session: entry.session, url: item.finalUrl, name } });
    void reportIfOver(item.id);
  }
}

/** Chrome cuts a long `data:` address short in its list of downloads. */
function sameAddress(announced: string, listed: string): boolean {
  return announced === listed || (listed.startsWith('data:') && announced.startsWith(listed));
}

function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? '';
}

async function reportIfOver(id: number): Promise<void> {
  const [item] = await chrome.downloads.search({ id });
  const isDoubted = item?.state === 'in_progress' && !UNDOUBTED.test(item.danger);
  if ((item?.state === 'in_progress' && !isDoubted) || !running.delete(id)) return;
  if (item?.state === 'complete') {
    if (settings.pairing) finished.set(id, { path: item.filename });
    send({ type: 'download_finished', data: { id, path: item.filename } });
  } else {
    const reason = isDoubted ? 'the browser takes it for unsafe, and only the user can keep it' : item?.error;
    send({ type: 'download_failed', data: { id, reason: reason ?? 'it was removed' } });
  }
}

function finishedFile(id: number) {
  const file = finished.get(id);
  if (!file) throw new Error('that download is not a session’s');
  return file;
}

export async function readDownload({ id, offset }: ReadDownload): Promise<string> {
  const file = finishedFile(id);
  if (!(await chrome.extension.isAllowedFileSchemeAccess())) {
    throw new Error('turn on "Allow access to file URLs" for Tabhand in chrome://extensions');
  }
  const url = new URL('file:///');
  url.pathname = file.path.replaceAll('%', '%25');
  file.content ??= await (await fetch(url)).blob();
  const bytes = new Uint8Array(await file.content.slice(offset, offset + PIECE_BYTES).arrayBuffer());
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

export async function discardDownload(id: number): Promise<void> {
  finishedFile(id);
  finished.delete(id);
  await chrome.downloads.removeFile(id);
}
