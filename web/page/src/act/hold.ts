// Whether what the page does now follows from an action, or from the user.

/** Pages often print, copy or open a tab a few seconds after the click or the load. */
const AFTERMATH = 10_000;
/** A cancelled call never ends its watch, so input is taken for the action's for no longer than this. */
const LONGEST_ACTION = 10_000;

let holding = false;
let release: ReturnType<typeof setTimeout> | undefined;
let actingUntil = 0;

/** An action is under way or just over, and the user has not touched the page since. */
export function isHolding(): boolean {
  return holding;
}

export function isActing(): boolean {
  return performance.now() < actingUntil;
}

/** What follows the user's own click or key is theirs. */
function onInput({ isTrusted }: Event): void {
  if (isTrusted && !isActing()) holding = false;
}

/** By a timer, not the clock: a dialog of the page's stops it, so the `print` after a `confirm` is still held. */
function renew(): void {
  clearTimeout(release);
  release = setTimeout(() => {
    holding = false;
  }, AFTERMATH);
}

export function hold(): void {
  holding = true;
  renew();
  for (const type of ['pointerdown', 'keydown', 'click']) addEventListener(type, onInput, true);
}

export function beginActing(): void {
  actingUntil = performance.now() + LONGEST_ACTION;
}

export function endHold(): void {
  renew();
  actingUntil = 0;
}
