// Finds the list in a part of a page that marks none: the siblings of one kind that hold the most text.
import { childrenOf, closest, lineage, matches, parentOf, queryAll, tagOf } from '../../dom/tree';
import { isRendered } from '../../dom/visibility';

const AROUND_THE_CONTENT =
  'nav, aside, body > header, body > footer, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=menu]';
const NO_RECORD = 'script, style, option, br, hr, tr, td, th, tbody, thead, h1, h2, h3, h4, h5, h6';
/** Up to this many, more items make a list likelier than two long sections. */
const CONVINCING_COUNT = 10;

/** `isNamed` says that the user pointed at `root`, so that its own children come first. */
export function repeatedIn(root: Element, isNamed: boolean): Element[] {
  const own = alikeChildren(root);
  const isList = matches(root, 'ul, ol, [role=list], [role=feed], [role=listbox]');
  if (isNamed && (own.length > 2 || (isList && own.length > 0))) return own;
  let best = { items: [] as Element[], score: 0 };
  for (const parent of [root, ...queryAll('*', root)]) {
    if (parent.childElementCount < 2) continue;
    const items = alikeChildren(parent);
    const score = items.length < 2 || items.some(isPartOfLayout) ? 0 : scoreOf(items);
    if (score > best.score && (isNamed || !closest(parent, AROUND_THE_CONTENT))) best = { items, score };
  }
  const [first] = best.items;
  // The last page of a list may have a single item.
  if (!first) return isNamed ? own : [];
  return withCousins(first, best.items, root);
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
  const build = (item: Element) => childrenOf(item).map(tagOf).join();
  const members = new Set(shared.map(({ item }) => item));
  const builds = new Set([...members].map(build).filter(Boolean));
  return items.filter((item) => members.has(item) || builds.has(build(item)) || tagOf(item) === 'li');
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
