import { expect, test } from 'vitest';
import { parsePairingLink } from './pairing-link';

test.each([
  [' ws://127.0.0.1:4000/#abc\n', { url: 'ws://127.0.0.1:4000/', secret: 'abc' }],
  ['wss://box.example/tabhand#abc', { url: 'wss://box.example/tabhand', secret: 'abc' }],
  ['ws://box.example/#abc', 'insecure'],
  ['ws://127.0.0.1@box.example/#abc', 'insecure'],
  ['ws://127.0.0.1:4000/', 'malformed'],
  ['https://box.example/#abc', 'malformed'],
  ['abc', 'malformed'],
])('%j', (link, expected) => expect(parsePairingLink(link)).toEqual(expected));
