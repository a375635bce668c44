// One element's state and properties.
import type { FieldKind, Inspect, NodeState, Read } from '../../../protocol/inpage';
import { roleOf } from '../aria/role';
import { checkedState, isDisabled } from '../aria/state';
import { tidy } from '../dom/text';
import { contains, labelsOf, lineage, queryAll } from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { chosenLabels, fieldFor, isNativeText, kindOf, textIn } from '../fields';
import { describe, node, nodeOrSuccessor, register, targetInfo } from '../refs/registry';
import { Refused } from '../refusal';
import { isSensitive, MASK, maskedCopy } from '../secrets';
import { isPartlyDrawn } from './drawn-lines';

/** A dropdown's value is often drawn beside its input, in a box about this high. */
const TALLEST_WIDGET = 120;
const WIDGET = '[role=combobox], [aria-haspopup=true], [aria-haspopup=listbox]';

export function inspect({ node: id, as_is }: Inspect): NodeState {
  const element = as_is ? nodeOrSuccessor(id) : node(id);
  const isRadioGroup = element.querySelectorAll('input[type=radio], [role=radio]').length > 1;
  const field = isRadioGroup ? element : fieldFor(element);
  const checked = checkedState(field);
  const widget = standInFor(field);
  const kind = isRadioGroup ? 'choice' : kindOf(field);
  const shown = shownBy(field);
  return {
    target: targetInfo(field),
    kind,
    visible: isSeen(element) || labelsOf(element).some(isSeen),
    enabled: !isDisabled(field),
    checked: checked === undefined ? null : checked === true,
    mixed: checked === 'mixed',
    multiple: field instanceof HTMLSelectElement && field.multiple,
    value: heldBy(field, kind, shown),
    shown,
    stand_in: widget ? register(widget).id : null,
  };
}

function heldBy(field: Element, kind: FieldKind, shown: string[]): string {
  if (isNativeText(field) || kind === 'text' || kind === 'native_select') return textIn(field).value;
  // An open dropdown shows its whole list.
  return kind === 'choice' && field.ariaExpanded !== 'true' ? shown.join(', ') : '';
}

function standInFor(field: Element): Element | undefined {
  if (!(field instanceof HTMLSelectElement) || isSeen(field)) return undefined;
  const next = field.nextElementSibling;
  const near = [field.parentElement?.closest(WIDGET), next?.matches(WIDGET) ? next : next?.querySelector(WIDGET)];
  return near.find((widget) => widget && isSeen(widget)) ?? undefined;
}

function shownBy(field: Element): string[] {
  if (field instanceof HTMLSelectElement) return chosenLabels(field);
  if ((kindOf(field) === 'choice' && field.role !== 'combobox') || field.querySelector('[type=radio]')) {
    const chosen = queryAll(':checked, [aria-selected=true], [aria-checked=true]').filter((option) =>
      contains(field, option),
    );
    if (chosen.length > 0) return chosen.map((option) => targetInfo(option).name);
    if (/^(listbox|radiogroup|group)$/.test(roleOf(field)) || field.querySelector('[type=radio]')) return [];
  }
  const boxes = [...lineage(field)]
    .slice(0, isNativeText(field) ? 4 : 1)
    .filter((box) => box.clientHeight < TALLEST_WIDGET);
  // A transparent select inside the widget would lend it the text of every option.
  const drawn = boxes.map((box) =>
    box instanceof HTMLElement ? tidy(box.innerText.replace(box.querySelector('select')?.innerText ?? '', '')) : '',
  );
  const values = [field, ...field.querySelectorAll('input')].filter(isNativeText).map((input) => input.value);
  return [...values, ...drawn].filter(Boolean);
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
  const field = fieldFor(element);
  if (kindOf(field) === 'other' && field.ariaValueNow === null)
    throw new Refused('not_actionable', `${describe(element)} has no value`);
  const text = textIn(field);
  if (text.partial && isPartlyDrawn(field)) {
    const message = `${describe(field)} draws only the lines in view, and does not give its whole text. Scroll it, and read each part with snapshot`;
    throw new Refused('not_actionable', message);
  }
  const value = field instanceof HTMLSelectElement && !field.multiple ? field.value : text.value;
  return value && isSensitive(field) ? MASK : value;
}
