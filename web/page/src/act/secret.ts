// Enters a stored secret. Key events go wherever the focus is when they arrive, and another frame can take the focus,
// so the text is inserted from inside the one document that may have it.
import type { Editing, EnterSecret } from '../../../protocol/inpage';
import { fieldFor } from '../fields';
import { describe, node } from '../refs/registry';
import { Refused } from '../refusal';
import { rememberSensitive } from '../secrets';
import { beginEdit } from './edit';
import { disarm } from './guard';

const TYPED = new Set(['text', 'password', 'email', 'tel', 'number', 'search', 'url']);

export function enterSecret({ node: id, text, append }: EnterSecret): Editing {
  const field = fieldFor(node(id));
  // Only these can be masked in views and screenshots.
  if (!(field instanceof HTMLInputElement) || !TYPED.has(field.type)) {
    throw new Refused('forbidden', `a secret goes only into a one-line text field, and ${describe(field)} is not one`);
  }
  const editing = beginEdit({ node: id, text: append ? field.value + text : text, append: false, part: null });
  disarm();
  rememberSensitive(field);
  for (const way of ['copy', 'cut', 'dragstart']) field.addEventListener(way, (event) => event.preventDefault());
  document.execCommand('insertText', false, editing.text);
  return { ...editing, target: { ...editing.target, sensitive: true } };
}
