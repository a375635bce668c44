import { closest } from '../dom/tree';
import { roleOf, TOGGLE_ROLES } from './role';

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled="true"]') !== null;
}

export function isInert(element: Element): boolean {
  return closest(element, '[inert]') !== undefined;
}

export function isReadOnly(element: Element): boolean {
  const native = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return (native && element.readOnly) || element.ariaReadOnly === 'true';
}

export function isNativeToggle(element: Element): element is HTMLInputElement & { type: 'checkbox' | 'radio' } {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
}

/** Undefined for what cannot be ticked. */
export function checkedState(element: Element): boolean | 'mixed' | undefined {
  // A drawn switch may cancel its own input's click, and say the truth only in ARIA.
  const isDrawn = element.ariaChecked !== null && element.role === 'switch' && element.clientWidth === 0;
  if (isNativeToggle(element) && !isDrawn) return element.indeterminate ? 'mixed' : element.checked;
  const state = element.ariaChecked ?? element.ariaPressed;
  if (state === null) return TOGGLE_ROLES.has(roleOf(element)) ? false : undefined;
  return state === 'mixed' ? state : state === 'true';
}

function expandedState(element: Element): boolean | undefined {
  if (element.localName === 'summary') return element.parentElement?.hasAttribute('open');
  return element.ariaExpanded === null ? undefined : element.ariaExpanded === 'true';
}

/** The states worth a word in the view. Defaults go unsaid. */
export function stateWords(element: Element, role: string): string[] {
  // Most links have no state at all, and long pages have thousands.
  if (role === 'link' && !element.matches('[aria-expanded], [aria-selected], [aria-current], [aria-disabled]'))
    return [];
  const checked = role === 'link' ? undefined : checkedState(element);
  const expanded = expandedState(element);
  const states = [
    checked === 'mixed' ? 'mixed' : checked && (TOGGLE_ROLES.has(role) ? 'checked' : 'pressed'),
    expanded !== undefined && (expanded ? 'expanded' : 'collapsed'),
    element.ariaSelected === 'true' && 'selected',
    (element.ariaCurrent ?? 'false') !== 'false' && 'current',
    isDisabled(element) && 'disabled',
  ];
  if (role !== 'link' && role !== 'button') {
    states.push(
      isReadOnly(element) && 'readonly',
      (element.hasAttribute('required') || element.ariaRequired === 'true') && 'required',
      (element.ariaInvalid === 'true' || element.matches(':user-invalid')) && 'invalid',
    );
  }
  return states.filter((state) => typeof state === 'string');
}
