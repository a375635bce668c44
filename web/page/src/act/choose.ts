// Options of native selects and of custom dropdowns.
import type { Choose, FindOption, OptionSearch } from '../../../protocol/inpage';
import { OPTION_ROLES, roleOf } from '../aria/role';
import { checkedState, isDisabled } from '../aria/state';
import { clip, fold, listSome, quote, tidy } from '../dom/text';
import { closest, contains, focused, labelsOf, lineage, queryAll, referenced } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { fieldFor, isNativeText } from '../fields';
import { describe, meaningOf, node, nodeAsIs, register } from '../refs/registry';
import { notYet, Refused } from '../refusal';
import { announceChange } from './edit';
import { requireEnabled, requireReachable } from './obstacles';

const OPTION = 'input[type=radio], [role=option], [role^=menuitem], [role=treeitem], [role=radio]';
const OPTIONS_LISTED = 15;

/** The one candidate that the label names: exactly, else but for case, else by its first words. */
function pick<T>(candidates: T[], label: string, namesOf: (candidate: T) => string[], whole: boolean): T | undefined {
  const wanted = fold(label);
  const where = (test: (name: string) => boolean) => candidates.filter((candidate) => namesOf(candidate).some(test));
  const exact = where((name) => name === label.trim())[0] ?? where((name) => fold(name) === wanted)[0];
  if (exact || whole || !wanted) return exact;
  // "Paris" is "Paris, France", but "1" is not "1,000", nor "Guinea" "Guinea-Bissau".
  const partly = where((name) => {
    const words = fold(name).replace(/^[^\p{L}\p{N}]+ /u, '');
    return words.startsWith(wanted) && /^($|\(|[,:;.]? (?!\d{3}\b))/.test(words.slice(wanted.length));
  });
  return partly.length === 1 ? partly[0] : undefined;
}

/** Likely ones first, so that a long list still helps. */
function listOptions(names: string[], label: string): string[] {
  const stem = fold(label).slice(0, 3);
  const likely = (name: string) => Number(fold(name).includes(stem));
  return names
    .filter(Boolean)
    .toSorted((a, b) => likely(b) - likely(a))
    .map((name) => quote(clip(name, 60)));
}

export function choose({ node: id, labels, exact }: Choose): string[] {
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
  const options = [...select.options];
  const chosen = labels.map((label) => {
    const option =
      options.find((candidate) => tidy(candidate.label) === label) ??
      options.find((candidate) => candidate.value === label) ??
      pick(options, label, (candidate) => [tidy(candidate.label)], exact);
    if (option?.matches(':disabled'))
      throw notYet('no_such_option', `${quote(label)} is disabled in ${describe(select)}`);
    if (option) return option;
    const listed = listSome(
      listOptions(
        options.map((other) => tidy(other.label)),
        label,
      ),
      OPTIONS_LISTED,
    );
    throw notYet('no_such_option', `${describe(select)} has no option ${quote(label)}. It has: ${listed}`);
  });
  select.focus();
  if (options.some((option) => option.selected !== chosen.includes(option))) {
    select.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
    announceChange(select);
  }
  return options.filter((option) => chosen.includes(option)).map((option) => tidy(option.label));
}

/** What could be mistaken for an option because it was there before the list opened. */
let seenBefore = new WeakSet<Element>();

function isOffered(option: Element): boolean {
  return isSeen(option) || labelsOf(option).some(isSeen);
}

function textLeaves(): Element[] {
  const hasOwnText = (element: Element) =>
    [...element.childNodes].some((child) => child instanceof Text && child.data.trim());
  return queryAll('body *').filter((element) => hasOwnText(element) && element.checkVisibility());
}

export function findOption({ node: id, label, opened, exact }: FindOption): OptionSearch {
  const widget = opened ? nodeAsIs(id) : node(id);
  const owners = [widget, ...queryAll('[aria-controls], [aria-owns]', widget)];
  const lists = [
    widget,
    ...owners.flatMap((owner) => [...referenced(owner, 'aria-controls'), ...referenced(owner, 'aria-owns')]),
  ];
  let options = queryAll(OPTION).filter((option) => lists.some((list) => contains(list, option)) && isOffered(option));
  if (!opened) {
    // A closed widget may draw its current value as an option.
    if (widget.ariaExpanded === 'false') options = [];
    seenBefore = new WeakSet([...queryAll(OPTION), ...textLeaves()].filter(isSeen));
  } else if (options.length === 0) {
    const isNew = (element: Element) => !seenBefore.has(element) && isOffered(element);
    options = queryAll(OPTION).filter(isNew);
    if (options.length === 0) options = textLeaves().filter(isNew);
  }
  const namesOf = (option: Element) => [meaningOf(option).name, tidy(option.textContent ?? '')];
  const found = pick(options, label, namesOf, exact);
  if (found && isDisabled(found))
    throw new Refused('no_such_option', `${quote(label)} is disabled in ${describe(widget)}`);
  const target =
    found && (closest(found, (part) => OPTION_ROLES.has(roleOf(part)) && !contains(part, widget)) ?? found);
  const others = options.filter((option) => option !== found).map((option) => namesOf(option)[0] ?? '');
  const typing = focused();
  // In a single-choice list `aria-selected` often only follows the highlight.
  const multiple = target?.closest('[aria-multiselectable=true]');
  return {
    found: target ? register(target).id : null,
    name: found ? (namesOf(found)[0] ?? label) : label,
    filter: opened && typing && isNativeText(typing) && !typing.readOnly ? register(typing).id : null,
    selected:
      target !== undefined && (checkedState(target) === true || (Boolean(multiple) && target.ariaSelected === 'true')),
    options: listOptions(others, label),
    scrolled: !found && scrollOn(options.at(-1)),
  };
}

/** A virtual list holds only the options in view. */
function scrollOn(lastOption: Element | undefined): boolean {
  for (const box of lineage(lastOption ?? null)) {
    if (box === document.body) break;
    if (box.scrollHeight <= box.clientHeight + 1 || !/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
    const drawnTo = (lastOption?.getBoundingClientRect().bottom ?? 0) - box.getBoundingClientRect().top;
    const before = box.scrollTop;
    box.scrollBy({ top: Math.max(drawnTo - 20, box.clientHeight / 2), behavior: 'instant' });
    return box.scrollTop > before;
  }
  return false;
}
