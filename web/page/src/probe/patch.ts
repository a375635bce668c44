// Taken before the page's scripts run, since they may replace any of these.
const { apply } = Reflect;
const NativeProxy = Proxy;

type Callable = (...args: never[]) => unknown;

/** Sees each call's arguments first, and may change them. A proxy still looks native to the page. */
export function watched<F extends Callable>(
  original: F,
  before: (self: unknown, args: unknown[]) => ((result: unknown) => void) | undefined,
): F {
  return new NativeProxy(original, {
    apply(target, self, args) {
      let after: ReturnType<typeof before>;
      try {
        after = before(self, args);
      } catch {
        // A page that breaks the probe loses the hint, never its own call.
      }
      const result: unknown = apply(target, self, args);
      after?.(result);
      return result;
    },
  });
}

/** Answers each call in the original's place, and may run the original. A page that ran first keeps its own `print`. */
export function guarded<F extends Callable>(original: F, guard: (run: () => unknown, args: unknown[]) => unknown): F {
  if (typeof original !== 'function' || !String(original).endsWith('{ [native code] }')) return original;
  return new NativeProxy(original, { apply: (target, self, args) => guard(() => apply(target, self, args), args) });
}

export function call(callback: unknown, self: unknown, args: unknown[]): unknown {
  return typeof callback === 'function' ? apply(callback, self, args) : undefined;
}
