// Many forms only put a field's label next to it: before most fields, and after a box to tick.
import { standInFor } from '../act/face';
import { nameOf } from '../aria/name';
import { isDisabled } from '../aria/state';
import { fold } from '../dom/text';
import { closest, contains, labelsOf, matches, precedes, referenced } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { isNativeText, kindOf, outermostField } from '../fields';

/** The fields, of those that are shown, which these words stand for. */
export function fieldsBeside(labels: Element[], shown: Element[]): Element[] {
  const fields = shown.toSorted((a, b) => (precedes(a, b) ? -1 : 1));
  return labels.flatMap((label) => {
    const own = fieldOfLabel(label.closest('label'), fields);
    if (own && isSeen(label)) return own;
    // A dropdown may carry its label on its own face.
    const around = fields.find((field) => field.role === 'combobox' && contains(field, label));
    if (around) return around;
    const after = fieldAfter(label, fields);
    const isItsOwn = after && (contains(label, after) || (!isTickBox(after) && !isDisabled(after)));
    const before = isItsOwn ? undefined : tickBoxBefore(label, fields);
    const boxes = before && boxesMeant(label, before, after, fields);
    if (boxes || !after) return boxes ?? [];
    if (kindOf(after) === 'radio') return oneForRadios(fields.filter((other) => sameGroup(after, other)));
    return labelsOf(after).length === 0 ? outermostField(after) : [];
  });
}

/** Words that are in no element of their own, as in `Date: <input>`. A tick box may have its neighbour's before it. */
export function bareWordsBefore(field: Element): string {
  const before = field.previousSibling;
  return before instanceof Text && !isTickBox(field) && labelsOf(field).length === 0 ? before.data : '';
}

/** A widget may have hidden the label's own field. Text then goes into the one editor that is drawn beside that. */
function fieldOfLabel(label: HTMLLabelElement | null, fields: Element[]): Element | undefined {
  const own = label?.control ?? (label ? referenced(label, 'for')[0] : undefined);
  const isHiddenText = own && !isRendered(own) && (isNativeText(own) || matches(own, 'input[type=hidden]'));
  if (!isHiddenText || standInFor(own)) return label?.control ?? undefined;
  const beside = fields.filter((field) => kindOf(field) === 'text' && own.parentElement?.contains(field));
  const [editor] = beside;
  return editor && beside.length === 1 && !nameOf(editor, 'textbox') ? editor : (label?.control ?? undefined);
}

function fieldAfter(label: Element, fields: Element[]): Element | undefined {
  const field = fields.find((other) => precedes(label, other));
  // A word in a sentence is no label, unless the field is in that sentence too.
  const box = label.parentElement;
  const standsAlone = fold(box?.textContent ?? '') === fold(label.textContent ?? '');
  const isNear = field && (standsAlone ? box?.parentElement : box)?.contains(field);
  return field && isNear && !hasWordsBetween(label, field) ? field : undefined;
}

function tickBoxBefore(label: Element, fields: Element[]): Element | undefined {
  const box = fields.findLast((field) => precedes(field, label));
  if (!box || !isTickBox(box) || !isLevel(box, label) || hasWordsBetween(box, label)) return undefined;
  return labelsOf(box).some((own) => own.textContent?.trim()) || box.ariaLabel ? undefined : box;
}

/** Words between two boxes go by how their row ends. Undefined if it ends with a box, so that each has its words first. */
function boxesMeant(label: Element, before: Element, after: Element | undefined, fields: Element[]) {
  if (!after || !isTickBox(after) || !isLevel(after, label)) return [before];
  const last = fields.findLast((field) => isTickBox(field) && isLevel(field, label)) ?? after;
  const end = wordsAfter(last).next().value?.parentElement;
  if (!end || !isLevel(end, last)) return undefined;
  // Other words at its end may be a remark on the whole row.
  return end.localName === label.localName && end.className === label.className ? [before] : [before, after];
}

function isTickBox(field: Element): boolean {
  return /^(toggle|radio)$/.test(kindOf(field));
}

function isLevel(one: Element, other: Element): boolean {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return a.top < b.bottom && b.top < a.bottom;
}

function* wordsAfter(element: Element): Generator<Node, undefined> {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  walker.currentNode = element;
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    const owner = text.parentElement;
    if (owner && !element.contains(text) && /\p{L}/u.test(text.nodeValue ?? '') && isSeen(owner)) yield text;
  }
}

function hasWordsBetween(first: Element, second: Element): boolean {
  for (const words of wordsAfter(first)) {
    if (!labelsOf(second).some((own) => own.contains(words))) return precedes(words, second);
  }
  return false;
}

function sameGroup(radio: Element, other: Element): boolean {
  if (kindOf(other) !== 'radio') return false;
  // A script may keep them apart by itself, and give each a name of its own.
  const isAlone = document.getElementsByName(radio.getAttribute('name') ?? '').length === 1;
  const box = isAlone ? closest(radio, 'fieldset, [role=radiogroup]') : undefined;
  return box ? contains(box, other) : other.getAttribute('name') === radio.getAttribute('name');
}

/** A set of radios is one field: the box that holds them all. */
export function oneForRadios(fields: Element[]): Element[] {
  const [first] = fields;
  if (!first || fields.length === 1 || !fields.every((field) => sameGroup(first, field))) return fields;
  return [closest(first, (box) => fields.every((field) => contains(box, field))) ?? first];
}
