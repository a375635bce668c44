// Watches the document change: for waiting, for telling clocks from content, and for messages that do not stay.
import { clip, tidy } from './dom/text';
import { isElement } from './dom/tree';
import { isSeen } from './dom/visibility';
import { rememberSensitive } from './secrets';

const MESSAGE =
  '[role=alert], [role=status], [aria-live], output, [class*=toast i], [class*=snackbar i], [id*=toast i]';
const MOST_MESSAGES = 5;
/** About three frames: what was restyled this recently may still be moving. */
const RECENT = 50;

const observer = new MutationObserver(take);
const observed = new WeakSet<Node>();
const shadowRoots = new Set<WeakRef<ShadowRoot>>();
const restyledAt = new WeakMap<Node, number>();
const rewrites = new WeakMap<Node, { period: number; count: number }>();
const added = new WeakSet<Node>();
const ticking = new WeakSet<Node>();
const messages = new Map<string, Element>();
let count = 0;
/** Counts the actions and the pauses between them. */
let period = 0;
let acting = false;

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
    const earlier = rewrites.get(node);
    const times = earlier?.period === period ? earlier.count + 1 : 1;
    rewrites.set(node, { period, count: times });
    if (times > 1) ticking.add(node);
  }
  if (!acting) return;
  for (const record of records.slice(0, 50)) noteMessage(record);
  for (const { addedNodes } of records) for (const node of addedNodes) added.add(node);
}

function noteMessage({ target, addedNodes }: MutationRecord): void {
  for (const node of [...addedNodes, target].slice(0, 3)) {
    const message = (isElement(node) ? node : node.parentElement)?.closest(MESSAGE);
    const text = message instanceof HTMLElement && messages.size < MOST_MESSAGES && tidy(message.innerText);
    if (message && text && text.length < 300 && isSeen(message)) messages.set(text, message);
  }
}

export function setActing(now: boolean): void {
  acting = now;
  period += 1;
  if (now) messages.clear();
}

export function mutationCount(): number {
  take(observer.takeRecords());
  return count;
}

/** Its text changed again and again with no action's start or end in between. */
export function isTicking(element: Element): boolean {
  return ticking.has(element);
}

export function wasAddedByAction(element: Element): boolean {
  return added.has(element);
}

export function wasJustRestyled(element: Element): boolean {
  return performance.now() - (restyledAt.get(element) ?? -RECENT) < RECENT;
}

/** Messages of this action that are gone again. Progress notes such as "Saving…" are not news. */
export function vanishedMessages(): string[] {
  const stays = (element: Element) => isSeen(element) && tidy(element.textContent ?? '') !== '';
  return [...messages]
    .filter(([text, element]) => !stays(element) && !/(…|\.\.\.)$/.test(text))
    .map(([text]) => clip(text, 200));
}
