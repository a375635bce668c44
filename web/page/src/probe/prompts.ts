// Asks our world before a script opens one of the browser's own dialogs, since only the page's world sees those calls.
import { type Permission, PROMPT, type Prompt, UNLOADING } from './channel';
import { isHeld } from './held';
import { guard, isBuiltIn, watch } from './patch';

/** The engine claims a document that an action led to within this time. One that it does not claim is the user's. */
const CLAIMED_WITHIN = 3000;

const later = setTimeout.bind(window);
/** Calls that a loading page made before it was known whose load this is. */
let undecided: (() => void)[] | undefined = window === top ? [] : undefined;

export function decide(): void {
  const calls = undecided ?? [];
  undecided = undefined;
  for (const call of calls) call();
}

/** A click or key in a document that no action has claimed is the user's. */
function isUndecided(): boolean {
  return undecided !== undefined && !navigator.userActivation.isActive;
}

/** A held call fails as it would if the user had cancelled its dialog. */
function unlessHeld(prompt: Prompt, cancelled: string, run: () => unknown): unknown {
  const attempt = () =>
    isHeld(PROMPT, prompt) ? Promise.reject(new DOMException('It was cancelled.', cancelled)) : run();
  return isUndecided() ? new Promise<void>((resolve) => undecided?.push(resolve)).then(attempt) : attempt();
}

function guardPrinting(): void {
  if (!isBuiltIn(print)) return;
  guard(window, 'print', (run) => {
    const attempt = () => void (isHeld(PROMPT, 'print') || run());
    if (isUndecided()) undecided?.push(attempt);
    else attempt();
  });
}

/** Most of these exist only in a secure context. */
function guardRequests(): void {
  const credentials = globalThis.CredentialsContainer?.prototype;
  for (const method of credentials ? (['get', 'create'] as const) : []) {
    guard(credentials, method, (run, [options]) => {
      const { publicKey, mediation }: CredentialRequestOptions = Object(options);
      // A conditional request only adds passkeys to a field's suggestions.
      return publicKey && mediation !== 'conditional' ? unlessHeld('passkey', 'NotAllowedError', run) : run();
    });
  }
  const media = globalThis.MediaDevices?.prototype;
  if (media) guard(media, 'getDisplayMedia', (run) => unlessHeld('screen', 'NotAllowedError', run));
  guard(Navigator.prototype, 'share', (run) => unlessHeld('share', 'AbortError', run));
}

/** The browser asks for these in a bubble that blocks nothing, so they are only told of. */
function watchPermissions(): void {
  const tell = (wanted: Permission) => void isHeld(PROMPT, wanted);
  watch(Geolocation.prototype, 'getCurrentPosition', () => tell('geolocation'));
  watch(Geolocation.prototype, 'watchPosition', () => tell('geolocation'));
  const { Notification: notices, MediaDevices: media } = globalThis;
  if (notices) watch(notices, 'requestPermission', () => tell('notifications'));
  if (media) {
    watch(media.prototype, 'getUserMedia', (_, [wanted]) => tell(Object(wanted).video ? 'camera' : 'microphone'));
  }
}

function onUnloading(event: Event): void {
  if (event.isTrusted && isHeld(UNLOADING)) event.stopImmediatePropagation();
}

export function guardPrompts(signal: AbortSignal): void {
  if (window === top) addEventListener('beforeunload', onUnloading, { capture: true, signal });
  if (undecided) later(decide, CLAIMED_WITHIN);
  guardPrinting();
  guardRequests();
  watchPermissions();
}
