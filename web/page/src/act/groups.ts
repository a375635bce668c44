// Options that are always shown, such as tabs or a tree, where the page gives them no roles or no state.
import { isControl } from '../aria/role';
import { isNativeToggle } from '../aria/state';
import { contains, lineage, matches, queryAll } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import { takesPointer } from '../hints';
import { textsIn } from './face';
import { named } from './labels';
import { declaredState, readOption, rowsOf } from './options';
import { looksChosen } from './ticks';

/** The rows of a box that shows all its options, with no role to say so. A dropdown would take the pointer as a whole. */
export function plainOptionsIn(box: Element): Element[] {
  if (queryAll('input, select, textarea', box).some((field) => !isNativeToggle(field))) return [];
  const rows = rowsOf(
    textsIn(box).map(([element]) => element),
    box,
  );
  const holders = [...lineage(rows[0] ?? box)].filter(
    (part) => contains(box, part) && rows.every((row) => contains(part, row)),
  );
  if (rows.length < 2 || holders.some(hasHandCursor)) return [];
  const listens = (part: Element) => isControl(part) || takesPointer(part) || matches(part, '[tabindex="0"]');
  return rows.every(invitesPress) || !holders.some(listens) ? rows : [];
}

/** The pointer shows over its words, if not over all of it. */
function invitesPress(row: Element): boolean {
  return textsIn(row).some(([words]) => hasHandCursor(words));
}

function hasHandCursor(part: Element): boolean {
  return styleOf(part).cursor === 'pointer';
}

/** Those of a group that are chosen. Where none declares a state, their paint tells. */
export function chosenAmong(options: Element[]): Element[] {
  const stateOf = (option: Element) => declaredState(option) ?? (option.ariaSelected === 'true' || undefined);
  const isDeclared = options.some((option) => option.ariaSelected !== null || stateOf(option) !== undefined);
  return options.filter(isDeclared ? stateOf : looksChosen);
}

/** A caption above a dropdown makes two rows as well, but those neither both take the pointer nor name what is wanted. */
export function isPlainGroup(box: Element, label: string): boolean {
  const rows = plainOptionsIn(box);
  const takeThePointer = rows.length > 0 && rows.every(invitesPress);
  return takeThePointer || named(rows.map(readOption), label, true).length > 0;
}
