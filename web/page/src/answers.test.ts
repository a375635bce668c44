import { expect, test } from 'vitest';
import { endOfExchange, endOfLoadingExchange } from './answers';

const sent = { sentAt: 100, isAmidChatter: false };

test.each([
  ['an action that has shown nothing', sent, undefined, 3100],
  ['an action that has shown something', sent, 101, 1100],
  ['a kind that was answered before', { ...sent, isAnswered: true }, 101, 3100],
  ['a kind that was not', { ...sent, isAnswered: false }, undefined, 350],
  ['an answer that may pass for chatter', { ...sent, isAmidChatter: true }, undefined, 1100],
  ['an answer that has shown', { ...sent, heardAt: 200 }, 201, 260],
  ['an acknowledgement', { ...sent, heardAt: 200 }, 101, 500],
])('the wait for %s', (_, exchange, changedAt, end) => {
  expect(endOfExchange(exchange, changedAt)).toBe(end);
});

test('a loading page is held to its limit', () => {
  expect(endOfLoadingExchange(sent, 700)).toBe(700);
  expect(endOfLoadingExchange({ ...sent, heardAt: 200 }, 700)).toBe(260);
  expect(endOfLoadingExchange({ ...sent, heardAt: 690 }, 700)).toBe(700);
});
