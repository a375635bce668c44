import type { ChatOptions } from '../../../protocol/chat';
import { text } from '../../shared/text';

/** Names who answers, and opens the choice of agent and model. */
export function ModelButton({ options, onClick }: { options: ChatOptions; onClick: () => void }) {
  return (
    <button
      type="button"
      className="quiet model select"
      title={text('agentAndModel')}
      aria-haspopup="dialog"
      onClick={onClick}
    >
      <span className="clip">{options.model || options.provider || options.agent || text('defaultModel')}</span>
    </button>
  );
}
