// One connection to the daemon. Long messages travel as chunks, and urgent ones overtake them.
import type { FromExtension, ToExtension } from '../../protocol/relay';

export const CHUNK_LENGTH = 256 * 1024;

/** Chrome buffers whatever we post, so only this many chunks may ever stand between Stop and the daemon. */
export const CHUNKS_IN_FLIGHT = 4;

/** `json` is the message's text, where it has been made already. */
export type Post = (message: FromExtension, json?: string) => void;

export class Link {
  #post: Post | undefined;
  /** In order, because an event must reach the engine before a later answer. */
  readonly #waiting: FromExtension[] = [];
  #inFlight = 0;
  #joined = '';

  constructor(post: Post) {
    this.#post = post;
  }

  send(message: FromExtension): void {
    const json = JSON.stringify(message);
    if (json.length > CHUNK_LENGTH) this.#waiting.push(...split(json));
    else if (this.#waiting.length > 0) this.#waiting.push(message);
    else this.#post?.(message, json);
    this.#flush();
  }

  sendUrgent(message: FromExtension): void {
    this.#post?.(message);
  }

  /** The whole message, once there is one for the caller. */
  receive(message: ToExtension): ToExtension | undefined {
    if (message.type === 'chunk_received') {
      this.#inFlight--;
      this.#flush();
      return undefined;
    }
    if (message.type !== 'chunk') return message;
    const json = this.#joined + message.data.text;
    this.#joined = message.data.last ? '' : json;
    return message.data.last ? (JSON.parse(json) as ToExtension) : undefined;
  }

  /** Late answers go nowhere: the next link numbers its requests afresh. */
  close(): void {
    this.#post = undefined;
    this.#waiting.length = 0;
  }

  #flush(): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      if (next.type === 'chunk') {
        if (this.#inFlight >= CHUNKS_IN_FLIGHT) return;
        this.#inFlight++;
      }
      this.#waiting.shift();
      this.#post?.(next);
    }
  }
}

function* split(json: string): Generator<FromExtension> {
  for (let start = 0; start < json.length; ) {
    let end = start + CHUNK_LENGTH;
    // Half of a surrogate pair would not survive the trip.
    if ((json.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    yield { type: 'chunk', data: { text: json.slice(start, end), last: end >= json.length } };
    start = end;
  }
}
