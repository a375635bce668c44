// Turns what a page says about an element's source into a file and a line.
import { AnyMap, originalPositionFor } from '@jridgewell/trace-mapping';
import type { SourceLocation } from '../../../protocol/chat';

type Fetch = (url: string) => Promise<string | undefined>;

const MOST_LINES = 2 ** 31;

export async function locate(clue: unknown, fetchText: Fetch): Promise<SourceLocation | undefined> {
  const { path, script, line: given, column } = Object(clue) as Record<string, unknown>;
  const line = Number.isInteger(given) && Number(given) > 0 && Number(given) < MOST_LINES ? Number(given) : null;
  if (typeof path === 'string') return { path: path.toWellFormed(), line };
  if (typeof script !== 'string' || !URL.canParse(script)) return undefined;
  const mapped = line && (await throughMap(script, line, Number(column), fetchText).catch(() => undefined));
  // The served script's line would not be the source's.
  return mapped || { path: pathOf(script), line: null };
}

async function throughMap(script: string, line: number, column: number, fetchText: Fetch) {
  const link = [...((await fetchText(script)) ?? '').matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1)?.[1];
  if (!link) return undefined;
  const isInline = link.startsWith('data:');
  const address = isInline ? script : new URL(link, script).href;
  const map = isInline ? await (await fetch(link)).text() : await fetchText(address);
  const found = originalPositionFor(new AnyMap(JSON.parse(map ?? ''), address), { line, column: column - 1 });
  return found.source ? { path: pathOf(found.source), line: found.line } : undefined;
}

/** Without the server's address and the bundler's prefixes. */
function pathOf(source: string): string {
  const { protocol, pathname } = new URL(source);
  const path = decodeURIComponent(pathname);
  if (protocol === 'file:') return path;
  return path.startsWith('/@fs/') ? path.slice('/@fs'.length) : path.replace(/^\/(\([\w-]+\)\/|\[project\]\/)?/, '');
}
