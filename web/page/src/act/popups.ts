// Opens a page's popups behind the user's tab. Chrome does that only for one that opens while a mouse button is
// released with Control held. So the popup is put off, and the engine checks its address and sends such a release.
import { opensWindow } from '../dom/targets';
import { ask } from '../hints';
import { POPUP } from '../probe/channel';
import { isHolding } from './hold';

/** The release goes where the pointer is, which may be another frame. The popup then opens in front. */
const RELEASE_WITHIN = 1000;
const MIDDLE_BUTTON = 1;

/** The engine's binding in our world. It exists only in the user's browser. */
declare const tabhandPopup: ((url: string) => void) | undefined;

/** Each opens its popup, or gives it up. The oldest is first. */
const postponed: ((wanted: boolean) => void)[] = [];
let fallback: ReturnType<typeof setTimeout> | undefined;

/** Cancels `event`, and has `settle` called in a moment. */
function postpone(event: Event, url: string, settle: (wanted: boolean) => void): void {
  if (event.defaultPrevented || typeof tabhandPopup !== 'function') return;
  event.preventDefault();
  postponed.push(settle);
  clearTimeout(fallback);
  fallback = setTimeout(openAll, RELEASE_WITHIN);
  tabhandPopup(url);
}

function openNext(): void {
  postponed.shift()?.(true);
}

function openAll(): void {
  while (postponed.length > 0) openNext();
}

/** Its site is out of scope. */
export function dropPopup(): void {
  postponed.shift()?.(false);
}

/** No person holds both keys, and the page is not told of it. */
function onRelease(event: MouseEvent): void {
  if (!event.isTrusted || !event.ctrlKey || !event.metaKey || event.detail > 0) return;
  event.stopImmediatePropagation();
  if (event.type === 'pointerup') openNext();
}

/** Calls `listener` once the last of the page's own handlers has had the event, even one that stops it. */
export function afterHandlers(event: Event, listener: () => void): void {
  const listening = new AbortController();
  const onceLast = (seen: Event) => {
    if (seen !== event || !(event.cancelBubble || event.currentTarget === window)) return;
    listening.abort();
    listener();
  };
  for (const part of event.composedPath()) part.addEventListener(event.type, onceLast, { signal: listening.signal });
  setTimeout(() => listening.abort());
}

function defaultTarget(): string {
  return document.querySelector<HTMLBaseElement>('base[target]')?.target ?? '';
}

function onClick(event: MouseEvent): void {
  const link = event.composedPath().find((part) => part instanceof HTMLAnchorElement);
  if (!link || !isHolding() || event.button > MIDDLE_BUTTON) return;
  const asksForTab = event.button === MIDDLE_BUTTON || event.ctrlKey || event.metaKey || event.shiftKey;
  afterHandlers(event, () => {
    const target = asksForTab ? '_blank' : link.target || defaultTarget();
    const isPlain = /^(https?|blob):$/.test(link.protocol) && !link.hasAttribute('download') && !link.isContentEditable;
    if (!isPlain || !opensWindow(target)) return;
    // One that is not in the page sets off none of its handlers.
    const { href, rel, referrerPolicy, ping } = link;
    const copy = Object.assign(document.createElement('a'), { href, rel, referrerPolicy, ping, target });
    postpone(event, href, (wanted) => wanted && copy.click());
  });
}

function onSubmit(event: SubmitEvent): void {
  const { target: form, submitter } = event;
  if (!event.isTrusted || !isHolding() || !(form instanceof HTMLFormElement)) return;
  // A form's fields shadow its properties.
  const setting = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  afterHandlers(event, () => {
    const action = setting('action') || document.URL;
    if (setting('method')?.toLowerCase() === 'dialog') return;
    if (!opensWindow(setting('target') ?? defaultTarget()) || !URL.canParse(action, document.baseURI)) return;
    // The page may clear or remove the form before the release comes, so a copy carries what it holds now.
    const fields = new FormData(form, submitter);
    const copy = Object.assign(document.createElement('form'), { hidden: true });
    for (const name of ['action', 'method', 'enctype', 'target', 'rel', 'accept-charset']) {
      const value = setting(name);
      if (value !== null) copy.setAttribute(name, value);
    }
    copy.addEventListener('formdata', (sent) => {
      sent.stopPropagation();
      for (const [name, value] of fields) sent.formData.append(name, value);
    });
    postpone(event, new URL(action, document.baseURI).href, (wanted) => {
      if (!wanted) return;
      document.documentElement.append(copy);
      copy.submit();
      copy.remove();
    });
  });
}

function onScriptPopup(event: Event): void {
  if (!isHolding() || !(event instanceof CustomEvent)) return;
  postpone(event, String(event.detail), (wanted) => ask(wanted ? 'open_popup' : 'drop_popup'));
}

function onLeave(event: NavigateEvent): void {
  if (!event.destination.sameDocument) openAll();
}

export function holdPopups(): void {
  if (typeof tabhandPopup !== 'function') return;
  addEventListener('click', onClick, true);
  addEventListener('auxclick', onClick, true);
  addEventListener('submit', onSubmit, true);
  addEventListener('pointerup', onRelease, true);
  addEventListener('mouseup', onRelease, true);
  addEventListener(POPUP, onScriptPopup, true);
  navigation.addEventListener('navigate', onLeave);
}
