// Resolves a CSS selector, a text or a field's label to elements.
import type { Find, Found } from '../../../protocol/inpage';
import { whyHidden } from '../act/obstacles';
import { FIELD_ROLES, isControl, roleOf } from '../aria/role';
import { hasSuspects, screen } from '../closed-roots';
import { fold } from '../dom/text';
import { closest, contains, isFrame, labelsOf, matches, queryAll } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { saysWords } from '../dom/words';
import { kindOf } from '../fields';
import { ask, takesPointer } from '../hints';
import { surroundingsOf } from '../refs/item';
import { describe, mark, meaningOf, register, targetInfo } from '../refs/registry';
import { Refused } from '../refusal';
import { modalAmong } from '../view/modal';
import { walk } from '../view/view';
import { bareWordsBefore, fieldsBeside, oneForRadios } from './untied-labels';

const MOST_LISTED = 8;
const CONTROL = 'a[href], button, input, select, textarea, summary, [role], [contenteditable]';
const HIDDEN = 0;

/** Ways to match, best first. Each is tried only if those before it found nothing. */
type Tiers = (() => Element[])[];

interface Search {
  tiers: Tiers;
  total?: number;
  /** What to offer when nothing matches. */
  similar?: () => Element[];
}

export function find({ by, query }: Find): Found {
  const { tiers, total, similar } = by === 'css' ? bySelector(query) : byWords(query, by === 'label');
  let elements: Element[] = [];
  let rank = tiers.length;
  for (const tier of tiers) {
    rank -= 1;
    elements = tier();
    if (elements.length > 0) break;
  }
  const buttons = by === 'button' ? elements.filter((element) => roleOf(element) === 'button') : [];
  if (buttons.length > 0) elements = buttons;
  // Links to one place are one choice.
  if (by !== 'css')
    elements = [...new Map(elements.toReversed().map((found) => [destination(found), found])).values()].reverse();
  return asFound(elements, rank, total ?? elements.length, similar);
}

export function asFound(elements: Element[], rank: number, total: number, similar?: () => Element[]): Found {
  return {
    matches: (elements.length > 0 ? elements : (similar?.() ?? [])).slice(0, MOST_LISTED).map((element) => {
      const { id } = register(element);
      const where =
        rank === HIDDEN && elements.length > 0 ? ` is ${whyHidden(element)}` : twinContext(element, elements.length);
      return { node: id, description: `${describe(element)} ${mark(id)}${where}` };
    }),
    best: elements.length,
    rank,
    total,
    frames: queryAll('iframe, frame, object, embed')
      .filter((frame) => isFrame(frame) && isSeen(frame))
      .map((frame) => register(frame).id),
    suspects: hasSuspects(),
  };
}

function twinContext(element: Element, twins: number): string {
  const context = twins > 1 && !targetInfo(element).context && surroundingsOf(element);
  return context ? ` (${context})` : '';
}

function destination(element: Element): unknown {
  const href = element instanceof HTMLAnchorElement && element.getAttribute('href');
  return href && !/^(#|javascript:)/.test(href) ? href : element;
}

function bySelector(selector: string): Search {
  ask('hints');
  let all: Element[];
  try {
    all = queryAll(selector);
  } catch {
    throw new Refused('invalid_selector', `${JSON.stringify(selector)} is not a CSS selector`);
  }
  if (all.length === 0) for (const element of queryAll('*')) screen(element, false);
  const usable = (element: Element) => isRendered(element) || labelsOf(element).some(isRendered);
  return { tiers: [() => withOneInSight(all.filter(usable)), () => all], total: all.length };
}

/** Whether any match is visible is judged by those that are listed. */
function withOneInSight(elements: Element[]): Element[] {
  const index = elements.length > MOST_LISTED ? elements.findIndex(isSeen) : -1;
  if (index >= MOST_LISTED) elements.unshift(...elements.splice(index, 1));
  return elements;
}

function byWords(query: string, fieldsOnly: boolean): Search {
  const wanted = fold(query);
  const walker = walk({ style: 'outline', full: false, near: false });
  const modal = modalAmong(walker.dialogs)?.element;
  const isField = (element: Element) => FIELD_ROLES.has(roleOf(element)) || kindOf(element) !== 'other';
  const controls = walker.controls.found.filter(({ element }) => !fieldsOnly || isField(element));
  const named = (test: (name: string) => boolean) => () =>
    innermost(controls.filter(({ node }) => test(node.name)).map(({ element }) => element));
  const equals = (text: string) => fold(text) === wanted;
  const includes = (text: string) => saysWords(fold(text), wanted);
  const hidden = (test: (name: string) => boolean) =>
    queryAll('*').filter((element) => {
      const takesClicks = matches(element, CONTROL)
        ? isControl(element)
        : takesPointer(element) && !element.firstElementChild;
      const fits = (fieldsOnly ? matches(element, CONTROL) && isField(element) : takesClicks) && !isSeen(element);
      return fits && (test(meaningOf(element).name) || test(element.textContent ?? ''));
    });
  const fields = controls.map(({ element }) => element);
  const attributeIs = (element: Element) =>
    ['name', 'id', 'placeholder'].some((name) => equals(element.getAttribute(name) ?? ''));

  const exact: Tiers = fieldsOnly
    ? [
        () =>
          queryAll('fieldset, [role=group]').filter(
            (group) => equals(meaningOf(group).name) && isSeen(group) && group.ariaHidden !== 'true',
          ),
        () => fieldsBeside(withText(wanted, equals), fields),
        () => fields.filter((field) => equals(bareWordsBefore(field))),
        () => oneForRadios(fields.filter(attributeIs)),
      ]
    : [() => withText(wanted, equals)];
  // A hidden control of that very name is meant sooner than a visible one that merely contains it.
  const unlessHidden = (tier: () => Element[]) => () => {
    const found = tier();
    return found.length > 0 && hidden(equals).length > 0 ? [] : found;
  };
  const loose: Tiers = [named(includes), ...(fieldsOnly ? [] : [() => withText(wanted, includes)])].map(unlessHidden);
  const inModal = (tier: () => Element[]) => () => {
    const found = tier();
    const inside = found.filter((element) => modal && contains(modal, element));
    return inside.length > 0 ? inside : found;
  };
  const visible = [named((name) => name === query.trim()), named(equals), ...exact, ...loose].map(inModal);
  const words = wanted.split(' ').filter((word) => word.length > 2);
  const sharesWord = named((name) => name.length < 60 && words.some((word) => fold(name).split(' ').includes(word)));
  return {
    tiers: [...visible, () => [hidden(equals), hidden(includes)].find((found) => found.length > 0) ?? []],
    similar: () => (fieldsOnly && sharesWord().length === 0 ? fields : sharesWord()),
  };
}

function innermost(elements: Element[]): Element[] {
  if (elements.length > 200) return elements;
  return elements.filter((element) => !elements.some((other) => other !== element && contains(element, other)));
}

/** The smallest visible elements with this text, or the controls that they are part of. */
function withText(wanted: string, test: (text: string) => boolean): Element[] {
  const firstWord = wanted.split(' ', 1)[0] ?? '';
  const found = queryAll('*').filter((element) => {
    if (element.childElementCount > 20 || matches(element, 'html, head, script, style')) return false;
    const text = element.textContent ?? '';
    return (
      text.toLowerCase().includes(firstWord.replace(/'.*/, '')) &&
      test(text) &&
      isSeen(element) &&
      test(element instanceof HTMLElement ? element.innerText : text)
    );
  });
  const control = (element: Element) => closest(element, (part) => isControl(part) && !FIELD_ROLES.has(roleOf(part)));
  return [
    ...new Set(
      innermost(found)
        .filter((element) => showsText(element, test))
        .map((element) => control(element) ?? element),
    ),
  ];
}

/** `innerText` also has the text of parts that are transparent or cut away. */
function showsText(element: Element, test: (text: string) => boolean): boolean {
  if (!(element instanceof HTMLElement)) return true;
  const holders = [...element.querySelectorAll('*')].filter((part) => test(part.textContent ?? ''));
  const unseen = innermost(holders).filter((part) => isRendered(part) && !isSeen(part));
  const without = (text: string, part: Element) => text.replace(part instanceof HTMLElement ? part.innerText : '', '');
  return unseen.length === 0 || test(unseen.reduce(without, element.innerText));
}
