import { expect, test } from 'vitest';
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
