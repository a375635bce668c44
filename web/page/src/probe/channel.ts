// How our isolated world and the probe in the page's world talk: by synchronous DOM events.
// The page can forge all of it, so an answer only ever decides what to look at, how long to wait or what to spare the user.

export const ASK = 'tabhand:ask';
export const ANSWER = 'tabhand:answer';
export const HINT = 'tabhand:hint';
/** The page is about to cause a `Prompt`, ask for a `Permission` or open an address. Cancelling it holds that back. */
export const PROMPT = 'tabhand:prompt';
/** The page is about to use the clipboard. Cancelling it says that it gets the session's. */
export const CLIPBOARD = 'tabhand:clipboard';
/** These two carry a list of `ClipboardPart` as JSON. */
export const COPIED = 'tabhand:copied';
export const PASTING = 'tabhand:pasting';
/** The page is about to open this address in a new window. Cancelling it puts that off. */
export const POPUP = 'tabhand:popup';
/** The browser is asking the page whether it may be left. Cancelling it says that the page has been asked already. */
export const UNLOADING = 'tabhand:unloading';
/** Carries the files of a folder that we built. Cancelling it says that they now have their paths. */
export const FOLDER = 'tabhand:folder';

export type Question =
  | 'enter'
  | 'leave'
  | 'begin'
  | 'end'
  | 'claim'
  | 'work'
  | 'hints'
  | 'editor'
  | 'open_popup'
  | 'drop_popup'
  | 'read_drop';

/** What the page's scripts did to an element. */
export type Hint = 'click' | 'press' | 'change' | 'blur' | 'closed-root' | 'internals' | 'wheel';

/** What would interrupt the user: mostly a dialog of the browser's or the system's, which only a person can answer. */
export type Prompt = 'print' | 'passkey' | 'screen' | 'share' | 'paste' | 'focus';

export const PERMISSIONS = ['geolocation', 'notifications', 'camera', 'microphone'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** A loading page starts much that shows nothing, so that is waited for only this long after the load. */
export const AFTER_LOAD = 600;

/** The action's last message to one socket or worker. Times are by `performance.now`. */
export interface Exchange {
  sentAt: number;
  /** When the latest message came that may answer it. */
  heardAt?: number | undefined;
  /** Whether its kind was answered the last time. */
  isAnswered?: boolean | undefined;
  isAmidChatter: boolean;
}

export interface Work extends Jobs {
  exchanges: Exchange[];
  hasOpenStream: boolean;
}

export interface Jobs {
  /** Milliseconds until the next short timer that the action set. */
  next?: number;
  /** The same for a timer too long to wait for. */
  later?: number;
  /** The period of a fast loop that the page runs anyway, or 0. */
  beat: number;
  backgroundUrls: string[];
  actionUrls: string[];
  /** Fetched answers whose body the page has begun to read. */
  readUrls: string[];
}
