// Measures what a picture of an element shows, so that its secrets can be painted over. The page is not changed.
import { eachChild, isElement, isText, matches } from '../../page/src/dom/tree';
import { overlaps } from '../../page/src/dom/visibility';
import { isSensitive } from '../../page/src/secrets';
import type { Box, Scene } from '../shared/picker';
import { allElements, boxOf, contentOf, inWindow, isUpright } from './frames';

/** A little of its surroundings shows how it sits. */
const MARGIN = 12;
const MOST_TEXTS = 5000;
const MOST_CHARACTERS = 1_000_000;

export function sceneOf(element: Element): Scene | undefined {
  const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight, scale = 1 } = visualViewport ?? {};
  const box = boxOf(element);
  const [left, top] = [Math.max(box.left - MARGIN, offsetLeft), Math.max(box.top - MARGIN, offsetTop)];
  const right = Math.min(box.right + MARGIN, offsetLeft + width);
  const bottom = Math.min(box.bottom + MARGIN, offsetTop + height);
  if (!element.isConnected || right - left < 1 || bottom - top < 1) return undefined;

  const crop = new DOMRect(left, top, right - left, bottom - top);
  const placed = ({ x, y, width, height }: DOMRect): Box => ({ x: x - offsetLeft, y: y - offsetTop, width, height });
  const shown = (node: Node, part: Element | Range) =>
    [...part.getClientRects()]
      .map((it) => inWindow(it, node))
      .filter((it) => it.width * it.height > 0 && overlaps(it, crop))
      .map(placed);

  const [texts, range] = [[] as Scene['texts'], document.createRange()];
  const note = (text: string, node: Node, part: Element | Range) => {
    const boxes = text.trim() ? shown(node, part) : [];
    if (boxes.length > 0) texts.push({ text: text.toWellFormed(), boxes });
  };
  const visit = (node: Node) => {
    if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) note(node.value, node, node);
    else if (node instanceof HTMLSelectElement) note(node.selectedOptions[0]?.label ?? '', node, node);
    else if (isElement(node)) eachChild(node, visit);
    else if (isText(node)) {
      range.selectNodeContents(node);
      note(node.data, node, range);
    }
  };
  const elements = allElements();
  for (const root of [document, ...elements.flatMap((it) => contentOf(it) ?? [])]) visit(root.documentElement);
  if (texts.length > MOST_TEXTS || texts.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARACTERS) return;

  const covers = elements.filter((it) => (isSensitive(it) ? it.value : isUnchecked(it))).flatMap((it) => shown(it, it));
  return { crop: placed(crop), windowWidth: innerWidth / scale, covers, texts };
}

/** It shows a document whose secrets we cannot find, or cannot place. A PDF or an image is such a document too. */
function isUnchecked(element: Element): boolean {
  if (!matches(element, 'iframe, frame, object, embed')) return false;
  return contentOf(element)?.contentType !== 'text/html' || !isUpright(element);
}
