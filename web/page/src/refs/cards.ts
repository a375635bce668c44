// Cards: records that a person can pick up, and that are no part of the column which holds them for now.
import { parentOf } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import { isLabel } from './key-text';

const GRABS = /^(grab|grabbing|move)$/;
const BOX = /^(div|li|article|section)$/;

export function isCard(element: Element): boolean {
  if (!BOX.test(element.localName)) return false;
  const parent = parentOf(element);
  const isDraggable =
    element.getAttribute('draggable') === 'true' ||
    /drag|sort/i.test(element.getAttribute('aria-roledescription') ?? '') ||
    (GRABS.test(styleOf(element).cursor) && !(parent && GRABS.test(styleOf(parent).cursor)));
  // A handle has no words of its own.
  return isDraggable && isLabel(element.textContent ?? '');
}

/** It holds cards, and nothing else that takes room. */
export function isCardList(element: Element): boolean {
  const first = element.firstElementChild;
  const isBlank = (child: Element) => !child.textContent?.trim() && child.clientHeight === 0;
  return first !== null && isCard(first) && [...element.children].every((child) => isCard(child) || isBlank(child));
}
