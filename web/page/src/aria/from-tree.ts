// A custom element can take its role, name and states from `ElementInternals`, which no other script can read.
// We name the likely ones, and the engine asks Chromium's accessibility tree about them.
import type { LearnFromTree } from '../../../protocol/inpage';
import { shadowOf } from '../dom/tree';
import { hasHint } from '../hints';

const MOST_ASKED = 300;
const NO_ROLE = /^(generic|none|[A-Z].*)$/;

export interface TreeAnswer {
  role: string;
  /** Absent where the walk works out the same name, which then follows the element's text as it changes. */
  name: string | undefined;
  properties: Record<string, string>;
}

const answers = new WeakMap<Element, TreeAnswer>();
const keys = new WeakMap<Element, string>();
/** The tree has no role for these, so they are not asked about again. */
const roleless = new WeakSet<Element>();
const unsure = new Map<string, Element>();
let lastKey = 0;

export function treeAnswer(element: Element): TreeAnswer | undefined {
  return answers.get(element);
}

/** An ARIA state by its attribute's short name, such as `checked`. */
export function ariaState(element: Element, name: string): string | null {
  return element.getAttribute(`aria-${name}`) ?? (answers.get(element)?.properties[name] || null);
}

/** Takes each custom element that a walk meets. The probe misses those that were made before it came. */
export function noteCustomElement(element: Element, isOnScreen: boolean): void {
  if (roleless.has(element)) return;
  const looksUsable = () =>
    element.matches(':enabled, :disabled') || (shadowOf(element) && element.matches('[tabindex]:not([role])'));
  if (!hasHint(element, 'internals') && !looksUsable()) return;
  const key = keys.get(element) ?? `k${++lastKey}`;
  keys.set(element, key);
  if (unsure.size < MOST_ASKED * (isOnScreen ? 2 : 1)) unsure.set(key, element);
  // An answer that is not renewed would go stale.
  else if (!unsure.has(key)) answers.delete(element);
}

export function forgetUnsure(): void {
  unsure.clear();
}

export function hasUnsure(): boolean {
  return unsure.size > 0;
}

export function unsureElements(): Record<string, Element> {
  return Object.fromEntries(unsure);
}

/** True if any answer is news. `ownName` is the name that the walk gives an element of that role. */
export function learnFromTree({ nodes }: LearnFromTree, ownName: (element: Element, role: string) => string): boolean {
  let hasNews = false;
  for (const { key, role, name, properties } of nodes) {
    const element = unsure.get(key);
    if (!element) continue;
    if (NO_ROLE.test(role)) {
      roleless.add(element);
      continue;
    }
    const before = answers.get(element);
    answers.delete(element);
    const states = properties.filter((property) => property.name !== 'focused');
    const answer = {
      role,
      name: ownName(element, role) === name.trim() ? undefined : name,
      properties: Object.fromEntries(states.map((property) => [property.name, property.value])),
    };
    answers.set(element, answer);
    hasNews ||= JSON.stringify(before) !== JSON.stringify(answer);
  }
  return hasNews;
}
