// How one control reads in the view.
import type { NodeInfo } from '../../../protocol/inpage';
import { ariaState } from '../aria/from-tree';
import { FIELD_ROLES, isControlRole, isEditingHost, TOGGLE_ROLES } from '../aria/role';
import { stateWords } from '../aria/state';
import { clip, fold, hasWords, listSome, printable, quote, squeeze, tidy } from '../dom/text';
import { textIn } from '../fields';
import { isPartlyDrawn } from '../read/drawn-lines';
import { mark } from '../refs/registry';
import { isSensitive, MASK } from '../secrets';
import { clueTo } from './clues';
import { forgetLook, paintedState } from './paint-state';
import type { Scope } from './scope';

const PAINTED_ROLE =
  /^(generic|button|link|tab|option|menuitem.*|treeitem|listitem|row|(grid)?cell|checkbox|radio|switch|image|article|group)$/;
const CHOSEN_OR_DISABLED = /^(checked|pressed|mixed|selected|current|disabled)$/;
/** A larger drawing is worked by coordinates, as a canvas is. */
const LARGEST_ICON = 100;
const OPTIONS_SHOWN = 8;
const VALUE_SHOWN = 300;
const FULL_VALUE_SHOWN = 20_000;
const OPTIONS_PER_LINE = 12;

export interface Subject {
  element: Element;
  node: NodeInfo;
  scope: Scope;
  /** Its state in words, once they have been asked for. */
  states?: string[];
}

/** `shown` is the text that a person sees on it, which a label may have overridden. */
export function controlText(subject: Subject, shown: string, full: boolean): string {
  const { element, node, scope } = subject;
  const { role, name, id } = node;
  const holdsValue = (FIELD_ROLES.has(role) && !TOGGLE_ROLES.has(role)) || element.matches('input[type=file]');
  const likeLink =
    role === 'link' || (!isControlRole(role) && role !== 'canvas' && name !== '' && !isEditingHost(element));
  const title =
    likeLink && name
      ? `[${name}]`
      : `${role === 'generic' ? 'clickable' : role} ${name ? `${quote(name)} ` : clue(element)}`;
  const parts = [title + mark(id)];
  const value = holdsValue ? valueText(element, shown, full) : '';
  const isTold = shown === name || !hasWords(shown) || (value !== '' && !element.hasAttribute('aria-valuenow'));
  const addsWords = !isTold && ![name, value].some((told) => squeeze(told).includes(squeeze(shown)));
  parts.push(value, addsWords ? `shows ${quote(shown)}` : '', ...statesOf(subject));
  parts.push(scope.struck ? 'struck out' : '', detail(element, name, full));
  return parts.filter(Boolean).join(' ');
}

/** What stands before the content of a control that is too big to be one phrase. */
export function openingText(subject: Subject, alwaysNamed: boolean): string {
  const { element, node } = subject;
  const { role, name, id } = node;
  const named = name && (alwaysNamed || isEditingHost(element) || element.hasAttribute('aria-label'));
  const parts = [isControlRole(role) ? role : 'clickable', named && quote(name), mark(id), ...statesOf(subject)];
  return `${parts.filter(Boolean).join(' ')}:`;
}

function statesOf(subject: Subject): string[] {
  subject.states ??= noteStates(subject);
  return subject.states;
}

/** The words for its states. Also notes on `node` the one that the engine acts on. */
function noteStates({ element, node, scope }: Subject): string[] {
  const { role, name } = node;
  const states = stateWords(element, role);
  if (states.includes('invalid')) node.invalid = true;
  if (states.includes('disabled')) forgetLook(element);
  const isToldByPaint = PAINTED_ROLE.test(role) && !states.some((state) => CHOSEN_OR_DISABLED.test(state));
  const painted =
    isToldByPaint && !element.matches('input') && scope.content === 'drawn' && paintedState(element, role, name);
  if (painted) states.push(painted);
  if (!isControlRole(role) && isEditingHost(element)) states.push('editable');
  if (scope.inert) states.push('inert');
  return states;
}

function clue(element: Element): string {
  const text = clueTo(element);
  return text && `(${text}) `;
}

/** A field's value as part of running text. */
export function shownValue(field: Element): string {
  const { value } = textIn(field);
  return value && isSensitive(field) ? MASK : printable(value);
}

function valueText(element: Element, shown: string, full: boolean): string {
  const isWidget = !element.matches(
    'input, textarea, select, [contenteditable], [aria-valuenow], .native-edit-context',
  );
  const drawn = shown || ariaState(element, 'valuetext') || ariaState(element, 'value') || '';
  const { value, partial } = isWidget ? { value: drawn, partial: false } : textIn(element);
  if (!value.trim()) return '';
  if (isSensitive(element)) return `= ${MASK}`;
  const most = full ? FULL_VALUE_SHOWN : VALUE_SHOWN;
  const text = `= ${quote(clip(value, most))}`;
  if (partial && isPartlyDrawn(element)) return `${text} (only a part: the editor draws more as it scrolls)`;
  return value.length > most ? `${text} (${value.length} characters: use get value)` : text;
}

function detail(element: Element, name: string, full: boolean): string {
  if (element instanceof HTMLSelectElement) {
    const labels = optionLabels(element);
    return full && labels.length > OPTIONS_SHOWN ? '' : `(options: ${listSome(labels, OPTIONS_SHOWN)})`;
  }
  if (element.matches('[role^=menuitem][aria-haspopup]:not([aria-haspopup=false], [aria-expanded])'))
    return '(has a submenu)';
  if (
    element instanceof HTMLCanvasElement ||
    (element instanceof SVGSVGElement && element.clientWidth > LARGEST_ICON)
  ) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return `(${Math.round(width)}×${Math.round(height)}${window === top ? ` at ${Math.round(x)},${Math.round(y)}` : ''})`;
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return '';
  if (element.type === 'file') return '(file)';
  if (element instanceof HTMLInputElement && element.type === 'range')
    return `(${element.min || 0} to ${element.max || 100})`;
  const hint = tidy(element.placeholder);
  return hint && !element.value && !(name && fold(hint).endsWith(fold(name)))
    ? `(hint: ${clip(hint, full ? 300 : 60)})`
    : '';
}

function optionLabels(select: HTMLSelectElement): string[] {
  return [...select.options].filter((option) => !option.hidden).flatMap((option) => clip(tidy(option.label), 60) || []);
}

/** A long list's options, on lines of their own so that they can be paged and searched. */
export function optionLines(element: Element): string[] {
  const labels = element instanceof HTMLSelectElement ? optionLabels(element) : [];
  const lines = [];
  for (let start = 0; labels.length > OPTIONS_SHOWN && start < labels.length; start += OPTIONS_PER_LINE) {
    lines.push(`  options: ${labels.slice(start, start + OPTIONS_PER_LINE).join(', ')}`);
  }
  return lines;
}
