import { Archive, Ellipsis, Star } from 'lucide-react';
import { useDeferredValue, useEffect, useState } from 'react';
import type { Conversation, ListChats } from '../../../protocol/chat';
import type { PanelState } from '../../shared/panel-port';
import { text } from '../../shared/text';
import { connection } from '../state/daemon';
import { useQuery } from '../state/queries';
import { useStore } from '../state/store';
import { openConversation } from '../state/view';
import { usePanelState } from '../state/worker';
import { Button } from '../ui/Button';
import { when } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { SearchBox } from '../ui/SearchBox';
import { Status, statusOf } from '../ui/Status';
import { ConversationMenu } from './ConversationMenu';
import { Sessions } from './Sessions';

const PAGE = 50;

/** Running conversations change many times a second. */
const REREAD_MS = 250;

export function History({ state }: { state: PanelState }) {
  const [[typed, setTyped], [archived, setArchived]] = [useState(''), useState(false)];
  const [inMenu, setInMenu] = useState<Conversation>();
  const [search, news] = [useDeferredValue(typed.trim()) || null, useNews()];
  return (
    <>
      <div className="row">
        <SearchBox value={typed} onChange={setTyped} />
        <IconButton
          icon={Archive}
          label={text('archived')}
          aria-pressed={archived}
          onClick={() => setArchived(!archived)}
        />
      </div>
      {!search && !archived && <Sessions state={state} />}
      {/* A search looks everywhere, since nobody remembers what was archived. */}
      {(search ? [false, true] : [archived]).map((isArchived) => (
        <section className="stack tight" key={String(isArchived)}>
          <h2 className="caption">{text(isArchived ? 'archived' : 'conversations')}</h2>
          <div>
            <Page filter={{ search, archived: isArchived, limit: PAGE }} news={news} onMenu={setInMenu} />
          </div>
        </section>
      ))}
      {inMenu && <ConversationMenu conversation={inMenu} onClose={() => setInMenu(undefined)} />}
    </>
  );
}

/** Counts up when any conversation has changed. */
function useNews(): number {
  const [client, [news, setNews]] = [useStore(connection), useState(0)];
  useEffect(() => {
    const abort = new AbortController();
    let due = false;
    const onEvent = () => {
      if (due) return;
      due = true;
      setTimeout(() => {
        due = false;
        setNews((before) => before + 1);
      }, REREAD_MS);
    };
    client?.call('chat.watch', {}, { signal: abort.signal, onEvent }).catch(() => {});
    return () => abort.abort();
  }, [client]);
  return news;
}

/** A page of the list, and the next one once it is asked for. */
function Page({ filter, news, onMenu }: { filter: ListChats; news: number; onMenu(conversation: Conversation): void }) {
  const { data, error } = useQuery('chat.list', filter, news);
  const unseen = usePanelState()?.unseen;
  const [more, setMore] = useState(false);
  if (!data) return <Problem error={error} />;
  const { conversations, next } = data;
  if (conversations.length === 0)
    return filter.search ? (
      <p className="muted small">{text(filter.archived ? 'noArchivedMatch' : 'noMatch')}</p>
    ) : (
      <p className="muted centered empty">{text('noConversations')}</p>
    );
  return (
    <>
      {conversations.map((conversation) => (
        <div className="entry" key={conversation.id}>
          <button type="button" className="tab" onClick={() => openConversation(conversation.id)}>
            <span className="lines">
              <span className="clip">{conversation.title}</span>
              <span className="row small muted">
                {conversation.starred && (
                  <Star className="star" role="img" aria-hidden={false} aria-label={text('starred')} />
                )}
                {unseen?.includes(conversation.id) && <Status is={['unseen', 'warn']} />}
                {when(conversation.updated_at)}
                {conversation.state !== 'completed' && <Status is={statusOf(conversation)} />}
              </span>
            </span>
          </button>
          <IconButton
            icon={Ellipsis}
            label={text('moreFor', conversation.title)}
            onClick={() => onMenu(conversation)}
          />
        </div>
      ))}
      {next &&
        (more ? (
          <Page filter={{ ...filter, cursor: next }} news={news} onMenu={onMenu} />
        ) : (
          <Button className="quiet" label="showMore" onClick={() => setMore(true)} />
        ))}
    </>
  );
}
