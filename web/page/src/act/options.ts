// The options that a custom list shows, and what each says about being chosen.
import { nameOf } from '../aria/name';
import { checkedState, isNativeToggle } from '../aria/state';
import { fold, tidy } from '../dom/text';
import { closest, contains, focused, labelsOf, lineage, matches, parentOf, queryAll, referenced } from '../dom/tree';
import { boxOf, isRendered, isSeen, overlaps, styleOf } from '../dom/visibility';
import { meaningOf } from '../refs/registry';
import { faceOf, listsOf, textsIn } from './face';
import type { Labelled } from './labels';

const OPTION =
  'input[type=radio], [role=option], [role^=menuitem], [role=treeitem], [role=radio], [role=tab], [role=treegrid] [role=row][aria-selected]';
const MOST_LINES = 4;
const TICK_BOX = 'input[type=checkbox], input[type=radio], [role=checkbox]';

export interface Option extends Labelled {
  element: Element;
}

export function isOffered(option: Element): boolean {
  return isSeen(option) || wordsFor(option).some(isSeen);
}

/** The labels of a radio that is itself out of sight. */
function wordsFor(option: Element): Element[] {
  return isNativeToggle(option) ? [...labelsOf(option), ...referenced(option, 'aria-labelledby')] : [];
}

export function isFloating(box: Element): boolean {
  return /absolute|fixed/.test(styleOf(box).position);
}

/** The layers that float above the control's own and hold `element`, the innermost first. */
export function layersOf(element: Element, control: Element): Element[] {
  const around = new Set(lineage(control));
  return [...lineage(element)].filter((box) => !around.has(box) && isFloating(box));
}

/** The options with a role that `box` shows. A radio inside another option is only that one's tick. */
export function optionsIn(box: Element): Element[] {
  return queryAll(OPTION).filter(
    (option) => option !== box && contains(box, option) && isOffered(option) && !isPart(option),
  );
}

function isPart(option: Element): boolean {
  return option.localName === 'input' && closest(parentOf(option), OPTION) !== undefined;
}

/** All that could be taken for an option later, though it is there before the list opens. */
export function everythingShown(): WeakSet<Element> {
  return new WeakSet([...optionsIn(document.body), ...textsIn(document.body).map(([element]) => element)]);
}

/** The options of a dropdown: those of its own lists, else those that came when it opened, else the words that did. */
export function optionsOffered(control: Element, shownBefore: WeakSet<Element>): Element[] {
  const face = faceOf(control);
  const lists = listsOf(control);
  const isNew = (element: Element) => !shownBefore.has(element);
  const floats = (element: Element) => layersOf(element, control).length > 0;
  const isOwn = (element: Element) =>
    lists.some((list) => contains(list, element)) && (isNew(element) || control.ariaExpanded !== 'false');
  // A closed control may draw its value as an option.
  const isInFace = (element: Element) =>
    contains(face, element) && !floats(element) && !closest(element, (box) => box.role === 'listbox' && box !== face);
  const isLaidOver = (element: Element) =>
    styleOf(element).pointerEvents === 'none' && overlaps(boxOf(element), boxOf(control));
  const isValue = (element: Element) => isInFace(element) || (!element.role && isLaidOver(element));

  const withRoles = optionsIn(document.body);
  const isFurther = (option: Element) => isNew(option) && floats(option) && option.role !== 'tab';
  if (withRoles.some(isOwn)) return withRoles.filter((option) => isOwn(option) || isFurther(option));
  const come = withRoles.filter((option) => isNew(option) && !isValue(option));
  if (come.length > 0) return come;

  // A list for screen readers may be hidden beside the one that is drawn.
  const popups = control.ariaExpanded === 'true' ? lists.map((list) => layersOf(list, control)[0] ?? list) : [];
  const wordsIn = (box: Element) => textsIn(box).map(([element]) => element);
  let words = popups.flatMap(wordsIn);
  if (words.length === 0) words = wordsIn(document.body).filter((element) => isNew(element) && !isValue(element));
  return rowsOf(words.some(floats) ? words.filter(floats) : words, control);
}

/** The row of each text in a list without roles. A search may have cut a row's words into several elements. */
export function rowsOf(texts: Element[], control: Element): Element[] {
  const isInLine = (part: Element) => /^(inline|contents)$/.test(styleOf(part).display);
  const lines = [
    ...new Set(texts.map((text) => closest(text, (part) => !isInLine(part) || part.localName === 'a') ?? text)),
  ];
  const linesHeld = new Map<Element, number>();
  for (const line of lines) for (const box of lineage(line)) linesHeld.set(box, (linesHeld.get(box) ?? 0) + 1);
  const isList = (box: Element) => {
    const kinds = [...box.children]
      .filter((part) => linesHeld.has(part))
      .map((part) => part.localName + part.classList[0]);
    return new Set(kinds).size < kinds.length || linesHeld.get(box) === lines.length;
  };
  // An option with a tick, a label and a description is pressed as one.
  const isOneOption = (box: Element) =>
    (linesHeld.get(box) ?? 0) <= MOST_LINES &&
    !isList(box) &&
    (matches(box, 'a, button, label, li') || styleOf(box).cursor === 'pointer');
  const rows = lines.map((line) => {
    const { height } = line.getBoundingClientRect();
    const isRow = (box: Element) =>
      (linesHeld.get(box) === 1 && box.getBoundingClientRect().height <= 2.5 * height) || isOneOption(box);
    const boxes = [...lineage(line)];
    return boxes[boxes.findIndex((box, level) => level > 0 && (contains(box, control) || !isRow(box))) - 1] ?? line;
  });
  return [...new Set(rows)];
}

export function readOption(element: Element): Option {
  const texts = textsIn(element, (part) => matches(part, '[role=group], [role=menu]')).map(([, text]) => text);
  const name = matches(element, OPTION) ? meaningOf(element).name : '';
  const isPlain = element instanceof HTMLElement && !element.querySelector('slot, [role=group], [role=menu]');
  const drawn = (isPlain && tidy(element.innerText)) || texts.join(' ');
  // An option may have a line of description below its label, which the closed control leaves out.
  const firstLine = element instanceof HTMLElement ? tidy(element.innerText.trim().split('\n')[0] ?? '') : '';
  const group = closest(parentOf(element), '[role=group]');
  // A computed name also takes in the names of its icons.
  const isNameBetter = element.matches('[aria-label], [aria-labelledby]') || fold(name) === fold(drawn);
  const whole = isNameBetter ? [name, drawn] : [drawn, name];
  const names = [...new Set([...whole, firstLine, texts.join(' ')])].filter(Boolean);
  return { element, names, group: group ? nameOf(group, 'group') : '' };
}

/** A tree's item spans its children, a lone option its whole popup, and a row on the page its margins. Often only their words take the click. */
export function pressablePartOf(option: Element, isOnPage: boolean): Element {
  const box = option.role === 'treeitem' ? tickBoxOf(option) : undefined;
  if (box && isRendered(box)) return box;
  const spansMore = option.role === 'treeitem' || (!matches(option, OPTION) && (isOnPage || isFloating(option)));
  const [words] = spansMore ? (textsIn(option)[0] ?? []) : [];
  return words && words.localName !== 'slot' && styleOf(words).pointerEvents !== 'none' ? words : option;
}

export function takesSeveral(option: Element): boolean {
  return closest(option, '[aria-multiselectable=true]') !== undefined;
}

function tickBoxOf(option: Element): Element | undefined {
  return queryAll(TICK_BOX, option).find((box) => (closest(parentOf(box), OPTION) ?? option) === option);
}

/** What the option itself declares. In a list of single choice `aria-selected` often only follows the highlight. */
export function declaredState(option: Element): boolean | undefined {
  const tickBox = tickBoxOf(option);
  // Some trees say of every item that it is unchecked, though they have no boxes to tick.
  const isVacuous = option.role === 'treeitem' && !tickBox && option.ariaChecked === 'false';
  const state = (isVacuous ? undefined : checkedState(option)) ?? (tickBox && checkedState(tickBox));
  if (state !== undefined) return state === true;
  return takesSeveral(option) && option.ariaSelected !== null ? option.ariaSelected === 'true' : undefined;
}

/** Under the pointer or the keys, where a list may show buttons and hints of its own. */
export function isHighlighted(option: Element): boolean {
  const holder = focused();
  const active = holder ? [holder, ...referenced(holder, 'aria-activedescendant')] : [];
  return matches(option, ':hover') || active.some((element) => contains(option, element));
}
