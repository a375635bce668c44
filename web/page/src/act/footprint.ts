import type { Footprint } from '../../../protocol/inpage';
import { queryAll } from '../dom/tree';
import { nodeAsIs } from '../refs/registry';

/** Where it is, and how many elements the page has: a drag may only draw a line between two things. */
export function footprint({ node, with_markup }: Footprint): string {
  const element = nodeAsIs(node);
  const { x, y, width, height } = element.getBoundingClientRect();
  const box = [x + scrollX, y + scrollY, width, height].map(Math.round);
  return [...box, queryAll('*').length, with_markup ? element.outerHTML : ''].join();
}
