import type { PanelState } from '../../shared/panel-port';
import { isOutsideSession } from '../../shared/session-name';
import { text } from '../../shared/text';
import { tell } from '../state/worker';
import { TabRow } from '../ui/TabRow';

const WORDS = {
  borrow: { title: 'borrowTitle', ownTitle: 'borrowOwnTitle', body: 'borrowBody', yes: 'lend', no: 'decline' },
  help: { title: 'helpTitle', ownTitle: 'helpOwnTitle', body: 'helpBody', yes: 'helpDone', no: 'helpCancel' },
} as const;

export function PromptCard({ prompt }: { prompt: PanelState['prompts'][number] }) {
  const words = WORDS[prompt.kind];
  const answer = (accepted: boolean) => () => tell({ type: 'answer', prompt: prompt.id, accepted });
  return (
    <section className="card attention" role="alert">
      <h2>{isOutsideSession(prompt.session) ? text(words.title, prompt.session) : text(words.ownTitle)}</h2>
      {prompt.message && <blockquote>{prompt.message}</blockquote>}
      <TabRow tab={prompt.page} />
      <p className="muted">{text(words.body)}</p>
      <div className="actions">
        <button type="button" onClick={answer(false)}>
          {text(words.no)}
        </button>
        <button type="button" className="primary" onClick={answer(true)}>
          {text(words.yes)}
        </button>
      </div>
    </section>
  );
}
