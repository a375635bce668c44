// Carries points between a frame and the document around it.
import type { Point, Through } from '../../../protocol/inpage';
import { elementAt, lineage, parentOf } from '../dom/tree';
import { nodeAsIs } from '../refs/registry';
import { covered, hidden } from './obstacles';
import { pointAt } from './search';

/** Maps fractions of a frame's viewport to this document's viewport. */
function projection(frame: Element): DOMMatrix {
  let linear = new DOMMatrix();
  for (const element of lineage(frame)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(element);
    const own = new DOMMatrix(
      [
        /^[\d.-]+deg$/.test(rotate) ? `rotate(${rotate})` : '',
        scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2).join()})`,
        transform === 'none' ? '' : transform,
      ]
        .join(' ')
        .trim() || 'none',
    );
    linear = new DOMMatrix([own.a, own.b, own.c, own.d, 0, 0]).scale(Number(zoom) || 1).multiply(linear);
  }
  const style = getComputedStyle(frame);
  const inset = (side: string) =>
    Number.parseFloat(style.getPropertyValue(`border-${side}-width`)) +
    Number.parseFloat(style.getPropertyValue(`padding-${side}`));
  const size = (side: string) => Number.parseFloat(style.getPropertyValue(side));
  const borderBox = style.boxSizing === 'border-box';
  const width = size('width') - (borderBox ? inset('left') + inset('right') : 0);
  const height = size('height') - (borderBox ? inset('top') + inset('bottom') : 0);
  // Whatever the transforms' origins, the box's centre lands on the centre of its bounding box.
  const bounds = frame.getBoundingClientRect();
  return new DOMMatrix()
    .translate(bounds.x + bounds.width / 2, bounds.y + bounds.height / 2)
    .multiply(linear)
    .translate((inset('left') - inset('right') - width) / 2, (inset('top') - inset('bottom') - height) / 2)
    .scale(width, height);
}

/** The point inside a frame, as fractions of its viewport. */
export function into(frame: Element, { x, y }: Point): Point {
  const inner = projection(frame).inverse().transformPoint({ x, y });
  return { x: inner.x, y: inner.y, width: 1, height: 1 };
}

export function through({ frame: id, point, reach }: Through): Point {
  const frame = nodeAsIs(id);
  const project = () => projection(frame).transformPoint({ x: point.x / point.width, y: point.y / point.height });
  let { x, y } = project();
  if (reach && elementAt(x, y) !== frame) {
    // The frame may be taller than the screen, so it is the point that is brought to the middle.
    for (const box of lineage(parentOf(frame))) {
      const isPage = box === document.scrollingElement;
      const { left, top, width, height } = isPage
        ? new DOMRect(0, 0, innerWidth, innerHeight)
        : box.getBoundingClientRect();
      if (isPage || /auto|scroll/.test(getComputedStyle(box).overflow)) {
        box.scrollBy({ left: x - left - width / 2, top: y - top - height / 2, behavior: 'instant' });
      }
      ({ x, y } = project());
    }
    const hit = elementAt(x, y);
    if (hit !== frame) throw hit ? covered(frame, hit) : hidden(frame);
  }
  return pointAt(x, y);
}
