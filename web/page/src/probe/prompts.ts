// Asks our world before a script opens one of the browser's own dialogs, since only the page's world sees those calls.
import { COPY, type Permission, PROMPT, type Prompt } from './channel';
import { guarded, watched } from './patch';

/** The engine claims a document that an action led to within this time. One that it does not claim is the user's. */
const CLAIMED_WITHIN = 3000;
/** For this long, a frame or a popup counts as the doing of whatever made it. */
const NEW_FOR = 10_000;

const now = performance.now.bind(performance);
const later = setTimeout.bind(window);
const born = now();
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

function isHeld(detail: string): boolean {
  return [now() - born < NEW_FOR ? top : null, window].some((view) => {
    try {
      return view?.dispatchEvent(new CustomEvent(PROMPT, { detail, cancelable: true })) === false;
    } catch {
      // The top frame is of another origin.
      return false;
    }
  });
}

/** A held call fails as it would if the user had cancelled its dialog. */
function unlessHeld(prompt: Prompt, cancelled: string, run: () => unknown): unknown {
  const attempt = () => (isHeld(prompt) ? Promise.reject(new DOMException('It was cancelled.', cancelled)) : run());
  return isUndecided() ? new Promise<void>((resolve) => undecided?.push(resolve)).then(attempt) : attempt();
}

function guardPrinting(): void {
  window.print = guarded(window.print, (run) => {
    const attempt = () => void (isHeld('print') || run());
    if (isUndecided()) undecided?.push(attempt);
    else attempt();
  });
}

function guardPopups(): void {
  window.open = guarded(window.open, (run, [address]) => {
    if (typeof address === 'string' && address.includes(':') && isHeld(address)) return null;
    const [popup, opened] = [run() as Window | null, now()];
    try {
      // It can be written and printed before the engine has reached it.
      if (popup && popup !== window) {
        popup.print = guarded(popup.print, (print) => void ((now() - opened < NEW_FOR && isHeld('print')) || print()));
      }
    } catch {
      // The popup is of another origin.
    }
    return popup;
  });
}

/** Most of these exist only in a secure context. */
function guardRequests(): void {
  const credentials = globalThis.CredentialsContainer?.prototype;
  for (const method of credentials ? (['get', 'create'] as const) : []) {
    credentials[method] = guarded(credentials[method], (run, [options]) => {
      const { publicKey, mediation }: CredentialRequestOptions = Object(options);
      // A conditional request only adds passkeys to a field's suggestions.
      return publicKey && mediation !== 'conditional' ? unlessHeld('passkey', 'NotAllowedError', run) : run();
    });
  }
  const media = globalThis.MediaDevices?.prototype;
  if (media?.getDisplayMedia) {
    media.getDisplayMedia = guarded(media.getDisplayMedia, (run) => unlessHeld('screen', 'NotAllowedError', run));
  }
  const { prototype } = Navigator;
  if (prototype.share) prototype.share = guarded(prototype.share, (run) => unlessHeld('share', 'AbortError', run));
}

/** The browser asks for these in a bubble that blocks nothing, so they are only told of. */
function watchPermissions(): void {
  const tell = (wanted: Permission | typeof COPY) => void isHeld(wanted);
  const places = Geolocation.prototype;
  places.getCurrentPosition = watched(places.getCurrentPosition, () => tell('geolocation'));
  places.watchPosition = watched(places.watchPosition, () => tell('geolocation'));
  const { Notification: notices, MediaDevices: media, Clipboard: clipboard } = globalThis;
  if (notices) notices.requestPermission = watched(notices.requestPermission, () => tell('notifications'));
  if (media) {
    media.prototype.getUserMedia = watched(media.prototype.getUserMedia, (_, [wanted]) =>
      tell(Object(wanted).video ? 'camera' : 'microphone'),
    );
  }
  if (clipboard) {
    clipboard.prototype.read = watched(clipboard.prototype.read, () => tell('clipboard-read'));
    clipboard.prototype.readText = watched(clipboard.prototype.readText, () => tell('clipboard-read'));
    clipboard.prototype.write = watched(clipboard.prototype.write, () => tell(COPY));
    clipboard.prototype.writeText = watched(clipboard.prototype.writeText, () => tell(COPY));
  }
}

export function guardPrompts(): void {
  if (undecided) later(decide, CLAIMED_WITHIN);
  guardPrinting();
  guardPopups();
  guardRequests();
  watchPermissions();
}
