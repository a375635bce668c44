// A page may hide a checkbox and draw a box for it. The input flips on every click, even one that the page refuses.
import { labelsOf, lineage, queryAll } from '../dom/tree';
import { isSeen, styleOf } from '../dom/visibility';
import { markupOf } from '../view/paint-state';
import { hasOwnBox } from './face';

const WRAPPERS = 5;
const MOST_PARTS = 40;
const PSEUDOS = [null, '::before', '::after'];
const PAINT =
  'background border-color color opacity transform translate scale content display visibility left width box-shadow fill stroke stroke-dashoffset';

let beforeClick: { input: HTMLInputElement; checked: boolean; markup: string } | undefined;

function isHiddenCheckbox(field: Element): field is HTMLInputElement {
  if (!(field instanceof HTMLInputElement) || field.type !== 'checkbox') return false;
  return !hasOwnBox(field) || styleOf(field).opacity === '0';
}

/** All that may be drawing its state. */
function partsAround(input: HTMLInputElement): Element[] {
  const holdsNoOther = (box: Element, level: number) => level === 0 || box.querySelectorAll('input').length < 2;
  const wrappers = [...lineage(input)].slice(1, WRAPPERS + 1).filter(holdsNoOther);
  const holders = [input.nextElementSibling, ...labelsOf(input), wrappers[0]].filter((holder) => holder != null);
  const inner = holders.flatMap((holder) => [holder, ...queryAll('*', holder).slice(0, MOST_PARTS)]);
  return [...new Set([...wrappers, ...inner])].filter((part) => part !== input);
}

function markupAround(input: HTMLInputElement): string {
  const words = (part: Element) => (part.firstElementChild ? '' : part.textContent);
  // A ripple is a part that comes with any click, and has no other markup.
  const each = partsAround(input).map((part) => `${markupOf(part)}${part.ariaChecked ?? ''}${words(part)}`);
  return [input.ariaChecked, ...each].filter(Boolean).join();
}

/** False for any field but a hidden checkbox. */
export function noteDrawnBox(field: Element): boolean {
  beforeClick = isHiddenCheckbox(field)
    ? { input: field, checked: field.checked, markup: markupAround(field) }
    : undefined;
  return beforeClick !== undefined;
}

/** A style sheet draws the box from the input's own state. Flipping that fires no event, and is undone before any paint. */
function isStyledByInput(input: HTMLInputElement): boolean {
  const parts = partsAround(input);
  const paint = () =>
    parts
      .flatMap((part) => PSEUDOS.map((pseudo) => getComputedStyle(part, pseudo)))
      .flatMap((style) => PAINT.split(' ').map((name) => style.getPropertyValue(name)))
      .join();
  const before = paint();
  const running = document.getAnimations();
  input.checked = !input.checked;
  const now = document.getAnimations();
  const differs = paint() !== before || now.length !== running.length || now.some((it) => !running.includes(it));
  input.checked = !input.checked;
  return differs;
}

/** The page's markup has a word for the state, and that is still the old one. */
function statesAsBefore(input: HTMLInputElement, wasChecked: boolean): boolean {
  const named = /(?:^|[\s_-])(?<!(?:not?|non|un)[_-])checked(?:=(true|false|))?(?=\s|$)/;
  return [input, ...partsAround(input).filter((part) => part.contains(input) || isSeen(part))].some((part) => {
    const stated = part === input ? named.exec(`checked=${input.ariaChecked}`) : named.exec(markupOf(part));
    return stated !== null && (stated[1] !== 'false') === wasChecked;
  });
}

/** Sets the input back if the page has plainly refused its click. False if only the input has flipped, and nothing says why. */
export function squareDrawnBox(): boolean {
  if (!beforeClick) return true;
  const { input, checked, markup } = beforeClick;
  if (!input.isConnected || !isHiddenCheckbox(input) || input.checked === checked) return true;
  if (markupAround(input) !== markup || isStyledByInput(input)) return true;
  if (!statesAsBefore(input, checked)) return false;
  input.checked = checked;
  return true;
}
