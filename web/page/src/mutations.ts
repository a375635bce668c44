// Watches the document change: for waiting, and for telling clocks from content.
import { untilYield } from './dom/memo';
import { isElement } from './dom/tree';
import { noteChanges } from './notices';
import { rememberSensitive } from './secrets';

/** About three frames: what was restyled this recently may still be moving. */
const RECENT = 50;

const observer = new MutationObserver(take);
const observed = new WeakSet<Node>();
const shadowRoots = new Set<WeakRef<ShadowRoot>>();
const restyledAt = new WeakMap<Node, number>();
const rewrites = new WeakMap<Node, { period: number; count: number }>();
/** With the period in which each came. */
const added = new WeakMap<Node, number>();
const ticking = new WeakSet<Node>();
let count = 0;
/** Counts the actions and the pauses between them. */
let period = 0;
let acting = false;
let changedAt: number | undefined;

export function observe(root: Document | ShadowRoot): void {
  if (observed.has(root)) return;
  observed.add(root);
  if (root instanceof ShadowRoot) shadowRoots.add(new WeakRef(root));
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
}

export function knownShadowRoots(): ShadowRoot[] {
  for (const root of shadowRoots) if (!root.deref()) shadowRoots.delete(root);
  return [...shadowRoots].flatMap((root) => root.deref() ?? []);
}

function take(records: MutationRecord[]): void {
  count += records.length;
  const rewritten = new Set<Node>();
  for (const { type, target, attributeName, oldValue } of records) {
    if (type !== 'attributes') rewritten.add(type === 'childList' ? target : (target.parentNode ?? target));
    else if (attributeName === 'aria-label') rewritten.add(target);
    else if (attributeName === 'style') restyledAt.set(target, performance.now());
    else if (attributeName === 'type' && oldValue === 'password' && isElement(target)) rememberSensitive(target);
  }
  for (const node of rewritten) {
    if (!ticking.has(node)) noteChange();
    const earlier = rewrites.get(node);
    const times = earlier?.period === period ? earlier.count + 1 : 1;
    rewrites.set(node, { period, count: times });
    if (times > 1) ticking.add(node);
  }
  if (!acting) return;
  noteChanges(records);
  for (const { addedNodes } of records) for (const node of addedNodes) added.set(node, period);
}

export function setActing(now: boolean): void {
  acting = now;
  period += 1;
  changedAt = undefined;
}

export function mutationCount(): number {
  take(observer.takeRecords());
  return count;
}

const takeOnce = untilYield(mutationCount);

/**
 * One answer for each element, kept until the page's markup changes, since a view mostly follows another with nothing in
 * between. A change of style alone goes unnoticed, so `forget` is for a check that must not rest on an earlier reading.
 */
export function eachUntilMutation<T>(make: (element: Element) => T): { of(element: Element): T; forget(): void } {
  let answers = new WeakMap<Element, T>();
  let madeAt = count;
  const forget = () => {
    answers = new WeakMap();
    madeAt = count;
  };
  const of = (element: Element) => {
    takeOnce();
    if (count !== madeAt) forget();
    let answer = answers.get(element);
    if (answer === undefined) {
      const root = Node.prototype.getRootNode.call(element);
      observe(root instanceof ShadowRoot ? root : document);
      answer = make(element);
      answers.set(element, answer);
    }
    return answer;
  };
  return { of, forget };
}

/** For a change that is no mutation, such as a field's new value. */
export function noteChange(): void {
  changedAt = performance.now();
}

/** When the running action last changed what the page says, if it has. */
export function lastChange(): number | undefined {
  return changedAt;
}

/** Its text changed again and again with no action's start or end in between. */
export function isTicking(element: Element): boolean {
  return ticking.has(element);
}

export function wasAddedByAction(element: Element): boolean {
  return added.has(element);
}

export function wasAddedByThisAction(element: Element): boolean {
  return added.get(element) === period;
}

export function wasJustRestyled(element: Element): boolean {
  return performance.now() - (restyledAt.get(element) ?? -RECENT) < RECENT;
}
