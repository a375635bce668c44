// Where to rest the pointer so that a control which shows only on hover appears.
import type { Point } from '../../../protocol/inpage';
import { contains, lineage, parentOf } from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { Search } from './search';

let tried = new WeakSet<Element>();
let hasTried = false;

export function forgetHovers(): void {
  tried = new WeakSet();
  hasTried = false;
}

export function hasHovered(): boolean {
  return hasTried;
}

function isShown(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && isSeen(element) && getComputedStyle(element).pointerEvents !== 'none';
}

/** The nearest box around it that is on show, and then what stands just before it in that box, as a menu's title does. */
function triggersOf(element: Element): Element[] {
  const branch = [...lineage(element)].find((part) => {
    const parent = parentOf(part);
    return parent !== null && isShown(parent);
  });
  const around = branch && parentOf(branch);
  if (!around) return [];
  const isPage = contains(around, document.body) || around.clientHeight > innerHeight;
  const before = isShown(branch) ? null : branch.previousElementSibling;
  return [
    ...(isPage ? [] : [around]),
    ...(before && isShown(before) && before.clientHeight < innerHeight ? [before] : []),
  ];
}

/** Each place is given once. */
export function nextHoverPoint(element: Element): Point | undefined {
  for (const trigger of triggersOf(element)) {
    if (tried.has(trigger)) continue;
    tried.add(trigger);
    const point = new Search(trigger, [trigger], { anyPart: true }).findOrScroll();
    hasTried ||= point !== undefined;
    if (point) return point;
  }
  return undefined;
}
