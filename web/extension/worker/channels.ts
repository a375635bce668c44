// Lets a page of the extension be an ordinary client of the daemon, through the worker's link.
import { DaemonClient, OLDEST_DAEMON } from '../shared/daemon-client';
import { ignore } from './async';
import { linkStatus, send } from './connection';

interface Client {
  postMessage(frame: string): void;
  disconnect(): void;
}

const channels = new Map<number, Client>();
let lastChannel = 0;

export function openChannel(port: chrome.runtime.Port): void {
  if (linkStatus().kind !== 'connected') {
    port.disconnect();
    return;
  }
  const channel = attachChannel(port);
  port.onMessage.addListener(channel.send);
  port.onDisconnect.addListener(channel.close);
}

/** The worker itself can be a client too, while there is a link. */
export function openClient(onLost: () => void = ignore): { client: DaemonClient; close(): void } {
  const client = new DaemonClient((frame) => channel.send(frame));
  const channel = attachChannel({
    postMessage: (frame) => client.receive(frame),
    disconnect() {
      onLost();
      client.close();
    },
  });
  const { version } = chrome.runtime.getManifest();
  client.call('daemon.hello', { client: { version, minimum: OLDEST_DAEMON } }).catch(ignore);
  return { client, close: channel.close };
}

function attachChannel(client: Client): { send(frame: string): void; close(): void } {
  const channel = ++lastChannel;
  channels.set(channel, client);
  return {
    send: (frame) => send({ type: 'channel_frame', data: { channel, frame } }),
    close: () => channels.delete(channel) && send({ type: 'channel_closed', data: { channel } }),
  };
}

export function deliverFrame(channel: number, frame: string): void {
  channels.get(channel)?.postMessage(frame);
}

export function closeChannel(channel: number): void {
  channels.get(channel)?.disconnect();
  channels.delete(channel);
}

export function closeAllChannels(): void {
  for (const channel of channels.keys()) closeChannel(channel);
}
