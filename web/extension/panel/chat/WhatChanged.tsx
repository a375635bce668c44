import type { News } from '../../../protocol/chat';
import { headlineOf } from '../../shared/news';
import { text } from '../../shared/text';
import { count } from '../ui/format';

/** It ends its card, which is where a notification opens the conversation. */
export function WhatChanged({ news }: { news: News }) {
  const { changes = [], more_changes = 0 } = news;
  if (!news.text) return <p className="muted small">{headlineOf(news)}</p>;
  return (
    <section className="card attention changes">
      <h2 className="lined">{headlineOf(news)}</h2>
      {changes.length > 0 && (
        <dl className="facts small" tabIndex={0}>
          {changes.map(({ is_new, text: line }, index) => (
            <div key={index}>
              <dt className={is_new ? 'good' : 'bad'}>{text(is_new ? 'driftNow' : 'driftWas')}</dt>
              <dd>{line}</dd>
            </div>
          ))}
        </dl>
      )}
      {more_changes > 0 && <p className="muted small">{text('moreChanges', count(more_changes))}</p>}
    </section>
  );
}
