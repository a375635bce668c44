// What explains a control or a picture that has no accessible name.
import { clip, tidy } from '../dom/text';
import { isSeen, styleOf } from '../dom/visibility';
import { lookOf } from './look';

/** A nameless icon is often explained by what its author called it. */
export function clueTo(element: Element): string {
  const icon = element.querySelector('[class], img') ?? element;
  const id = element.getAttribute('id');
  const text =
    element.getAttribute('name') ||
    (element.localName === 'img' && fileOf(element.getAttribute('src'))) ||
    fileOf(/^url\("(.*)"\)/.exec(styleOf(element).content)?.[1] ?? null) ||
    iconName(element) ||
    (id && !/\d{3}|:/.test(id) && id) ||
    ownClasses(element) ||
    ownClasses(icon) ||
    fileOf(icon.getAttribute('src') ?? element.getAttribute('href')) ||
    (element instanceof SVGElement && element.localName);
  return text ? clip(tidy(text), 30) : '';
}

/** A tick or a cross, for a cell that says nothing else. */
export function iconIn(cell: Element): Element | undefined {
  const icon = cell.firstElementChild && cell.querySelector('svg, img, i:empty, span:empty');
  if (!icon || !isSeen(icon)) return undefined;
  const { width, height } = icon.getBoundingClientRect();
  // A wide box that paints nothing is only waiting for its text.
  const isBlank = () => width > 2 * height && !icon.matches('svg, img') && lookOf([icon], []).whole === 0;
  return width >= 6 && !isBlank() ? icon : undefined;
}

export function iconText(icon: Element): string {
  const clue = tidy(icon.getAttribute('title') ?? '') || clueTo(icon);
  return clue ? `icon (${clue})` : 'icon';
}

/** An icon's longest class is the one that says which it is. It tells more than the classes of the button around it. */
function iconName(element: Element): string | undefined {
  const icon = element.matches('svg') ? element : element.querySelector('svg, i:empty');
  const drawing = icon?.querySelector('use');
  const symbol = (drawing?.getAttribute('href') ?? drawing?.getAttribute('xlink:href'))?.split('#').at(-1);
  const holder = icon?.closest('[data-icon], [data-icon-name]');
  const stated =
    holder?.getAttribute('data-icon') ?? holder?.getAttribute('data-icon-name') ?? icon?.getAttribute('data-testid');
  return stated || symbol || [...(icon?.classList ?? [])].sort((a, b) => b.length - a.length)[0];
}

function fileOf(address: string | null): string | undefined {
  return /^(data|blob):/.test(address ?? '') ? undefined : address?.split(/[?#]/)[0]?.split('/').at(-1);
}

/** The classes that set it apart from its neighbour. */
function ownClasses(element: Element): string {
  const neighbour = element.nextElementSibling ?? element.previousElementSibling;
  const own = [...element.classList].filter((name) => !neighbour?.classList.contains(name));
  return (own.length > 0 ? own : [...element.classList]).join(' ');
}
