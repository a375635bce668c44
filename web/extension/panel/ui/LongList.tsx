import { type ReactElement, useLayoutEffect, useRef } from 'react';
import { VList, type VListHandle } from 'virtua';

const PLAIN_ROWS = 14;

interface Props<T> {
  items: T[];
  /** Keeps its end in view as it grows, unless the user has scrolled away. */
  follow?: boolean;
  row(item: T): ReactElement;
}

/** A long one scrolls in a box of its own, which draws only the rows in view. */
export function LongList<T>({ items, follow, row }: Props<T>) {
  const list = useRef<VListHandle>(null);
  const seen = useRef(0);
  useLayoutEffect(() => {
    const { current } = list;
    if (!current || !follow) return;
    const wasAtEnd = current.findItemIndex(current.scrollOffset + current.viewportSize) >= seen.current - 3;
    if (wasAtEnd || current.viewportSize === 0) current.scrollToIndex(items.length - 1, { align: 'end' });
    seen.current = items.length;
  }, [items.length, follow]);
  if (items.length <= PLAIN_ROWS) return items.map(row);
  return (
    <VList ref={list} data={items} className="long" tabIndex={0} style={{ height: 320 }}>
      {row}
    </VList>
  );
}
