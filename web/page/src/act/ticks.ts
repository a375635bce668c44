// The ticks by which a list without ARIA shows what is chosen.
import { isClear } from '../dom/colour';
import { lineage, queryAll } from '../dom/tree';
import { isSeen, styleOf } from '../dom/visibility';
import { standingOut } from '../view/paint-state';
import { textsIn } from './face';

/** Where a picture is sampled for ink, as shares of its width and of its height. */
const MIDDLE = [0.32, 0.38, 0.44, 0.5, 0.56, 0.62, 0.68];

/** It, or a box that holds only it, stands out from its neighbours. */
export function looksChosen(option: Element): boolean {
  const words = option.textContent;
  const boxes = [...lineage(option)].filter((box) => box.textContent === words);
  return boxes.some((box) => standingOut(box, 'option') !== undefined);
}

function picturesIn(option: Element): Element[] {
  return queryAll('svg, img, i', option);
}

/** How many pictures it shows. A tick that comes or goes changes this. */
export function marksOn(option: Element): number {
  const isDrawn = ({ content, display, visibility, opacity }: CSSStyleDeclaration) =>
    content !== 'none' && display !== 'none' && visibility === 'visible' && opacity !== '0';
  const parts = [option, ...queryAll('*', option)].filter(isSeen);
  const generated = parts.flatMap((part) => ['::before', '::after'].map((pseudo) => getComputedStyle(part, pseudo)));
  const signs = textsIn(option).filter(([, text]) => /[✓✔☑]/.test(text));
  const pictures = picturesIn(option).filter((picture) => isSeen(picture) && !isEmptyFrame(picture));
  return pictures.length + generated.filter(isDrawn).length + signs.length;
}

/** It shows a picture that other options have too, but keep hidden. Undefined where no picture sets them apart. */
export function hasTick(option: Element, options: Element[]): boolean | undefined {
  const own = picturesIn(option);
  for (const other of options.filter((other) => other !== option).map(picturesIn)) {
    const differing = own.find((picture, index) => {
      const twin = other[index];
      return twin?.innerHTML === picture.innerHTML && isSeen(twin) !== isSeen(picture);
    });
    if (differing) return isSeen(differing);
  }
  return undefined;
}

/** A drawing with no ink in its middle, such as an unticked box. */
function isEmptyFrame(picture: Element): boolean {
  if (!(picture instanceof SVGSVGElement) || picture.querySelector('use, image, text')) return false;
  const { x, y, width, height } = picture.getBoundingClientRect();
  const points = MIDDLE.flatMap((across) => MIDDLE.map((down) => new DOMPoint(x + across * width, y + down * height)));
  const shapes = queryAll('*', picture).filter((shape) => shape instanceof SVGGeometryElement);
  return !shapes.some((shape) => {
    const { fill, stroke } = styleOf(shape);
    const toShape = DOMMatrix.fromMatrix(shape.getScreenCTM() ?? undefined).inverse();
    // A shape that is scaled to nothing has no inverse.
    if (Number.isNaN(toShape.a)) return false;
    const isInked = (point: DOMPoint) =>
      (!isClear(fill) && shape.isPointInFill(point)) || (!isClear(stroke) && shape.isPointInStroke(point));
    return points.some((point) => isInked(point.matrixTransform(toShape)));
  });
}
