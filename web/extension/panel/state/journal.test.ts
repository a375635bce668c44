import { expect, test } from 'vitest';
import { append, EMPTY, lastSeq, prepend, receive, shownCards, stepState } from './journal';

const call = { method: 'page.click', effect: 'browser_mutation', summary: 'click @e1', params: {} };
const started = (text) => ({ type: 'request_started', message: { id: text, text, images: [] }, options: {} });
const step = (step, outcome = 'done') => [
  { type: 'step_started', step, call },
  { type: 'step_ended', step, result: { outcome, summary: 'clicked', call, output: '', files: [] } },
];
const said = (text) => ({ type: 'text', text });
const usage = { type: 'usage', usage: { input: 10, cached: 4, output: 1 } };
const ended = (state) => ({ type: 'request_ended', ending: { state, verdict: 'not_checked' } });

const ENTRIES = [
  [null, { type: 'created', options: {} }],
  ...[started('one'), said('Let me see.'), usage, ...step(1), ...step(2, 'failed')].map((event) => [1, event]),
  [null, { type: 'renamed', title: 'Mine' }],
  ...[{ type: 'compacted' }, said('Found it.'), usage, ended('completed')].map((event) => [1, event]),
  [2, started('two')],
  [2, { type: 'video', of: 1, video: { state: 'processing' } }],
  ...[step(1)[0], ended('unknown')].map((event) => [2, event]),
].map(([request, event], index) => ({ seq: index + 1, version: 1, at: index, request, event }));

const WHOLE = append(EMPTY, ENTRIES);
const entry = (entry) => ({ type: 'entry', id: 'c', entry });
const delta = (text) => ({ type: 'delta', id: 'c', text });

test('each request becomes a card, and only its last words are the answer', () => {
  const [first, second] = WHOLE.cards;
  expect(first.items.map(({ kind }) => kind)).toEqual(['words', 'step', 'step', 'compacted']);
  expect(first).toMatchObject({ words: ['Found it.'], steps: 2, usage: { input: 20, cached: 8, output: 2 } });
  expect([first.video, second.video]).toEqual([{ state: 'processing' }, undefined]);
  expect([stepState(second.items[0], false), stepState(second.items[0], true)]).toEqual(['running', 'unknown']);
});

test('wherever a page is cut and whatever is sent again, the cards come out the same', () => {
  for (let from = 0; from < ENTRIES.length; from++) {
    for (let to = from + 1; to <= ENTRIES.length; to++) {
      const page = append(EMPTY, ENTRIES.slice(from, to));
      const repeated = [...ENTRIES.slice(from), ...ENTRIES.slice(to - 1)].map(entry);
      expect(prepend(receive(page, repeated), ENTRIES.slice(0, to))).toEqual(WHOLE);
      expect(receive(prepend(page, ENTRIES.slice(0, from)), repeated)).toEqual(WHOLE);
    }
  }
});

test('streaming words give way to their entry, and to a retraction', () => {
  const before = append(EMPTY, ENTRIES.slice(0, 2));
  const streaming = receive(before, [delta('Let '), delta('me')]);
  expect(streaming.saying).toBe('Let me');
  expect(receive(streaming, [{ type: 'retracted', id: 'c' }, delta('Let me see')]).saying).toBe('Let me see');
  const next = receive(streaming, [delta(' see.'), entry(ENTRIES[2]), delta('Now')]);
  expect([next.cards[0].words, next.saying, lastSeq(next)]).toEqual([['Let me see.'], 'Now', 3]);
});

test('an entry changes no earlier value, and leaves other cards as they are', () => {
  const before = append(EMPTY, ENTRIES.slice(0, -2));
  const copy = structuredClone(before);
  expect(append(before, ENTRIES).cards[0]).toBe(before.cards[0]);
  expect(before).toEqual(copy);
});

test('a card without its start is shown only when there is no other', () => {
  const numbers = (from, to) => shownCards(append(EMPTY, ENTRIES.slice(from, to))).map(({ number }) => number);
  expect([numbers(4, 8), numbers(4), numbers(0)]).toEqual([[1], [2], [1, 2]]);
});
