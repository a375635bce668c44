// Names an element by its row's place in a list, as "the newest" means it, and finds it again.
import type { ByPlace, ListPlace, Locator } from '../../../protocol/inpage';
import { selectorOf, stepTo } from '../dom/selector';
import { childrenOf, contains, lineage, parentOf, queryAll, tagOf } from '../dom/tree';
import { isShown, meaning, same } from './clues';
import type { Row } from './rows';

const POSITION = /:(first|last|nth|nth-last)-(child|of-type)(\([^)]*\))?/g;

/** `selector` is how the element was found, if by CSS. */
export function byPlace(element: Element, row: Row, byText: Locator, selector?: string | null): ByPlace | undefined {
  const list = parentOf(row.box);
  if (!list) return undefined;
  const inner = [...lineage(element)].filter((part) => part !== row.box && contains(row.box, part)).reverse();
  const among = [selectorOf(list), CSS.escape(tagOf(row.box)), ...inner.map(stepTo)].join(' > ');
  const all = queryAll(among).filter(isShown);
  const index = all.indexOf(element);
  if (index < 0) return undefined;
  const position = selector ? positionIn(selector, row.box) : undefined;
  const countsFromTheEnd = position ? position.includes('last') : index > 0 && index === all.length - 1;
  const { role, name = '', dialog, frame } = byText;
  // Where each row's has a name of its own, that name is the row's and goes with it.
  const isShared = all.length > 1 && all.slice(0, 20).every((other) => same(meaning(other).name, name));
  const place = { nth: countsFromTheEnd ? index - all.length : index + 1, among };
  return {
    locator: { role, name: isShared ? name : '', dialog, frame, place },
    texts: row.texts,
    is_meant: position !== undefined,
  };
}

/** The part of a selector, such as `:first-child`, without which it would match in other rows too. */
function positionIn(selector: string, row: Element): string | undefined {
  const others = childrenOf(parentOf(row) ?? row).filter((other) => other !== row);
  const reachesOthers = ({ 0: part, index }: RegExpExecArray) => {
    const wider = `${selector.slice(0, index)}:is(*)${selector.slice(index + part.length)}`;
    return queryAll(wider).some((found) => others.some((other) => contains(other, found)));
  };
  return [...selector.matchAll(POSITION)].find(reachesOthers)?.[0];
}

export function atPlace({ role, name = '' }: Locator, { nth, among }: ListPlace): Element[] {
  const all = queryAll(among).filter(isShown);
  const element = all.at(nth > 0 ? nth - 1 : nth);
  const found = element && meaning(element);
  return element && found?.role === role && (!name || same(found.name, name)) ? [element] : [];
}
