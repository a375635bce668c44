// A keyboard user keeps their place when the control that has the focus is disabled for a while, or goes away.

export function keepFocus(): void {
  /** The control that last had the focus, then each element around it. */
  let trail: HTMLElement[] = [];
  /** The element around it that holds the focus meanwhile. */
  let standIn: HTMLElement | undefined;
  let isByKeyboard = false;

  const noteDevice = ({ type }: Event) => {
    isByKeyboard = type === 'keydown';
  };
  for (const type of ['keydown', 'pointerdown']) addEventListener(type, noteDevice, true);
  addEventListener('focusin', (event) => {
    if (event.target !== standIn) trail = event.composedPath().filter((each) => each instanceof HTMLElement);
  });

  const restore = () => {
    const { activeElement: active, body } = document;
    if (!isByKeyboard || (active !== body && active !== standIn && !active?.matches(':disabled'))) return;
    // Never another control, which the next key would press.
    const place = trail.find((each) => each.isConnected && !each.matches(':disabled') && each.checkVisibility());
    if (!place || place === active || place === body) return;
    standIn = place === trail[0] ? undefined : place;
    if (standIn && standIn.tabIndex < 0) standIn.tabIndex = -1;
    place.focus({ preventScroll: true });
  };
  const changes = { subtree: true, childList: true, attributeFilter: ['disabled', 'open'] };
  new MutationObserver(restore).observe(document.body, changes);
}
