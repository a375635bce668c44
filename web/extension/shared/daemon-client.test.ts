import { expect, test } from 'vitest';
import { DaemonClient, Disconnected, Refused } from './daemon-client';

function connect() {
  const sent = [];
  const client = new DaemonClient((frame) => sent.push(JSON.parse(frame)));
  return { client, sent, answer: (frame) => client.receive(JSON.stringify(frame)) };
}

test('answers find their calls in any order, and a refusal differs from silence', async () => {
  const { client, answer } = connect();
  const [listed, refused, lost] = [1, 2, 3].map(() => client.call('chat.list', {}));
  answer({ id: 2, error: { code: 'storage', message: 'full', hint: '' } });
  answer({ id: 1, result: null });
  client.close();
  await expect(listed).resolves.toBeNull();
  await expect(refused).rejects.toBeInstanceOf(Refused);
  await expect(lost).rejects.toBeInstanceOf(Disconnected);
  await expect(client.call('chat.list', {})).rejects.toBeInstanceOf(Disconnected);
});

test('a watcher gets only its own events, and none once it is cancelled', () => {
  const [{ client, sent, answer }, abort, seen] = [connect(), new AbortController(), []];
  void client.call('chat.watch', {}, { signal: abort.signal, onEvent: (event) => seen.push(event.type) });
  answer({ event: { type: 'heartbeat' } });
  answer({ event: { type: 'chat' }, request: 1 });
  abort.abort();
  answer({ event: { type: 'chat' }, request: 1 });
  expect(seen).toEqual(['chat']);
  expect(sent[1]).toMatchObject({ method: 'daemon.cancel', params: { id: 1 } });
});
