// Closes a list or a calendar as a person would, without working anything else.
import type { Move, Point } from '../../../protocol/inpage';
import { isControl } from '../aria/role';
import { closest, contains, elementAt, lineage, matches, parentOf } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import { isFloating } from './options';
import { pointAt } from './search';

const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [popover]';
/** How far from the control to look for a blank place, in pixels. */
const DISTANCES = [3, 7, 14, 30, 60];

export interface Popup {
  /** The box of the control that it belongs to. */
  face: Element;
  box(): Element | undefined;
  isOpen(): boolean | Promise<boolean>;
}

/**
 * A click beside a popup keeps what was done in it, and Escape may undo that. Escape may also close a dialog around
 * the control. So it comes first only when `cancels` is set, and not in a dialog.
 */
export async function* dismiss(popup: Popup, cancels: boolean): AsyncGenerator<Move> {
  const escapesFirst = cancels && !closest(popup.face, (box) => matches(box, DIALOG) || isFloating(box));
  if (escapesFirst && (await popup.isOpen())) yield { type: 'press', chord: 'Escape' };
  const point = (await popup.isOpen()) && blankPlaceBeside(popup);
  if (point) yield { type: 'click_at', point };
  if (!escapesFirst && (await popup.isOpen())) yield { type: 'press', chord: 'Escape' };
}

function blankPlaceBeside({ face, box }: Popup): Point | undefined {
  const { left, right, top, bottom } = face.getBoundingClientRect();
  const popup = box();
  for (const distance of DISTANCES) {
    const places = [
      pointAt(right + distance, (top + bottom) / 2),
      pointAt(left - distance, (top + bottom) / 2),
      pointAt(right - 2, top - distance),
      pointAt(right - 2, bottom + distance),
    ];
    const blank = places.find(({ x, y }) => {
      const hit = elementAt(x, y);
      return hit && !(popup && contains(popup, hit)) && (isBackdrop(hit, face) || isGroundOf(hit, face));
    });
    if (blank) return blank;
  }
  return undefined;
}

/** A layer that the popup has laid over the whole page, and so over its own control. */
function isBackdrop(hit: Element, face: Element): boolean {
  const { width, height } = hit.getBoundingClientRect();
  const { x, y } = face.getBoundingClientRect();
  const spansPage = width * height > 0.9 * innerWidth * innerHeight;
  return spansPage && isFloating(hit) && !contains(hit, face) && elementAt(x + 2, y + 2) === hit;
}

/** The bare background of a box around the control, inside any dialog that the control is in. */
function isGroundOf(hit: Element, face: Element): boolean {
  const around = [...lineage(parentOf(face))];
  const layer = around.findIndex((box) => matches(box, DIALOG) || styleOf(box).position === 'fixed');
  const isInside = around.includes(hit) && (layer < 0 || around.indexOf(hit) < layer);
  const works = (box: Element) => isControl(box) || matches(box, 'label, [onclick]');
  return isInside && styleOf(hit).cursor !== 'pointer' && !closest(hit, works);
}
