// Names an element so that a later visit finds it, and no other.

import type { Located, Locator } from '../../../protocol/inpage';
import { FIELD_ROLES, isControl } from '../aria/role';
import { contains } from '../dom/tree';
import {
  ANY_COUNT,
  COUNT,
  frameName,
  groupOf,
  headingAbove,
  isInDialog,
  isShown,
  meaning,
  namesakes,
  same,
  Twins,
  textBefore,
} from './clues';
import { byPlace } from './place';
import { isName, keysOf, loneCardOf } from './rows';

const MOST_BESIDE = 6;

/** A check's target is named `exactly`, since its count may be what is checked. */
export function locate(given: Element, exactly = false, selector?: string | null): Located {
  const named = (isControl(given) ? given : given.closest('label')?.control) ?? given;
  const { role, name: whole } = meaning(named);
  const name = exactly ? whole : withAnyCount(named, role, whole);
  const all = namesakes(role, name);
  // A wrapper is named as the innermost element with its text.
  const element = all.includes(named) ? named : (all.find((inner) => contains(named, inner)) ?? named);
  const twins = new Twins([element, ...all.filter((other) => other !== element && isShown(other))]);
  let locator: Locator = { role, name, dialog: isInDialog(element), frame: frameName() };
  const rivals = () => twins.fitting(locator).filter((other) => other !== element);
  const narrow = (clue: Partial<Locator>) => {
    const [wider, before] = [locator, rivals().length];
    if (before === 0) return;
    locator = { ...locator, ...clue };
    if (rivals().length >= before) locator = wider;
  };

  // A row is named even when it is the only one, since another may take its place.
  const row = twins.row(element) ?? (role === 'button' && !locator.dialog ? loneCardOf(element) : undefined);
  const others = row?.texts.filter((text) => text !== row.lead && !same(text, name)) ?? [];
  if (row?.lead && !same(row.lead, name)) locator.row = row.lead;
  if (row) locator.with = keysOf(row, name);
  const group = groupOf(element);
  if (!locator.row && !same(group, name) && !/\d/.test(group ?? '')) locator.group = group;
  if (!locator.row && !name && FIELD_ROLES.has(role)) locator.after = textBefore(element);

  // What is least likely to change comes first.
  const addText = (text: string) => narrow({ with: [...(locator.with ?? []), text] });
  others.filter(isName).forEach(addText);
  narrow({ group });
  narrow({ under: headingAbove(element) });
  others.filter((text) => !isName(text)).forEach(addText);
  narrow({ after: textBefore(element) });

  const isOwn = (text: string) => twins.all.every((twin) => twin === element || !twins.row(twin)?.texts.includes(text));
  const beside = /\d/.test(locator.row ?? '') ? others.filter(isName).filter(isOwn) : [];
  const by_place = row && !exactly ? byPlace(element, row, locator, selector) : undefined;
  return { locator, unique: rivals().length === 0, beside: beside.slice(0, MOST_BESIDE), by_place };
}

/** `Cart (3)` is the cart at any count. In a table, or beside `Scan (1)`, the number of `Scan (2)` says which one. */
function withAnyCount(element: Element, role: string, name: string): string {
  const rest = name.replace(COUNT, '');
  const mayCount = /^(link|button|tab|menuitem|treeitem)$/.test(role) && !element.closest('tr, [role=row]');
  if (rest === name || !mayCount || !/\p{L}/u.test(rest)) return name;
  const others = namesakes(role, rest + ANY_COUNT).filter(isShown);
  return others.every((other) => meaning(other).name === name) ? rest + ANY_COUNT : name;
}

/** For a check of an element's text. A box with neither a role nor words of its own cannot be named. */
export function locateRegion(element: Element): Located | null {
  const located = locate(element, true);
  const { role, name, row } = located.locator;
  return located.unique && (role !== 'generic' || row || (name && !name.endsWith('…'))) ? located : null;
}
