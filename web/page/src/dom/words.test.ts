import { expect, test } from 'vitest';
import { fold } from './text';
import { saysWords } from './words';
import cases from './words.test.json';

test.each(cases)('%s says %s: %s', (text, words, says) => {
  expect(saysWords(fold(text), fold(words))).toBe(says);
});

test.each(['Undo save', 'Cancel save'])('%s is not the target "save"', (text) => {
  expect(saysWords(fold(text), 'save')).toBe(false);
});
