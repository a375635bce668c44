import type { ChatState, Conversation } from '../../../protocol/chat';

export const BUILTIN = 'builtin';
const SESSION_PREFIX = 'chat-';

export function isActive(state: ChatState): boolean {
  return ['running', 'pause_requested', 'paused', 'stop_requested'].includes(state);
}

export function needsUser({ request }: Conversation): boolean {
  return !!request && request.approvals.length + request.drift.length > 0;
}

/** The browser session that a conversation works in. */
export function sessionOf(conversation: string): string {
  return SESSION_PREFIX + conversation;
}

export function isOutsideSession(name: string): boolean {
  return !name.startsWith(SESSION_PREFIX);
}
