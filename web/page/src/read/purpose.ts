// What a step would reach, for comparing with what the user was asked about.
import type { FoundFocus } from '../../../protocol/inpage';
import { closest, focused, isFrame } from '../dom/tree';
import { register } from '../refs/registry';

/** The address of the element's document, and those that pressing it may lead to. */
export function destination(element: Element): string[] {
  const isField = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  const form = isField ? element.form : closest(element, 'form');
  return [
    location.href,
    document.baseURI,
    closest(element, 'a[href], area[href]')?.getAttribute('href') ?? '',
    element.getAttribute('formaction') ?? form?.getAttribute('action') ?? '',
  ];
}

export function findFocus(): FoundFocus {
  const element = focused() ?? document.documentElement;
  return { node: register(element).id, is_frame: isFrame(element) };
}
