import { useSyncExternalStore } from 'react';

/** A value that lives outside React. */
export class Store<T> {
  #value: T;
  readonly #listeners = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get = (): T => this.#value;

  set(value: T): void {
    this.#value = value;
    for (const listener of [...this.#listeners]) listener();
  }

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** A store that outlives the panel, and is the same in each of its windows. */
export class KeptStore<T extends object> extends Store<T> {
  readonly #key: string;

  constructor(key: string, blank: T) {
    super(recall(key, blank));
    this.#key = key;
    addEventListener('storage', (event) => event.key === key && super.set(recall(key, blank)));
  }

  override set(value: T): void {
    remember(this.#key, Object.keys(value).length > 0 ? value : undefined);
    super.set(value);
  }
}

/** What this page saved earlier, over `fallback`. Local storage is synchronous, so closing the panel loses nothing. */
export function recall<T extends object>(key: string, fallback: T): T {
  try {
    return { ...fallback, ...JSON.parse(localStorage.getItem(key) ?? '{}') };
  } catch {
    return fallback;
  }
}

export function remember(key: string, value: object | undefined): void {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    // Past the quota, the value lasts as long as the panel.
  }
}
