// The row, list item or card around a control, whose text is part of what the control means.
import { nameOf } from '../aria/name';
import { FIELD_ROLES } from '../aria/role';
import { eachUntilYield } from '../dom/memo';
import { clip, tidy } from '../dom/text';
import {
  closest,
  contains,
  eachChild,
  isElement,
  isText,
  lineage,
  matches,
  parentOf,
  queryAll,
  shadowOf,
} from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { eachUntilMutation, isTicking, observe } from '../mutations';
import { isSensitive } from '../secrets';
import { isCard, isCardList } from './cards';
import { holdsNewEntry } from './entry';
import { isLabel, isSameItem, withoutClocks, wording } from './key-text';

const ITEM = 'tr, li, article, [role=row], [role=listitem], [role=article]';
const ROW = 'tr, [role=row]';
const NOT_KEY_TEXT =
  'button, select, textarea, script, style, ul, ol, table, [contenteditable], [role=button], [role=menu], [role=listbox], [role=combobox], [role=slider], [role=tooltip], [role=alert], [role=status]';
const NOT_KEY_TAG = /^(button|select|textarea|script|style|ul|ol|table)$/;
const GROUP = 'fieldset, form, dialog, nav, section, [role=group], [role=radiogroup], [role=dialog], [role=region]';
/** A card that is being edited has a few fields more than its neighbours. */
const FIELDS_THAT_MAY_DIFFER = 4;
const MOST_PIECES = 12;
/** A card's button is seldom nested deeper, and a page's sections seldom shallower. */
const DEEPEST_CARD = 5;

interface Piece {
  text: string;
  owner: Element;
}

function around(element: Element, selector: string): Element | undefined {
  const parent = parentOf(element);
  return (parent && Element.prototype.closest.call(parent, selector)) ?? undefined;
}

/** The item that each element was first seen in. Whether a `div` is one shows by its neighbours, which come and go. */
const homes = new WeakMap<Element, Element>();
/** Items that were seen to hold records of their own, as a board's column does. */
const holders = new WeakSet<Element>();

/** A card is a record of its own, wherever it lies. A handle that says the same in every row is none. */
function itemOf(element: Element, role: string): Element | undefined {
  const item = itemAround(element, role);
  if (!item || matches(item, ROW) || !isCard(element)) return item;
  const words = element.textContent ?? '';
  const isInNeighbour = [item.previousElementSibling, item.nextElementSibling].some((other) =>
    other?.textContent?.includes(words),
  );
  const parent = parentOf(element);
  return !isInNeighbour && parent && isCardList(parent) ? undefined : item;
}

function homeOf(element: Element, role: string): Element | undefined {
  const home = homes.get(element);
  return home && contains(home, element) ? home : itemOf(element, role);
}

function itemAround(element: Element, role: string): Element | undefined {
  if (role === 'link' && element.getRootNode() === document) return around(element, ITEM);
  let depth = 0;
  for (const ancestor of lineage(parentOf(element))) {
    if (matches(ancestor, ITEM)) return ancestor;
    const repeats =
      role !== 'link' &&
      depth++ < DEEPEST_CARD &&
      (isRepeated(ancestor) || (isCard(ancestor) && !closest(ancestor, ROW)));
    if (repeats && !element.matches('input:not([type=checkbox]), textarea, select') && piecesOf(ancestor).length > 0) {
      return ancestor;
    }
  }
  return undefined;
}

/** Lists are often plain `div`s, which show by a neighbour of the same build. */
function isRepeated(element: Element): boolean {
  const build = (other: Element) => `${other.classList[0]}:${other.lastElementChild?.localName}`;
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  // A form's columns are built alike too, but hold other fields.
  const holdsAsMany = (other: Element) => Math.abs(fieldCount(other) - fieldCount(element)) <= FIELDS_THAT_MAY_DIFFER;
  return neighbours.some(
    (other) => other?.localName === element.localName && build(other) === build(element) && holdsAsMany(other),
  );
}

const fieldCount = eachUntilYield((box: Element) => queryAll('input:not([type=hidden]), select, textarea', box).length);

/** An item is read for each of its controls, and for its neighbours'. */
const { of: piecesOf, forget: forgetItems } = eachUntilMutation(readPieces);

export { forgetItems };

function isKeyText(element: Element): boolean {
  const mayBeOther =
    NOT_KEY_TAG.test(element.localName) || element.hasAttribute('role') || element.hasAttribute('contenteditable');
  return !mayBeOther || !matches(element, NOT_KEY_TEXT);
}

function readPieces(item: Element): Piece[] {
  const pieces: Piece[] = [];
  const pictures: Piece[] = [];
  // Cards under a title are the item's content. Before any title, they are all that it is known by.
  const isListOfRecords = (part: Element) =>
    /^[uo]l$/.test(part.localName) ||
    (pieces.some(({ text }) => isLabel(text)) && isCardList(part) && !matches(item, ROW));
  const collect = (owner: Element) => {
    const shadow = shadowOf(owner);
    if (shadow) observe(shadow);
    eachChild(owner, (child) => {
      if (pieces.length > MOST_PIECES) return;
      if (isText(child)) {
        const last = pieces.at(-1);
        if (last?.owner === owner) last.text += child.data.slice(0, 200);
        else if (/[\p{L}\p{N}]/u.test(child.data)) pieces.push({ text: child.data.slice(0, 200), owner });
      } else if (child instanceof HTMLImageElement) {
        if (child.alt) pictures.push({ text: child.alt, owner });
      } else if (isElement(child) && isListOfRecords(child)) holders.add(item);
      else if (isElement(child) && isKeyText(child)) collect(child);
    });
  };
  collect(item);
  // An item with no words of its own is known by its picture.
  const named = pieces.some(({ text }) => isLabel(text)) ? pieces : [...pictures, ...pieces];
  return named.slice(0, MOST_PIECES).map(({ text, owner }) => ({ text: tidy(text), owner }));
}

/** Undefined outside any item. */
export function keyTextOf(element: Element, role: string): string[] | undefined {
  const item = itemOf(element, role);
  if (!item) return undefined;
  homes.set(element, item);
  return keyTextIn(item, element, role);
}

function keyTextIn(item: Element, element: Element, role: string): string[] {
  const key = piecesOf(item).map((piece) => piece.text);
  return key.some(isLabel) || FIELD_ROLES.has(role) ? key : [...key, ...leadingControlText(item, element)];
}

/** An editable row has its name in a field, and some rows have it on a button. */
function leadingControlText(item: Element, except: Element): string[] {
  const first = item.querySelector('input:not([type=hidden], [type=checkbox], [type=radio]), button');
  if (!first || first === except || isSensitive(first)) return [];
  return [tidy(first instanceof HTMLInputElement ? first.value : (first.textContent ?? ''))];
}

/** The key text to judge the next change by, or undefined if the item stands for something else now. */
export function followKeyText(element: Element, role: string, before: string[]): string[] | undefined {
  const item = homeOf(element, role);
  if (!item) return before;
  const now = keyTextIn(item, element, role);
  if (now.length === before.length && now.every((text, index) => text === before[index])) return before;
  const pieces = piecesOf(item);
  const words = (of: Piece[]) => of.map((piece) => wording(piece.text)).join();
  // Siblings that share a label but carry their own number, like "Job 1" and "Job 2", are no twins.
  const label = (of: Piece[]) => withoutClocks(of.find((piece) => isLabel(piece.text))?.text ?? '');
  const isSame = isSameItem(before, now, {
    // A clock may be drawn anew each time, inside a cell that stays.
    ticks: (index) => {
      const owner = pieces[index]?.owner ?? item;
      return (
        isTicking(owner) || isTicking(closest(owner, (part) => part === item || part.parentElement === item) ?? owner)
      );
    },
    countsRecords: (text) => countsRecords(item, text),
    hasNewEntry: () => holdsNewEntry(item),
    hasTwin: () =>
      [item.previousElementSibling, item.nextElementSibling]
        .map((other) => (other ? piecesOf(other) : []))
        .some((other) => words(other) === words(pieces) && label(other) === label(pieces)),
  });
  // A badge that came may go again, so it never becomes key text.
  return isSame ? (now.length === before.length ? now : before) : undefined;
}

/** A column's title may be an item by itself, as one that the column is dragged by is. */
function countsRecords(item: Element, text: string): boolean {
  return [item, parentOf(item)].some((column) => {
    if (!column || !/^\d+$/.test(text) || piecesOf(column).length === 0 || !holders.has(column)) return false;
    const list = [...column.querySelectorAll('*')].find(
      (part) => !part.contains(item) && (matches(part, 'ul, ol') || isCardList(part)),
    );
    return text === String(list?.childElementCount ?? 0);
  });
}

/** The two names differ only in the number of records that the element's column holds. */
export function isRecounted(element: Element, old: string, now: string): boolean {
  const home = homes.get(element);
  const before = old.split(' ');
  const after = now.split(' ');
  const isSame = (word: string, index: number) =>
    word === before[index] || (home !== undefined && /^\d+$/.test(before[index] ?? '') && countsRecords(home, word));
  return before.length === after.length && after.every(isSame);
}

/** What tells a control from others of its name, such as `row: Lamp`. */
export function contextOf(element: Element, role: string, name: string): string | undefined {
  // A form's row may hold several fields, each after a title of its own.
  const title = FIELD_ROLES.has(role) && around(element, 'td')?.previousElementSibling;
  if (title instanceof HTMLTableCellElement && matches(title, 'td + th, th:has(+ td + th)') && tidy(title.innerText))
    return tidy(title.innerText) === name ? undefined : `after: ${clip(tidy(title.innerText), 40)}`;
  const item = homeOf(element, role);
  const label = item && labelOf(item, name);
  if (item && label) return `${matches(item, ROW) ? 'row' : 'item'}: ${label}`;
  const group = around(element, GROUP);
  const legend = group && nameOf(group, 'group');
  return legend && legend !== name ? `in: ${clip(legend, 40)}` : undefined;
}

/** The item's leading text, taken far enough to differ from its neighbours'. */
function labelOf(item: Element, name: string): string {
  const others = (of: Element) => piecesOf(of).filter((piece) => piece.text !== name);
  const neighbours = [item.previousElementSibling, item.nextElementSibling].flatMap((other) =>
    other ? [others(other).map((piece) => piece.text)] : [],
  );
  const differs = (lead: string[]) =>
    neighbours.every((other) => other.slice(0, lead.length).join(' ') !== lead.join(' '));
  const own: string[] = [];
  let firstToDiffer: string[] | undefined;
  // Whether a piece is seen is slow to learn, so none is asked that is not needed.
  for (const { text, owner } of others(item)) {
    if (!isSeen(owner)) continue;
    own.push(text);
    if (!differs(own)) continue;
    if (own.some(isLabel)) break;
    firstToDiffer ??= [...own];
  }
  return clip(((!own.some(isLabel) && firstToDiffer) || own).join(' '), 60);
}

/** For twins outside any item or named group: the heading above, or else the text just before. */
export function surroundingsOf(element: Element): string | undefined {
  for (const ancestor of lineage(element)) {
    let nearest: string | undefined;
    let steps = 0;
    for (let other = ancestor.previousElementSibling; other && steps++ < 20; other = other.previousElementSibling) {
      const namesAnother = other instanceof HTMLLabelElement && other.control !== null;
      if (!(other instanceof HTMLElement) || namesAnother || matches(other, NOT_KEY_TEXT) || !isSeen(other)) continue;
      if (matches(other, 'h1, h2, h3, h4, h5, h6, [role=heading]')) return `under: ${clip(tidy(other.innerText), 40)}`;
      nearest ||= piecesOf(other).find((piece) => isSeen(piece.owner))?.text;
    }
    if (nearest) return `after: ${clip(nearest, 40)}`;
  }
  return undefined;
}
