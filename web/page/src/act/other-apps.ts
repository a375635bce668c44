// Keeps an action from starting another app, as a `mailto:` or `tel:` link would. That would interrupt the user, and
// while the browser asks about it, the tab takes no input.
import { clip } from '../dom/text';

const FOR_THE_BROWSER = /^(https?|file|about|blob|data|javascript|filesystem|chrome|edge|brave|[a-z]+-extension):/;
/** A cancelled call never ends its watch, and the user's own links must soon work again. */
const LIFETIME = 10_000;

let heldUntil = 0;
let heldBack: string | null = null;

function holdBack(event: Event, address: string): void {
  const isForAnApp = URL.canParse(address) && !FOR_THE_BROWSER.test(address);
  if (!isForAnApp || performance.now() > heldUntil || !event.cancelable || event.defaultPrevented) return;
  event.preventDefault();
  heldBack = clip(address, 200);
}

function onNavigate(event: NavigateEvent): void {
  holdBack(event, event.destination.url);
}

/** A link to another tab is no navigation of this one. The page's handlers come first, since it may serve the link itself. */
function onClick(event: Event): void {
  const link = event.composedPath().find((part) => part instanceof HTMLAnchorElement);
  if (link) holdBack(event, link.href);
}

export function holdOtherApps(): void {
  heldUntil = performance.now() + LIFETIME;
  heldBack = null;
  navigation.addEventListener('navigate', onNavigate);
  // Added anew, to come after the page's own.
  removeEventListener('click', onClick);
  addEventListener('click', onClick);
}

export function releaseOtherApps(): void {
  heldUntil = 0;
}

/** Told once, or a `wait`, which begins no watch, would tell of it again. */
export function takeHeldAddress(): string | null {
  const address = heldBack;
  heldBack = null;
  return address;
}
