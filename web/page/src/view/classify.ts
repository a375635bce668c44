// What an element is to the view, where its role does not say.
import type { LineKind } from '../../../protocol/inpage';
import { LONGEST_NAME, nameOf } from '../aria/name';
import { isControlRole } from '../aria/role';
import { isNativeToggle } from '../aria/state';
import { fold, tidy } from '../dom/text';
import { isInkless, isRendered } from '../dom/visibility';
import { hasAnyHint, takesPointer } from '../hints';
import type { Scope } from './scope';

const NAVIGATION_ROLE = /^(navigation|banner|contentinfo|complementary|menubar)$/;
const NAVIGATION_NAME = /(^|[ _-])(nav|navbar|navigation|sidebar|footer)($|[ _-])/i;
const ERROR_NAME = /(^|[ _-])(errors?|errorbox|alert|danger|invalid-feedback)($|[ _-])/i;
const NATIVE_CONTROL = 'a[href], button, input, select, textarea';
const POINTER = /^(pointer|grab|move)$/;
const TEXT_TAGS = new Set(['span', 'code', 'em', 'strong', 'b', 'i', 'small', 'sub', 'sup', 'var', 'kbd', 'cite']);
const LIST = /^(ul|ol|dl|table|tbody|html|body)$/;
/** Taller than this, a box named "error" is a page about errors and not a message. */
const TALLEST_MESSAGE = 250;

/** Most of a long page is spans that only style their text. Knowing one early skips every other question about it. */
export function isPlainRun(element: Element, tag: string, style: CSSStyleDeclaration, outer: Scope): boolean {
  if (!TEXT_TAGS.has(tag) || !element.hasChildNodes() || hasAnyHint(element)) return false;
  const names = element.getAttributeNames();
  if (names.length > 1 || (names.length === 1 && names[0] !== 'class')) return false;
  const inPlace = style.opacity === '1' && style.visibility === 'visible' && style.position === 'static';
  return inPlace && POINTER.test(style.cursor) === outer.pointer;
}

export function kindOfRegion(element: Element, role: string, names: string, scope: Scope): LineKind | undefined {
  const small = scope.box.height < TALLEST_MESSAGE;
  if (role === 'alert' || ((role === 'status' || ERROR_NAME.test(names)) && small)) return 'alert';
  if (scope.kind === 'alert') return scope.kind;
  if (role === 'main' || role === 'article' || role === 'dialog') return undefined;
  if (NAVIGATION_ROLE.test(role) || (NAVIGATION_NAME.test(names) && element !== document.body)) return 'navigation';
  const tag = element.localName;
  const siteWide = (tag === 'header' || tag === 'footer') && !element.closest('main, article, section');
  return siteWide ? 'navigation' : scope.kind;
}

/** It has no control's role, yet a person could tell or find that it takes a click. */
export function isClickable(element: Element, pointer: boolean, outer: Scope): boolean {
  const tag = element.localName;
  if (
    LIST.test(tag) ||
    (element instanceof HTMLLabelElement && (element.control || !(pointer || takesPointer(element))))
  )
    return false;
  if (pointer && !outer.pointer) return !isMereWrapper(element);
  const listensForIt = tag === 'li' && element.parentElement !== null && takesPointer(element.parentElement);
  if (listensForIt && !element.querySelector(NATIVE_CONTROL)) return true;
  const listens = takesPointer(element);
  if (!listens && (outer.inControl || !mayTakeInput(element))) return false;
  if (tag === 'tr' || tag === 'li') return !isMereWrapper(element);
  // A large box that listens is handling the clicks of its children.
  return !element.querySelector(NATIVE_CONTROL) && (element.textContent ?? '').length < 2 * LONGEST_NAME;
}

function mayTakeInput(element: Element): boolean {
  if (!element.hasAttributes()) return false;
  if (element.getAttribute('draggable') === 'true' || element.getAttribute('tabindex') === '0') return true;
  return ['onmousedown', 'onpointerdown', 'onpointerup', 'ondblclick', 'ondrop', 'oncontextmenu'].some((name) =>
    element.hasAttribute(name),
  );
}

/** All its text belongs to one control inside it, whose ref will do. */
function isMereWrapper(element: Element): boolean {
  const inner = element.querySelector(NATIVE_CONTROL);
  return inner !== null && isRendered(inner) && tidy(inner.textContent ?? '') === tidy(element.textContent ?? '');
}

/** Which refs to show of a control that has no words but those of the controls inside it. */
export function nesting(
  role: string,
  inner: { element: Element; node: { role: string } }[],
): 'outer' | 'inner' | 'both' {
  const only = inner.length === 1 ? inner[0] : undefined;
  if (!isControlRole(role) || only?.node.role === role) return 'inner';
  return only?.node.role === 'link' ||
    (only?.node.role === 'generic' && role !== 'listbox') ||
    (role === 'combobox' && only?.element.matches('[readonly]'))
    ? 'outer'
    : 'both';
}

/** A wordless thing that takes no room, resizes something, or only draws the checkbox or radio beside it. */
export function isDecoration(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const beside = element.previousElementSibling;
  return (
    width === 0 ||
    getComputedStyle(element).cursor.endsWith('resize') ||
    height === 0 ||
    (beside !== null && isNativeToggle(beside)) ||
    Boolean(element.closest('label')?.control)
  );
}

/** A link that draws nothing at all. One that draws an icon keeps its unseen words as a label. */
export function isBlankLink(element: Element, role: string, scope: Scope): boolean {
  if (role !== 'link' || element.firstElementChild) return false;
  const style = getComputedStyle(element);
  const hasIcon = style.backgroundImage !== 'none' || getComputedStyle(element, '::before').content !== 'none';
  return !hasIcon && Boolean(element.textContent?.trim()) && isInkless(element, style, scope.backdrop);
}

export function showsPointer(element: Element, cursor: string): boolean {
  // On a list, the cursor is meant for each item.
  return POINTER.test(cursor) && !LIST.test(element.localName);
}

/** A checkbox or file input that is hidden and worked through its label, which stands in for it. */
export function controlBehind(label: HTMLLabelElement): Element | undefined {
  const { control } = label;
  return control && (isNativeToggle(control) || control.matches('[type=file]')) && !isRendered(control)
    ? control
    : undefined;
}

/** The control will show the label's words as its name. */
export function isEchoed(label: HTMLLabelElement): boolean {
  const { control } = label;
  if (!control || !(isRendered(control) || controlBehind(label)) || control.ariaHidden === 'true') return false;
  const name = nameOf(control, '');
  const overridden = control.hasAttribute('aria-label') || control.hasAttribute('aria-labelledby');
  return name.length < LONGEST_NAME && (!overridden || fold(label.innerText).startsWith(fold(name)));
}

export function isModal(element: Element, role: string): boolean {
  if (role !== 'dialog' && role !== 'alertdialog' && element.localName !== 'dialog')
    return element.ariaModal === 'true';
  return element.ariaModal === 'true' || element.matches(':modal');
}

/** A table that arranges a page, so its cells are read as blocks. */
export function isLayoutTable(table: Element): boolean {
  const role = table.getAttribute('role');
  return role === 'presentation' || role === 'none' || table.querySelector('table, h1, h2, h3, form, iframe') !== null;
}
