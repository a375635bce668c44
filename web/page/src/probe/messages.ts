// Follows what an action sends over a WebSocket or to a worker, and tells the answers from what would have come anyway.
import type { Exchange } from './channel';
import { kindOfMessage } from './message-kind';
import { call, watch } from './patch';
import { blame, currentCause, isLoading } from './work';

/** A kind of message that went by this often with no action behind it is chatter, until it has been quiet for a while. */
const REPEATS_OF_CHATTER = 2;
const REMEMBERED_FOR = 10_000;
const MOST_KINDS = 200;
/** Connecting is answered by `open`, as a message is by another. */
const CONNECTING = '(connecting)';

const now = performance.now.bind(performance);
const { addEventListener: listen } = EventTarget.prototype;

class Chatter {
  private readonly seen = new Map<string, { count: number; at: number }>();

  note(kind: string): void {
    if (this.seen.size > MOST_KINDS) this.seen.clear();
    this.seen.set(kind, { count: this.count(kind) + 1, at: now() });
  }

  has(kind: string): boolean {
    return this.count(kind) >= REPEATS_OF_CHATTER;
  }

  private count(kind: string): number {
    const seen = this.seen.get(kind);
    return seen && now() - seen.at < REMEMBERED_FOR ? seen.count : 0;
  }
}

/** A socket or a worker. */
class Peer {
  readonly incoming = new Chatter();
  readonly outgoing = new Chatter();
  /** The last message whose action ended before any answer came. */
  unanswered: { kind: string; at: number } | undefined;
  private readonly wasAnswered = new Map<string, boolean>();

  learn(kind: string, answered: boolean): void {
    if (kind === CONNECTING) return;
    if (this.wasAnswered.size > MOST_KINDS) this.wasAnswered.clear();
    this.wasAnswered.set(kind, answered);
    this.unanswered = answered ? undefined : { kind, at: now() };
  }

  /** Undefined if nothing tells. */
  answers(kind: string): boolean | undefined {
    const isMute = this.wasAnswered.size > 0 && ![...this.wasAnswered.values()].includes(true);
    return this.wasAnswered.get(kind) ?? (isMute ? false : undefined);
  }
}

const peers = new WeakMap<object, Peer>();
const channelOfPort = new WeakMap<object, MessageChannel>();
const exchanges = new Map<Peer, Exchange & { kind: string }>();
const streams = new Set<WeakRef<WebSocket | EventSource>>();
let presence: AbortSignal | undefined;

function follow(source: EventTarget, peer = new Peer()): Peer {
  const known = peers.get(source);
  if (known) return known;
  peers.set(source, peer);
  const on = (type: string, listener: (event: MessageEvent) => void) =>
    call(listen, source, [type, listener, { signal: presence }]);
  on('message', (event) => hear(peer, event));
  on('open', () => noteAnswer(peer));
  for (const type of ['close', 'error']) on(type, () => exchanges.delete(peer));
  if (source instanceof WebSocket || source instanceof EventSource) {
    forgetClosedStreams();
    streams.add(new WeakRef(source));
  }
  if (source instanceof WebSocket && source.readyState === WebSocket.CONNECTING) noteSent(peer, CONNECTING);
  return peer;
}

function forgetClosedStreams(): void {
  for (const stream of streams) if ((stream.deref()?.readyState ?? 2) > 1) streams.delete(stream);
}

function noteAnswer(peer: Peer): void {
  const exchange = exchanges.get(peer);
  if (!exchange) return;
  exchange.heardAt = now();
  peer.learn(exchange.kind, true);
}

function hear(peer: Peer, event: MessageEvent): void {
  const kind = kindOfMessage(event.data);
  const exchange = exchanges.get(peer);
  if (peer.incoming.has(kind)) {
    peer.incoming.note(kind);
    blame(event, 'background');
    // The answer may look like the chatter, so it is not insisted on.
    if (exchange?.isAnswered) exchange.isAnswered = undefined;
    if (exchange) exchange.isAmidChatter = true;
  } else if (exchange) {
    noteAnswer(peer);
    if (isLoading()) peer.incoming.note(kind);
    else blame(event, 'action');
  } else if (peer.unanswered && now() - peer.unanswered.at < REMEMBERED_FOR) {
    peer.learn(peer.unanswered.kind, true);
  } else {
    peer.incoming.note(kind);
  }
}

function noteSent(peer: Peer, kind: string): void {
  const cause = currentCause();
  if (cause === 'background') peer.outgoing.note(kind);
  else if (cause === 'action' || !peer.outgoing.has(kind)) {
    exchanges.set(peer, { kind, sentAt: now(), isAnswered: peer.answers(kind), isAmidChatter: false });
  }
}

function onSend(peer: Peer | undefined, [data, options]: unknown[]): undefined {
  if (!peer) return;
  noteSent(peer, kindOfMessage(data));
  // The answer may come by a port that went with the message.
  const transferred: unknown = Array.isArray(options) ? options : Object(options).transfer;
  for (const port of Array.isArray(transferred) ? transferred : []) {
    const channel = channelOfPort.get(port);
    if (channel) follow(channel.port1 === port ? channel.port2 : channel.port1, peer);
  }
}

function onListen(source: unknown): undefined {
  const isPeer = source instanceof WebSocket || source instanceof Worker || source instanceof EventSource;
  if (isPeer) follow(source);
}

export function openExchanges(): Exchange[] {
  return [...exchanges.values()];
}

/** A server can speak first. */
export function hasOpenStream(): boolean {
  forgetClosedStreams();
  return streams.size > 0;
}

export function endExchanges(): void {
  for (const [peer, { kind, heardAt }] of exchanges) if (heardAt === undefined && !isLoading()) peer.learn(kind, false);
  exchanges.clear();
}

export function watchMessages(signal: AbortSignal): void {
  presence = signal;
  watch(EventTarget.prototype, 'addEventListener', (self, [type]) => onListen(type === 'message' && self));
  for (const { prototype } of [WebSocket, Worker, EventSource]) {
    watch<{ onmessage: unknown }>(prototype, 'onmessage', onListen, 'set');
  }
  const toSelf = (self: unknown, args: unknown[]) =>
    onSend(self instanceof EventTarget ? follow(self) : undefined, args);
  watch(WebSocket.prototype, 'send', toSelf);
  watch(Worker.prototype, 'postMessage', toSelf);
  // Most ports lead to the page itself, as a scheduler's do. Only those that are known to lead to a worker have a peer.
  watch(MessagePort.prototype, 'postMessage', (self, args) => onSend(peers.get(Object(self)), args));
  for (const end of ['port1', 'port2'] as const) {
    const notePort = (self: unknown) => (port: unknown) => {
      if (self instanceof MessageChannel) channelOfPort.set(Object(port), self);
    };
    watch(MessageChannel.prototype, end, notePort, 'get');
  }
  // A phone has no shared workers, and a page that is not secure has no service workers.
  const { SharedWorker: shared, ServiceWorker: service } = globalThis;
  if (shared) watch(shared.prototype, 'port', () => (port) => port instanceof MessagePort && follow(port), 'get');
  if (service) watch(service.prototype, 'postMessage', (_, args) => onSend(follow(navigator.serviceWorker), args));
}
