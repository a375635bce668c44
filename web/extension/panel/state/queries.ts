// Reading from the daemon, and acting on it, from components.
import { useEffect, useEffectEvent, useState } from 'react';
import { Disconnected, type Method, type Params, type Result } from '../../shared/daemon-client';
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
  const key = params && JSON.stringify([method, params]);
  return useAnswer(key, (signal) => call(method, params as Params<M>, { signal }), stamp);
}

/** The same for any work. `key` stands for all that it depends on, and the answer to an older key is not given. */
export function useAnswer<T>(key: string | null, ask: (signal: AbortSignal) => Promise<T>, stamp?: unknown): Query<T> {
  const client = useStore(connection);
  const current = useStore(revision);
  const askNow = useEffectEvent(ask);
  const [answer, setAnswer] = useState<Query<T> & { key: string }>();
  useEffect(() => {
    if (!client || key === null) return;
    const abort = new AbortController();
    const settle = (query: Query<T>) => abort.signal.aborted || setAnswer({ ...query, key });
    askNow(abort.signal).then(
      (data) => settle({ data }),
      // What is on screen stays until the connection is back.
      (error) => error instanceof Disconnected || settle({ error }),
    );
    return () => abort.abort();
  }, [client, key, current, stamp]);
  return answer?.key === key ? answer : {};
}

/** Counts up every `ms`, while `isWanted` and the panel is in view. */
export function useBeat(ms: number, isWanted = true): number {
  const [beat, setBeat] = useState(0);
  useEffect(() => {
    if (!isWanted) return;
    const timer = setInterval(() => document.hidden || setBeat((before) => before + 1), ms);
    return () => clearInterval(timer);
  }, [ms, isWanted]);
  return beat;
}

/** The user said no to a question, which is no failure. */
export class CalledOff extends Error {}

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
      setState({ pending: false, error: error instanceof CalledOff ? undefined : error });
    }
  };
  return { ...state, run };
}
