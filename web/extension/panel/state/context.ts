import type { CallOptions } from '../../shared/daemon-client';
import { workerState } from './worker';

/** For work that is to be done in the browser that shows this panel. */
export function inThisBrowser(): CallOptions {
  return { context: { session: { browser: workerState.get()?.browser } } };
}
