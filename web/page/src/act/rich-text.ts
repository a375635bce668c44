// Selects and pastes in an editor.
import { isEditingHost } from '../aria/role';
import { clip, quote } from '../dom/text';
import { contains, focused } from '../dom/tree';
import { codeEditorAround, textIn } from '../fields';
import { describe } from '../refs/registry';
import { Refused } from '../refusal';
import { nextFrame, quiet } from '../settle';

/** How long an editor may take to learn of a new selection. */
const SELECTION_LAG = 300;

/** Selects words in rich text, which may run across several nodes. */
export function selectText(host: Element, part: string): void {
  const nodes: Node[] = [];
  const walker = document.createTreeWalker(host, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const needle = part.replaceAll('\n', '');
  const start = nodes
    .map((text) => text.nodeValue)
    .join('')
    .replaceAll('\u00a0', ' ')
    .indexOf(needle);
  const position = (offset: number, atEnd: boolean): [Node, number] => {
    let left = offset;
    for (const text of start < 0 ? [] : nodes) {
      const length = text.nodeValue?.length ?? 0;
      if (left < length || (atEnd && left === length)) return [text, left];
      left -= length;
    }
    throw new Refused('value_rejected', `${quote(clip(part, 60))} cannot be selected in ${describe(host)}`);
  };
  getSelection()?.setBaseAndExtent(...position(start, false), ...position(start + needle.length, true));
  // Editors learn of a selection by this event, which the browser would only send later.
  document.dispatchEvent(new Event('selectionchange'));
}

/** Editors take pasted text as it is, where typed text gets indented and completed. False if the page ignores it. */
export async function paste(edited: Element | undefined, text: string): Promise<boolean> {
  if (edited && isEditingHost(edited) && !codeEditorAround(edited)) {
    // An editor that keeps a selection of its own follows the browser's with a delay.
    await nextFrame();
    await quiet(SELECTION_LAG);
  }
  const target = focused();
  if (!edited || !target || !contains(edited, target)) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const before = textIn(edited).value;
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (!target.dispatchEvent(event) || textIn(edited).value !== before) return true;
  // An editor may catch a paste in a hidden box, and only then empty the selection and take the focus back.
  if (focused() !== target) await quiet(SELECTION_LAG);
  return false;
}
