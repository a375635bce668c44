// Notes which elements the page listens to or gives a closed shadow root: neither shows from another world.
import { HINT, type Hint } from './channel';
import { watch } from './patch';

const HINT_FOR_EVENT = new Map<unknown, Hint>([
  ['click', 'click'],
  ['dblclick', 'press'],
  ['mousedown', 'press'],
  ['mouseup', 'press'],
  ['pointerdown', 'press'],
  ['pointerup', 'press'],
  ['contextmenu', 'press'],
  ['drop', 'press'],
  ['change', 'change'],
  ['blur', 'blur'],
  ['focusout', 'blur'],
  ['wheel', 'wheel'],
]);
/** Bounds our memory on a page that is never looked at. */
const MOST_WAITING = 50_000;

let waiting: { element: WeakRef<Element>; hint: Hint }[] = [];

function note(element: unknown, hint: Hint | undefined): undefined {
  if (hint && element instanceof Element && waiting.length < MOST_WAITING) {
    waiting.push({ element: new WeakRef(element), hint });
  }
}

/** A framework that owns a whole document or shadow root listens there for its fields. */
function elementFor(target: unknown): unknown {
  if (target === document) return document.documentElement;
  return target instanceof ShadowRoot ? target.host : target;
}

/** An event reaches the other world only from an element that is in the document, so the rest wait. */
export function sendHints(): void {
  waiting = waiting.filter(({ element, hint }) => {
    const target = element.deref();
    if (target?.isConnected) target.dispatchEvent(new CustomEvent(HINT, { detail: hint, composed: true }));
    return target?.isConnected === false;
  });
}

export function watchElements(): void {
  watch(EventTarget.prototype, 'addEventListener', (self, args) => {
    const hint = HINT_FOR_EVENT.get(args[0]);
    return note(hint === 'blur' || hint === 'change' ? elementFor(self) : self, hint);
  });
  watch(Element.prototype, 'attachShadow', (self) => (root) => {
    if (root instanceof ShadowRoot && root.mode === 'closed') note(self, 'closed-root');
  });
  watch(HTMLElement.prototype, 'attachInternals', (self) => note(self, 'internals'));
  for (const { prototype } of [HTMLElement, SVGElement]) {
    for (const [event, hint] of HINT_FOR_EVENT) {
      const handler = `on${event}` as keyof GlobalEventHandlers;
      watch<GlobalEventHandlers>(prototype, handler, (self, args) => note(args[0] ? self : undefined, hint), 'set');
    }
  }
}
