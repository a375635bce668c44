import type { ChatOptions } from '../../../protocol/chat';
import { text } from '../../shared/text';

/** Names who answers, and opens the choice of agent and model. */
export function ModelButton({ options, locked, onClick }: { options: ChatOptions; locked?: boolean; onClick(): void }) {
  return (
    <button
      type="button"
      className="quiet model select"
      title={text(locked ? 'optionsLocked' : 'agentAndModel')}
      aria-haspopup="dialog"
      onClick={onClick}
    >
      <span className="clip">{options.model || options.provider || options.agent || text('defaultModel')}</span>
    </button>
  );
}
