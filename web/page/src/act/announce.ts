/** From our world a value is set past any framework's own setter, so frameworks see these as the user's doing. */
export function announceChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  // Only our own world sees the mark, by which a recording tells this from the page's doing.
  field.dispatchEvent(Object.assign(new Event('change', { bubbles: true }), { byEngine: true }));
}
