// Input that names no target.
import type { Listen, Listener } from '../../../protocol/inpage';
import { isControl, isEditingHost } from '../aria/role';
import { closest, elementAt, focused, isFrame } from '../dom/tree';
import { isSeen } from '../dom/visibility';
import { register, targetInfo } from '../refs/registry';
import { Refused } from '../refusal';
import { isOpaque } from './aim';
import { watchKeys } from './edit';
import { into } from './frames';
import { watchMouse } from './guard';
import { pointAt } from './search';

/** Watches for keys at the focus, or the mouse at a point. */
export function listen({ at }: Listen): Listener {
  const point =
    at && pointAt((at.x * innerWidth) / (at.width || innerWidth), (at.y * innerHeight) / (at.height || innerHeight));
  const element = point ? elementAt(point.x, point.y) : focused();
  if (point && !element) {
    throw new Refused('invalid_params', `${point.x},${point.y} is outside the ${innerWidth}×${innerHeight} viewport`);
  }
  if (element && isFrame(element))
    return { frame: register(element).id, at: point && into(element, point), opaque: false };
  if (point) watchMouse();
  else watchKeys(element ?? undefined);
  const subject = element && (closest(element, isControl) ?? element);
  const named =
    subject && (subject !== document.body || isEditingHost(subject)) && subject !== document.documentElement;
  // A canvas application may take keys from the whole window.
  const opaque =
    named || point
      ? element !== null && (isOpaque(element) || !isSeen(element))
      : document.querySelector('canvas') !== null;
  return { target: named ? targetInfo(subject) : null, opaque };
}
