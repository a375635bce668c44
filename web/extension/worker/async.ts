/** For a failure that changes nothing, as when a tab has closed meanwhile. */
export function ignore(): undefined {}

export function delay(ms: number): Promise<undefined> {
  return new Promise((resolve) => setTimeout(() => resolve(undefined), ms));
}

/** Runs the jobs of one key in order. */
export class Queues<Key> {
  readonly #tails = new Map<Key, Promise<unknown>>();

  run<T>(key: Key, job: () => Promise<T>): Promise<T> {
    const result = (this.#tails.get(key) ?? Promise.resolve()).then(job);
    const tail: Promise<unknown> = result
      .catch(ignore)
      .then(() => this.#tails.get(key) === tail && this.#tails.delete(key));
    this.#tails.set(key, tail);
    return result;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Chrome refuses to edit the tab strip, and changes nothing, while the user drags a tab. */
export async function whenEditable<T>(edit: () => Promise<T>): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await edit();
    } catch (error) {
      if (attempt === 50 || !messageOf(error).includes('cannot be edited right now')) throw error;
      await delay(100);
    }
  }
}
