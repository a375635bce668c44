// What a field is and what it holds, for native fields, rich text and code editors alike.
import type { FieldKind } from '../../protocol/inpage';
import { selectBehind } from './act/backing-select';
import { isEditingHost, roleOf, TOGGLE_ROLES } from './aria/role';
import { checkedState } from './aria/state';
import { tidy } from './dom/text';
import { closest, eachChild, isElement, isText, queryAll } from './dom/tree';
import { isRendered } from './dom/visibility';
import { ask } from './hints';

export const CODE_EDITOR = '.CodeMirror, .cm-editor, .monaco-editor, .ace_editor';
const CODE_EDITOR_CLASS = /(^| )(CodeMirror|cm-editor|monaco-editor|ace_editor)( |$)/;
const CODE_INPUT = '.cm-content, .native-edit-context, .CodeMirror-code[contenteditable=true]';
export const CODE_LINE = '.CodeMirror-code .CodeMirror-line, .cm-line, .view-line, .ace_line';
/** Those that take a text or an option, and no tick. */
export const ENTRY_FIELD = 'input:not([type=checkbox], [type=radio], [type=hidden]), select, textarea, [role=combobox]';
const OPTION_GROUP_ROLE = /^(listbox|radiogroup|tablist|tree|treegrid)$/;
const ANY_FIELD =
  'input:not([type=hidden]), textarea, select, [contenteditable], [role=combobox], [role=checkbox], [role=switch], [role=radio], [role=slider], [role=spinbutton]';
const SEGMENT = '[role=spinbutton][contenteditable]:not([contenteditable=false])';
const NOT_TEXT = /^(checkbox|radio|button|submit|reset|image|file|hidden)$/;

export type NativeText = HTMLInputElement | HTMLTextAreaElement;

export function isNativeText(element: Element): element is NativeText {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_TEXT.test(element.type))
  );
}

/** The element that takes a code editor's keys, if `classes` are those of an editor's root. */
export function codeInputOf(root: Element, classes: string): Element | null {
  return CODE_EDITOR_CLASS.test(classes) ? (root.querySelector(CODE_INPUT) ?? root.querySelector('textarea')) : null;
}

export function codeEditorAround(element: Element): Element | null {
  const editor = element.matches('input') ? null : element.closest(CODE_EDITOR);
  if (!editor || editor === element) return editor;
  // An editor's box also holds fields and buttons of its own, such as those of Find.
  const input = codeInputOf(editor, editor.getAttribute('class') ?? '');
  const isOfText = input?.contains(element) || element.closest(CODE_LINE) || element.querySelector(CODE_LINE);
  return isOfText ? editor : null;
}

/** The spin buttons that take the digits of a date or time: the field itself, or the several inside it. */
export function segmentsOf(field: Element): Element[] {
  if (field.matches(SEGMENT)) return [field];
  const segments = field.role === 'group' ? [...field.querySelectorAll(SEGMENT)] : [];
  return segments.length > 1 ? segments : [];
}

/** Radios, tabs, a tree or a list whose options are always shown. */
export function isOptionGroup(element: Element): boolean {
  const opens = element.ariaExpanded !== null || element.ariaHasPopup !== null;
  const radios = element.querySelectorAll('input[type=radio], [role=radio]');
  return !opens && (OPTION_GROUP_ROLE.test(roleOf(element)) || radios.length > 1);
}

/** The field that a target stands for: itself, its label's control, its editor, or the one field inside it. */
export function fieldFor(element: Element): Element {
  const editor = codeEditorAround(element);
  if (editor) return codeInputOf(editor, editor.getAttribute('class') ?? '') ?? element;
  // A segmented date keeps a hidden input for its form and its label.
  const group = element.matches('input[aria-hidden=true]') ? element.closest('[role=group]') : null;
  if (group && segmentsOf(group).length > 0) return group;
  if (segmentsOf(element).length > 0) return element;
  if (element.matches('input, textarea, select') || checkedState(element) !== undefined) return element;
  if (element instanceof HTMLElement && element.isContentEditable) return closest(element, isEditingHost) ?? element;
  const control = element.closest('label')?.control;
  if (control) return fieldFor(control);
  const role = roleOf(element);
  if (role === 'combobox' || OPTION_GROUP_ROLE.test(role)) return element;
  const [only, ...others] = new Set(queryAll(ANY_FIELD, element).filter(isRendered).map(outermostField));
  return only && others.length === 0 ? only : element;
}

/** The whole date or editor that it is a part of, if any. */
export function outermostField(element: Element): Element {
  const group = element.closest('[role=group]');
  if (group && segmentsOf(group).length > 0) return group;
  return codeEditorAround(element) ? fieldFor(element) : element;
}

export function kindOf(field: Element): FieldKind {
  const role = roleOf(field);
  if (field instanceof HTMLSelectElement) return 'native_select';
  if (field.matches('input[type=file]')) return 'file';
  if (role === 'radio' || role === 'menuitemradio') return 'radio';
  if (TOGGLE_ROLES.has(role) || checkedState(field) !== undefined) return 'toggle';
  if (isNativeText(field)) {
    const declaresList = field.ariaHasPopup === 'listbox' || (role === 'combobox' && !field.hasAttribute('list'));
    const hasList = declaresList || (field.localName === 'input' && selectBehind(field) !== undefined);
    const opensCalendar = field.ariaHasPopup === 'dialog' && !/^(list|both)$/.test(field.ariaAutoComplete ?? '');
    if (!hasList || (opensCalendar && !field.readOnly)) return 'text';
    return field.readOnly ? 'choice' : 'autocomplete';
  }
  if (isEditingHost(field) || codeEditorAround(field) || segmentsOf(field).length > 0) return 'text';
  // A popup's wrapper may make the declaration for the one button inside it.
  const wrapper = field.parentElement?.childElementCount === 1 ? field.parentElement : undefined;
  const opensList = /^(listbox|menu|tree|true)$/.test(field.ariaHasPopup ?? wrapper?.ariaHasPopup ?? '');
  return opensList || role === 'combobox' || role === 'group' || OPTION_GROUP_ROLE.test(role) ? 'choice' : 'other';
}

/** `partial` is set for an editor that could only be read from the lines it has drawn. */
export function textIn(field: Element): { value: string; partial: boolean } {
  const editor = codeEditorAround(field);
  if (editor) {
    const whole = ask('editor', editor);
    if (typeof whole === 'string') return { value: whole, partial: false };
    const top = (line: Element) => line.getBoundingClientRect().top;
    const lines = [...editor.querySelectorAll(CODE_LINE)].sort((a, b) => top(a) - top(b));
    return { value: plain(lines.map((line) => line.textContent).join('\n')), partial: true };
  }
  if (isNativeText(field)) return { value: field.value, partial: false };
  if (field instanceof HTMLSelectElement) return { value: chosenLabels(field).join(', '), partial: false };
  if (field instanceof HTMLInputElement) {
    return { value: field.files ? [...field.files].map((file) => file.name).join(', ') : field.value, partial: false };
  }
  const [first, ...rest] = segmentsOf(field);
  const last = rest.at(-1);
  if (first && last) {
    const span = new Range();
    span.setStartBefore(first);
    span.setEndAfter(last);
    return { value: tidy(span.toString()), partial: false };
  }
  const value = field.ariaValueText ?? field.ariaValueNow ?? plain(richText(field)).replace(/\n$/, '');
  return { value, partial: false };
}

export function chosenLabels(select: HTMLSelectElement): string[] {
  return [...select.selectedOptions].map((option) => tidy(option.label));
}

/** Editors draw spaces and empty lines with characters that are not in the text. */
function plain(drawn: string): string {
  return drawn.replaceAll('\u00a0', ' ').replace(/[\u200b\ufeff]/g, '');
}

/** One line a block. `innerText` would double the breaks between paragraphs. */
function richText(root: Element): string {
  let text = '';
  const endLine = () => {
    if (text && !text.endsWith('\n')) text += '\n';
  };
  const visit = (parent: Element, keepsSpace: boolean) =>
    eachChild(parent, (child) => {
      if (isText(child)) {
        const run = keepsSpace ? child.data : child.data.replace(/[ \t\r\n]+/g, ' ');
        text += !keepsSpace && (text === '' || text.endsWith('\n')) ? run.replace(/^ /, '') : run;
      }
      if (!isElement(child)) return;
      const style = getComputedStyle(child);
      if (style.display === 'none' || style.visibility !== 'visible') return;
      // An editor may draw its placeholder among its text.
      if (child.getAttribute('contenteditable') === 'false' && style.pointerEvents === 'none') return;
      if (child.localName === 'br') text += '\n';
      const block = !style.display.startsWith('inline') && style.display !== 'contents';
      if (block) endLine();
      visit(child, style.whiteSpaceCollapse !== 'collapse');
      if (block) endLine();
    });
  visit(root, getComputedStyle(root).whiteSpaceCollapse !== 'collapse');
  return text;
}
