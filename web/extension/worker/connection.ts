// Keeps one link to the daemon, and makes a new one whenever it ends.
import type { BrowserHello, FromExtension, ToExtension } from '../../protocol/relay';
import { OLDEST_DAEMON } from '../shared/daemon-client';
import { parsePairingLink } from '../shared/pairing-link';
import type { LinkStatus, PairingFailure } from '../shared/panel-port';
import { Link } from './link';
import { announceChange, browserBrand, newBrowserId, run, saveSettings, settings } from './store';
import { type Handlers, openNative, openSocket, type Transport } from './transport';
import { reloadIfUpgraded } from './upgrade';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 3000;

export interface LinkListener {
  message(message: ToExtension, link: Link): void;
  dropped(): void;
}

let listener: LinkListener | undefined;
let transport: Transport | undefined;
let link: Link | undefined;
let status: LinkStatus = { kind: 'connecting' };
let retry: ReturnType<typeof setTimeout> | undefined;
let retryMs = FIRST_RETRY_MS;

export function linkStatus(): LinkStatus {
  return status;
}

/** Dropped when there is no link: the next `hello` carries what matters. */
export function send(message: FromExtension): void {
  link?.send(message);
}

export function sendUrgent(message: FromExtension): void {
  link?.sendUrgent(message);
}

export function start(to: LinkListener): void {
  listener = to;
  if (run.isNew) wake();
  else connect();
}

export function connect(): void {
  if (transport || !listener) return;
  clearTimeout(retry);
  const handlers: Handlers = { message: receive, ended };
  transport = settings.pairing ? openSocket(settings.pairing, settings.id, handlers) : openNative(handlers);
}

/** Starts the daemon. Only the browser's start and the user may, so that a stopped daemon stays stopped. */
export function wake(): void {
  connect();
  if (!link && !settings.pairing) transport?.post({ type: 'wake' });
}

/** Exchanges a one-use link for a device token, and moves to that daemon. */
export async function pair(text: string): Promise<PairingFailure | null> {
  const code = parsePairingLink(text);
  if (typeof code === 'string') return code;
  const outcome = await new Promise<{ token: string } | PairingFailure>((resolve) => {
    const socket = openSocket(code, settings.id, {
      message(message) {
        socket.close();
        resolve(message.type === 'admitted' && message.data.token ? { token: message.data.token } : 'refused');
      },
      ended: (why) => resolve(why === 'refused' ? 'refused' : 'unreachable'),
    });
  });
  if (typeof outcome === 'string') return outcome;
  await saveSettings({ pairing: { url: code.url, secret: outcome.token } });
  reconnect();
  return null;
}

export async function unpair(): Promise<void> {
  await saveSettings({ pairing: null });
  reconnect();
}

function reconnect(): void {
  transport?.close();
  transport = undefined;
  dropLink({ kind: 'connecting' });
  connect();
}

function ended(...[why, failure]: Parameters<Handlers['ended']>): void {
  transport = undefined;
  // The port closes with the last pairing, so silence after a refusal is nothing new.
  const dropped = status.kind === 'revoked' ? 'revoked' : settings.pairing ? 'unreachable' : 'connecting';
  dropLink(why === 'no_host' ? { kind: why, failure } : { kind: why === 'refused' ? 'revoked' : dropped });
  // The alarm goes on trying, more slowly, when trying soon is of no use.
  if (why === 'dropped' && dropped !== 'revoked') retry = setTimeout(connect, retryMs);
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

function dropLink(now: LinkStatus): void {
  setStatus(now);
  if (!link) return;
  link.close();
  link = undefined;
  listener?.dropped();
}

function setStatus(now: LinkStatus): void {
  status = now;
  announceChange();
}

function receive(part: ToExtension): void {
  const message = link ? link.receive(part) : part;
  switch (message?.type) {
    case undefined:
      break;
    case 'daemon_up':
    case 'admitted':
      dropLink({ kind: 'connecting' });
      link = transport && new Link(transport.post);
      send({ type: 'hello', data: hello() });
      break;
    case 'daemon_down':
      dropLink({ kind: 'daemon_down', failure: message.data.failure ?? null });
      break;
    case 'welcome':
      retryMs = FIRST_RETRY_MS;
      setStatus({ kind: 'connected', daemon: message.data.daemon.version });
      void reloadIfUpgraded();
      break;
    case 'denied':
      if (message.data.reason === 'duplicate_id') void saveSettings({ id: newBrowserId() }).then(reconnect);
      else {
        setStatus({ kind: 'incompatible', daemon: message.data.daemon.version });
        void reloadIfUpgraded();
      }
      break;
    case 'ping':
      sendUrgent({ type: 'pong' });
      break;
    default:
      if (message && link) listener?.message(message, link);
  }
}

function hello(): BrowserHello {
  const { name, version } = browserBrand();
  return {
    extension: { version: chrome.runtime.getManifest().version, minimum: OLDEST_DAEMON },
    id: settings.id,
    run: run.id,
    label: settings.label,
    product: `${name} ${version}`.trim(),
    from_store: 'update_url' in chrome.runtime.getManifest(),
    held: [...run.held].map(([tab, { opener }]) => ({ tab, opener })),
    stopped: [...run.stopped],
  };
}
