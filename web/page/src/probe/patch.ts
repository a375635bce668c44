// Wraps the page's built-in functions, and puts them back.

// Taken before the page's scripts run, since they may replace any of these.
const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
const NativeProxy = Proxy;

type Callable = (...args: never[]) => unknown;
/** Which function of a property is meant. */
type Part = 'value' | 'get' | 'set';
/** Answers a call in the original's place, and may run the original. */
type Guard = (run: () => unknown, args: unknown[], self: unknown) => unknown;

const restorers: (() => void)[] = [];

export function guard<Owner extends object>(owner: Owner, key: keyof Owner, answer: Guard, part: Part = 'value'): void {
  const property = getOwnPropertyDescriptor(owner, key);
  const original: unknown = property?.[part];
  if (typeof original !== 'function') return;
  let isRestored = false;
  const wrapper = new NativeProxy(original as Callable, {
    apply(target, self, args) {
      const run = () => apply(target, self, args);
      return isRestored ? run() : answer(run, args, self);
    },
  });
  defineProperty(owner, key, { ...property, [part]: wrapper });
  restorers.push(() => {
    // The page may have kept the wrapper, or put one of its own around it. Ours then only passes calls on.
    isRestored = true;
    const now = getOwnPropertyDescriptor(owner, key);
    if (now?.[part] === wrapper) defineProperty(owner, key, { ...now, [part]: original });
  });
}

/** Sees each call's arguments first, and may change them. What `before` returns is given the result. */
export function watch<Owner extends object>(
  owner: Owner,
  key: keyof Owner,
  before: (self: unknown, args: unknown[]) => ((result: unknown) => void) | undefined,
  part: Part = 'value',
): void {
  const observe: Guard = (run, args, self) => {
    let after: ReturnType<typeof before>;
    try {
      after = before(self, args);
    } catch {
      // A page that breaks the probe loses the hint, never its own call.
    }
    const result = run();
    after?.(result);
    return result;
  };
  guard(owner, key, observe, part);
}

/** A page that ran first may have a function of its own under a built-in's name, which does something else. */
export function isBuiltIn(candidate: unknown): boolean {
  return String(candidate).endsWith('{ [native code] }');
}

export function restoreAll(): void {
  for (const restore of restorers.splice(0).reverse()) restore();
}

export function call(callback: unknown, self: unknown, args: unknown[]): unknown {
  return typeof callback === 'function' ? apply(callback, self, args) : undefined;
}
