// Reads one conversation: its newest page, then what happens. A new connection goes on from the last entry seen.
import type { ChatUpdate, Conversation, Message } from '../../../protocol/chat';
import { type DaemonClient, Disconnected, Refused } from '../../shared/daemon-client';
import { append, EMPTY, firstSeq, type Journal, lastSeq, prepend, receive } from './journal';
import { Store } from './store';

const FIRST_PAGE = 100;
const LARGEST_PAGE = 500;

/** Updates are drawn together. A timer does it, since a hidden page gets no animation frames. */
const BATCH_MS = 30;

export interface Reading {
  conversation?: Conversation;
  journal: Journal;
  /** The newest request's message, which is shown before all of a long request is read. */
  opening?: { request: number; message: Message };
  gone?: boolean;
  error?: unknown;
}

export class Reader {
  readonly state = new Store<Reading>({ journal: EMPTY });
  readonly #id: string;
  #waiting: ChatUpdate[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string) {
    this.#id = id;
  }

  async follow(client: DaemonClient, signal: AbortSignal): Promise<void> {
    const id = this.#id;
    this.#update({ error: undefined });
    try {
      if (!this.state.get().conversation) {
        const { conversation, entries } = await client.call('chat.get', { id, limit: FIRST_PAGE });
        if (signal.aborted) return;
        this.#update({ conversation, journal: append(EMPTY, entries) });
      }
      if (!this.#journal.cards.some((card) => card.start)) {
        await this.#readOpening(client);
        if (signal.aborted) return;
        void this.readEarlier(client, signal);
      }
      this.#flush();
      // A new watcher is sent the streaming words from their start.
      this.#waiting.push({ type: 'retracted', id });
      const after = lastSeq(this.#journal);
      await client.call(
        'chat.watch',
        { id, after },
        { signal, onEvent: (event) => event.type === 'chat' && this.#take(event.data) },
      );
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  /** Reads back until one more card is whole. Only a whole card can count its failures. */
  async readEarlier(client: DaemonClient, signal?: AbortSignal): Promise<void> {
    const wholeCards = () => this.#journal.cards.filter((card) => card.start);
    const oldest = wholeCards()[0]?.number ?? Number.POSITIVE_INFINITY;
    const enough = () => wholeCards().some(({ number }) => number < oldest);
    try {
      while (firstSeq(this.#journal) > 1 && !enough() && !signal?.aborted) {
        const page = await client.call('chat.get', {
          id: this.#id,
          before: firstSeq(this.#journal),
          limit: LARGEST_PAGE,
        });
        if (page.entries.length === 0) return;
        this.#update({ journal: prepend(this.#journal, page.entries) });
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  async #readOpening(client: DaemonClient): Promise<void> {
    const request = this.state.get().conversation?.request;
    if (!request) return;
    const { entries } = await client.call('chat.get', { id: this.#id, after: request.first_seq - 1, limit: 1 });
    const event = entries[0]?.event;
    if (event?.type === 'request_started')
      this.#update({ opening: { request: request.number, message: event.message } });
  }

  get #journal(): Journal {
    return this.state.get().journal;
  }

  #take(update: ChatUpdate): void {
    this.#waiting.push(update);
    this.#timer ??= setTimeout(() => this.#flush(), BATCH_MS);
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const updates = this.#waiting.splice(0);
    const conversation = updates.findLast((update) => update.type === 'changed')?.conversation;
    const gone = updates.some((update) => update.type === 'deleted');
    this.#update({
      journal: receive(this.#journal, updates),
      ...(conversation && { conversation }),
      ...(gone && { gone }),
    });
  }

  #fail(error: unknown): void {
    if (error instanceof Refused && error.failure.code === 'not_found') this.#update({ gone: true });
    else if (!(error instanceof Disconnected)) this.#update({ error });
  }

  #update(change: Partial<Reading>): void {
    this.state.set({ ...this.state.get(), ...change });
  }
}
