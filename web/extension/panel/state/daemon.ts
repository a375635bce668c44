// Keeps a connection to the daemon for as long as the worker has a link.
import {
  type CallOptions,
  DaemonClient,
  Disconnected,
  type Method,
  OLDEST_DAEMON,
  type Params,
  type Result,
} from '../../shared/daemon-client';
import { DAEMON_PORT } from '../../shared/panel-port';
import { Store } from './store';
import { workerState } from './worker';

const RETRY_MS = 300;

/** Long enough for Chrome to restart the worker, and for the worker to reconnect. */
const PATIENCE_MS = 15_000;

/** A new value is a new connection, on which readers start again. */
export const connection = new Store<DaemonClient | undefined>(undefined);
let port: chrome.runtime.Port | undefined;

workerState.subscribe(connect);

function connect(): void {
  if (port || workerState.get()?.status.kind !== 'connected') return;
  const opened = chrome.runtime.connect({ name: DAEMON_PORT });
  const client = new DaemonClient((frame) => opened.postMessage(frame));
  port = opened;
  opened.onMessage.addListener((frame: string) => client.receive(frame));
  opened.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    port = undefined;
    connection.set(undefined);
    client.close();
    setTimeout(connect, RETRY_MS);
  });
  const hello = { client: { version: chrome.runtime.getManifest().version, minimum: OLDEST_DAEMON } };
  client.call('daemon.hello', hello).then(
    () => connection.set(client),
    () => {},
  );
}

function connected(): Promise<DaemonClient> {
  return new Promise((resolve, reject) => {
    const check = (expired = false) => {
      const client = connection.get();
      if (!client && !expired) return;
      unsubscribe();
      clearTimeout(timer);
      if (client) resolve(client);
      else reject(new Disconnected());
    };
    const unsubscribe = connection.subscribe(check);
    const timer = setTimeout(check, PATIENCE_MS, true);
    check();
  });
}

/** Waits out a short gap in the connection. A call that was sent is never sent again. */
export async function call<M extends Method>(method: M, params: Params<M>, options?: CallOptions): Promise<Result<M>> {
  return (await connected()).call(method, params, options);
}
