// Reads a frame of a tab that has no debugger. It runs in the extension's isolated world, which the page cannot see.

import { seek } from '../../page/src/locate/seek';
import { find } from '../../page/src/read/find';
import { view } from '../../page/src/view/view';
import type { Glance, Glimpse } from '../../protocol/relay';

function glance({ text, find: query, seek: exact }: Glance): Glimpse {
  const found = query ? find(query) : exact && seek(exact);
  const lines = text ? view({ style: 'outline', full: false, near: true }).lines : [];
  return {
    lines: lines.map((line) => line.text.toWellFormed()),
    shows_target: found ? found.best > 0 && found.rank > 0 : false,
  };
}

Object.assign(globalThis, { tabhandGlance: glance });
