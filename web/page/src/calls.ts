// Takes the engine's calls, and hands each to its handler.
import type { ScriptCalls } from '../../protocol/inpage';
import { Refused } from './refusal';

type Result<Name extends keyof ScriptCalls> = ScriptCalls[Name]['result'] extends null
  ? unknown
  : ScriptCalls[Name]['result'];
export type Handlers = {
  [Name in keyof ScriptCalls]: (params: ScriptCalls[Name]['params']) => Result<Name> | Promise<Result<Name>>;
};

/** Those of the first script. The engine sends the second before any other call. */
export type FirstCall = 'view' | 'learn_from_tree' | 'quiet' | 'asks_to_stay';

const handlers: Partial<Handlers> = {};

export function addHandlers<Name extends keyof Handlers>(more: Pick<Handlers, Name>): void {
  Object.assign(handlers, more);
}

/** Answers as one string, which crosses to the engine several times faster than an object. */
async function call<Name extends keyof ScriptCalls>(name: Name, params: ScriptCalls[Name]['params']): Promise<string> {
  const handler = handlers[name];
  if (!handler) throw new Error(`nothing here handles ${name}`);
  let answer: unknown;
  try {
    answer = { ok: (await handler(params)) ?? null };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    answer = { refused: { code: error.code, message: error.message, transient: error.transient } };
  }
  const json = JSON.stringify(answer);
  if (!json.includes('\\ud')) return json;
  // Half a surrogate pair is legal in a page's text, but not in the engine's.
  return json.replace(/\\\\|\\ud[89a-f]\w\w/g, (escaped) => (escaped.length > 2 ? '\ufffd' : escaped));
}

/** Far more than are ever under way in one frame. */
const MOST_ANSWERS = 16;
const answers = new Map<number, Promise<string>>();

/** A call is sent again when the debugger was taken off before its answer came, and must not then run twice. */
export function callOnce<Name extends keyof ScriptCalls>(id: number, name: Name, params: ScriptCalls[Name]['params']) {
  const answer = answers.get(id) ?? call(name, params);
  answers.set(id, answer);
  for (const old of [...answers.keys()].slice(0, -MOST_ANSWERS)) answers.delete(old);
  return answer;
}
