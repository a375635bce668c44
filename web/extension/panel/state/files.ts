import { useEffect, useState } from 'react';
import { call } from './daemon';

/** Types that a browser shows without running or fetching anything. SVG and HTML are not among them. */
const INERT = /^(image\/(png|jpeg|webp|gif)|video\/(webm|mp4)|application\/pdf)$/;
const OPAQUE = 'application/octet-stream';

/** A blob's address has the extension's origin, so its type must never be one that a page chose. */
export async function readKept(id: string, digest: string): Promise<Blob> {
  const { file, base64 } = await call('chat.file', { id, digest });
  const bytes = await (await fetch(`data:${OPAQUE};base64,${base64}`)).arrayBuffer();
  return new Blob([bytes], { type: INERT.test(file.mime) ? file.mime : OPAQUE });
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

const DOWNLOAD_START_MS = 60_000;

export function saveAs(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: OPAQUE }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}
