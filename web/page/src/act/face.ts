// What a dropdown or a field of tags shows while it is closed. Its value is often drawn beside the control itself.
import { backdropIn } from '../dom/ink';
import { fold, tidy } from '../dom/text';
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
  referenced,
} from '../dom/tree';
import { isIndentedAway, isSeen, NO_COLOUR, styleOf } from '../dom/visibility';
import { chosenLabels, ENTRY_FIELD, isNativeText } from '../fields';

/** Room for several rows of tags. */
const TALLEST_FACE = 240;
const TALLEST_SURROUNDINGS = 400;
const LEVELS_TO_FACE = 8;
const LEVELS_AROUND = 3;
/** A control that is narrower is only there to take the keys. */
const NARROWEST = 10;
const WIDGET = '[role=combobox], [aria-haspopup=true], [aria-haspopup=listbox]';
const LIST = '[role=listbox], [role=menu], [role=tree]';

export function hasOwnBox(element: Element): boolean {
  return isSeen(element) && element.getBoundingClientRect().width >= NARROWEST;
}

/** `start` and the boxes around it, as far as they are small and hold no field but `control`. */
function boxesAround(start: Element, control: Element, levels: number, tallest: number): Element[] {
  const isAnother = (field: Element) => !contains(control, field) && !contains(field, control) && hasOwnBox(field);
  const boxes = [start];
  for (const box of [...lineage(start)].slice(1, levels + 1)) {
    if (box.getBoundingClientRect().height > tallest || box === document.documentElement) break;
    if (queryAll(ENTRY_FIELD, box).some((field) => isAnother(field) && !closest(field, LIST))) break;
    boxes.push(box);
  }
  return boxes;
}

/** A background in the colour of `paper` draws nothing. */
function drawsFrame(box: Element, paper = NO_COLOUR): boolean {
  const paints = (style: CSSStyleDeclaration) =>
    (Number.parseFloat(style.borderBottomWidth) > 0 && style.borderBottomColor !== NO_COLOUR) ||
    style.boxShadow !== 'none' ||
    ![NO_COLOUR, paper].includes(style.backgroundColor);
  const isLaidOver = (style: CSSStyleDeclaration) => style.position === 'absolute' && paints(style);
  const { width } = box.getBoundingClientRect();
  return (
    paints(styleOf(box)) ||
    // A frame may trade its border for an outline while its field has the focus.
    (styleOf(box).outlineStyle !== 'none' && styleOf(box).outlineColor !== NO_COLOUR && !matches(box, ':focus')) ||
    [...box.children].some((part) => isLaidOver(styleOf(part)) && Math.abs(part.clientWidth - width) < NARROWEST) ||
    ['::before', '::after'].some((pseudo) => isLaidOver(getComputedStyle(box, pseudo)))
  );
}

/** The box that a person takes for the control: its own, or for a bare input or arrow the frame that is drawn around it. */
export function faceOf(control: Element): Element {
  const isInput = isNativeText(control);
  const isOwnFace = () =>
    isInput
      ? drawsFrame(control, backdropIn(parentOf(control)))
      : control.localName === 'input' || textsIn(control).length > 0;
  if (hasOwnBox(control) && isOwnFace()) return control;
  const boxes = boxesAround(control, control, LEVELS_TO_FACE, TALLEST_FACE).filter(hasOwnBox);
  const isFrame = (box: Element) => box !== document.body && (box.role === 'combobox' || drawsFrame(box));
  return boxes.find((box) => box !== control && isFrame(box)) ?? boxes[0] ?? control;
}

/** Also holds what belongs to the control from outside its frame, such as a row of tags below it. */
export function surroundingsOf(control: Element): Element {
  return boxesAround(faceOf(control), control, LEVELS_AROUND, TALLEST_SURROUNDINGS).at(-1) ?? control;
}

/** The lists that the control says it works. Some also name the box that shows their value. */
export function listsOf(control: Element): Element[] {
  const face = faceOf(control);
  const owners = new Set([control, face, ...queryAll('[aria-controls], [aria-owns]', face)]);
  return [...owners]
    .flatMap((owner) => [...referenced(owner, 'aria-controls'), ...referenced(owner, 'aria-owns')])
    .filter((list) => !contains(list, control) && list.role !== 'textbox');
}

/** The elements in `box` that show words of their own, with those words. */
export function textsIn(box: Element, skips: (part: Element) => boolean = () => false): [Element, string][] {
  const texts: [Element, string][] = [];
  const visit = (parent: Element) => {
    let own = '';
    const endRun = () => {
      if (/[\p{L}\p{N}\p{So}]/u.test(tidy(own)) && isSeen(parent) && !isIndentedAway(styleOf(parent)))
        texts.push([parent, tidy(own)]);
      own = '';
    };
    eachChild(parent, (child) => {
      if (isText(child)) own += child.data;
      if (!isElement(child)) return;
      endRun();
      if (styleOf(child).display !== 'none' && !matches(child, 'select, textarea') && !skips(child)) visit(child);
    });
    endRun();
  };
  visit(box);
  return texts;
}

/** What `box` shows, apart from the control's label and its list. */
export function shownIn(box: Element, control: Element): string[] {
  const lists = listsOf(control);
  const frame = box.getBoundingClientRect();
  const hangsOut = (part: Element) => {
    if (!/absolute|fixed/.test(styleOf(part).position) && !matches(part, ':popover-open')) return false;
    const { top, bottom } = part.getBoundingClientRect();
    return bottom > frame.bottom + NARROWEST || top < frame.top - NARROWEST;
  };
  const isForeign = (part: Element) =>
    !contains(part, control) && (lists.includes(part) || matches(part, 'label, legend') || hangsOut(part));
  const texts = textsIn(box, isForeign).map(([, text]) => text);
  const withoutName = texts.filter((text) => text !== control.ariaLabel);
  return withoutName.length > 0 ? withoutName : texts;
}

/** The texts on the closed control. Those that can be typed over are only included `withTyped`. */
export function shownBy(control: Element, withTyped: boolean): string[] {
  const face = faceOf(control);
  const inputs = [...new Set([control, ...queryAll('input', face)])].filter(isNativeText);
  const values = inputs.filter(
    (input) => (withTyped || input.readOnly) && input.type !== 'password' && hasOwnBox(input),
  );
  const texts = [...values.map((input) => tidy(input.value)), ...shownIn(face, control)];
  return [...new Set(texts)].filter(Boolean);
}

/** How often the texts give `name` as a value of its own: alone, in a list, after a caption or at the end of a path. */
export function timesShown(texts: string[], name: string): number {
  const letters = [...fold(name).replaceAll(' ', '')].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&'));
  if (letters.length === 0) return 0;
  // The parts of one name may be drawn as several texts.
  const pattern = `(?<=^|\\n|[,;:/>›] |、)${letters.join('\\s?')}(?=[,;]?(?:$|\\n)|[,;] |、| ?[×✕])`;
  return texts.map(fold).join('\n').match(new RegExp(pattern, 'gu'))?.length ?? 0;
}

/** The widget that a page draws in place of a select or input that it hides. */
export function standInFor(field: Element): Element | undefined {
  if (!matches(field, 'select, input:not([role])') || hasOwnBox(field)) return undefined;
  const next = field.nextElementSibling;
  const beside = next && matches(next, WIDGET) ? next : next?.querySelector(WIDGET);
  const near = field instanceof HTMLSelectElement ? [field.parentElement?.closest(WIDGET), beside] : [beside];
  const declared = near.find((widget) => widget && isSeen(faceOf(widget)));
  if (declared || !next || !(field instanceof HTMLSelectElement)) return declared ?? undefined;
  // One without a role gives itself away by showing the choice.
  const texts = shownIn(next, next);
  return texts.length <= field.selectedOptions.length && chosenLabels(field).some((label) => texts.includes(label))
    ? next
    : undefined;
}
