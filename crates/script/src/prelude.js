// Runs before each program. It defines the tools, and gives the interpreter the functions to drive the program with.
(program) => {
  const MOST_LOGGED = 1000;
  const LONGEST_LOG = 10_000;
  const { parse, stringify: plainJson } = JSON;
  // JSON has neither, and would write each as an empty object.
  const plain = (_, value) => (value instanceof Map ? Object.fromEntries(value) : value instanceof Set ? [...value] : value);
  const stringify = (value) => plainJson(value, plain);
  const { args, tools } = parse(program);
  const callOf = new WeakMap();
  const unhandled = new Map();
  let waiting = [];
  let logs = [];
  let ending;

  const lineOf = (error) => Number(/script\.js:(\d+)/.exec(error?.stack)?.[1]) || null;
  const asText = (value) => (typeof value === 'object' && !(value instanceof Error) ? stringify(value) : String(value));
  const threw = (error) => ({ state: 'threw', message: asText(error), line: lineOf(error), call: callOf.get(error) });

  for (const tool of tools) {
    globalThis[tool] = (input = {}) => {
      // Made now, so that it has the caller's line.
      const error = new Error();
      return new Promise((resolve, reject) => {
        const call = { tool, arguments: parse(stringify(input)), line: lineOf(error) };
        waiting.push({ call, resolve, reject, error });
      });
    };
  }
  const log = (...values) => {
    logs.push(values.map(asText).join(' ').slice(0, LONGEST_LOG).toWellFormed());
    if (logs.length > MOST_LOGGED) logs.shift();
  };
  // `console` is also the tool that lists a page's messages.
  globalThis.console = Object.assign(globalThis.console ?? {}, { log, info: log, warn: log, error: log, debug: log });
  globalThis.args = args;

  const stateNow = () => {
    // A call that failed with nobody awaiting it must not pass unnoticed.
    if (unhandled.size > 0) return threw([...unhandled.values()][0]);
    if (ending?.state === 'threw') return ending;
    if (waiting.length > 0) return { state: 'waiting', calls: waiting.map(({ call }) => call) };
    return ending ?? threw('it waits for something that no tool will bring');
  };
  return {
    start(main) {
      main()
        .then((value) => ({ state: 'returned', value: parse(stringify(value) ?? 'null') }))
        .catch(threw)
        .then((state) => {
          ending = state;
        });
    },
    /** `thrown` is an error that the program could not catch, if there was one. */
    pause(...thrown) {
      const [isOutOfTime, error] = thrown;
      const failure = isOutOfTime ? { state: 'out_of_time', line: lineOf(error) } : threw(error);
      const line = stringify({ logs, ...(thrown.length > 0 ? failure : stateNow()) });
      logs = [];
      return line;
    },
    resume(answers) {
      const answered = waiting;
      waiting = [];
      parse(answers).forEach((answer, at) => {
        const { resolve, reject, error } = answered[at];
        if (!answer.error) return resolve(answer.data);
        const { call, ...facts } = answer.error;
        callOf.set(error, call);
        reject(Object.assign(error, facts));
      });
    },
    noteRejection(promise, reason, isHandled) {
      if (isHandled) unhandled.delete(promise);
      else unhandled.set(promise, reason);
    },
  };
};
