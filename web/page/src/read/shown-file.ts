// The bytes of a file that the browser shows in place of a page. They are asked for again, which the cache mostly answers.
import type { FetchShownFile, ReadShownFile } from '../../../protocol/inpage';
import { Refused } from '../refusal';

const PIECE_BYTES = 3 << 20;

let content = new Blob();

function nameOf(response: Response): string {
  const disposition = response.headers.get('content-disposition') ?? '';
  const [, escaped] = /filename\*=utf-8''([^;]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename=(?:"([^"]+)"|([^;]+))/i.exec(disposition) ?? [];
  const name = escaped ?? quoted ?? bare ?? (location.pathname.split('/').at(-1) || 'download');
  const extension = document.contentType === 'application/pdf' && !/\.pdf$/i.test(name) ? '.pdf' : '';
  try {
    return decodeURIComponent(name) + extension;
  } catch {
    return name + extension;
  }
}

/** A link that works once may answer with a notice the second time. */
async function isWhatIsShown(file: Blob): Promise<boolean> {
  if (document.contentType === 'application/pdf') return (await file.slice(0, 1024).text()).includes('%PDF-');
  return file.size > 0 && ['', document.contentType].includes(file.type.split(';')[0] ?? '');
}

/** Answers with the file's name. */
export async function fetchShownFile({ ms }: FetchShownFile): Promise<string> {
  const refuse = (why: string): never => {
    throw new Refused('download_failed', `the file is shown, but its address ${why} now`);
  };
  // A redirect could lead out of the allowed sites.
  const response = await fetch(location.href, {
    cache: 'force-cache',
    redirect: 'error',
    signal: AbortSignal.timeout(ms),
  }).catch(() => refuse('cannot be read'));
  if (!response.ok) refuse(`answers with HTTP ${response.status}`);
  content = await response.blob().catch(() => refuse('gives only a part'));
  if (!(await isWhatIsShown(content))) refuse('gives something else');
  return nameOf(response);
}

/** Base64, which is empty past the end. */
export async function readShownFile({ offset }: ReadShownFile): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(content.slice(offset, offset + PIECE_BYTES));
  await new Promise((resolve, reject) => Object.assign(reader, { onload: resolve, onerror: reject }));
  if (offset >= content.size) content = new Blob();
  return String(reader.result).split(',')[1] ?? '';
}
