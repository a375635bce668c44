import type { ChatState, Conversation } from '../../../protocol/chat';
import { type TextKey, text } from '../../shared/text';
import { needsUser } from '../state/conversation';

export type Tone = 'plain' | 'busy' | 'good' | 'warn' | 'bad';

/** An ended turn is not green: it does not say that the goal was met. */
export const STATES: Record<ChatState, [TextKey, Tone]> = {
  idle: ['stateIdle', 'plain'],
  running: ['working', 'busy'],
  pause_requested: ['statePauseRequested', 'busy'],
  paused: ['statePaused', 'warn'],
  stop_requested: ['stateStopRequested', 'warn'],
  completed: ['stateCompleted', 'plain'],
  failed: ['stateFailed', 'bad'],
  stopped: ['stopped', 'plain'],
  unknown: ['stateUnknown', 'warn'],
};

export function statusOf(conversation: Conversation): [TextKey, Tone] {
  return needsUser(conversation) ? ['waiting', 'warn'] : STATES[conversation.state];
}

export function Status({ is: [label, tone] }: { is: [TextKey, Tone] }) {
  return <span className={`status ${tone}`}>{text(label)}</span>;
}
