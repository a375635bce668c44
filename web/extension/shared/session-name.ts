const PREFIX = 'chat-';

/** The browser session that a conversation works in. */
export function sessionOf(conversation: string): string {
  return PREFIX + conversation;
}

export function isOutsideSession(name: string): boolean {
  return !name.startsWith(PREFIX);
}
