import { expect, test } from 'vitest';
import { locate } from './source-map';

const at = (script) => ({ script, line: 1, column: 1 });

test('a source map beside its script gives the file and the line', async () => {
  const map = { version: 3, sources: ['webpack://shop/./src/My%20Cart.tsx'], names: [], mappings: 'AAIA' };
  const served = {
    'http://app/js/main.js': 'x\n//# sourceMappingURL=main.map',
    'http://app/js/main.map': JSON.stringify(map),
  };
  expect(await locate(at('http://app/js/main.js'), async (url) => served[url])).toEqual({
    path: 'src/My Cart.tsx',
    line: 5,
  });
});

test('without a map that can be read, no line is claimed', async () => {
  const broken = async () => '//# sourceMappingURL=data:,nonsense';
  expect(await locate(at('http://app/src/A.tsx?t=1'), broken)).toEqual({ path: 'src/A.tsx', line: null });
  const inMemory = at('webpack-internal:///(app-pages-browser)/./app/page.tsx');
  expect(await locate(inMemory, async () => undefined)).toEqual({ path: 'app/page.tsx', line: null });
});

test('whatever a page makes up is a place or nothing', async () => {
  for (const clue of [null, 7, 'x', { path: 7 }, at('no address')]) expect(await locate(clue, fetch)).toBeUndefined();
  for (const line of [-1, 1.5, 1e12, '3'])
    expect(await locate({ path: 'a', line }, fetch)).toEqual({ path: 'a', line: null });
});
