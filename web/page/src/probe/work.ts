// Tells the timers and requests that an action set off from those that were running anyway.
import { AFTER_LOAD, type Jobs } from './channel';
import { call, watch } from './patch';

type Cause = 'action' | 'background' | 'unknown';
type Kind = 'timeout' | 'interval' | 'frame' | 'idle';

interface Job {
  kind: Kind;
  due: number;
  delay: number;
}

/** Covers debounces and simulated latency, but not a toast's lifetime. */
const SHORT_TIMER = 1000;
/** Intervals and animation frames need not ever end. */
const REPEATING_BUDGET = 1000;
/** A page may draw what input did only in the next round of a loop. A slower loop is a clock's, or asks a server. */
const SLOWEST_BEAT = 400;
/** About when the next frame or idle moment comes. */
const SOON = 8;
const WORTH_MENTIONING = 10_000;
const MOST_REMEMBERED = 500;
const INPUT_EVENT =
  /^(pointer|mouse|key|drag|drop|touch|focus|blur|(dbl|aux)?click|(before)?input|change|submit|paste)/;

const now = performance.now.bind(performance);
const requestFrame = requestAnimationFrame.bind(window);
const jobs = new Map<string, Job>();
/** How often each callback was scheduled with no action behind it. Three times is a loop. */
const habits = new Map<string, number>();
let urls = { action: [] as string[], background: [] as string[] };
const readUrls = new Set<string>();
const causes = new WeakMap<Event, Cause>();
/** The longest period of the loops that run anyway and ran lately, and when that one did. */
let beat = { period: 0, at: 0 };
let running: Cause | undefined;
/** The page's own load is watched like an action, as number 0. */
let action = 0;
let began = 0;
let watching = true;

export function begin(): void {
  action += 1;
  began = now();
  watching = true;
  jobs.clear();
  urls = { action: [], background: [] };
  readUrls.clear();
}

export function end(): void {
  watching = false;
  jobs.clear();
}

export function isLoading(): boolean {
  return action === 0;
}

/** What the page starts while it handles this event has this cause. */
export function blame(event: Event, cause: Cause): void {
  causes.set(event, cause);
}

export function pendingJobs(): Jobs {
  const work: Jobs = {
    beat: currentBeat(),
    actionUrls: urls.action,
    backgroundUrls: urls.background,
    readUrls: [...readUrls],
  };
  const [load] = performance.getEntriesByType('navigation');
  for (const { kind, due, delay } of jobs.values()) {
    const wait = Math.max(kind === 'idle' ? SOON : 0, due - now());
    const short =
      action === 0
        ? (kind === 'timeout' || kind === 'idle') && due <= (load?.duration || now()) + AFTER_LOAD
        : delay <= SHORT_TIMER && (kind === 'timeout' || kind === 'idle' || due <= began + REPEATING_BUDGET);
    // Behind another tab, a page may get no idle time until it has drawn again.
    if (short && kind === 'idle') requestFrame(() => undefined);
    if (short) work.next = Math.min(work.next ?? wait, wait);
    else if (action > 0 && kind === 'timeout' && delay <= WORTH_MENTIONING)
      work.later = Math.min(work.later ?? wait, wait);
  }
  return work;
}

export function currentCause(): Cause {
  if (!watching) return 'background';
  const { event } = window;
  return (
    running ??
    (event && causes.get(event)) ??
    (action > 0 && INPUT_EVENT.test(event?.type ?? '') ? 'action' : 'unknown')
  );
}

function causeOfTimer(kind: Kind, callback: unknown, delay: number): Cause {
  const cause = currentCause();
  if (cause === 'action') return cause;
  if (kind === 'interval' || kind === 'frame') return action === 0 ? 'background' : cause;
  const signature = `${delay} ${String(callback).slice(0, 120)}`;
  const count = habits.get(signature) ?? 0;
  if (!watching || action === 0) {
    if (habits.size > MOST_REMEMBERED) habits.clear();
    habits.set(signature, count + 1);
  }
  return count >= 3 ? 'background' : cause;
}

function currentBeat(): number {
  return now() - beat.at < 2 * beat.period ? beat.period : 0;
}

function noteBeat(period: number): void {
  if (period <= SLOWEST_BEAT && period >= currentBeat()) beat = { period, at: now() };
}

function track(kind: Kind, args: unknown[]): ((id: unknown) => void) | undefined {
  const callback = args[0];
  if (typeof callback !== 'function') return undefined;
  const delay = kind === 'frame' || kind === 'idle' ? SOON : Number(args[1]) || 0;
  const cause = causeOfTimer(kind, callback, delay);
  const scheduledIn = action;
  const job = { kind, delay, due: now() + delay };
  let key = '';
  args[0] = function (this: unknown, ...values: unknown[]) {
    if (kind === 'interval') job.due = now() + delay;
    else jobs.delete(key);
    running = scheduledIn === action ? cause : 'background';
    if (running !== 'action' && (kind === 'timeout' || kind === 'interval')) noteBeat(delay);
    try {
      return call(callback, this, values);
    } finally {
      running = undefined;
    }
  };
  return (id) => {
    key = keyOf(kind, id);
    if (cause !== 'background' && jobs.size < MOST_REMEMBERED) jobs.set(key, job);
  };
}

/** Timeouts and intervals share their ids. */
function keyOf(kind: Kind, id: unknown): string {
  return `${kind === 'interval' ? 'timeout' : kind} ${id}`;
}

function noteRequest(resource: unknown): undefined {
  const cause = currentCause();
  if (!watching || cause === 'unknown' || urls[cause].length >= MOST_REMEMBERED) return;
  urls[cause].push(resource instanceof Request ? resource.url : new URL(String(resource), document.baseURI).href);
}

function noteRead(response: unknown): undefined {
  // The oldest go first, since a `wait` begins no action that would empty the list.
  for (const url of [...readUrls].slice(0, 1 - MOST_REMEMBERED)) readUrls.delete(url);
  if (response instanceof Response) readUrls.add(response.url);
}

export function watchWork(): void {
  const forget = (kind: Kind) => (_: unknown, args: unknown[]) => void jobs.delete(keyOf(kind, args[0]));
  watch(window, 'setTimeout', (_, args) => track('timeout', args));
  watch(window, 'setInterval', (_, args) => track('interval', args));
  watch(window, 'requestAnimationFrame', (_, args) => track('frame', args));
  watch(window, 'requestIdleCallback', (_, args) => track('idle', args));
  watch(window, 'cancelIdleCallback', forget('idle'));
  watch(window, 'clearTimeout', forget('timeout'));
  watch(window, 'clearInterval', forget('interval'));
  watch(window, 'cancelAnimationFrame', forget('frame'));
  watch(window, 'fetch', (_, args) => noteRequest(args[0]));
  watch(XMLHttpRequest.prototype, 'open', (_, args) => noteRequest(args[1]));
  for (const read of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'] as const)
    watch(Response.prototype, read, noteRead);
  watch(Response.prototype, 'body', noteRead, 'get');
}
