// A code editor draws only the lines in view, and a bundled one has no object to ask. It still copies all that is selected.
import { textIn } from '../fields';

function press(input: Element, key: string, keyCode: number, withShortcutKey: boolean): void {
  const modifier = navigator.platform.startsWith('Mac') ? 'metaKey' : 'ctrlKey';
  const init = { key, keyCode, [modifier]: withShortcutKey, bubbles: true, cancelable: true };
  for (const type of ['keydown', 'keyup']) input.dispatchEvent(new KeyboardEvent(type, init));
}

/** The text of a field that is being edited. In a half-drawn editor this moves the caret to the end. */
export function wholeTextIn(field: Element): { value: string; partial: boolean } {
  const drawn = textIn(field);
  if (!drawn.partial || !(field instanceof HTMLElement)) return drawn;
  field.focus();
  press(field, 'a', 65, true);
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }));
  press(field, 'ArrowRight', 39, false);
  const copied = clipboardData.getData('text/plain').replace(/\r\n?/g, '\n');
  // An editor that ignored the first key copies one line, or nothing. Drawn lines may be wrapped, or have hints among them.
  const squeezed = (text: string) => text.replace(/\s/g, '');
  const whole = squeezed(copied);
  const lines = drawn.value.split('\n').map(squeezed).filter(Boolean);
  const isWhole = lines.length > 0 && lines.every((line) => whole.includes(line));
  return isWhole ? { value: copied, partial: false } : drawn;
}
