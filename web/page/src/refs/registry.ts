// Numbers for nodes. A number is bound to one node in one meaning, and is never used again.
import type { NodeInfo, TargetInfo } from '../../../protocol/inpage';
import { nameOf } from '../aria/name';
import { isControlRole, NAMED_BY_CONTENT, roleOf } from '../aria/role';
import { clip, hasWords, quote } from '../dom/text';
import { closest, queryAll } from '../dom/tree';
import { isTicking, wasAddedByAction } from '../mutations';
import { Refused } from '../refusal';
import { isSensitive } from '../secrets';
import { contextOf, followKeyText, forgetItems, isRecounted, keyTextOf } from './item';
import { isLaterReading, withoutClocks } from './key-text';

interface Entry extends NodeInfo {
  element: WeakRef<Element>;
  keyText: string[] | undefined;
  /** Of a box with no role, whose name also takes in the tooltips of its parts. */
  words: string | undefined;
}

const entries = new Map<number, Entry>();
const current = new WeakMap<Element, Entry>();
const collected = new FinalizationRegistry<number>((id) => entries.delete(id));
/** Their text is their content or value, which changes without changing what they are. */
const NAMED_BY_LABEL_ONLY = /^(table|grid|dialog|frame|main|navigation|canvas|video|audio|group)$/;
let lastId = 0;

/** How a node appears in text, until the engine turns it into a ref. */
export function mark(id: number): string {
  return `\u0001${id}\u0002`;
}

export function meaningOf(element: Element, role = roleOf(element)): { role: string; name: string } {
  const fromContent = isControlRole(role) ? NAMED_BY_CONTENT.has(role) : !NAMED_BY_LABEL_ONLY.test(role);
  return { role: role || 'generic', name: nameOf(element, role, fromContent) };
}

function wordsOf(element: Element, role: string): string | undefined {
  const hasLabelledPart = role === 'generic' && element.querySelector('[title], [aria-label]') !== null;
  const words = hasLabelledPart && !element.hasAttribute('aria-label') ? (element.textContent ?? '') : '';
  return hasWords(words) ? words : undefined;
}

/** If so, the entry takes on the clocks and counters as they read now, so that each step is judged on its own. */
function stillMeans(entry: Entry, element: Element, { role, name }: { role: string; name: string }): boolean {
  const ticks = () => [element, ...element.querySelectorAll('*')].some(isTicking);
  const sameName =
    entry.name === name ||
    (entry.words !== undefined && entry.words === wordsOf(element, role)) ||
    (role === 'generic' && isRecounted(element, entry.name, name)) ||
    (isLaterReading(entry.name, name, ticks) && /\p{L}/u.test(withoutClocks(name)));
  // A custom dropdown is often named by its value.
  const namedByValue =
    role === 'combobox' && !(element instanceof HTMLInputElement || element instanceof HTMLSelectElement);
  // A text field becomes a combobox when its script has loaded.
  const sameRole =
    entry.role === role ||
    (element instanceof HTMLInputElement && [entry.role, role].every((one) => /^(text|search|combo)box$/.test(one)));
  if (!sameRole || !(sameName || namedByValue)) return false;
  const keyText = entry.keyText && followKeyText(element, role, entry.keyText);
  if (entry.keyText && !keyText) return false;
  entry.name = name;
  entry.keyText = keyText;
  return true;
}

export function register(element: Element, knownRole?: string): NodeInfo {
  const meaning = meaningOf(element, knownRole);
  let entry = current.get(element);
  if (!entry || !stillMeans(entry, element, meaning)) {
    lastId += 1;
    const keyText = keyTextOf(element, meaning.role);
    entry = { id: lastId, ...meaning, element: new WeakRef(element), keyText, words: wordsOf(element, meaning.role) };
    entries.set(entry.id, entry);
    current.set(element, entry);
    collected.register(element, entry.id);
  }
  return { id: entry.id, ...meaning };
}

/** The node, whatever it means by now. */
export function nodeAsIs(id: number): Element {
  const entry = entries.get(id);
  const element = entry?.element.deref();
  if (element?.isConnected) return element;
  throw new Refused('stale_ref', `${entry ? title(entry) : 'that element'} is no longer on the page`);
}

/** Some pages draw a field anew whenever it changes. This is the one new element that means what the old one did. */
export function successorOf(gone: Element): Element | undefined {
  const entry = current.get(gone);
  const [only, ...others] = queryAll(CSS.escape(gone.localName)).filter(
    (other) =>
      entry &&
      other.getAttribute('name') === gone.getAttribute('name') &&
      closest(other, wasAddedByAction) &&
      stillMeans(entry, other, meaningOf(other)),
  );
  return others.length === 0 ? only : undefined;
}

export function nodeOrSuccessor(id: number): Element {
  const element = entries.get(id)?.element.deref();
  return (element && !element.isConnected && successorOf(element)) || nodeAsIs(id);
}

/** The node, if it still means what it did when its number was given out. */
export function node(id: number): Element {
  const element = nodeAsIs(id);
  const entry = entries.get(id);
  forgetItems();
  if (!entry || (current.get(element) === entry && stillMeans(entry, element, meaningOf(element)))) return element;
  const withItem = (meaning: Entry | undefined) =>
    meaning ? title(meaning) + (meaning.keyText?.length ? ` (${clip(meaning.keyText.join(' '), 60)})` : '') : '';
  const now = register(element).id;
  throw new Refused(
    'stale_ref',
    `${mark(id)} was ${withItem(entry)}, but is now ${withItem(entries.get(now))} ${mark(now)}`,
  );
}

/** Asked at the press. The pointer's arrival may add a tooltip to the name, but must not replace it. */
export function isStillMeant(element: Element): boolean {
  const entry = current.get(element);
  forgetItems();
  if (!entry) return true;
  const now = meaningOf(element);
  const keepsName = !NAMED_BY_CONTENT.has(now.role) || now.name.includes(entry.name);
  return stillMeans(entry, element, keepsName ? entry : now);
}

export function targetInfo(element: Element): TargetInfo {
  const { role, name } = meaningOf(element);
  return { role, name, context: contextOf(element, role, name), sensitive: isSensitive(element) };
}

function title({ role, name }: { role: string; name: string }): string {
  return name ? `${role} ${quote(clip(name, 80))}` : role;
}

export function describe(element: Element): string {
  const { role, name, context } = targetInfo(element);
  return title({ role: role === 'generic' ? element.localName : role, name }) + (context ? ` (${context})` : '');
}

export function describeWithRef(element: Element): string {
  return `${describe(element)} ${mark(register(element).id)}`;
}
