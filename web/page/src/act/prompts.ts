// Keeps an action from opening another app or one of the browser's own dialogs. Those interrupt the user, and while one
// is open the tab takes no input.
import { clip } from '../dom/text';
import { ask } from '../hints';
import { PERMISSIONS, PROMPT, type Prompt } from '../probe/channel';
import { holdClipboard } from './clipboard';
import { beginActing, hold, isActing, isHolding } from './hold';
import { holdLeaving } from './leaving';
import { holdPopups } from './popups';

export { endHold } from './hold';

const FOR_THE_BROWSER = /^(https?|file|about|blob|data|javascript|filesystem|chrome|edge|brave|[a-z]+-extension):/;
const HELD_BACK: Record<Prompt, string | undefined> = {
  print: 'it tried to print, which was held back: `pdf` saves the page',
  passkey: 'it asked for a passkey, which was cancelled: only the user can give one',
  screen: 'it asked to share the screen, which was cancelled: only the user can',
  share: 'it opened the share sheet, which was cancelled: only the user can use it',
  paste: 'it asked to read the clipboard, which was refused: `press Control+v` pastes what this session has copied',
  focus: undefined,
};
const MOST_NOTES = 5;

const notes = new Set<string>();
const permissions = new Set<string>();

function holdBack(event: Event, note: string | undefined): void {
  if (!isHolding() || !event.cancelable || event.defaultPrevented) return;
  event.preventDefault();
  if (note && notes.size < MOST_NOTES) notes.add(note);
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

function onPrompt(event: Event): void {
  const wanted = event instanceof CustomEvent && typeof event.detail === 'string' ? event.detail : '';
  if (Object.hasOwn(HELD_BACK, wanted)) holdBack(event, HELD_BACK[wanted as Prompt]);
  else if (!PERMISSIONS.some((name) => name === wanted)) holdAddress(event, wanted);
  // Many pages ask as they load, which is no news.
  else if (isActing()) permissions.add(wanted);
}

/** For a document that an action has led to, or still waits on. */
export function holdPrompts(): void {
  hold();
  holdClipboard();
  holdPopups();
  navigation.addEventListener('navigate', onNavigate);
  holdLeaving();
  addEventListener(PROMPT, onPrompt, true);
  // Added anew, to come after the page's own.
  removeEventListener('click', onClick);
  addEventListener('click', onClick);
  ask('claim');
}

export function beginHold(): void {
  notes.clear();
  permissions.clear();
  beginActing();
  holdPrompts();
}

/** Each is told once, or a `wait`, which begins no watch, would tell of it again. */
export async function takePromptNotes(): Promise<string[]> {
  const [told, asked] = [[...notes], [...permissions]];
  notes.clear();
  permissions.clear();
  for (const name of asked) {
    const status = await navigator.permissions.query({ name: name as PermissionName }).catch(() => undefined);
    if (status?.state === 'prompt') told.push(`it asks for a permission that only the user can give: ${name}`);
    if (status?.state === 'denied') told.push(`it asked for a permission that the browser refuses: ${name}`);
  }
  return told;
}
