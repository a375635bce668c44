// What an element is to the view, where its role does not say.
import { LONGEST_NAME, nameOf } from '../aria/name';
import { isControlRole } from '../aria/role';
import { isNativeToggle } from '../aria/state';
import { isInkless } from '../dom/ink';
import { squeeze, tidy } from '../dom/text';
import { matches } from '../dom/tree';
import { isRendered, isSeen } from '../dom/visibility';
import { CODE_LINE } from '../fields';
import { hasAnyHint, takesPointer } from '../hints';
import type { Subject } from './control-text';
import { touches } from './region';
import type { Scope } from './scope';

const NATIVE_CONTROL = 'a[href], button, input, select, textarea';
const MAY_TAKE_INPUT =
  'a[href], button, [draggable=true], [tabindex="0"], [onmousedown], [onpointerdown], [onpointerup], [ondblclick], [ondrop], [oncontextmenu]';
const GROUP_ROLE = /^(toolbar|tablist|menu|menubar|tree|list|group|region|main|navigation|complementary)$/;
const POINTER = /^(pointer|grab|move)$/;
const TEXT_TAGS = new Set(['span', 'code', 'em', 'strong', 'b', 'i', 'small', 'sub', 'sup', 'var', 'kbd', 'cite']);
const LIST = /^(ul|ol|dl|table|tbody|html|body)$/;
/** Of the strip by which a column is resized, in pixels. */
const WIDEST_EDGE = 8;

/** Most of a long page is spans that only style their text. Knowing one early skips every other question about it. */
export function isPlainRun(element: Element, tag: string, style: CSSStyleDeclaration, outer: Scope): boolean {
  if (!TEXT_TAGS.has(tag) || !element.hasChildNodes() || hasAnyHint(element)) return false;
  const names = element.getAttributeNames();
  if (names.length > 1 || (names.length === 1 && names[0] !== 'class')) return false;
  const inPlace = style.opacity === '1' && style.visibility === 'visible' && style.position === 'static';
  const isStruck = names.length > 0 && style.textDecorationLine.includes('line-through');
  return inPlace && !isStruck && POINTER.test(style.cursor) === outer.pointer;
}

/** The class of a span that has only that and its text. */
export function tokenKind(element: Element): string | undefined {
  if (element.localName !== 'span' || element.firstElementChild || hasAnyHint(element)) return undefined;
  const names = element.getAttributeNames();
  return names.length === 1 && names[0] === 'class' ? element.className : undefined;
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
  const listensForIt =
    tag === 'li' &&
    element.ariaHidden !== 'true' &&
    element.parentElement !== null &&
    takesPointer(element.parentElement);
  if (listensForIt && !element.querySelector(NATIVE_CONTROL)) return true;
  const listens = takesPointer(element);
  if (!listens && (outer.inControl || !element.hasAttributes() || !matches(element, MAY_TAKE_INPUT))) return false;
  if (tag === 'tr' || tag === 'li') return !isMereWrapper(element);
  // A large box that listens is handling the clicks of its children.
  return !element.querySelector(NATIVE_CONTROL) && (element.textContent ?? '').length < 2 * LONGEST_NAME;
}

/** All its text belongs to one control inside it, whose ref will do. */
function isMereWrapper(element: Element): boolean {
  const inner = element.querySelector(NATIVE_CONTROL);
  return inner !== null && isRendered(inner) && tidy(inner.textContent ?? '') === tidy(element.textContent ?? '');
}

/** Which refs to show of a control that has no words but those of the controls inside it. */
export function nesting({ element, node }: Subject, inner: Subject[]): 'outer' | 'inner' | 'both' {
  const { role, name } = node;
  const only = inner.length === 1 ? inner[0] : undefined;
  const isLabelled = element.hasAttribute('aria-label') && role !== 'combobox';
  if (!isControlRole(role)) {
    const addsName = isLabelled && !GROUP_ROLE.test(role) && only?.node.name !== name;
    return addsName || (role === 'row' && element.ariaSelected === 'true') ? 'both' : 'inner';
  }
  const isOnlyItsFace = only?.node.role === 'generic' && role !== 'listbox';
  if (isLabelled && only?.node.name !== name) return isOnlyItsFace && only.node.name === '' ? 'outer' : 'both';
  if (only?.node.role === role) return 'inner';
  const isItsInput = role === 'combobox' && only?.element.matches('[readonly]');
  return isOnlyItsFace || isItsInput || only?.node.role === 'link' ? 'outer' : 'both';
}

/** A wordless shape of a drawing. In a labelled group that takes the pointer, it is the group's own body. */
export function isBareShape({ element, node }: Subject): boolean {
  if (!(element instanceof SVGElement) || node.role !== 'generic' || node.name !== '') return false;
  const group = element.parentElement?.getBoundingClientRect();
  const { width, height } = element.getBoundingClientRect();
  return group !== undefined && width * height > 0.4 * group.width * group.height;
}

/** A wordless thing that takes no room, resizes something, or only draws the checkbox or radio beside it. */
export function isDecoration(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const beside = element.previousElementSibling;
  const isColumnEdge = width <= WIDEST_EDGE && height > 2 * width && element.parentElement?.role === 'row';
  return (
    width === 0 ||
    isColumnEdge ||
    getComputedStyle(element).cursor.endsWith('resize') ||
    height === 0 ||
    (beside !== null && isNativeToggle(beside)) ||
    Boolean(element.closest('label')?.control)
  );
}

/** A link that draws nothing at all. One that draws an icon keeps its unseen words as a label. */
export function isBlankLink(element: Element, role: string, scope: Scope): boolean {
  if (role !== 'link' || element.firstElementChild) return false;
  if (scope.content === 'drawn' && !touches(element.getBoundingClientRect(), scope.region.reach)) return true;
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
  return control && isWorkedByLabel(control) && !isRendered(control) ? control : undefined;
}

/** A checkbox or slider that is kept for screen readers in a box of one pixel, inside the box that is drawn for it. */
export function isDrawnByItsWrapper(control: Element): boolean {
  const holder = control.parentElement;
  if (!holder?.parentElement || !(isNativeToggle(control) || matches(control, 'input[type=range]'))) return false;
  return holder.clientWidth <= 1 && holder.clientHeight <= 1 && isSeen(holder.parentElement);
}

function isWorkedByLabel(control: Element): boolean {
  return isNativeToggle(control) || control.matches('[type=file]');
}

/** The name that the label's control will show, as `squeeze` gives it. */
export function echoOf({ control }: HTMLLabelElement): string | undefined {
  const isListed = control && (isRendered(control) || isWorkedByLabel(control)) && control.ariaHidden !== 'true';
  return isListed ? squeeze(nameOf(control, '')) : undefined;
}

export function isDialog(element: Element, role: string): boolean {
  return role === 'dialog' || role === 'alertdialog' || element.localName === 'dialog' || element.ariaModal === 'true';
}

/** A style sheet can show the content of one that is not open. */
export function isClosedDetails(details: Element): boolean {
  return (
    !details.hasAttribute('open') && getComputedStyle(details, '::details-content').contentVisibility !== 'visible'
  );
}

/** Inside a code editor: what its field's value gives already, or its gutter. */
export function isEditorText(element: Element, input: Element): boolean {
  if (element === input || element.ariaHidden === 'true' || matches(element, CODE_LINE)) return true;
  // Some editors keep a line's number beside the line.
  return element.lastElementChild !== null && matches(element.lastElementChild, CODE_LINE);
}

/** A table that arranges a page, so its cells are read as blocks. */
export function isLayoutTable(table: Element): boolean {
  const role = table.getAttribute('role');
  if (role === 'presentation' || role === 'none') return true;
  return table.querySelector('table, h1, h2, h3, form, iframe') !== null && !namesItsColumns(table);
}

/** A table of records may well have a form in each row, or a table for its pager. */
function namesItsColumns(table: Element): boolean {
  const cells = table instanceof HTMLTableElement ? [...(table.rows[0]?.cells ?? [])] : [];
  const startsWithHeaders = cells.length > 2 && cells.every((cell) => cell.localName === 'th');
  return startsWithHeaders || table.querySelector(':scope > thead th') !== null;
}
