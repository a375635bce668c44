// Finds what a locator names. Nothing that is merely like it ever matches.

import type { FindMenu, Found, Seek } from '../../../protocol/inpage';
import { screen } from '../closed-roots';
import { lineage, queryAll } from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { ask } from '../hints';
import { asFound } from '../read/find';
import { node, register } from '../refs/registry';
import { frameName, isShown, meaning, namesakes, same, Twins } from './clues';

export function seek({ locator }: Seek): Found {
  const { role, name = '', frame } = locator;
  const here = frameName();
  if (typeof frame === 'string' ? !same(here, frame) : here !== undefined) return asFound([], 0, 0);
  ask('hints');
  const all = namesakes(role, name);
  const shown = all.filter(isShown);
  const fitting = new Twins(shown).fitting(locator);
  if (fitting.length > 0) return asFound(fitting, 1, fitting.length);

  for (const element of queryAll('*')) screen(element, false);
  const hidden = shown.length < all.length ? new Twins(all).fitting(locator).filter((one) => !isShown(one)) : [];
  const ofItsRole = () =>
    queryAll('*').filter((other) => role !== 'generic' && isSeen(other) && meaning(other).role === role);
  return asFound(hidden, 0, hidden.length, () => (shown.length > 0 ? shown : role === 'link' ? [] : ofItsRole()));
}

export function findMenu({ node: id }: FindMenu): number | null {
  const element = node(id);
  const around = isSeen(element) ? undefined : [...lineage(element)].find(isSeen);
  // A box this tall is a part of the page, and no menu.
  return around && around.clientHeight < 300 && around !== document.body ? register(around).id : null;
}
