// Enters a stored secret. Key events go wherever the focus is when they arrive, and another frame can take the focus,
// so the text is inserted from inside the one document that may have it.
import type { Editing, EnterSecret } from '../../../protocol/inpage';
import { fieldFor } from '../fields';
import { describe, node } from '../refs/registry';
import { Refused } from '../refusal';
import { isSensitive, rememberSensitive } from '../secrets';
import { beginEdit } from './edit';
import { disarm } from './guard';
import { isSignInName } from './sign-in';

const TYPED = new Set(['text', 'password', 'email', 'tel', 'number', 'search', 'url']);

// A field is masked once it has held a secret, which does not make it a place for other secrets.
const maskedByUs = new WeakSet<Element>();

export function enterSecret({ node: id, text, append, any_field }: EnterSecret): Editing {
  const field = fieldFor(node(id));
  // Only these can be masked in views and screenshots.
  if (!(field instanceof HTMLInputElement) || !TYPED.has(field.type)) {
    throw new Refused('forbidden', `a secret goes only into a one-line text field, and ${describe(field)} is not one`);
  }
  const isMeantForSecrets = isSensitive(field) && !maskedByUs.has(field);
  if (!any_field && !isMeantForSecrets && !isSignInName(field)) {
    throw new Refused(
      'forbidden',
      `this secret goes only into a password, card or code field or a sign-in form, and ${describe(field)} is neither. ` +
        'The user can store it with --any-field to allow that',
    );
  }
  const editing = beginEdit({ node: id, text: append ? field.value + text : text, append: false, part: null });
  disarm();
  if (!isMeantForSecrets) maskedByUs.add(field);
  rememberSensitive(field);
  for (const way of ['copy', 'cut', 'dragstart']) field.addEventListener(way, (event) => event.preventDefault());
  document.execCommand('insertText', false, editing.text);
  return { ...editing, target: { ...editing.target, sensitive: true } };
}
