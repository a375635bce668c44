// State that a page shows only in paint: a ticked box or a chosen card with no ARIA. The markup says where to look,
// since hovering changes paint but not markup, and the paint says whether there is anything to see.
import { eachUntilYield, untilYield } from '../dom/memo';
import { childrenOf, isElement, isText, matches } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import { eachUntilMutation } from '../mutations';
import { type Look, lookOf, sum } from './look';

const DECLARES_STATE = '[aria-checked], [aria-selected], [aria-pressed], [aria-expanded], summary';
const STATE_NAME = /(?:^|\s)(?!\S*\b(?:not?|non|un|has)[-_])(?:[\w-]*[-_])?(checked|selected)(?:=true|=)?(?=\s|$)/;
/** These follow the pointer, the focus or a row's place, which are no state of the control's. */
const PASSING = /\S*(hover|focus|ripple|\b(odd|even|alternate|first|last)\b)\S*/gi;
const STATE_VALUE = /^(|true|false|on|off|(un)?checked|(in)?active|(un)?selected)$/;
const PAINT_DECLARATION =
  /(?<![\w-])(background|border|color|outline|box-shadow|opacity|visibility|display|fill|font-weight)[^;]*/g;
const MOST_WRAPPERS = 2;
const MOST_PARTS = 12;
/** Neighbours with more looks than this between them are different things, and not one thing in two states. */
const MOST_LOOKS = 3;
/** Less weight than this is a table's stripe. */
const NOTICEABLE = 12;
/** Weighing is slow, so one view notes the first looks of only so many kinds of control. */
const MOST_FIRST_LOOKS = 250;

/** A control, with the wrappers that hold nothing else and so may carry its state. */
interface Item {
  boxes: Element[];
  parts: Element[];
  ownMarkup: string;
  markup: string;
}

interface Sighting {
  markup: string;
  word: string | undefined;
}

interface Memory {
  name: string;
  first: Sighting;
  firstLook: Look | undefined;
  last: Sighting | undefined;
}

const memories = new WeakMap<Element, Memory>();
const looks = untilYield(() => new Map<string, Look>());

/** A word for the state of a control that declares none. */
export function paintedState(element: Element, role: string, name: string): string | undefined {
  const outermost = outermostAround(element);
  if (role === 'link' && isInProse(outermost)) return undefined;
  const item = itemAt(outermost);
  if (
    !STATE_NAME.test(item.ownMarkup) &&
    (matches(element, DECLARES_STATE) || item.parts.some((part) => part.localName === 'input'))
  )
    return undefined;

  const memory = memories.get(element);
  if (memory?.name !== name) {
    const first = { markup: item.markup, word: standingOut(outermost, role) };
    const firstLook = looks().size < MOST_FIRST_LOOKS ? lookAt(item) : undefined;
    memories.set(element, { name, first, firstLook, last: undefined });
    return first.word;
  }
  if (item.markup === memory.first.markup) {
    if (!memory.firstLook && looks().size < MOST_FIRST_LOOKS) memory.firstLook = lookAt(item);
    return memory.first.word;
  }
  if (item.markup !== memory.last?.markup)
    memory.last = { markup: item.markup, word: standingOut(outermost, role) ?? changeSince(memory, item) };
  return memory.last.word;
}

/** A word for how it differs from its neighbours now. */
export function standingOut(outermost: Element, role: string): string | undefined {
  const named = STATE_NAME.exec(itemAt(outermost).ownMarkup)?.[1];
  return named ? `looks ${named}` : standsOut(outermost, role) ? 'highlighted' : undefined;
}

/** Its next look is not to be compared with its last, as when it was disabled in between. */
export function forgetLook(element: Element): void {
  memories.delete(element);
}

function changeSince({ first, firstLook }: Memory, item: Item): string | undefined {
  // That its word has gone says enough.
  if (!firstLook || first.word) return undefined;
  const look = lookAt(item);
  const gain = look.whole - firstLook.whole;
  if (Math.abs(gain) >= NOTICEABLE) return gain > 0 ? 'highlighted' : 'unhighlighted';
  return look.paint === firstLook.paint ? undefined : 'restyled';
}

function holdsOnlyOne(parent: Element): boolean {
  const only = parent.firstElementChild;
  return only !== null && only === parent.lastElementChild && !isInProse(only);
}

function outermostAround(control: Element): Element {
  let outermost = control;
  for (let depth = 0; depth < MOST_WRAPPERS; depth++) {
    const parent = outermost.parentElement;
    if (!parent || matches(parent, 'body, form, td, th, ul, ol, tbody') || !holdsOnlyOne(parent)) break;
    outermost = parent;
  }
  return outermost;
}

function isInProse({ previousSibling, nextSibling }: Element): boolean {
  return [previousSibling, nextSibling].some((node) => node && isText(node) && /[\p{L}\p{N}]/u.test(node.data));
}

const { of: itemAt } = eachUntilMutation((outermost: Element): Item => {
  const boxes = [outermost];
  for (
    let box = outermost;
    boxes.length <= MOST_WRAPPERS && box.firstElementChild && holdsOnlyOne(box);
    boxes.push(box)
  )
    box = box.firstElementChild;
  const parts = matches(outermost, 'tr, [role=row]') ? [] : partsOf(boxes.at(-1) ?? outermost);
  const ownMarkup = boxes.map(markupOf).join(' ');
  return { boxes, parts, ownMarkup, markup: [ownMarkup, ...parts.map(markupOf)].join(' > ') };
});

function partsOf(root: Element): Element[] {
  const parts: Element[] = [];
  if (!root.firstElementChild) return parts;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let part = walker.nextNode(); part && parts.length < MOST_PARTS; part = walker.nextNode()) {
    if (isElement(part)) parts.push(part);
  }
  return parts;
}

/** The attributes by which a page may choose how to paint it. */
export function markupOf(element: Element): string {
  let markup = '';
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    const value = element.getAttribute(name) ?? '';
    if (name === 'class') markup += ` ${value}`;
    else if (name === 'style') markup += ` ${value.match(PAINT_DECLARATION)?.join() ?? ''}`;
    else if (name === 'data-state') markup += ` ${value}`;
    else if (element instanceof SVGElement && /^(d|fill|href|xlink:href)$/.test(name))
      markup += ` ${value.slice(0, 80)}`;
    else if (name !== 'href' && !/^(aria-|alt$|title$)/.test(name) && STATE_VALUE.test(value))
      markup += ` ${name}=${value}`;
  }
  return markup.replace(PASSING, '').replace(/\s+/g, ' ').trim();
}

/** Items with the same markup in the same kind of parent are weighed once. */
function lookAt(item: Item): Look {
  const [outermost] = item.boxes;
  const parent = outermost?.parentElement;
  if (!outermost || !parent || matches(outermost, ':hover, :focus-within')) return lookOf(item.boxes, item.parts);
  const key = `${parent.getAttribute('class')} ${outermost.localName} ${item.markup}`;
  const look = looks().get(key) ?? lookOf(item.boxes, item.parts);
  looks().set(key, look);
  return look;
}

function standsOut(outermost: Element, role: string): boolean {
  const parent = outermost.parentElement;
  const found = parent && standingOutIn(parent).get(outermost);
  // An icon that its neighbours lack is a choice's tick, but only a button's or a link's decoration.
  return found === 'paint' || (found === 'icon' && !/^(button|link|menuitem)$/.test(role));
}

const standingOutIn = eachUntilYield((parent: Element) => {
  const found = new Map<Element, 'paint' | 'icon'>();
  if (parent.firstElementChild === parent.lastElementChild) return found;
  const usable = childrenOf(parent).filter((child) => !matches(child, ':disabled, [aria-disabled=true], [hidden]'));
  for (const siblings of Map.groupBy(usable, (child) => child.localName).values()) {
    const items =
      siblings.length > 1
        ? siblings.filter((sibling) => sibling.hasChildNodes() || sibling.hasAttributes()).map(itemAt)
        : [];
    // Beside one that is named as chosen, any other emphasis means something else.
    if (items.some((item) => STATE_NAME.test(item.ownMarkup))) continue;
    const byOwnMarkup = [...Map.groupBy(items, (item) => item.ownMarkup).values()];
    const kinds = byOwnMarkup.length > 1 ? byOwnMarkup : [...Map.groupBy(items, (item) => item.markup).values()];
    if (kinds.length < 2 || kinds.length > (byOwnMarkup.length > 1 ? MOST_LOOKS : 2)) continue;
    for (const [kind, how] of heavierKinds(kinds, byOwnMarkup.length > 1)) {
      for (const { boxes } of kind) if (boxes[0]) found.set(boxes[0], how);
    }
  }
  return found;
});

/** The kinds that are painted more heavily than the plain one. */
function heavierKinds(kinds: Item[][], differInOwnMarkup: boolean): [Item[], 'paint' | 'icon'][] {
  const samples = kinds.flatMap((kind) => {
    const item = kind.find(({ boxes }) => boxes[0] && !matches(boxes[0], ':hover')) ?? kind[0];
    return item?.boxes[0]?.checkVisibility() ? { kind, item, look: lookAt(item) } : [];
  });
  samples.sort((a, b) => b.kind.length - a.kind.length || a.look.whole - b.look.whole);
  const [commonest] = samples;
  if (!commonest || (samples.length > 2 && commonest.kind.length === 1)) return [];
  // Where most are chosen, the plain one is that whose markup they add to.
  const tokens = (item: Item) => item.ownMarkup.split(' ').filter(Boolean);
  const isBase = (item: Item) => differInOwnMarkup && tokens(item).every((it) => tokens(commonest.item).includes(it));
  const plain = samples.find((sample) => sample !== commonest && isBase(sample.item)) ?? commonest;
  const tags = (elements: Element[]) => elements.map((element) => element.localName).join();
  return samples.flatMap(({ kind, item, look }): [Item[], 'paint' | 'icon'][] => {
    if (!areAlike(item, plain.item, plain.kind.length > 1)) return [];
    const isHeavier = look.whole - plain.look.whole >= NOTICEABLE;
    if (tags([...item.boxes, ...item.parts]) === tags([...plain.item.boxes, ...plain.item.parts]))
      return isHeavier ? [[kind, 'paint']] : [];
    // Their contents differ, so only the boxes that both have can be compared.
    const gains = look.own.map((weight, depth) => weight - (plain.look.own[depth] ?? weight));
    if (differInOwnMarkup) return sum(gains) >= NOTICEABLE ? [[kind, 'paint']] : [];
    const hasIcon = ({ boxes, parts }: Item) => [...boxes, ...parts].some((part) => matches(part, 'svg, i:empty'));
    return isHeavier && hasIcon(item) && !hasIcon(plain.item) && plain.kind.length > 1 ? [[kind, 'icon']] : [];
  });
}

/** They are built as one kind of thing. With only one to compare with, that takes more proof. */
function areAlike(item: Item, plain: Item, isPlainRepeated: boolean): boolean {
  const build = (box: Element) => `${box.localName} ${box.getAttribute('role')}`;
  const pairs = item.boxes.flatMap((box, depth) => plain.boxes.slice(depth, depth + 1).map((other) => [box, other]));
  if (pairs.some((pair) => new Set(pair.map(build)).size > 1)) return false;
  if (isPlainRepeated) return true;
  const own = item.ownMarkup.split(' ');
  const others = plain.ownMarkup.split(' ').filter(Boolean);
  const shared = others.filter((token) => own.includes(token));
  const cursors = [item, plain].map(({ boxes }) => boxes.map((box) => styleOf(box).cursor).join());
  const isSameShape = item.boxes.length === plain.boxes.length && (others.length > 0 || cursors[0] === cursors[1]);
  return isSameShape && shared.length * 2 >= others.length;
}
