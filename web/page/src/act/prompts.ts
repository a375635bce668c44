// Keeps an action from opening another app or one of the browser's own dialogs. Those interrupt the user, and while one
// is open the tab takes no input.
import { clip } from '../dom/text';
import { ask } from '../hints';
import { COPY, PERMISSIONS, PROMPT, type Prompt } from '../probe/channel';

const FOR_THE_BROWSER = /^(https?|file|about|blob|data|javascript|filesystem|chrome|edge|brave|[a-z]+-extension):/;
const HELD_BACK: Record<Prompt, string> = {
  print: 'it tried to print, which was held back: `pdf` saves the page',
  passkey: 'it asked for a passkey, which was cancelled: only the user can give one',
  screen: 'it asked to share the screen, which was cancelled: only the user can',
  share: 'it opened the share sheet, which was cancelled: only the user can use it',
};
/** Pages often print a few seconds after the click or the load. */
const AFTERMATH = 10_000;
/** A cancelled call never ends its watch, so input is taken for the action's for no longer than this. */
const LONGEST_ACTION = 10_000;
const MOST_NOTES = 5;

let isHolding = false;
let release: ReturnType<typeof setTimeout> | undefined;
let actingUntil = 0;
const notes = new Set<string>();
const permissions = new Set<string>();

function holdBack(event: Event, note: string): void {
  if (!isHolding || !event.cancelable || event.defaultPrevented) return;
  event.preventDefault();
  if (notes.size < MOST_NOTES) notes.add(note);
}

function holdAddress(event: Event, address: string): void {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || FOR_THE_BROWSER.test(url.protocol)) return;
  holdBack(event, `not opened, since it is for another app: ${clip(url.href, 200)}`);
}

function onNavigate(event: NavigateEvent): void {
  holdAddress(event, event.destination.url);
}

/** A link to another tab is no navigation of this one. The page's handlers come first, since it may serve the link itself. */
function onClick(event: Event): void {
  const link = event.composedPath().find((part) => part instanceof HTMLAnchorElement);
  if (link) holdAddress(event, link.href);
}

function onCopy(): void {
  if (performance.now() < actingUntil) notes.add('it asked to copy to the clipboard');
}

function onPrompt(event: Event): void {
  const wanted = event instanceof CustomEvent && typeof event.detail === 'string' ? event.detail : '';
  if (Object.hasOwn(HELD_BACK, wanted)) holdBack(event, HELD_BACK[wanted as Prompt]);
  else if (wanted === COPY) onCopy();
  else if (!PERMISSIONS.some((name) => name === wanted)) holdAddress(event, wanted);
  // Many pages ask as they load, which is no news.
  else if (performance.now() < actingUntil) permissions.add(wanted);
}

/** What follows the user's own click or key is theirs. */
function onInput({ isTrusted }: Event): void {
  if (isTrusted && performance.now() > actingUntil) isHolding = false;
}

/** By a timer, not the clock: a dialog of the page's stops it, so the `print` after a `confirm` is still held. */
function renew(): void {
  clearTimeout(release);
  release = setTimeout(() => {
    isHolding = false;
  }, AFTERMATH);
}

/** For a document that an action has led to, or still waits on. */
export function holdPrompts(): void {
  isHolding = true;
  renew();
  navigation.addEventListener('navigate', onNavigate);
  addEventListener(PROMPT, onPrompt, true);
  addEventListener('copy', onCopy, true);
  for (const type of ['pointerdown', 'keydown', 'click']) addEventListener(type, onInput, true);
  // Added anew, to come after the page's own.
  removeEventListener('click', onClick);
  addEventListener('click', onClick);
  ask('claim');
}

export function beginHold(): void {
  notes.clear();
  permissions.clear();
  actingUntil = performance.now() + LONGEST_ACTION;
  holdPrompts();
}

export function endHold(): void {
  renew();
  actingUntil = 0;
}

/** Each is told once, or a `wait`, which begins no watch, would tell of it again. */
export async function takePromptNotes(): Promise<string[]> {
  const [told, asked] = [[...notes], [...permissions]];
  notes.clear();
  permissions.clear();
  for (const name of asked) {
    const status = await navigator.permissions.query({ name: name as PermissionName }).catch(() => undefined);
    if (status?.state === 'prompt') told.push(`it asks for a permission that only the user can give: ${name}`);
  }
  return told;
}
