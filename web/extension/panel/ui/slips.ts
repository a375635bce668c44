// A control that has just appeared or changed under the pointer, or under the focus, takes no click or key.
// That input was meant for whatever was there before: the second half of a double click, or a key still held.

/** The longest double click that systems allow by default. */
const SETTLES_MS = 500;
/** A hand that double-clicks shakes a little. */
const STILL_PX = 8;

/** A dialog counts too, since a press on its backdrop closes it. */
const CONTROLS = 'button, a[href], select, label, input[type=checkbox], dialog';
/** Doing these twice only undoes them. */
const TOGGLES = '[aria-expanded], [aria-pressed], select, label, input';

/** The place that the pointer, or the keyboard, is aimed at. */
class Aim {
  #control: Element | undefined;
  #words = '';
  #changedAt = Number.NEGATIVE_INFINITY;

  /** With `byUser`, they have turned to it themselves, and so have seen it. */
  see(element: Element | null, byUser: boolean): void {
    const nearest = element?.closest(CONTROLS) ?? undefined;
    const control = nearest?.matches('dialog') && nearest !== element ? undefined : nearest;
    const words = control?.matches('button') ? (control.ariaLabel ?? control.textContent) : '';
    if (control === this.#control && words === this.#words) return;
    this.#changedAt = byUser && control !== this.#control ? Number.NEGATIVE_INFINITY : performance.now();
    this.#control = control;
    this.#words = words;
  }

  /** Its effect may take a moment to show, and it must not be set off again meanwhile. */
  use(): void {
    if (!this.#control?.matches(TOGGLES)) this.#changedAt = performance.now();
  }

  /** Judged by when the user acted, since a busy panel may hear of it much later. */
  isUnsettled({ timeStamp }: Event): boolean {
    return this.#control !== undefined && timeStamp - this.#changedAt < SETTLES_MS;
  }
}

export function guardAgainstSlips(): void {
  const pointer = new Aim();
  const focus = new Aim();
  let place: { x: number; y: number } | undefined;
  let isSlip = false;
  let isMovingFocus = false;

  const look = () => {
    if (place) pointer.see(document.elementFromPoint(place.x, place.y), false);
    focus.see(document.activeElement, isMovingFocus);
  };
  const follow = ({ clientX: x, clientY: y }: PointerEvent) => {
    if (place && Math.hypot(x - place.x, y - place.y) <= STILL_PX) return look();
    place = { x, y };
    pointer.see(document.elementFromPoint(x, y), true);
  };
  const drop = (event: Event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const on = <K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) =>
    addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true });

  new MutationObserver(look).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['aria-label', 'open'],
  });
  // The browser also sends `pointerover` when something moves under a pointer that is still.
  on('pointerover', follow);
  on('pointermove', follow);
  on('animationend', look);
  on('focusin', look);
  on('wheel', () => {
    place = undefined;
  });
  on('pointerdown', (event) => {
    follow(event);
    isSlip = pointer.isUnsettled(event);
  });
  on('mousedown', (event) => isSlip && drop(event));
  on('click', (event) => {
    const aim = event.detail === 0 ? focus : pointer;
    // It may also have changed between the press and the release.
    if (aim === pointer && (isSlip || pointer.isUnsettled(event))) return drop(event);
    aim.use();
  });
  on('keydown', (event) => {
    isMovingFocus = event.key === 'Tab';
    const types = event.target instanceof Element && event.target.matches('textarea, input:not([type=checkbox])');
    const acts = event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey) || (event.key === ' ' && !types);
    const isHeld = event.repeat && !event.isComposing;
    if (acts && (isHeld || (event.key !== 'Escape' && focus.isUnsettled(event)))) drop(event);
  });
  on('keyup', () => {
    isMovingFocus = false;
  });
}
