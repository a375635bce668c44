// Columns of the same build, between which things are dragged. A column's title stands for its list.
import { isControl, roleOf } from '../aria/role';
import { tidy } from '../dom/text';
import { contains, lineage, matches, parentOf } from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { isCard } from '../refs/cards';
import { isLabel } from '../refs/key-text';

const ITEM = 'li, tr, article, [role=listitem], [role=row], [role=option], [role=treeitem]';

/** The children of the nearest common ancestor that hold each of two elements. */
export interface Branches {
  own: Element;
  other: Element;
}

export function branchesOf(source: Element, target: Element): Branches | undefined {
  const above = [...lineage(target)];
  for (const own of lineage(source)) {
    const other = above.find((part) => parentOf(part) === parentOf(own));
    if (other) return other === own ? undefined : { own, other };
  }
  return undefined;
}

/** Later classes tend to be states, such as "empty". */
export function isSameBuild(one: Element, other: Element): boolean {
  return one.localName === other.localName && one.classList[0] === other.classList[0];
}

function neighboursOf(element: Element): Element[] {
  return [...(parentOf(element)?.children ?? [])].filter((other) => other !== element && isSameBuild(other, element));
}

function isItem(element: Element): boolean {
  return (
    matches(element, ITEM) || isCard(element) || (element.classList.length > 0 && neighboursOf(element).length > 0)
  );
}

/** Where `other` keeps what `own` keeps `source` in. Undefined if the two are items, and no columns. */
export function listIn({ own, other }: Branches, source: Element): Element | undefined {
  const path = [...lineage(source)];
  const steps = path.slice(0, path.indexOf(own)).reverse();
  if (!isSameBuild(own, other) || steps.length === 0) return undefined;
  // A column may be draggable too, but then it holds items of its own.
  const holdsItem = steps.some((step) => isItem(step) && isLabel(step.textContent ?? ''));
  if (!holdsItem && (matches(own, ITEM) || isCard(own))) return undefined;
  let list = other;
  for (const step of steps) {
    if (step === source || isItem(step)) break;
    const alike = (parent: Element | null) => [...(parent?.children ?? [])].filter((child) => isSameBuild(child, step));
    const counterpart = alike(list)[alike(parentOf(step)).indexOf(step)];
    if (!counterpart) break;
    list = counterpart;
  }
  return list;
}

function firstWordsOf(column: Element): Text | undefined {
  const walker = document.createTreeWalker(column, NodeFilter.SHOW_TEXT);
  for (let text = walker.nextNode(); text instanceof Text; text = walker.nextNode()) {
    if (text.parentElement && isLabel(text.data) && isSeen(text.parentElement)) return text;
  }
  return undefined;
}

export function titleOf(column: Element): string {
  return tidy(firstWordsOf(column)?.data ?? '');
}

/** `target` has the column's first words, and is neither a button nor one of the things in it. */
export function isTitle(target: Element, column: Element, source: Element): boolean {
  const words = firstWordsOf(column);
  if (!words || !target.contains(words) || (isControl(target) && roleOf(target) !== 'link')) return false;
  const below = (element: Element) => [...lineage(element)].filter((part) => !contains(part, column));
  const isLikeSource = (part: Element) =>
    [...lineage(source)].some(
      (own) => isItem(own) && isSameBuild(own, part) && (part.classList.length > 0 || isItem(part)),
    );
  return !below(target).some(isLikeSource);
}

/** `target` is the title of the column that `source` is in. */
export function isTitleAbove(source: Element, target: Element): boolean {
  const branches = branchesOf(source, target);
  const column = branches && parentOf(branches.own);
  if (!column || column === document.body) return false;
  const isColumn = neighboursOf(column).some((other) => listIn({ own: column, other }, source) !== undefined);
  const isBesideIt = branches.own !== source && !isItem(branches.own);
  return isColumn && isBesideIt && isTitle(target, column, source);
}
