// Finds the list in a part of a page that marks none: the siblings of one kind that hold the most text.
import { textsIn } from '../../act/face';
import { childrenOf, closest, lineage, matches, parentOf, queryAll, tagOf } from '../../dom/tree';
import { boxOf, isRendered, isSeen, styleOf } from '../../dom/visibility';
import { ENTRY_FIELD } from '../../fields';

const AROUND_THE_CONTENT =
  'nav, aside, body > header, body > footer, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=menu]';
const NO_RECORD = 'script, style, option, br, hr, tr, td, th, tbody, thead, h1, h2, h3, h4, h5, h6';
/** Up to this many, more items make a list likelier than two long sections. */
const CONVINCING_COUNT = 10;
/** So few siblings may have nothing in common but their tag. */
const FEW = 3;
const TALLEST_BUTTON = 60;

/** `isNamed` says that the user pointed at `root`, so that its own children come first. */
export function repeatedIn(root: Element, isNamed: boolean): Element[] {
  const own = alikeChildren(root);
  const isMarkedAsList = matches(root, 'ul, ol, [role=list], [role=feed], [role=listbox]');
  if (isNamed && (own.length > 2 || (isMarkedAsList && own.length > 0))) return own;
  let best = { items: [] as Element[], score: 0 };
  for (const parent of [root, ...queryAll('*', root)]) {
    if (parent.childElementCount < 2) continue;
    const items = alikeChildren(parent);
    const score = items.length < 2 || items.some(isPartOfLayout) ? 0 : scoreOf(items);
    if (score <= best.score) continue;
    // What was pointed at may hold one record, whose parts are no list.
    const isList = isNamed
      ? own.length !== 1 || areOfOneClass(items) || areSeparate(items, parent)
      : !closest(parent, AROUND_THE_CONTENT) && areSeparate(items, parent) && areContent(items);
    if (isList) best = { items, score };
  }
  const [first] = best.items;
  // The last page of a list may have a single item.
  if (!first) return isNamed ? own : [];
  return withCousins(first, best.items, root);
}

/** One with neither an id nor a class is like too many others. */
function nameOfBox(box: Element | null): string | undefined {
  const name = box?.getAttribute('id') || box?.classList[0];
  return box && name ? `${tagOf(box)} ${name}` : undefined;
}

/** What the list's box is known by on a later page. */
export function holderOf([first]: Element[]): string | null {
  const name = first && nameOfBox(parentOf(first));
  return name ? `${name} ${tagOf(first)}` : null;
}

/** The records in the one box that is like an earlier page's. */
export function heldAsBefore(root: Element, holder: string): Element[] {
  const boxes = [root, ...queryAll(CSS.escape(holder.split(' ')[0] ?? ''), root)];
  const mayBeIt = (box: Element) => holder.startsWith(`${nameOfBox(box)} `) && !closest(box, AROUND_THE_CONTENT);
  const lists = boxes.filter(mayBeIt).map(alikeChildren);
  const [only, other] = lists.filter((items) => holderOf(items) === holder);
  return only?.[0] && !other ? withCousins(only[0], only, root) : [];
}

/** The page's content beside its navigation is no list of two. */
function isPartOfLayout(element: Element): boolean {
  const main = 'main, [role=main]';
  const hasTitle = element.querySelector('h1') !== null && document.querySelectorAll('h1').length === 1;
  return hasTitle || matches(element, `${main}, nav`) || element.querySelector(main) !== null;
}

function textLength(element: Element): number {
  return element.textContent?.replace(/\s+/g, '').length ?? 0;
}

/** They are built alike, and are not the words of a sentence. */
function areSeparate(items: Element[], parent: Element): boolean {
  const areAlike =
    items.length > FEW || items.every((item) => matches(item, 'li, article, dt')) || shareMostParts(items);
  const runOn = () => areOnOneLine(items) || items.every((item) => styleOf(item).display === 'inline');
  return areAlike && !(textsIn(parent, () => true).length > 0 && runOn());
}

/** Where a search has found little, its filters and buttons are all that repeats. */
function areContent(items: Element[]): boolean {
  const isToolbar = areOnOneLine(items) && items.every((item) => boxOf(item).height < TALLEST_BUTTON);
  return !isToolbar && items.some(isContent) && items.filter(isFormRow).length <= items.length / 2;
}

function areOfOneClass([first, ...others]: Element[]): boolean {
  return Boolean(first?.className) && others.every((item) => item.className === first?.className);
}

function areOnOneLine(items: Element[]): boolean {
  const first = items[0] && boxOf(items[0]);
  return first !== undefined && items.every((item) => boxOf(item).top < first.bottom - 1);
}

function shareMostParts(items: Element[]): boolean {
  const kindsIn = (item: Element) =>
    new Set([item, ...queryAll('*', item)].map((it) => `${tagOf(it)}.${it.classList[0]}`));
  const each = items.map(kindsIn);
  const all = new Set(each.flatMap((kinds) => [...kinds]));
  return [...all].filter((kind) => each.every((kinds) => kinds.has(kind))).length > all.size / 2;
}

/** A link that only jumps within the page is no record. */
function isContent(item: Element): boolean {
  return isSeen(item) && !(item instanceof HTMLAnchorElement && item.hash && item.pathname === location.pathname);
}

function buildOf(item: Element): string {
  return childrenOf(item).map(tagOf).join();
}

/** A row of a form says little beyond its fields' labels and options. */
function isFormRow(element: Element): boolean {
  if (matches(element, ENTRY_FIELD)) return true;
  if (!element.querySelector(ENTRY_FIELD)) return false;
  const isOfField = (part: Element) => matches(part, `${ENTRY_FIELD}, label, button`);
  return textsIn(element, isOfField).length === 0;
}

/** By the middle item's length, so that one long sibling among short ones makes no list. */
function scoreOf(items: Element[]): number {
  const lengths = items.map(textLength).sort((a, b) => a - b);
  const middle = lengths[(lengths.length - 1) >> 1] ?? 0;
  return middle * items.length * Math.min(items.length, CONVINCING_COUNT);
}

/** The children that have the commonest tag, and the class that most of those share. */
function alikeChildren(parent: Element): Element[] {
  const hasContent = (child: Element) => textLength(child) > 0 || child.querySelector('img') !== null;
  const children = childrenOf(parent).filter((it) => !matches(it, NO_RECORD) && hasContent(it) && isRendered(it));
  if (tagOf(parent) === 'dl' && children.some((it) => tagOf(it) === 'dt'))
    return children.filter((it) => tagOf(it) === 'dt');
  const [items = []] = [...Map.groupBy(children, tagOf).values()].sort((a, b) => b.length - a.length);
  const classes = Map.groupBy(
    items.flatMap((item) => [...item.classList].map((name) => ({ name, item }))),
    ({ name }) => name,
  );
  const [shared = []] = [...classes.values()].sort((a, b) => b.length - a.length);
  if (shared.length <= items.length / 2) return items;
  // A class may only mark a state, such as "paid". An item without it is still built like the others.
  const members = new Set(shared.map(({ item }) => item));
  const builds = new Set([...members].map(buildOf).filter(Boolean));
  return items.filter((item) => members.has(item) || builds.has(buildOf(item)) || tagOf(item) === 'li');
}

/** A list may be parted by day or by letter, with a container for each. */
function withCousins(first: Element, items: Element[], root: Element): Element[] {
  const parent = parentOf(first);
  if (!parent?.className || parent === root) return items;
  const kindOf = (element: Element) => [...lineage(element)].map((it) => `${tagOf(it)}.${it.classList[0]}`).join();
  const kind = kindOf(parent);
  const containers = queryAll(tagOf(parent), root).filter((other) => kindOf(other) === kind);
  const isAlike = (item: Element) => tagOf(item) === tagOf(first) && item.classList[0] === first.classList[0];
  return containers.flatMap((other) => (other === parent ? items : alikeChildren(other).filter(isAlike)));
}
