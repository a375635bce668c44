import type { ChatState, Conversation } from '../../../protocol/chat';

export const BUILTIN = 'builtin';

export function isActive(state: ChatState): boolean {
  return ['running', 'pause_requested', 'paused', 'stop_requested'].includes(state);
}

export function needsUser({ request }: Conversation): boolean {
  return !!request && request.approvals.length + request.drift.length > 0;
}
