// How one control reads in the view.
import type { NodeInfo } from '../../../protocol/inpage';
import { FIELD_ROLES, isControlRole, isEditingHost, TOGGLE_ROLES } from '../aria/role';
import { stateWords } from '../aria/state';
import { clip, fold, listSome, printable, quote, tidy } from '../dom/text';
import { textIn } from '../fields';
import { mark } from '../refs/registry';
import { isSensitive, MASK } from '../secrets';

const OPTIONS_SHOWN = 8;
const VALUE_SHOWN = 300;
const FULL_VALUE_SHOWN = 20_000;
const OPTIONS_PER_LINE = 12;

/** `shown` is the text that a person sees on it, which a label may have overridden. */
export function controlText(element: Element, node: NodeInfo, shown: string, full: boolean): string {
  const { role, name, id } = node;
  const holdsValue = (FIELD_ROLES.has(role) && !TOGGLE_ROLES.has(role)) || element.matches('input[type=file]');
  const likeLink = role === 'link' || (!isControlRole(role) && role !== 'canvas' && name !== '');
  const title =
    likeLink && name
      ? `[${name}]`
      : `${role === 'generic' ? 'clickable' : role} ${name ? `${quote(name)} ` : clue(element)}`;
  const parts = [title + mark(id)];
  if (holdsValue) parts.push(valueText(element, shown, full));
  else if (shown && /[\p{L}\p{N}]/u.test(shown) && !squeeze(name).includes(squeeze(shown)))
    parts.push(`shows ${quote(shown)}`);
  parts.push(...noteStates(element, node), detail(element, name, full));
  return parts.filter(Boolean).join(' ');
}

/** What stands before the content of a control that is too big to be one phrase. */
export function openingText(element: Element, node: NodeInfo, alwaysNamed: boolean): string {
  const { role, name, id } = node;
  const named = name && (alwaysNamed || isEditingHost(element) || element.hasAttribute('aria-label'));
  const parts = [
    isControlRole(role) ? role : 'clickable',
    named && quote(name),
    mark(id),
    ...noteStates(element, node),
  ];
  return `${parts.filter(Boolean).join(' ')}:`;
}

/** The words for its states. Also notes on `node` the one that the engine acts on. */
function noteStates(element: Element, node: NodeInfo): string[] {
  const states = stateWords(element, node.role);
  if (states.includes('invalid')) node.invalid = true;
  return states;
}

function squeeze(text: string): string {
  return fold(text).replaceAll(' ', '');
}

/** A nameless icon is often explained by what its author called it. */
function clue(element: Element): string {
  const icon = element.querySelector('[class], img') ?? element;
  const file = (source: string | null) =>
    source?.startsWith('data:') ? '' : source?.split(/[?#]/)[0]?.split('/').at(-1);
  const id = element.getAttribute('id');
  const text =
    element.getAttribute('name') ||
    (id && !/\d{3}|:/.test(id) && id) ||
    ownClasses(element) ||
    ownClasses(icon) ||
    file(icon.getAttribute('src') ?? element.getAttribute('href')) ||
    (element instanceof SVGElement && element.localName);
  return text ? `(${clip(tidy(text), 30)}) ` : '';
}

/** The classes that set it apart from its neighbour. */
function ownClasses(element: Element): string {
  const neighbour = element.nextElementSibling ?? element.previousElementSibling;
  const own = [...element.classList].filter((name) => !neighbour?.classList.contains(name));
  return (own.length > 0 ? own : [...element.classList]).join(' ');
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
  const value = isWidget ? shown : textIn(element).value;
  if (!value.trim()) return '';
  if (isSensitive(element)) return `= ${MASK}`;
  const most = full ? FULL_VALUE_SHOWN : VALUE_SHOWN;
  return `= ${quote(clip(value, most))}${value.length > most ? ` (${value.length} characters: use get value)` : ''}`;
}

function detail(element: Element, name: string, full: boolean): string {
  if (element instanceof HTMLSelectElement) {
    const labels = optionLabels(element);
    return full && labels.length > OPTIONS_SHOWN ? '' : `(options: ${listSome(labels, OPTIONS_SHOWN)})`;
  }
  if (element instanceof HTMLCanvasElement) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return `(${Math.round(width)}×${Math.round(height)}${window === top ? ` at ${Math.round(x)},${Math.round(y)}` : ''})`;
  }
  if (!(element instanceof HTMLInputElement)) return '';
  if (element.type === 'file') return '(file)';
  if (element.type === 'range') return `(${element.min || 0} to ${element.max || 100})`;
  const hint = tidy(element.placeholder);
  return hint && !element.value && !(name && fold(hint).endsWith(fold(name))) ? `(hint: ${clip(hint, 60)})` : '';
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
