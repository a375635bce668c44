// Copies to the session's clipboard and pastes from it. The engine keeps it, and the system's is never touched.
import type { ClipboardPart, PressPaste } from '../../../protocol/inpage';
import { focused } from '../dom/tree';
import { isNativeText } from '../fields';
import { CLIPBOARD, COPIED, PASTING } from '../probe/channel';
import { isSensitive } from '../secrets';
import { insertFormatted } from './formatted';
import { isActing, isHolding } from './hold';

const MIDDLE_BUTTON = 1;

/** The engine's binding in our world. Its event leaves the page ahead of any navigation. */
declare const tabhandCopied: ((parts: string) => void) | undefined;

function keep(parts: string): void {
  if (typeof tabhandCopied === 'function') tabhandCopied(parts);
}

function focusedOrBody(): Element {
  return focused() ?? document.body ?? document.documentElement;
}

/** True if the page's handlers have done the work themselves. */
function offer(type: string, target: EventTarget, clipboardData: DataTransfer): boolean {
  return !target.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** The browser neither reads nor writes the system's clipboard for an event that is cancelled and carries nothing. */
function takeOver(event: ClipboardEvent): boolean {
  if (!event.isTrusted || !isHolding()) return false;
  event.stopImmediatePropagation();
  event.preventDefault();
  event.clipboardData?.clearData();
  return true;
}

/** From a key, or from a script's `execCommand`. The page gets an event of ours in place of the browser's. */
function onCopy(event: ClipboardEvent): void {
  if (!takeOver(event) || isSensitive(focusedOrBody())) return;
  const data = new DataTransfer();
  if (!offer(event.type, event.composedPath()[0] ?? focusedOrBody(), data)) {
    const text = selectedText();
    if (text) data.setData('text/plain', text);
    if (text && event.type === 'cut') deleteSelection();
  }
  const parts = data.types.map((mime): ClipboardPart => ({ mime, text: data.getData(mime).toWellFormed() }));
  if (parts.length > 0) keep(JSON.stringify(parts));
}

function selectedText(): string {
  const field = focusedOrBody();
  if (!isNativeText(field) || field.selectionStart === null) return String(getSelection());
  return field.value.slice(field.selectionStart, field.selectionEnd ?? undefined);
}

function deleteSelection(): void {
  const field = focusedOrBody();
  // Inside a script's own `execCommand`, the browser refuses another.
  if (document.execCommand('delete') || !field.matches(':read-write')) return;
  if (isNativeText(field) && field.selectionStart !== null) field.setRangeText('');
  else getSelection()?.deleteFromDocument();
  field.dispatchEvent(new InputEvent('input', { inputType: 'deleteByCut', bubbles: true, composed: true }));
}

/** On Linux, the release of the middle button pastes whatever the user last selected. */
function onMouseUp(event: MouseEvent): void {
  if (event.button === MIDDLE_BUTTON && isActing()) event.preventDefault();
}

/** The browser's own menu is no part of the page, and on a Mac nothing that we can send would close it. */
function onContextMenu(event: MouseEvent): void {
  if (isActing()) event.preventDefault();
}

function onProbe(event: Event): void {
  if (!isHolding()) return;
  event.preventDefault();
  if (event.type === COPIED && event instanceof CustomEvent) keep(String(event.detail));
}

export function holdClipboard(): void {
  addEventListener('copy', onCopy, true);
  addEventListener('cut', onCopy, true);
  addEventListener('paste', takeOver, true);
  addEventListener('mouseup', onMouseUp, true);
  addEventListener('contextmenu', onContextMenu);
  for (const type of [CLIPBOARD, COPIED]) addEventListener(type, onProbe, true);
}

/** The real key would hand the system's clipboard to the page, so this plays the key's part, and then the browser's. */
export function pressPaste({ key, code, key_code: keyCode, control, meta, shift, parts }: PressPaste): void {
  const modifiers = { ctrlKey: control, metaKey: meta, shiftKey: shift };
  const init = { key, code, keyCode, ...modifiers, bubbles: true, cancelable: true, composed: true };
  dispatchEvent(new CustomEvent(PASTING, { detail: JSON.stringify(parts) }));
  if (focusedOrBody().dispatchEvent(new KeyboardEvent('keydown', init)) && parts.length > 0) {
    const data = new DataTransfer();
    for (const { mime, text } of parts) data.setData(mime, text);
    const plain = data.getData('text/plain');
    const html = data.getData('text/html');
    const isPasted = offer('paste', focusedOrBody(), data) || (html && insertFormatted(html, focusedOrBody()));
    if (!isPasted && plain) document.execCommand('insertText', false, plain);
  }
  focusedOrBody().dispatchEvent(new KeyboardEvent('keyup', init));
}
