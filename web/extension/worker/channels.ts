// Lets a page of the extension be an ordinary client of the daemon, through the worker's link.
import { linkStatus, send } from './connection';

const channels = new Map<number, chrome.runtime.Port>();
let lastChannel = 0;

export function openChannel(port: chrome.runtime.Port): void {
  if (linkStatus().kind !== 'connected') {
    port.disconnect();
    return;
  }
  const channel = ++lastChannel;
  channels.set(channel, port);
  port.onMessage.addListener((frame: string) => send({ type: 'channel_frame', data: { channel, frame } }));
  port.onDisconnect.addListener(() => channels.delete(channel) && send({ type: 'channel_closed', data: { channel } }));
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
