// How a message names a skill and its arguments.
import { draftOf, editDraft } from '../state/drafts';

export function argument(name: string, value: string): string {
  return /^[^\s"'“‘[{]+$/.test(value) ? `${name}=${value}` : `${name}="${value.replace(/["\\]/g, '\\$&')}"`;
}

/** What the user has written stays, as the skill's input. */
export function putInDraft(conversation: string | null, name: string): void {
  const rest = draftOf(conversation)
    .get()
    .text.replace(/^\/\S*\s*/, '');
  editDraft(conversation, { text: `/${name} ${rest}` });
  document.getElementById('message')?.focus();
}

/** A skill is called by its name after a slash, so that has no spaces and no capitals. */
export function asSkillName(typed: string): string {
  return typed.replace(/^\//, '').trim().replace(/\s+/g, '-').toLowerCase();
}
