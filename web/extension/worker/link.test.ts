import { expect, test } from 'vitest';
import { CHUNK_LENGTH, CHUNKS_IN_FLIGHT, Link } from './link';

function open() {
  const posted = [];
  const link = new Link((message) => posted.push(message));
  const drain = () => {
    for (let i = 0; i < posted.length; i++) if (posted[i].type === 'chunk') link.receive({ type: 'chunk_received' });
  };
  return { link, posted, drain };
}
const answer = (result) => ({ type: 'done', data: { id: 1, result } });

test('Stop overtakes a large answer, and an ordinary message keeps its place', () => {
  const { link, posted, drain } = open();
  link.send(answer('x'.repeat(20_000_000)));
  link.send({ type: 'tab_closed', data: { tab: 1 } });
  link.sendUrgent({ type: 'stopped', data: { session: 'a', stopped: true } });
  drain();
  expect(posted.findIndex(({ type }) => type === 'stopped')).toBe(CHUNKS_IN_FLIGHT);
  expect(posted.at(-2).data.last).toBe(true);
  expect(posted.at(-1).type).toBe('tab_closed');
});

test.each(['', 'a'])('chunks are well formed and join to the message (offset %j)', (offset) => {
  const { link, posted, drain } = open();
  const message = answer(offset + '😀'.repeat(3 * CHUNK_LENGTH));
  link.send(message);
  drain();
  expect(posted.every(({ data }) => data.text.isWellFormed())).toBe(true);
  const receiver = open().link;
  expect(posted.map((chunk) => receiver.receive(chunk)).filter(Boolean)).toEqual([message]);
});

test('a closed link posts nothing', () => {
  const { link, posted } = open();
  link.close();
  link.send(answer(1));
  expect(posted).toEqual([]);
});
