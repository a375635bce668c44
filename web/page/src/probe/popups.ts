// Puts `window.open` off for a moment, so that our world can have it open behind the user's tab. See act/popups.ts.
import { opensWindow } from '../dom/targets';
import { POPUP, PROMPT } from './channel';
import { isHeld, NEW_FOR, now } from './held';
import { guard, isBuiltIn } from './patch';

/** Each opens its window, or gives it up. The oldest is first. */
const postponed: ((wanted: boolean) => void)[] = [];
/** What the page was given in place of each window. */
const standIns = new WeakMap<object, object>();

export function settlePopup(wanted: boolean): void {
  postponed.shift()?.(wanted);
}

/** A popup can be written and printed before the engine has reached it. */
function withPrintingHeld(popup: Window | null): Window | null {
  const opened = now();
  try {
    if (popup && popup !== window) {
      guard(popup, 'print', (print) => void ((now() - opened < NEW_FOR && isHeld(PROMPT, 'print')) || print()));
    }
  } catch {
    // The popup is of another origin.
  }
  return popup;
}

/** Stands for a window that is not open yet. A script that needs more of it at once gets it opened at once. */
function postpone(open: () => Window | null): object {
  let popup: Window | null | undefined;
  let keepsOpener = true;
  const real = () => {
    if (popup !== undefined) return popup;
    popup = open();
    if (popup) standIns.set(popup, standIn);
    if (popup && !keepsOpener) popup.opener = null;
    return popup;
  };
  const standIn: object = new Proxy(Object.create(null), {
    get(_, key) {
      if (key === 'focus') return () => void (isHeld(PROMPT, 'focus') || real()?.focus());
      if (key === 'closed') return popup === null || popup?.closed === true;
      const value: unknown = Reflect.get(real() ?? {}, key);
      const isMethod = typeof value === 'function' && !Object.hasOwn(value, 'prototype');
      return isMethod ? value.bind(popup) : value;
    },
    set(_, key, value) {
      if (key !== 'opener' || value !== null || popup !== undefined) return Reflect.set(real() ?? {}, key, value);
      keepsOpener = false;
      return true;
    },
    has: (_, key) => Reflect.has(real() ?? {}, key),
    getPrototypeOf: () => Window.prototype,
  });
  postponed.push((wanted) => {
    if (wanted) real();
    else popup ??= null;
  });
  return standIn;
}

export function guardPopups(): void {
  if (!isBuiltIn(window.open)) return;
  guard(window, 'open', (run, [address = '', name, features = '']) => {
    const written = String(address);
    if (written.includes(':') && isHeld(PROMPT, written)) return null;
    const open = () => withPrintingHeld(run() as Window | null);
    // Without a recent click or key, the browser blocks it.
    const mayOpen = navigator.userActivation.isActive && URL.canParse(written, document.baseURI);
    if (!mayOpen || !opensWindow(String(name ?? '') || '_blank')) return open();
    const url = written === '' ? 'about:blank' : new URL(written, document.baseURI).href;
    if (dispatchEvent(new CustomEvent(POPUP, { detail: url, cancelable: true }))) return open();
    const standIn = postpone(open);
    return /\bno(opener|referrer)\b(?!\s*=\s*(0|no|false))/i.test(String(features)) ? null : standIn;
  });
  // A sign-in page compares this with what `open` gave it.
  const sender = (run: () => unknown) => {
    const source = run();
    return standIns.get(source as object) ?? source;
  };
  guard(MessageEvent.prototype, 'source', sender, 'get');
}
