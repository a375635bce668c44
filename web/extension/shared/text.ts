import type messages from '../public/_locales/en/messages.json';

export type TextKey = keyof typeof messages;

/** A string in the browser's language. */
export function text(key: TextKey, ...values: string[]): string {
  return chrome.i18n.getMessage(key, values);
}

/** The string for a name that the daemon gave, if this version knows it. */
export function textFor(kind: 'error' | 'role' | 'builtin', name: string): string | undefined {
  return chrome.i18n.getMessage(`${kind}_${name}`) || undefined;
}
