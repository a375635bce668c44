// Our side of the line to the probe.
import { ANSWER, ASK, type Exchange, HINT, type Hint, type Question, type Work } from './probe/channel';

const hinted: Record<Hint, WeakSet<EventTarget>> = {
  click: new WeakSet(),
  press: new WeakSet(),
  change: new WeakSet(),
  blur: new WeakSet(),
  'closed-root': new WeakSet(),
  internals: new WeakSet(),
  wheel: new WeakSet(),
};

const anyHinted = new WeakSet<EventTarget>();

function takeHint(event: Event): void {
  const [target] = event.composedPath();
  const hint: Hint = event instanceof CustomEvent && event.detail;
  if (!target || !Object.hasOwn(hinted, hint)) return;
  hinted[hint].add(target);
  anyHinted.add(target);
}

/** A closed root hides its elements from listeners outside it, so each needs its own. */
export function takeHintsFrom(root: Window | ShadowRoot): void {
  root.addEventListener(HINT, takeHint, true);
}

export function hasAnyHint(element: Element): boolean {
  return anyHinted.has(element);
}

export function hasHint(element: Element, hint: Hint): boolean {
  return hinted[hint].has(element);
}

/** The page listens to the pointer on this very element. */
export function takesPointer(element: Element): boolean {
  return hinted.click.has(element) || hinted.press.has(element) || element.hasAttribute('onclick');
}

export function ask(question: Question, about: EventTarget = window): unknown {
  let answer: unknown;
  const listener = (event: Event) => {
    answer = event instanceof CustomEvent ? event.detail : undefined;
  };
  takeHintsFrom(window);
  addEventListener(ANSWER, listener, true);
  about.dispatchEvent(new CustomEvent(ASK, { detail: question, composed: true }));
  removeEventListener(ANSWER, listener, true);
  try {
    return typeof answer === 'string' ? JSON.parse(answer) : undefined;
  } catch {
    return undefined;
  }
}

const MOST_EXCHANGES = 100;

function checkedExchange(value: unknown): Exchange {
  const { sentAt, heardAt, isAnswered, isAmidChatter }: Partial<Record<keyof Exchange, unknown>> = Object(value);
  return {
    sentAt: typeof sentAt === 'number' ? sentAt : 0,
    heardAt: typeof heardAt === 'number' ? heardAt : undefined,
    isAnswered: typeof isAnswered === 'boolean' ? isAnswered : undefined,
    isAmidChatter: isAmidChatter === true,
  };
}

/** Checked field by field, since the page may have written the answer. */
export function pendingWork(): Work {
  const answer: Partial<Record<keyof Work, unknown>> = Object(ask('work'));
  const time = (value: unknown) => (typeof value === 'number' && value >= 0 && value < 1e6 ? value : undefined);
  const texts = (value: unknown) => (Array.isArray(value) ? value.filter((url) => typeof url === 'string') : []);
  return {
    next: time(answer.next),
    later: time(answer.later),
    beat: time(answer.beat) ?? 0,
    backgroundUrls: texts(answer.backgroundUrls),
    actionUrls: texts(answer.actionUrls),
    readUrls: texts(answer.readUrls),
    exchanges: (Array.isArray(answer.exchanges) ? answer.exchanges.slice(0, MOST_EXCHANGES) : []).map(checkedExchange),
    hasOpenStream: answer.hasOpenStream === true,
  };
}
