// Reading from the daemon, and acting on it, from components.
import { useEffect, useState } from 'react';
import type { Method, Params, Result } from '../../shared/daemon-client';
import { call, connection } from './daemon';
import { Store, useStore } from './store';

const revision = new Store(0);

/** A call that changes settings, providers, sites or secrets. Every query on screen is then read again. */
export async function change<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
  try {
    return await call(method, params);
  } finally {
    refresh();
  }
}

export function refresh(): void {
  revision.set(revision.get() + 1);
}

export interface Query<T> {
  data?: T;
  error?: unknown;
}

/** Reads again after a reconnection, a `change`, or when `stamp` differs. With null `params`, it reads nothing. */
export function useQuery<M extends Method>(method: M, params: Params<M> | null, stamp?: unknown): Query<Result<M>> {
  const [client, current, key] = [useStore(connection), useStore(revision), JSON.stringify(params)];
  const [answer, setAnswer] = useState<Query<Result<M>> & { key: string }>();
  useEffect(() => {
    if (!client || key === 'null') return;
    const abort = new AbortController();
    const settle = (query: Query<Result<M>>) => abort.signal.aborted || setAnswer({ ...query, key });
    client.call(method, JSON.parse(key), { signal: abort.signal }).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
    return () => abort.abort();
  }, [client, method, key, current, stamp]);
  return answer?.key === key ? answer : {};
}

export interface Action {
  run(work: () => Promise<unknown>): Promise<void>;
  pending: boolean;
  error: unknown;
}

/** Runs what the user asked for, and keeps its failure for `<Problem>`. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ pending: false, error: undefined });
  const run = async (work: () => Promise<unknown>) => {
    setState({ pending: true, error: undefined });
    try {
      await work();
      setState({ pending: false, error: undefined });
    } catch (error) {
      setState({ pending: false, error });
    }
  };
  return { ...state, run };
}
