// One connection to the daemon, typed by the generated method tables.
import type { AgentsMethods } from '../../protocol/agents';
import type { ChatMethods } from '../../protocol/chat';
import type { DaemonMethods } from '../../protocol/daemon';
import type { Context, Event, Error as Failure, Frame, Request } from '../../protocol/frames';
import type { ReplayMethods } from '../../protocol/replay';
import type { RightsMethods } from '../../protocol/rights';
import type { SchedulesMethods } from '../../protocol/schedules';
import type { SettingsMethods } from '../../protocol/settings';
import type { SkillsMethods } from '../../protocol/skills';

export const OLDEST_DAEMON = '0.2.0';

type Methods = AgentsMethods &
  ChatMethods &
  DaemonMethods &
  ReplayMethods &
  RightsMethods &
  SchedulesMethods &
  SettingsMethods &
  SkillsMethods;
export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]['params'];
export type Result<M extends Method> = Methods[M]['result'];

export interface CallOptions {
  context?: Context;
  /** Receives the events that this request streams. */
  onEvent?: (event: Event) => void;
  signal?: AbortSignal;
}

/** The daemon answered, and said no. */
export class Refused extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** No answer came, so the call may or may not have been carried out. */
export class Disconnected extends Error {}

interface Pending extends CallOptions {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export class DaemonClient {
  readonly #post: (frame: string) => void;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #closed = false;

  constructor(post: (frame: string) => void) {
    this.#post = post;
  }

  call<M extends Method>(method: M, params: Params<M>, options: CallOptions = {}): Promise<Result<M>> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(new Disconnected());
      const request: Request = { id: ++this.#lastId, method, params, context: options.context };
      this.#post(JSON.stringify(request));
      this.#pending.set(request.id, { ...options, resolve: resolve as Pending['resolve'], reject });
      const cancel = () =>
        this.#pending.has(request.id) && this.call('daemon.cancel', { id: request.id }).catch(() => {});
      options.signal?.addEventListener('abort', cancel, { once: true });
    });
  }

  receive(text: string): void {
    const frame = JSON.parse(text) as Frame;
    const id = ('event' in frame ? frame.request : frame.id) ?? 0;
    const pending = this.#pending.get(id);
    if ('event' in frame) {
      if (!pending?.signal?.aborted) pending?.onEvent?.(frame.event);
      return;
    }
    this.#pending.delete(id);
    if ('error' in frame) pending?.reject(new Refused(frame.error));
    else if ('result' in frame) pending?.resolve(frame.result);
  }

  close(): void {
    this.#closed = true;
    for (const { reject } of this.#pending.values()) reject(new Disconnected());
    this.#pending.clear();
  }
}
