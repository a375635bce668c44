import { expect, test } from 'vitest';
import { kindOfMessage } from './message-kind';

test.each([
  ['{"type":"tick","price":17}', '{"type":"tick","price":18.5}'],
  ['{"id":"a4f9c2","op":"ping"}', '{"id":"77b0de","op":"ping"}'],
  ['42["presence",{"user":{"name":"Ada"}}]', '42["presence",{"user":{"name":"Alan"}}]'],
  [
    { type: 'progress', done: 1 },
    { type: 'progress', done: 2 },
  ],
  [new Uint8Array([1, 7]), new Uint8Array([1, 9, 9]).buffer],
])('%j is of the same kind as %j', (one, other) => {
  expect(kindOfMessage(one)).toBe(kindOfMessage(other));
});

test.each([
  ['{"type":"tick","data":1}', '{"type":"booked","data":1}'],
  ['2', 'Seat 14C is yours'],
  [
    ['progress', 1],
    ['result', 1],
  ],
  [{ progress: 1 }, { result: 1 }],
  [new Uint8Array([0, 1]).subarray(1), new Uint8Array([0, 1])],
])('%j is of another kind than %j', (one, other) => {
  expect(kindOfMessage(one)).not.toBe(kindOfMessage(other));
});
