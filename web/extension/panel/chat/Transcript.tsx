import { ArrowDown } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Conversation } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { isActive } from '../state/conversation';
import { connection } from '../state/daemon';
import { type Journal, shownCards } from '../state/journal';
import { useAction } from '../state/queries';
import type { Reading } from '../state/reader';
import { useStore } from '../state/store';
import { openConversation } from '../state/view';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { statusOf } from '../ui/Status';
import { Recovery } from './Recovery';
import { RequestCard } from './RequestCard';

const NEAR_END_PX = 32;

interface Props {
  conversation: Conversation;
  journal: Journal;
  opening: Reading['opening'];
  onEarlier(): Promise<unknown>;
}

export function Transcript({ conversation, journal, opening, onEarlier }: Props) {
  const { id, state, request, continues } = conversation;
  const { scroller, following, away, onScroll, toEnd } = useFollowing(
    `${request?.number} ${conversation.asked} ${request?.drift.length}`,
  );
  const [cards, earlier] = [shownCards(journal), useAction()];
  const online = useStore(connection) !== undefined;
  const hasEarlier = cards[0]?.start && cards[0].number > 1;
  const [answer, setAnswer] = useState('');
  const answered = state === 'completed' && cards.at(-1)?.end;
  // Taken from the page, since Markdown's own marks would be read out too.
  useEffect(() => {
    const drawn = answered ? scroller.current?.querySelector<HTMLElement>('.request:last-of-type > .markdown') : null;
    // biome-ignore lint/performance/useDomNodeTextContent: It keeps a table's cells apart.
    setAnswer(drawn?.innerText ?? '');
  }, [answered, scroller]);
  return (
    <div className={online ? 'transcript' : 'transcript offline'}>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: It only notices a click on a button inside. */}
      <section
        ref={scroller}
        aria-label={text('conversation')}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls.
        tabIndex={0}
        onScroll={onScroll}
        onClick={({ target }) => {
          const part = target instanceof Element && target.closest('.summary[aria-expanded]')?.parentElement;
          if (!part) return;
          // What the user unfolds comes into view, and then stays where they are looking.
          following.current = false;
          requestAnimationFrame(() => part.scrollIntoView({ block: 'nearest' }));
        }}
      >
        <div className="cards">
          {hasEarlier && (
            <Button
              className="quiet"
              label="showEarlier"
              busy={earlier.pending}
              onClick={() => {
                // The browser keeps the reader's place, except at the very top.
                following.current = false;
                scroller.current?.scrollBy(0, 1);
                void earlier.run(onEarlier);
              }}
            />
          )}
          {!hasEarlier && continues && (
            <Button className="quiet" label="openEarlier" onClick={() => openConversation(continues)} />
          )}
          {cards.map((card) => {
            const live = card.number === request?.number && !card.end && isActive(state);
            return (
              <RequestCard
                key={card.number}
                id={id}
                card={card}
                message={card.start?.message ?? (opening?.request === card.number ? opening.message : undefined)}
                live={live ? conversation : undefined}
                newest={card.number === request?.number}
                saying={live ? journal.saying : ''}
              />
            );
          })}
          {state === 'unknown' && <Recovery conversation={conversation} />}
        </div>
      </section>
      {away && <IconButton className="to-end" icon={ArrowDown} label={text('toEnd')} onClick={toEnd} />}
      {/* Streaming words would be read out piece by piece, so only the state and the whole answer are announced. */}
      <p className="unseen" role="status">
        {text(statusOf(conversation)[0])}. {answer}
      </p>
    </div>
  );
}

/** Keeps the end in view as it grows, until the user scrolls up. A new `occasion`, such as a question, follows again. */
function useFollowing(occasion: string) {
  const [scroller, following, lastTop] = [useRef<HTMLElement>(null), useRef(true), useRef(0)];
  const [away, setAway] = useState(false);
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return;
    following.current = true;
    const observer = new ResizeObserver(() => following.current && box.scrollTo(0, box.scrollHeight));
    observer.observe(box);
    observer.observe(box.firstElementChild);
    return () => observer.disconnect();
  }, [occasion]);
  const onScroll = () => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    if (atEnd || scrollTop < lastTop.current) following.current = atEnd;
    lastTop.current = scrollTop;
    setAway(!following.current);
  };
  const toEnd = () => scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  return { scroller, following, away, onScroll, toEnd };
}
