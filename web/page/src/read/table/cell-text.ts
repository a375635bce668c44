// What a cell says.
import { backdropIn } from '../../dom/ink';
import { tidy } from '../../dom/text';
import { parentOf, queryAll } from '../../dom/tree';
import { styleOf } from '../../dom/visibility';
import { takesPointer } from '../../hints';
import { iconIn, iconText } from '../../view/clues';
import { rootScope } from '../../view/scope';
import { Walker } from '../../view/walker';

export const FIELD = 'input, select, textarea, [role=combobox], [role=textbox], [role=searchbox], [role=checkbox]';

export type TextOf = (element: Element) => string;

/** Reads each element of the table once, however many places it spans. */
export function textReader(table: Element): TextOf {
  const scope = rootScope(table);
  const known = new Map<Element, string>();
  return (element) => {
    let text = known.get(element);
    if (text === undefined) {
      const walker = new Walker({ style: 'markdown', full: true, near: false }, true);
      walker.element(element, { ...scope, backdrop: backdropIn(parentOf(element)) });
      text = tidy(walker.out.lines.map((line) => line.text).join(' '));
      known.set(element, text);
    }
    return text;
  };
}

/** A column's name, without the filter or the "select all" box that shares its cell. */
export function headerText(cell: Element, textOf: TextOf): string {
  let text = textOf(cell);
  for (const field of queryAll(FIELD, cell).toReversed()) {
    const value = textOf(field);
    const at = text.lastIndexOf(value);
    if (at >= 0) text = text.slice(0, at) + text.slice(at + value.length);
  }
  return tidy(text);
}

/** A column of ticks and crosses is data too. An icon that takes a click is not. */
export function recordText(cell: Element, textOf: TextOf): string {
  const text = textOf(cell);
  if (!text && cell.ariaChecked !== null) return cell.ariaChecked === 'true' ? '[x]' : '[ ]';
  const icon = text ? undefined : iconIn(cell);
  if (!icon || cell.querySelector(`a[href], button, ${FIELD}`)) return text;
  return styleOf(icon).cursor === styleOf(cell).cursor && !takesPointer(icon) ? iconText(icon) : '';
}
