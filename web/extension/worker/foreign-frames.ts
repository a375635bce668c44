// Chrome refuses a debugger for as long as a tab shows a frame of another extension, such as a password manager's menu.
// So such frames are emptied and hidden while Tabhand works in the tab, and put back afterwards.
import { runInFrames } from './scripts';

/** How Chrome words that refusal. */
export const FOREIGN_FRAME = 'chrome-extension:// URL of different extension';

/** What undoes each change. It lives in the frame's isolated world, and so outlasts the worker. */
type World = typeof globalThis & { tabhandRestorers?: (() => void)[]; tabhandBlankFrames?: WeakSet<Element> };

/** With `guess`, also frames that name no address and yet are of another origin: a script has sent them there. */
export async function setForeignFramesAside(tab: number, guess: boolean): Promise<void> {
  await runInFrames(tab, setAside, guess);
}

export async function restoreForeignFrames(tab: number): Promise<void> {
  await runInFrames(tab, () => {
    for (const restore of (globalThis as World).tabhandRestorers?.splice(0) ?? []) restore();
  });
}

async function setAside(guess: boolean): Promise<void> {
  const LOADS_WITHIN_MS = 1000;
  // The browser's own PDF viewer is an extension too, and is allowed once it has started.
  if (document.contentType === 'application/pdf') return;
  const world: World = globalThis;
  world.tabhandRestorers ??= [];

  function* framesIn(root: Document | ShadowRoot): Generator<HTMLIFrameElement> {
    for (const element of root.querySelectorAll('*')) {
      if (element instanceof HTMLIFrameElement) yield element;
      const inner = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (inner) yield* framesIn(inner);
    }
  }

  function isForeign(frame: HTMLIFrameElement): boolean {
    if (frame.hasAttribute('srcdoc')) return false;
    if (frame.src.startsWith('chrome-extension:')) return true;
    return guess && isAnonymous(frame) && frame.contentDocument === null;
  }

  function isAnonymous(frame: HTMLIFrameElement): boolean {
    return /^(about:blank)?$/.test(frame.src) && !frame.name && !frame.hasAttribute('sandbox');
  }

  /** A new blank frame may be on its way to another extension. Input that made its owner remove it could block the tab. */
  function mayBeLeaving(frame: HTMLIFrameElement): boolean {
    world.tabhandBlankFrames ??= new WeakSet();
    const isBlank =
      isAnonymous(frame) && !frame.hasAttribute('srcdoc') && frame.contentDocument?.body?.childNodes.length === 0;
    if (!isBlank || world.tabhandBlankFrames.has(frame)) return false;
    world.tabhandBlankFrames.add(frame);
    return true;
  }

  /** The outermost box that holds nothing else. Left in sight, it would cover the page's controls. */
  function boxAround(element: HTMLElement): HTMLElement {
    const parent = element.parentNode;
    const isAlone = [...(parent?.children ?? [])].every((other) => other === element || other.matches('style, link'));
    const outer = parent instanceof ShadowRoot ? parent.host : parent;
    const isBox = outer instanceof HTMLElement && !outer.matches('html, body') && !outer.textContent.trim();
    return isAlone && isBox && (outer === parent || outer.childElementCount === 0) ? boxAround(outer) : element;
  }

  /** A frame that is changed while it is out of the page drops its document at once, and adds nothing to the history. */
  function reinsert(frame: HTMLIFrameElement, change: () => void): void {
    const { parentNode, nextSibling } = frame;
    frame.remove();
    change();
    parentNode?.insertBefore(frame, nextSibling);
  }

  /** A frame that is moved just as its document arrives stays in Chrome's books, and blocks the tab for good. */
  function arrival(frame: HTMLIFrameElement): Promise<unknown> {
    return new Promise((resolve) => {
      frame.addEventListener('load', resolve, { once: true });
      setTimeout(resolve, LOADS_WITHIN_MS);
    });
  }

  const frames = [...framesIn(document)].filter((frame) => isForeign(frame) || mayBeLeaving(frame));
  await Promise.all(frames.filter((frame) => frame.contentDocument).map(arrival));
  for (const frame of frames.filter((frame) => frame.isConnected && !frame.contentDocument && isForeign(frame))) {
    const { style } = boxAround(frame);
    const display = style.getPropertyValue('display');
    const priority = style.getPropertyPriority('display');
    // `srcdoc` outranks `src`, and the frame stays where its owner put it, which would replace one that was removed.
    reinsert(frame, () => frame.setAttribute('srcdoc', ''));
    style.setProperty('display', 'none', 'important');
    world.tabhandRestorers.push(() => {
      reinsert(frame, () => frame.removeAttribute('srcdoc'));
      if (style.getPropertyPriority('display') === 'important') style.setProperty('display', display, priority);
    });
  }
}
