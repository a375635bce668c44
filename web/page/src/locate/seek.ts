// Finds what a locator names. Nothing that is merely like it ever matches.

import type { Found, Seek } from '../../../protocol/inpage';
import { screen } from '../closed-roots';
import { queryAll } from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { ask } from '../hints';
import { asFound } from '../read/find';
import { frameName, isShown, meaning, namesakes, same, Twins } from './clues';
import { atPlace } from './place';

export function seek({ locator }: Seek): Found {
  const { role, name = '', frame } = locator;
  const here = frameName();
  if (typeof frame === 'string' ? !same(here, frame) : here !== undefined) return asFound([], 0, 0);
  ask('hints');
  if (locator.place) {
    const found = atPlace(locator, locator.place);
    return asFound(found, 1, found.length);
  }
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
