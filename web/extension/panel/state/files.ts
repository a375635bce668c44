import { useEffect, useState } from 'react';
import type { FileInput } from '../../../protocol/chat';
import { call } from './daemon';

/** Types that a browser shows without running or fetching anything. SVG and HTML are not among them. */
const INERT = /^(image\/(png|jpeg|webp|gif)|video\/(webm|mp4)|application\/pdf)$/;
const OPAQUE = 'application/octet-stream';

/** A blob's address has the extension's origin, so its type must never be one that a page chose. */
export async function readKept(id: string, digest: string): Promise<Blob> {
  const { file, base64 } = await call('chat.file', { id, digest });
  return new Blob([await fromBase64(base64)], { type: INERT.test(file.mime) ? file.mime : OPAQUE });
}

export async function fromBase64(base64: string): Promise<Blob> {
  return (await fetch(`data:${OPAQUE};base64,${base64}`)).blob();
}

export function useKept(id: string, digest?: string): { blob?: Blob; error?: unknown } {
  const [state, setState] = useState<{ blob?: Blob; error?: unknown }>({});
  useEffect(() => {
    if (!digest) return;
    readKept(id, digest).then(
      (blob) => setState({ blob }),
      (error) => setState({ error }),
    );
  }, [id, digest]);
  return state;
}

export function useBlobUrl(blob: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!blob) return;
    const made = URL.createObjectURL(blob);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [blob]);
  return url;
}

export function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file.slice());
  });
}

/** They travel as base64 in one request, which the daemon limits to 32 MiB. */
export const MAX_UPLOAD_MB = 20;

export async function asInput(file: File): Promise<FileInput> {
  return { data: { name: file.name, base64: await base64Of(file) } };
}

/** A model is shown these. Any other file it reads or uploads by its name. */
export function isImage({ name, type }: File): boolean {
  return /(^image\/|\.)(png|jpe?g|webp|hei[cf])$/im.test(`${type}\n${name}`);
}

export const SHEET_TYPES = ['.csv', '.tsv', '.xlsx', '.xls', '.ods'];

const DOWNLOAD_START_MS = 60_000;

export function saveAs(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: OPAQUE }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}
