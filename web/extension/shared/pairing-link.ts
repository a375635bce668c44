export interface Credential {
  url: string;
  secret: string;
}

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

/** Splits `ws://127.0.0.1:PORT/#CODE`. Plain `ws://` is refused beyond this machine. */
export function parsePairingLink(link: string): Credential | 'malformed' | 'insecure' {
  if (!URL.canParse(link.trim())) return 'malformed';
  const url = new URL(link.trim());
  const secret = url.hash.slice(1);
  if (!secret || !['ws:', 'wss:'].includes(url.protocol)) return 'malformed';
  if (url.protocol === 'ws:' && !LOOPBACK.includes(url.hostname)) return 'insecure';
  url.hash = '';
  return { url: url.href, secret };
}
