// A background tab seems to have the focus only while the debugger is on it. When Chrome takes that off for a moment,
// the field in use would be left and entered again: it would show its errors, and a password manager would redo its menu.

/** The field whose loss of the focus was kept from the page. */
let kept: EventTarget | undefined;

function onLoss(event: FocusEvent): void {
  const [field] = event.composedPath();
  // A field that is really left is no longer the active one.
  const isActive = event.target === document.activeElement;
  if (!event.isTrusted || !document.hidden || document.hasFocus() || !isActive) return;
  kept = field;
  event.stopImmediatePropagation();
}

function onGain(event: FocusEvent): void {
  if (!event.isTrusted || event.target === window) return;
  if (event.composedPath()[0] === kept) event.stopImmediatePropagation();
  if (event.type === 'focusin') kept = undefined;
}

export function keepFocusSteady(signal: AbortSignal): void {
  for (const type of ['blur', 'focusout'] as const) addEventListener(type, onLoss, { capture: true, signal });
  for (const type of ['focus', 'focusin'] as const) addEventListener(type, onGain, { capture: true, signal });
}
