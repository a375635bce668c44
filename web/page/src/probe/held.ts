// Asks our world whether a call of the page's follows from an action, since only that world knows.

/** For this long, a frame or a popup counts as the doing of whatever made it. */
export const NEW_FOR = 10_000;

export const now = performance.now.bind(performance);
const born = now();

/** True if our world has taken the matter over, by cancelling the event. */
export function isHeld(type: string, detail = ''): boolean {
  return [window, now() - born < NEW_FOR ? top : null].some((view) => {
    try {
      return view?.dispatchEvent(new CustomEvent(type, { detail, cancelable: true })) === false;
    } catch {
      // The top frame is of another origin.
      return false;
    }
  });
}
