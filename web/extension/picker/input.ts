// The user's mouse and keys. The page gets none of them, and events that the page makes up count for nothing.
import { isControl } from '../../page/src/aria/role';
import { eachChild, isElement } from '../../page/src/dom/tree';
import { isRendered } from '../../page/src/dom/visibility';
import { allElements, contentOf, outwards } from './frames';
import type { Overlay } from './overlay';

interface Choices {
  toggle(element: Element): void;
  finish(element: Element | undefined): void;
  cancel(): void;
}

const ONLY_HELD_BACK = [
  'pointerdown',
  'mousedown',
  'mouseup',
  'click',
  'dblclick',
  'auxclick',
  'contextmenu',
  'keyup',
] as const;
const MODIFIERS = ['Shift', 'Control', 'Alt', 'Meta'];

export function listen(overlay: Overlay, signal: AbortSignal, { toggle, finish, cancel }: Choices): void {
  const on = <Name extends keyof WindowEventMap>(name: Name, handle?: (event: WindowEventMap[Name]) => void) => {
    const listener = (event: WindowEventMap[Name]) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      event.preventDefault();
      handle?.(event);
    };
    addEventListener(name, listener, { capture: true, passive: false, signal });
  };
  for (const name of ONLY_HELD_BACK) on(name);

  let under: Element | undefined;
  // An element reached by arrow key stays chosen while the mouse is still on the same thing.
  const follow = ({ clientX, clientY }: MouseEvent) => {
    const now = overlay.elementAt(clientX, clientY);
    if (now !== under) overlay.point(now);
    under = now;
  };
  on('pointermove', follow);
  on('pointerup', (event) => {
    follow(event);
    if (event.button !== 0 || !overlay.current) return;
    if (event.shiftKey || event.ctrlKey || event.metaKey) toggle(overlay.current);
    else finish(overlay.current);
  });
  on('wheel', (event) => {
    if (overlay.concealed) return;
    const { deltaX: left, deltaY: top } = event;
    const scroller = [...outwards(under)].find((element) => scrolls(element, Math.abs(top) >= Math.abs(left)));
    (scroller ?? window).scrollBy({ left, top, behavior: 'instant' });
    follow(event);
  });
  on('keydown', ({ key, shiftKey }) => {
    const { current } = overlay;
    if (key === 'Escape') cancel();
    else if (key === ' ' || (key === 'Enter' && shiftKey)) current && toggle(current);
    else if (key === 'Enter') finish(overlay.hasMarks() ? undefined : current);
    else if (!MODIFIERS.includes(key)) overlay.reveal(neighbour(current, key, shiftKey, overlay.host));
  });
  document.addEventListener('visibilitychange', () => document.hidden && cancel(), { signal });
}

function scrolls(element: Element, vertically: boolean): boolean {
  const { overflowX, overflowY } = getComputedStyle(element);
  const room = vertically ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  const { scrollingElement, documentElement } = element.ownerDocument;
  if (element === scrollingElement) return room > 0;
  return room > 0 && element !== documentElement && /auto|scroll/.test(vertically ? overflowY : overflowX);
}

function neighbour(from: Element | undefined, key: string, back: boolean, own: Element): Element | undefined {
  if (key === 'Tab') {
    const controls = allElements().filter((element) => element === from || (isControl(element) && hasRoom(element)));
    const at = from ? controls.indexOf(from) : back ? 0 : -1;
    return controls.at((at + (back ? -1 : 1)) % controls.length);
  }
  if (!key.startsWith('Arrow')) return undefined;
  if (!from) return document.body;
  const children = (parent: Element | undefined) => drawnChildren(parent).filter((child) => child !== own);
  if (key === 'ArrowDown') return contentOf(from)?.body ?? children(from)[0];
  const parent = [...outwards(from)].slice(1).find(hasRoom);
  if (key === 'ArrowUp') return parent;
  const siblings = children(parent);
  return siblings[siblings.indexOf(from) + (key === 'ArrowLeft' ? -1 : 1)];
}

/** A wrapper without a box of its own gives way to what it holds. */
function drawnChildren(parent: Element | undefined): Element[] {
  const found: Element[] = [];
  if (parent) eachChild(parent, (it) => isElement(it) && found.push(...(hasRoom(it) ? [it] : drawnChildren(it))));
  return found;
}

function hasRoom(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && isRendered(element);
}
