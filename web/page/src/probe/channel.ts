// How our isolated world and the probe in the page's world talk: by synchronous DOM events.
// The page can forge all of it, so an answer only ever decides what to look at or how long to wait.

export const ASK = 'tabhand:ask';
export const ANSWER = 'tabhand:answer';
export const HINT = 'tabhand:hint';

export type Question = 'begin' | 'end' | 'work' | 'hints' | 'editor';

/** What the page's scripts did to an element. */
export type Hint = 'click' | 'press' | 'change' | 'blur' | 'closed-root';

export interface Work {
  /** Milliseconds until the next short timer that the action set. */
  next?: number;
  /** The same for a timer too long to wait for. */
  later?: number;
  backgroundUrls: string[];
  actionUrls: string[];
}
