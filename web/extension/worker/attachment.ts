// The engine's DevTools session with one tab. It outlives the debugger, which Chrome takes off when another extension
// shows a frame, and which we take off for the user. Commands then wait, and the session is set up again for them.
import type { FromExtension, ToExtension } from '../../protocol/relay';
import { messageOf } from './async';
import { FOREIGN_FRAME } from './foreign-frames';

export type Command = Extract<ToExtension, { type: 'cdp' }>['data'];
type Params = Record<string, unknown>;

export interface Wiring {
  /** To the daemon. */
  send(message: FromExtension): void;
  /** Sees each command just before it leaves. A text refuses it. A function is called when it is over. */
  admit(command: Command): string | (() => void);
  /** The debugger is off, and a command needs it. */
  needsDebugger(): void;
}

/** The tab itself, or one of its out-of-process frames. */
interface Target {
  /** The engine knows a frame by its first session. */
  name?: string;
  /** Chrome's present name for the frame's session. */
  session?: string;
  frame?: string;
  parent?: Target;
  isAttached: boolean;
  /** Its session has ended, and the tab's may be about to. */
  isInDoubt?: boolean;
  /** The latest of each command that set it up, in order. */
  setUp: Map<string, SetUp>;
}

interface SetUp {
  method: string;
  params: Params;
  /** A script's identifier, as the engine was told it and as Chrome has it now. */
  told?: unknown;
  current?: unknown;
}

interface Waiting {
  command: Command;
  /** It left before, and its answer never came. */
  wasCutOff: boolean;
}

/** How Chrome fails a command that it had begun, and one that came too late. */
const CUT_OFF = 'Detached while handling';
const TOO_LATE = ['is not attached', FOREIGN_FRAME];
const GONE = 'Debugger is not attached to the tab';

export class Attachment {
  readonly #tab: number;
  readonly #wiring: Wiring;
  readonly #root: Target = { isAttached: true, setUp: new Map() };
  #frames: Target[] = [];
  #waiting: Waiting[] = [];
  /** Each keeps commands back until it is over. */
  #holds = 0;
  /** Counts the times that the debugger came off, so that late answers are known as such. */
  #absences = 0;
  #isResting = false;
  /** How often the debugger has been put back since the page last answered the engine. */
  fruitlessReturns = 0;
  #ending: string | undefined;

  constructor(tab: number, wiring: Wiring) {
    this.#tab = tab;
    this.#wiring = wiring;
  }

  get hasDebugger(): boolean {
    return this.#root.isAttached;
  }

  get #isWanted(): boolean {
    return this.#holds === 0 && this.#waiting.some(({ command }) => !this.#isResting || command.kind !== 'set_up');
  }

  relay(command: Command, wasCutOff = false): void {
    if (command.kind === 'reply' && !this.hasDebugger) {
      this.#done(command, {});
      return;
    }
    this.#waiting.push({ command, wasCutOff });
    this.#flush();
  }

  /** Keeps later commands back until `task` is over. */
  async after(task: Promise<unknown>): Promise<void> {
    this.#holds++;
    await task.finally(() => {
      this.#holds--;
      this.#flush();
    });
  }

  /** Passes an event on, under the names that the engine knows. */
  hear(session: string | undefined, method: string, params: Params): void {
    const target = this.#bySession(session);
    if (!target) return;
    if (method === 'Target.attachedToTarget') {
      const { sessionId, targetInfo } = params as { sessionId: string; targetInfo: { targetId: string } };
      const known = this.#frames.find(({ frame, isAttached }) => frame === targetInfo.targetId && !isAttached);
      if (known?.isInDoubt) this.#forget(known);
      else if (known) {
        known.session = sessionId;
        this.#setUpAgain(known);
        return;
      }
      const names = { name: sessionId, session: sessionId, frame: targetInfo.targetId };
      this.#frames.push({ ...names, parent: target, isAttached: true, setUp: new Map() });
    }
    const gone = method === 'Target.detachedFromTarget' && this.#bySession(String(params.sessionId));
    if (gone) this.#forgetUnlessTabFollows(gone);
    else this.#tell(target, method, params);
  }

  /** We are taking it off ourselves, and only real work brings it back. */
  rest(): void {
    this.#isResting = true;
    this.debuggerLeft();
  }

  debuggerLeft(): void {
    if (!this.hasDebugger) return;
    this.#absences++;
    for (const target of [this.#root, ...this.#frames]) Object.assign(target, { isAttached: false, isInDoubt: false });
    this.#tell(this.#root, 'Tabhand.debuggerLeft', {});
  }

  debuggerReturned(): void {
    // Any input gives the page a focus that outlasts the debugger. Without it, each return would focus the field anew,
    // and bring back the menu that took the debugger off. A key reaches even a page that has not been drawn yet.
    if (!this.#isResting) this.#post(this.#root, 'Input.dispatchKeyEvent', { type: 'keyUp', key: 'Unidentified' });
    this.#isResting = false;
    this.fruitlessReturns++;
    this.#setUpAgain(this.#root);
  }

  /** Fails what waits, and all that comes later. */
  end(reason = GONE): void {
    this.#ending = reason;
    this.#flush();
  }

  #bySession(session: string | undefined): Target | undefined {
    return session === undefined ? this.#root : this.#frames.find((frame) => frame.session === session);
  }

  #tell({ name }: Target, method: string, params: Params): void {
    this.#wiring.send({ type: 'cdp_event', data: { tab: this.#tab, child: name, method, params } });
  }

  /** Where a foreign frame is inside one of ours, Chrome ends that frame's session first, and the tab's next. */
  #forgetUnlessTabFollows(frame: Target): void {
    Object.assign(frame, { isAttached: false, isInDoubt: true });
    const decide = () => {
      if (frame.isInDoubt && this.#frames.includes(frame)) this.#forget(frame);
      this.#flush();
    };
    this.#post(this.#root, 'Target.getTargetInfo', {}, decide, (message) => void (isLoss(message) || decide()));
  }

  #forget(frame: Target): void {
    for (const inner of this.#frames.filter(({ parent }) => parent === frame)) this.#forget(inner);
    this.#frames = this.#frames.filter((other) => other !== frame);
    this.#tell(this.#root, 'Target.detachedFromTarget', { sessionId: frame.name });
  }

  #setUpAgain(target: Target): void {
    const absences = this.#absences;
    target.isAttached = true;
    for (const step of target.setUp.values()) {
      this.#post(target, step.method, step.params, (result) => {
        step.current = result.identifier;
      });
    }
    this.#post(target, 'Page.getFrameTree', {}, (tree) => {
      if (absences !== this.#absences) return;
      // By now Chrome has named every frame that is still there.
      for (const frame of this.#frames) if (frame.parent === target && !frame.isAttached) this.#forget(frame);
      this.#tell(target, 'Tabhand.debuggerReturned', tree);
      this.#flush();
    });
    this.#flush();
  }

  #flush(): void {
    const isHeld = this.#holds > 0 || !this.hasDebugger;
    if (!isHeld || this.#ending) {
      const waiting = this.#waiting.splice(0).sort((one, other) => one.command.id - other.command.id);
      for (const each of waiting) this.#dispatch(each);
    } else if (this.#isWanted) this.#wiring.needsDebugger();
  }

  #dispatch({ command, wasCutOff }: Waiting): void {
    const target = command.child ? this.#frames.find(({ name }) => name === command.child) : this.#root;
    if (this.#ending) this.#fail(command, this.#ending);
    else if (!target) this.#fail(command, 'Session with given id not found');
    else if (wasCutOff && command.kind === 'input') this.#done(command, {});
    else if (wasCutOff && command.kind === 'once') this.#fail(command, CUT_OFF);
    else if (!target.isAttached) this.#waiting.push({ command, wasCutOff });
    else {
      const verdict = this.#wiring.admit(command);
      if (typeof verdict === 'string') this.#fail(command, verdict);
      else this.#carryOut(target, command, verdict);
    }
  }

  #carryOut(target: Target, command: Command, onAnswer: () => void): void {
    const absences = this.#absences;
    const step = this.#translate(target, command);
    const succeed = (result: Params) => {
      onAnswer();
      step.current = result.identifier;
      step.told = result.identifier && `script-${command.id}`;
      if (command.kind === 'set_up') this.#remember(target, step);
      else if (command.kind !== 'reply') this.fruitlessReturns = 0;
      this.#done(command, step.told ? { identifier: step.told } : result);
    };
    this.#post(target, step.method, step.params, succeed, (message) => {
      onAnswer();
      if (!isLoss(message)) return this.#fail(command, message);
      if (absences === this.#absences) this.debuggerLeft();
      this.relay(command, message.includes(CUT_OFF));
    });
  }

  #done({ id }: Command, result: Params): void {
    this.#wiring.send({ type: 'done', data: { id, result } });
  }

  #fail({ id }: Command, message: string): void {
    this.#wiring.send({ type: 'failed', data: { id, message } });
  }

  /** The command as Chrome is to get it, since a script that was added again has another identifier. */
  #translate(target: Target, { method, params: given }: Command): SetUp {
    let params = (given ?? {}) as Params;
    if (method === 'Page.removeScriptToEvaluateOnNewDocument') {
      const [key, added] = [...target.setUp].find(([, { told }]) => told === params.identifier) ?? [];
      if (key && target.setUp.delete(key)) params = { identifier: added?.current };
    }
    return { method, params };
  }

  #remember({ setUp }: Target, step: SetUp): void {
    const key = `${step.method} ${step.told ?? step.params.name ?? ''}`;
    setUp.delete(key);
    setUp.set(key, step);
  }

  /** Callbacks keep answers in order with events, where promises might not. */
  #post(
    { session }: Target,
    method: string,
    params: Params,
    succeed?: (result: Params) => void,
    fail?: (message: string) => void,
  ): void {
    const tabId = this.#tab;
    chrome.debugger.sendCommand(session ? { tabId, sessionId: session } : { tabId }, method, params, (result) => {
      const error = chrome.runtime.lastError;
      if (error) fail?.(protocolMessage(error.message ?? 'refused'));
      else succeed?.((result ?? {}) as Params);
    });
  }
}

function isLoss(message: string): boolean {
  return [CUT_OFF, ...TOO_LATE].some((sign) => message.includes(sign));
}

/** Chrome hands on the protocol's error object as JSON text. */
function protocolMessage(raw: string): string {
  try {
    return messageOf((JSON.parse(raw) as { message?: string }).message ?? raw);
  } catch {
    return raw;
  }
}
