// The control that leads to a list's next rows.
import type { FindPager, Pager } from '../../../../protocol/inpage';
import { isControl } from '../../aria/role';
import { isDisabled } from '../../aria/state';
import { childrenOf, closest, lineage, matches, parentOf, queryAll } from '../../dom/tree';
import { isSeen, styleOf } from '../../dom/visibility';
import { takesPointer } from '../../hints';
import { meaningOf, node, register } from '../../refs/registry';
import { isInRows, lastRows } from '.';
import { isHere, isNumber, PRESSABLE, pageInStrip } from './page-number';
import { BACK, ONWARD } from './pager-names';
import { belongsTo } from './position';

/** In pixels. */
const NEAR_ROWS = 150;

export function findPager({ node: id }: FindPager): Pager | null {
  const element = id ? node(id) : wayOnward();
  // A record whose title happens to say "next" turns no page.
  if (!element || isInRows(element)) return null;
  return {
    node: register(element).id,
    name: meaningOf(element).name,
    is_usable: isUsable(element),
    leads_back: hasWayBack(element),
  };
}

function wayOnward(): Element | undefined {
  const isOwn = belongsTo(lastRows());
  const isOfPager = (part: Element) => !isInRows(part) && isOwn(part);
  const first = (leadsOn: (control: Element) => boolean) =>
    queryAll(PRESSABLE).find((control) => leadsOn(control) && isUsable(control) && isOfPager(control));
  const page = pageInStrip(isOfPager);
  const isNextNumber = (control: Element) =>
    page !== undefined && isNumber(control) && Number(control.textContent) === page.current + 1;
  return first(saysOnward) ?? first((control) => isNextNumber(control) || addressesNextPage(control));
}

function saysOnward(control: Element): boolean {
  return matches(control, '[rel~=next]') || ONWARD.test(meaningOf(control).name) || isArrow(control, /\bnext\b/);
}

/** A nameless arrow just above or below the rows, known by what its author called it. */
function isArrow(control: Element, called: RegExp): boolean {
  if (!called.test(control.getAttribute('class') ?? '') || meaningOf(control).name) return false;
  const rows = lastRows();
  const { top } = control.getBoundingClientRect();
  return [rows[0], rows.at(-1)].some((row) => row && Math.abs(row.getBoundingClientRect().top - top) < NEAR_ROWS);
}

/** The pager has switched off its way onward, and not its way back. */
export function isAtEndOfSeveral(): boolean {
  const isOwn = belongsTo(lastRows());
  return queryAll('button:disabled').some((next) => saysOnward(next) && isOwn(next) && hasWayBack(next));
}

function hasWayBack(onward: Element): boolean {
  const leadsBack = (other: Element) => BACK.test(meaningOf(other).name) || isArrow(other, /\bprev(ious)?\b/);
  // Each button may have a wrapper of its own, for its tooltip.
  const pager = closest(parentOf(onward), (box) => queryAll('button', box).length > 1);
  return (
    pager !== undefined &&
    queryAll('button', pager).some((other) => leadsBack(other) && isUsable(other) && !isInRows(other))
  );
}

function addressesNextPage(control: Element): boolean {
  if (!(control instanceof HTMLAnchorElement) || control.pathname !== location.pathname) return false;
  const [here, there] = [new URLSearchParams(location.search), new URLSearchParams(control.search)];
  const isPageKey = (key: string) => /^(p|pg|.*page.*)$/i.test(key);
  return [...there].some(([key, value]) => isPageKey(key) && Number(value) === Number(here.get(key) ?? 1) + 1);
}

/** On the last page it is hidden, switched off, plain text, or a link to the page itself. */
function isUsable(element: Element): boolean {
  if (!isSeen(element) || isDisabled(element) || styleOf(element).pointerEvents === 'none') return false;
  const link = closest(element, 'a[href]');
  if (link instanceof HTMLAnchorElement && isHere(link)) return false;
  const near = [...lineage(element)].slice(0, 3);
  const isPressable = (part: Element) => isControl(part) || takesPointer(part) || styleOf(part).cursor === 'pointer';
  return near.some(isPressable) || childrenOf(element).some(isPressable);
}
