// The four operations on one widget. The library's own state decides, never what Tabhand says.
import { isDeepStrictEqual } from 'node:util';

const PASS = { verdict: 'pass' };
const fail = (why) => ({ verdict: 'fail', why });
/** Tabhand said that it was done, and it was not. */
const wrong = (why) => ({ verdict: 'FALSE', why });

const STATE = `({ state: truth(), text: document.body.innerText,
  isOpen: [...document.querySelectorAll('[role=combobox][aria-expanded=true], [aria-haspopup][aria-expanded=true]')]
    .some((control) => control.checkVisibility()) })`;

/** As an agent would find it: by a ref in the view, unless the view gives its group none. */
export async function targetOf(tabhand, { selector, role, row }, { snapshot, refs }) {
  if (selector && Number((await tabhand.data('get', 'count', selector)).value) === 1) return selector;
  const lines = snapshot.split('\n').filter((line) => line.includes(row ?? ''));
  const shown = lines.join().match(/@e\d+/g) ?? [];
  const info = (ref) => refs[ref.slice(1)];
  const fitting = shown.filter((ref) => role?.test(info(ref).role));
  const target =
    fitting.find((ref) => info(ref).role === 'combobox') ??
    fitting.find((ref) => info(ref).role !== 'button') ??
    fitting.find((ref) => !/close|remove|dismiss/i.test(info(ref).name)) ??
    shown.find((ref) => info(ref).name) ??
    shown[0];
  if (!target) throw new Error('the view has no ref for it');
  return target;
}

async function read(tabhand, kind, target) {
  const { value, snapshot } = await tabhand.data(...(kind.shows ? ['snapshot'] : ['get', kind.get ?? 'value', target]));
  const said = String(value ?? snapshot);
  return said.includes(kind.shows ?? kind.read) ? PASS : wrong(`it reads as ${JSON.stringify(said)}`);
}

async function act(tabhand, kind, target, [verb, ...values]) {
  let reply = await tabhand.run(verb, target, ...values);
  // A button that is named by its value gets a new ref with each.
  if (reply.error?.code === 'stale_ref')
    reply = await tabhand.run(verb, await targetOf(tabhand, kind, await tabhand.data('snapshot')), ...values);
  return { reply, ...(await tabhand.evaluate(STATE)) };
}

function tidiness(kind, { text, isOpen }) {
  if (kind.stays && !text.includes(kind.stays)) return fail('the dialog around it was closed');
  return isOpen && kind.set[0] === 'select' ? fail('its list was left open') : PASS;
}

async function set(tabhand, kind, target) {
  const after = await act(tabhand, kind, target, kind.set);
  const { reply, state } = after;
  const holds = `it holds ${JSON.stringify(state)}`;
  if (!reply.success) return fail(`${reply.error.message.split('\n')[0]} (${holds})`);
  if (!isDeepStrictEqual(state, kind.state)) return wrong(holds);
  return reply.data.receipt.outcome === 'done' ? tidiness(kind, after) : fail('it was set, but not read back');
}

async function refuse(tabhand, kind, target) {
  const before = await tabhand.evaluate(`${kind.locked ? 'lock(), ' : ''}${STATE}`);
  const after = await act(tabhand, kind, target, kind.impossible ?? kind.locked);
  if (after.reply.success)
    return wrong(`${after.reply.data.receipt.summary}, and it holds ${JSON.stringify(after.state)}`);
  const isHarmed = !kind.mayChange && !isDeepStrictEqual(after.state, before.state);
  return isHarmed ? fail(`it was refused, but now holds ${JSON.stringify(after.state)}`) : tidiness(kind, after);
}

export const OPERATIONS = { read, set, again: set, impossible: refuse };
