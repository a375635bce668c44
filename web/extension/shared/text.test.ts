import { expect, test } from 'vitest';
import frames from '../../../schema/frames.json';
import english from '../public/_locales/en/messages.json';
import chinese from '../public/_locales/zh_CN/messages.json';

const shape = (messages) =>
  Object.entries(messages).map(([key, { message }]) => [key, (message.match(/\$\d/g) ?? []).sort()]);

test('both languages have the same strings, with the same values in them', () => {
  expect(shape(chinese)).toEqual(shape(english));
});

test('no string has $NAME$, which Chrome takes for a placeholder and then refuses the whole extension', () => {
  const all = [english, chinese].flatMap(Object.values).map(({ message }) => message);
  expect(all.filter((message) => /\$\w+\$/.test(message))).toEqual([]);
});

test('every error code has words of its own', () => {
  const codes = frames.definitions.ErrorCode.oneOf.flatMap((choice) => choice.enum ?? []);
  expect(codes).toContain('stale_ref');
  expect(codes.filter((code) => !(`error_${code}` in english))).toEqual([]);
});
