// The control that leads to a list's next rows.
import type { FindPager, Pager } from '../../../../protocol/inpage';
import { isControl } from '../../aria/role';
import { isDisabled } from '../../aria/state';
import { childrenOf, closest, lineage, matches, queryAll } from '../../dom/tree';
import { isSeen, styleOf } from '../../dom/visibility';
import { takesPointer } from '../../hints';
import { meaningOf, node, register } from '../../refs/registry';
import { isInRows, lastRows } from '.';
import { belongsTo } from './position';

/** Only for telling the user that there may be more. Nothing is pressed because of its name. */
const ONWARD =
  /^(\W*((go to )?next( page| \d+)?|(load|show)( \d+)? more( \w+)?|older( \w+)?|weiter|suivant|siguiente|下一页|加载更多)\W*|[›»→>])$/iu;
/** In pixels. */
const NEAR_ROWS = 150;

export function findPager({ node: id }: FindPager): Pager | null {
  const isOwn = id ? undefined : belongsTo(lastRows());
  const first = (isOnward: (control: Element) => boolean) =>
    queryAll('a[href], button, [role=button]').find(
      (it) => isOnward(it) && isUsable(it) && !isInRows(it) && isOwn?.(it),
    );
  const element = id ? node(id) : (first(saysOnward) ?? first(leadsToNextNumber));
  // A record whose title happens to say "next" turns no page.
  if (!element || isInRows(element)) return null;
  return { node: register(element).id, name: meaningOf(element).name, is_usable: isUsable(element) };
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
  const leadsBack = (other: Element) =>
    /^\W*prev(ious)?( page)?$/i.test(meaningOf(other).name) || isArrow(other, /\bprev(ious)?\b/);
  const isOwn = belongsTo(lastRows());
  return queryAll('button:disabled').some(
    (next) => saysOnward(next) && isOwn(next) && queryAll('button:enabled', next.parentElement ?? next).some(leadsBack),
  );
}

/** It is the number after the current page's, by its name or in its address. */
function leadsToNextNumber(control: Element): boolean {
  const { name } = meaningOf(control);
  if (/^\d+$/.test(name)) {
    const isBefore = (current: Element) => Number(current.textContent) + 1 === Number(name);
    if ([...lineage(control)].slice(1, 4).some((around) => queryAll('[aria-current]', around).some(isBefore)))
      return true;
  }
  if (!(control instanceof HTMLAnchorElement) || control.pathname !== location.pathname) return false;
  const [here, there] = [new URLSearchParams(location.search), new URLSearchParams(control.search)];
  const isPageKey = (key: string) => /^(p|pg|.*page.*)$/i.test(key);
  return [...there].some(([key, value]) => isPageKey(key) && Number(value) === Number(here.get(key) ?? 1) + 1);
}

/** On the last page it is hidden, switched off, plain text, or a link to the page itself. */
function isUsable(element: Element): boolean {
  if (!isSeen(element) || isDisabled(element) || styleOf(element).pointerEvents === 'none') return false;
  const link = closest(element, 'a[href]');
  if (link instanceof HTMLAnchorElement && link.href === location.href && !/^#?$/.test(link.getAttribute('href') ?? ''))
    return false;
  const near = [...lineage(element)].slice(0, 3);
  const isPressable = (part: Element) => isControl(part) || takesPointer(part) || styleOf(part).cursor === 'pointer';
  return near.some(isPressable) || childrenOf(element).some(isPressable);
}
