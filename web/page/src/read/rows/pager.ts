// The control that leads to a list's next rows.
import type { FindPager, Pager } from '../../../../protocol/inpage';
import { isControl } from '../../aria/role';
import { isDisabled } from '../../aria/state';
import { childrenOf, closest, lineage, matches, queryAll } from '../../dom/tree';
import { isSeen, styleOf } from '../../dom/visibility';
import { takesPointer } from '../../hints';
import { meaningOf, node, register } from '../../refs/registry';
import { isInRows } from '.';

/** Only for telling the user that there may be more. Nothing is pressed because of its name. */
const ONWARD = /^\W*((go to )?next( page| \d+)?|(load|show) more|older( \d+)?|下一页|加载更多)\W*$/iu;

export function findPager({ node: id }: FindPager): Pager | null {
  const isOnward = (control: Element) => matches(control, '[rel~=next]') || ONWARD.test(meaningOf(control).name);
  const isPager = (control: Element) => isOnward(control) && isUsable(control) && !isInRows(control);
  const element = id ? node(id) : queryAll('a[href], button, [role=button]').find(isPager);
  // A record whose title happens to say "next" turns no page.
  if (!element || isInRows(element)) return null;
  return { node: register(element).id, name: meaningOf(element).name, is_usable: isUsable(element) };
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
