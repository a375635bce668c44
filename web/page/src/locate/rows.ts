// The row, list item or card around an element, and the text that names it. Ids and classes play no part.

import { clip, fold, tidy } from '../dom/text';
import { closest, contains, eachChild, isElement, isText, lineage, parentOf } from '../dom/tree';
import { isRendered } from '../dom/visibility';
import { IDENTIFIER, isLabel, withoutClocks } from '../refs/key-text';
import { isSensitive } from '../secrets';
import { isLayoutTable } from '../view/classify';

const ITEM = 'tr, li, article, [role=row], [role=listitem], [role=article]';
const HEADER = 'th, h1, h2, h3, h4, h5, h6, [role=rowheader], [role=heading]';
const NOT_ROW_TEXT =
  'button, select, textarea, script, style, ul, ol, table, [contenteditable], [role=button], [role=menu], [role=listbox], [role=combobox], [role=tooltip], [role=alert], [role=status]';
/** Words that say how a row stands, not which one it is. */
const STATUS =
  /^((in)?active|pending|open|closed|new|done|(un)?paid|(un)?read|shipped|draft|(en|dis)abled|yes|no|on|off|failed|running|ok|sale|(in|out of) stock|edit|delete|remove|view)$/i;
const MOST_TEXTS = 16;
export const LONGEST_TEXT = 120;

export interface Row {
  box: Element;
  /** The text that names it, if any does. */
  lead: string | undefined;
  texts: string[];
}

interface Piece {
  text: string;
  owner: Element;
}

/** Every row asks it of its table. Nothing can change before our script yields. */
const layouts = new Map<Element, boolean>();

function isLayout(table: Element): boolean {
  if (layouts.size === 0) queueMicrotask(() => layouts.clear());
  if (!layouts.has(table)) layouts.set(table, isLayoutTable(table));
  return layouts.get(table) === true;
}

export function isItem(element: Element): boolean {
  if (!element.matches(ITEM)) return false;
  if (element.matches('article, [role=article]')) return hasLikeNeighbour(element, (other) => other.localName);
  const table = element.localName === 'tr' && element.closest('table');
  // A row with a form of its own is still a row.
  return !table || !isLayout(table) || hasLikeNeighbour(element, skeleton);
}

function hasLikeNeighbour(element: Element, build: (element: Element) => string): boolean {
  const own = build(element);
  return [element.previousElementSibling, element.nextElementSibling].some((other) => other && build(other) === own);
}

function skeleton(element: Element): string {
  const inner = element.querySelectorAll('*');
  return [element, ...Array.prototype.slice.call(inner, 0, 40)].map(({ localName }: Element) => localName).join();
}

/** `except` is the element whose row this is: what it says itself cannot tell it from its twins. */
function piecesOf(box: Element, except: Element): Piece[] {
  const pieces: Piece[] = [];
  const collect = (owner: Element) =>
    eachChild(owner, (child) => {
      if (pieces.length > MOST_TEXTS) return;
      if (isText(child)) {
        const last = pieces.at(-1);
        if (last?.owner === owner) last.text += child.data;
        else if (/[\p{L}\p{N}]/u.test(child.data)) pieces.push({ text: child.data, owner });
      } else if (isElement(child) && !child.matches(NOT_ROW_TEXT) && isRendered(child)) collect(child);
    });
  collect(box);
  // An editable row has its name in a field.
  const field = pieces.some(({ text }) => isLabel(text))
    ? null
    : box.querySelector('input[type=text], input:not([type])');
  if (field instanceof HTMLInputElement && field !== except && field.value) {
    const piece = { text: field.value, owner: field };
    if (!isSensitive(field)) pieces.unshift(piece);
  }
  return pieces.map(({ text, owner }) => ({ text: clip(tidy(text), LONGEST_TEXT), owner }));
}

/** It names a thing, where a status, a clock, a count or a price only describes one. */
export function isName(text: string): boolean {
  return isLabel(text) && !STATUS.test(text) && withoutClocks(text) === text;
}

export function isStatus(text: string): boolean {
  return STATUS.test(text);
}

export function isIdentifier(text: string): boolean {
  return IDENTIFIER.test(text) && !/^\d{4}-\d\d-\d\d/.test(text) && withoutClocks(text) === text;
}

function rowFrom(box: Element, element: Element): Row {
  const pieces = piecesOf(box, element);
  const names = pieces.filter(({ text }) => isName(text));
  const header = names.find(({ owner }) => contains(box, closest(owner, HEADER) ?? null));
  const lead = header ?? names[0] ?? pieces.find(({ text }) => isLabel(text) && !STATUS.test(text));
  return { box, lead: lead?.text, texts: pieces.map(({ text }) => text) };
}

/** How many of the twins each element holds. */
export function census(twins: Element[]): Map<Element, number> {
  const counts = new Map<Element, number>();
  for (const twin of twins) for (const box of lineage(twin)) counts.set(box, (counts.get(box) ?? 0) + 1);
  return counts;
}

/** The row that the page's markup or the repeating of its parts shows. */
export function rowOf(element: Element, twins: Map<Element, number>): Row | undefined {
  // The largest box that is this twin's alone.
  let own = element;
  for (const box of lineage(element)) {
    if ((twins.get(box) ?? 0) > 1) {
      let isListed = false;
      for (let other = box.firstElementChild; other && !isListed; other = other.nextElementSibling)
        isListed = other !== own && twins.has(other) && other.localName === own.localName;
      const card = isListed && own !== element && !holdsList(own) ? rowFrom(own, element) : undefined;
      if (card?.texts.length) return card;
      // Two of a kind in one row, such as a picture and a title that lead to one place.
      const item = closest(box, isItem);
      return item && rowFrom(item, element);
    }
    if (isItem(box) || (box !== element && isCard(box, element))) return rowFrom(box, element);
    own = box;
  }
  return undefined;
}

/** A section of a page is no card, though each section may have a button of one name. */
function holdsList(box: Element): boolean {
  return box.querySelectorAll('*').length > 150;
}

/** A neighbour is built just like it, and it has text that is not the element's. */
function isCard(box: Element, element: Element): boolean {
  if (box.matches('td, th, label, [role=cell], [role=gridcell]') || !hasLikeNeighbour(box, skeleton)) return false;
  const own = fold(element.textContent ?? '');
  const others = piecesOf(box, element).filter(({ text, owner }) => !contains(element, owner) && fold(text) !== own);
  return (
    others.some(({ text, owner }) => isName(text) && !owner.closest('a, label')) &&
    !closest(box, isItem) &&
    !holdsList(box)
  );
}

/** The last of a list has no neighbour to show that it is a row. It is the nearest box that names something. */
export function loneRowOf(element: Element): Row | undefined {
  let nearest: Row | undefined;
  for (const box of lineage(parentOf(element))) {
    if (box === document.body || holdsList(box)) break;
    const row = rowFrom(box, element);
    if (row.lead && fold(row.lead) !== fold(element.textContent ?? '')) nearest ??= row;
    // A card's title may be further out than its footer, but a heading over a whole list is not its title.
    if (nearest && box.querySelector(HEADER))
      return box === parentOf(nearest.box) && isTitled(box, nearest.box) ? row : nearest;
    if (nearest && box !== nearest.box) break;
  }
  return nearest;
}

/** A card that is alone has no neighbour to show that it is one, but it has a small heading of its own. */
export function loneCardOf(element: Element): Row | undefined {
  const row = loneRowOf(element);
  const [title, second] = row?.box.querySelectorAll(HEADER) ?? [];
  if (!row?.lead || second || !title?.matches('h3, h4, h5, h6') || row.box.querySelector('input, textarea'))
    return undefined;
  // A total or a count is no title.
  const isSteady = !/\d/.test(row.lead) || isIdentifier(row.lead);
  return isSteady && fold(title.textContent ?? '') === fold(row.lead) ? row : undefined;
}

/** What tells a row from others beside its lead: the ids before that, as in `1042 | Ada`, or else its first text. */
export function keysOf({ box, lead, texts }: Row, name: string): string[] {
  if (lead) return texts.slice(0, texts.indexOf(lead)).filter(isIdentifier);
  // A number in a menu is a badge, and a day in a calendar's row is named by its own.
  const isInMenu = box.closest('nav, header, [role=navigation], [role=toolbar], [role=menubar], [role=tablist]');
  const needsKey = isItem(box) && !isInMenu && !/^\d+$/.test(name);
  return texts.slice(0, 1).filter((text) => isIdentifier(text) || (needsKey && fold(text) !== fold(name)));
}

function isTitled(box: Element, part: Element): boolean {
  return (
    box.querySelectorAll(HEADER).length === 1 && box.querySelector('h1, h2') === null && !part.querySelector(HEADER)
  );
}
