// How our isolated world and the probe in the page's world talk: by synchronous DOM events.
// The page can forge all of it, so an answer only ever decides what to look at, how long to wait or what to spare the user.

export const ASK = 'tabhand:ask';
export const ANSWER = 'tabhand:answer';
export const HINT = 'tabhand:hint';
/** The page is about to cause a `Prompt`, ask for a `Permission` or open an address. Cancelling it holds that back. */
export const PROMPT = 'tabhand:prompt';

export type Question = 'begin' | 'end' | 'claim' | 'work' | 'hints' | 'editor';

/** What the page's scripts did to an element. */
export type Hint = 'click' | 'press' | 'change' | 'blur' | 'closed-root';

/** A dialog of the browser's or the system's, which only a person can answer. */
export type Prompt = 'print' | 'passkey' | 'screen' | 'share';

export const PERMISSIONS = ['geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** Nothing on the page need show that its Copy button worked. */
export const COPY = 'copy';

export interface Work {
  /** Milliseconds until the next short timer that the action set. */
  next?: number;
  /** The same for a timer too long to wait for. */
  later?: number;
  backgroundUrls: string[];
  actionUrls: string[];
}
