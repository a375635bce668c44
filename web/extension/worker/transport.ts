// The two ways to the daemon: the native host, and a paired WebSocket.
import type { FromExtension, ToExtension } from '../../protocol/relay';
import type { Credential } from '../shared/pairing-link';
import type { Post } from './link';

const NATIVE_HOST = 'dev.tabhand.host';

/** The daemon pings every 20 s, which also keeps this worker alive. */
const LONGEST_SILENCE_MS = 50_000;

export interface Transport {
  post: Post;
  /** No handler is called after this. */
  close(): void;
}

export interface Handlers {
  message(message: ToExtension): void;
  /** `failure` is the browser's own reason, where it has one beyond a host that is not there. */
  ended(why: 'no_host' | 'refused' | 'dropped', failure?: string): void;
}

export function openNative(handlers: Handlers): Transport {
  const port = chrome.runtime.connectNative(NATIVE_HOST);
  let heard = false;
  port.onMessage.addListener((message: ToExtension) => {
    heard = true;
    handlers.message(message);
  });
  port.onDisconnect.addListener(() => {
    // It may be a policy's ban, which no setup would cure.
    const failure = chrome.runtime.lastError?.message;
    handlers.ended(heard ? 'dropped' : 'no_host', failure?.includes('not found') ? undefined : failure);
  });
  return { post: (message) => port.postMessage(message), close: () => port.disconnect() };
}

/** Passes on nothing until the other end has proved that it knows the secret. */
export function openSocket({ url, secret }: Credential, browser: string, handlers: Handlers): Transport {
  const socket = new WebSocket(url);
  const nonce = crypto.randomUUID();
  let trusted = false;
  let watchdog = setTimeout(() => end('dropped'), 10_000);

  const post = (message: FromExtension, json = JSON.stringify(message)) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(json);
  };
  const close = () => {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
  };
  const end = (why: 'refused' | 'dropped') => {
    if (!socket.onclose) return;
    close();
    handlers.ended(why);
  };
  const verify = async (digests: string[]) => {
    trusted = digests.includes(await sha256((await sha256(secret)) + nonce));
    if (trusted) post({ type: 'authenticate', data: { secret } });
    else end('refused');
  };

  socket.onopen = () => post({ type: 'challenge', data: { browser, nonce } });
  socket.onclose = () => end('dropped');
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const message = JSON.parse(data) as ToExtension;
    if (message.type === 'proof') void verify(message.data.digests);
    else if (message.type === 'denied' && message.data.reason === 'credential') end('refused');
    else if (trusted) {
      // Pings come often enough, and leave the timer off the path of commands.
      if (message.type === 'ping' || message.type === 'admitted') {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => end('dropped'), LONGEST_SILENCE_MS);
      }
      handlers.message(message);
    }
  };
  return { post, close };
}

async function sha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
