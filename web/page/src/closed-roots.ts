// Script cannot see a closed shadow root. We name the likely hosts, and the engine asks the browser about them.
import { rememberClosedRoot, shadowOf, tagOf } from './dom/tree';
import { hasHint, takeHintsFrom } from './hints';

const POSSIBLE_HOST = /^(div|span|p|section|article|aside|main|nav|header|footer|blockquote|body|h[1-6])$|-/;
const MOST_PER_ROUND = 2000;

/** What each was cleared as: a hint that comes later, or a late upgrade, makes it a suspect again. */
const cleared = new WeakMap<Element, string>();
const suspects = new Set<Element>();

function standing(element: Element): string {
  return `${hasHint(element, 'closed-root')} ${element.matches(':defined')}`;
}

/** `unexplained` says that it takes up room that its visible children do not account for. */
export function screen(element: Element, unexplained: boolean): void {
  const tag = tagOf(element);
  if (!(unexplained || tag.includes('-') || hasHint(element, 'closed-root'))) return;
  if (!POSSIBLE_HOST.test(tag) || shadowOf(element) || cleared.get(element) === standing(element)) return;
  if (suspects.size < MOST_PER_ROUND) suspects.add(element);
}

export function hasSuspects(): boolean {
  return suspects.size > 0;
}

export function takeSuspects(): Element[] {
  const taken = [...suspects];
  suspects.clear();
  for (const element of taken) cleared.set(element, standing(element));
  return taken;
}

export function adoptRoot(root: ShadowRoot): void {
  rememberClosedRoot(root);
  takeHintsFrom(root);
}
