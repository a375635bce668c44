// One element's state and properties.
import type { FieldKind, Inspect, NodeState, Read } from '../../../protocol/inpage';
import { selectBehind } from '../act/backing-select';
import { faceOf, hasOwnBox, listsOf, shownBy, standInFor } from '../act/face';
import { chosenAmong, plainOptionsIn } from '../act/groups';
import { optionsIn, readOption, takesSeveral } from '../act/options';
import { tagsBeside, tagsInFace } from '../act/tags';
import { roleOf, TOGGLE_ROLES } from '../aria/role';
import { checkedState, isDisabled, isNativeToggle } from '../aria/state';
import { tidy } from '../dom/text';
import { closest, labelsOf, parentOf, queryAll } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { chosenLabels, fieldFor, isOptionGroup, kindOf, textIn } from '../fields';
import { describe, node, nodeOrSuccessor, register, targetInfo } from '../refs/registry';
import { Refused } from '../refusal';
import { isSensitive, MASK, maskedCopy } from '../secrets';
import { isPartlyDrawn } from './drawn-lines';

/** In pixels. */
const NARROWEST_TEXT = 16;

export function inspect({ node: id, as_is }: Inspect): NodeState {
  const element = as_is ? nodeOrSuccessor(id) : node(id);
  const { field, kind } = fieldAndKind(element);
  const checked = checkedState(field);
  const widget = isNativeToggle(field) ? boxFor(field) : (standInFor(field) ?? boxInside(field));
  const shown = choicesOf(field, kind);
  return {
    target: targetInfo(field),
    kind,
    visible: isSeen(element) || labelsOf(element).some(isSeen),
    enabled: !isDisabled(field),
    checked: checked === undefined ? null : checked === true,
    mixed: checked === 'mixed',
    multiple: (field instanceof HTMLSelectElement && field.multiple) || (shown.length > 1 && holdsSeveral(field)),
    value: kind === 'text' ? textIn(field).value : shown.join(', '),
    shown,
    stand_in: widget ? register(widget).id : null,
  };
}

function fieldAndKind(element: Element): { field: Element; kind: FieldKind } {
  if (element.localName !== 'select' && isOptionGroup(element)) return { field: element, kind: 'choice' };
  const field = fieldFor(element);
  // A widget with tags keeps its own list of them, and one that fetches its options has none in its hidden select.
  const isOnlyACopy =
    field instanceof HTMLSelectElement &&
    (field.multiple || [...field.options].every((option) => option.selected || !option.value));
  return { field, kind: isOnlyACopy && standInFor(field) ? 'choice' : kindOf(field) };
}

/** What takes the click for a checkbox or radio that is out of sight. */
function boxFor(toggle: Element): Element | undefined {
  if (hasOwnBox(toggle) || labelsOf(toggle).some(hasOwnBox)) return undefined;
  // A label that names no field may still be what the page listens to.
  const label = toggle.nextElementSibling;
  if (label instanceof HTMLLabelElement && !label.control && hasOwnBox(label)) return label;
  const face = toggle.getBoundingClientRect().width > 1 ? toggle : faceOf(toggle);
  return face === toggle || face === document.body ? undefined : face;
}

/** A tree's item or a row declares the state, but a click on its words may only select it. */
function boxInside(item: Element): Element | undefined {
  if (item.ariaChecked === null) return undefined;
  if (TOGGLE_ROLES.has(roleOf(item))) return knobOf(item);
  const isOwn = (box: Element) => closest(parentOf(box), '[aria-checked]') === item && hasOwnBox(box);
  return queryAll('[role=checkbox], input[type=checkbox]', item).find(isOwn);
}

/** A switch that leaves the keys to one part of it may leave it the clicks too. */
function knobOf(toggle: Element): Element | undefined {
  if (toggle.matches('[tabindex], button, input')) return undefined;
  const [only, other] = queryAll('[tabindex="0"]:not([role], a, button, input)', toggle).filter(hasOwnBox);
  return other ? undefined : only;
}

/** The chosen options, or what a closed dropdown shows of them. */
function choicesOf(field: Element, kind: FieldKind): string[] {
  if (field instanceof HTMLSelectElement) return chosenLabels(field);
  if (kind !== 'choice' && kind !== 'autocomplete') return [];
  if (isOptionGroup(field)) return chosenAmong(optionsIn(field)).map(labelOf);
  const shown = shownBy(field, true);
  return shown.length > 0 ? shown : tagsBeside(field);
}

/** Its texts are so many choices, and not one choice beside a caption. */
function holdsSeveral(field: Element): boolean {
  if (isOptionGroup(field) || selectBehind(field)?.multiple || listsOf(field).some(takesSeveral)) return true;
  return tagsInFace(field).length > 1 || tagsBeside(field).length > 1;
}

function labelOf(option: Element): string {
  return readOption(option).names[0] ?? '';
}

/** It opens a picker, or takes the focus as a field does and has no role that says otherwise. */
function isDrawnField(element: Element): boolean {
  const takesFocus = (part: Element) => part.matches('[tabindex="0"]') && !roleOf(part);
  return element.ariaHasPopup === 'dialog' || ([element, ...element.children].some(takesFocus) && !roleOf(element));
}

/** An input that is a sliver of its frame, in which the value is drawn. */
function onlyTakesKeys(field: Element): boolean {
  return (
    field.localName === 'input' && isRendered(field) && field.clientWidth < NARROWEST_TEXT && faceOf(field) !== field
  );
}

export function read({ node: id, what, name }: Read): string {
  if (what === 'title') return tidy(document.title);
  const element = id ? node(id) : document.documentElement;
  if (what === 'html') return maskedCopy(element).outerHTML;
  if (what === 'attr') {
    const value = element.getAttribute(name ?? '');
    if (value === null)
      throw new Refused('target_not_found', `${describe(element)} has no attribute ${JSON.stringify(name)}`);
    return name?.toLowerCase() === 'value' && isSensitive(element) ? MASK : value;
  }
  const { field, kind } = fieldAndKind(element);
  if (kind === 'other' && field.ariaValueNow === null) {
    const chosen = chosenAmong(plainOptionsIn(field)).map(labelOf);
    if (chosen.length > 0) return chosen.join(', ');
    if (isDrawnField(field)) return shownBy(field, true).join(', ');
    throw new Refused('not_actionable', `${describe(element)} has no value`);
  }
  const text = textIn(field);
  if (text.partial && isPartlyDrawn(field)) {
    const message = `${describe(field)} draws only the lines in view, and does not give its whole text. Scroll it, and read each part with snapshot`;
    throw new Refused('not_actionable', message);
  }
  const own = field instanceof HTMLSelectElement && !field.multiple ? field.value : text.value;
  const picksTags = () => field.ariaAutoComplete === 'list' && tagsInFace(field).length > 0;
  const isDrawn = kind === 'choice' || (!own && (kind === 'autocomplete' || onlyTakesKeys(field) || picksTags()));
  const value = isDrawn ? choicesOf(field, 'choice').join(', ') : own;
  return value && isSensitive(field) ? MASK : value;
}
