// The page cannot change before our script yields, so what we work out about it holds until then.

/** A function that calls `make` at most once until the script next yields. */
export function untilYield<T>(make: () => T): () => T {
  let kept: { value: T } | undefined;
  return () => {
    if (!kept) {
      kept = { value: make() };
      queueMicrotask(() => {
        kept = undefined;
      });
    }
    return kept.value;
  };
}

/** The same, with one answer for each key. */
export function eachUntilYield<Key, T>(make: (key: Key) => T): (key: Key) => T {
  const answers = untilYield(() => new Map<Key, { value: T }>());
  return (key) => {
    const known = answers().get(key) ?? { value: make(key) };
    answers().set(key, known);
    return known.value;
  };
}
