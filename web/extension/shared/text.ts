import type messages from '../public/_locales/en/messages.json';

export type TextKey = keyof typeof messages;

/** A string in the browser's language. */
export function text(key: TextKey, ...values: string[]): string {
  return chrome.i18n.getMessage(key, values);
}
