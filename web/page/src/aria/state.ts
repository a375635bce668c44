import { closest } from '../dom/tree';
import { ariaState, treeAnswer } from './from-tree';
import { roleOf, TOGGLE_ROLES } from './role';

export function isDisabled(element: Element): boolean {
  if (element.matches(':disabled') || ariaState(element, 'disabled') === 'true') return true;
  const root = element.getRootNode();
  return element.closest('[aria-disabled="true"]') !== null || (root instanceof ShadowRoot && isDisabled(root.host));
}

export function isInert(element: Element): boolean {
  return closest(element, '[inert]') !== undefined;
}

export function isReadOnly(element: Element): boolean {
  const native = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return (native && element.readOnly) || ariaState(element, 'readonly') === 'true';
}

export function isNativeToggle(element: Element): element is HTMLInputElement & { type: 'checkbox' | 'radio' } {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
}

/** Undefined for what cannot be ticked. */
export function checkedState(element: Element): boolean | 'mixed' | undefined {
  // A drawn switch may cancel its own input's click, and say the truth only in ARIA.
  const isDrawn = element.ariaChecked !== null && element.role === 'switch' && element.clientWidth === 0;
  if (isNativeToggle(element) && !isDrawn)
    return element.indeterminate || element.ariaChecked === 'mixed' ? 'mixed' : element.checked;
  const state = ariaState(element, 'checked') ?? ariaState(element, 'pressed');
  if (state === null) return TOGGLE_ROLES.has(roleOf(element)) ? false : undefined;
  return state === 'mixed' ? state : state === 'true';
}

function expandedState(element: Element): boolean | undefined {
  if (element.localName === 'summary') return element.parentElement?.hasAttribute('open');
  const state = ariaState(element, 'expanded');
  if (state === 'true' || state === 'false') return state === 'true';
  return element instanceof HTMLButtonElement ? element.popoverTargetElement?.matches(':popover-open') : undefined;
}

/** The states worth a word in the view. Defaults go unsaid. */
export function stateWords(element: Element, role: string): string[] {
  // Most links have no state at all, and long pages have thousands.
  if (
    role === 'link' &&
    !treeAnswer(element) &&
    !element.matches('[aria-expanded], [aria-selected], [aria-current], [aria-disabled]')
  )
    return [];
  const checked = role === 'link' ? undefined : checkedState(element);
  const expanded = expandedState(element);
  const states = [
    checked === 'mixed'
      ? 'mixed'
      : checked && (TOGGLE_ROLES.has(role) || element.ariaChecked !== null ? 'checked' : 'pressed'),
    expanded !== undefined && (expanded ? 'expanded' : 'collapsed'),
    ariaState(element, 'selected') === 'true' && 'selected',
    (element.ariaCurrent ?? 'false') !== 'false' && 'current',
    isDisabled(element) && 'disabled',
  ];
  if (role !== 'link' && role !== 'button') {
    states.push(
      isReadOnly(element) && 'readonly',
      (element.hasAttribute('required') || ariaState(element, 'required') === 'true') && 'required',
      (!/^(false)?$/.test(ariaState(element, 'invalid') ?? '') || element.matches(':user-invalid')) && 'invalid',
    );
  }
  return states.filter((state) => typeof state === 'string');
}
