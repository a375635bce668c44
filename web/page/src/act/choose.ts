// Sets a native select.
import type { Choose, Chosen } from '../../../protocol/inpage';
import { clip, listSome, quote, tidy } from '../dom/text';
import { isRendered } from '../dom/visibility';
import { fieldFor } from '../fields';
import { describe, node } from '../refs/registry';
import { notYet, Refused } from '../refusal';
import { announceChange } from './announce';
import { type Labelled, likeliestFirst, named, uniqueName, withGroup } from './labels';
import { requireEnabled, requireReachable } from './obstacles';

const OPTIONS_LISTED = 15;

interface NativeOption extends Labelled {
  element: HTMLOptionElement;
}

export function choose({ node: id, labels, exact }: Choose): Chosen {
  const select = fieldFor(node(id));
  if (!(select instanceof HTMLSelectElement))
    throw new Refused('not_actionable', `${describe(select)} is not a dropdown`);
  // A widget often hides the real select and stands next to it.
  const widget = isRendered(select)
    ? select
    : [select.nextElementSibling, select.parentElement].find((box) => box && isRendered(box));
  requireEnabled(select);
  requireReachable(select, widget ?? select);
  if (labels.length > 1 && !select.multiple)
    throw new Refused('value_rejected', `${describe(select)} takes one option only`);
  const options = [...select.options].map((element) => ({
    element,
    names: [tidy(element.label)],
    group: tidy(element.closest('optgroup')?.label ?? ''),
  }));
  const wanted = labels.map((label) => optionFor(select, options, label, exact));
  const chosen = options.filter((option) => wanted.includes(option));
  const dropped = options.filter((option) => option.element.selected && !chosen.includes(option));
  const changed = dropped.length > 0 || chosen.some(({ element }) => !element.selected);
  select.focus();
  if (changed) {
    select.selectedIndex = -1;
    for (const { element } of chosen) element.selected = true;
    announceChange(select);
  }
  const labelOf = ({ element }: NativeOption) => tidy(element.label);
  return {
    labels: chosen.map(labelOf),
    names: chosen.map((option) => uniqueName(option, options)),
    dropped: select.multiple ? dropped.map(labelOf) : [],
    changed,
  };
}

function optionFor(select: Element, options: NativeOption[], label: string, exact: boolean): NativeOption {
  const byLabel = options.filter(({ names }) => names[0] === label);
  const byValue = options.filter(({ element }) => element.value === label);
  const all = [byLabel, byValue].find((some) => some.length > 0) ?? named(options, label, exact);
  const enabled = all.filter(({ element }) => !element.matches(':disabled'));
  const first = enabled.find(({ element }) => element.selected) ?? enabled[0];
  if (!first) {
    if (all.length > 0) throw notYet('no_such_option', `${quote(label)} is disabled in ${describe(select)}`);
    const names = likeliestFirst(options, label).map((name) => quote(clip(name, 60)));
    const listed = listSome(names, OPTIONS_LISTED);
    throw notYet(
      'no_such_option',
      `${describe(select)} has no option ${quote(label)}. It has${listed ? `: ${listed}` : ' none'}`,
    );
  }
  // A list of countries repeats the likely ones at its top.
  if (enabled.every(({ element }) => element.value === first.element.value)) return first;
  const each = enabled.map((option) => `${quote(withGroup(option))} (value ${quote(option.element.value)})`);
  throw new Refused(
    'ambiguous_target',
    `${quote(label)} fits several options of ${describe(select)}. Name one of: ${listSome(each, OPTIONS_LISTED)}`,
  );
}
