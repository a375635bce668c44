// Whether text that is laid out in sight leaves a mark that can be read.
import { contrast, isClear } from './colour';
import { eachUntilYield, untilYield } from './memo';
import { closest, lineage, parentOf, queryAll } from './tree';
import { NO_COLOUR, overlaps, styleOf } from './visibility';

/** Below this many pixels, text is a smudge. */
const SMALLEST_FONT = 3;
const FAINTEST_CONTRAST = 6;
/** A picture behind a text is one of its nearest siblings. */
const SIBLINGS_SEARCHED = 30;

/** The colour behind an element's content. */
export const backdropIn = eachUntilYield((element: Element | null): string => {
  if (!element)
    return styleOf(document.documentElement).colorScheme.includes('dark') ? 'unknown' : 'rgb(255, 255, 255)';
  const { backgroundColor } = styleOf(element);
  return backgroundColor === NO_COLOUR ? backdropIn(parentOf(element)) : backgroundColor;
});

/** The text that `style` draws in the element is too small to read, or has no colour of its own to be read by. */
export function isInkless(element: Element, style: CSSStyleDeclaration, backdrop: string): boolean {
  const inSvg = element instanceof SVGElement;
  // A drawing has its own units.
  if ((inSvg ? element.getBoundingClientRect().height : Number.parseFloat(style.fontSize)) < SMALLEST_FONT) return true;
  if (inSvg && style.stroke !== 'none') return false;
  const colour = inSvg ? style.fill : style.webkitTextFillColor;
  if (contrast(colour, backdrop) > FAINTEST_CONTRAST && !isClear(colour)) return false;
  if (isDrawnWithoutColour(element, style)) return false;
  return isClear(colour) ? !closest(element, isTranscript) : !hasArtworkBehind(element);
}

function isDrawnWithoutColour(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  return closest(element, (box) => styleOf(box).backgroundClip === 'text') !== undefined;
}

/** White on white is often white on a picture, which the colours alone do not tell. */
function hasArtworkBehind(element: Element): boolean {
  const box = element.getBoundingClientRect();
  for (const current of lineage(element)) {
    const style = styleOf(current);
    if (style.backgroundImage !== 'none' || style.mixBlendMode !== 'normal' || style.filter !== 'none') return true;
    if (style.boxShadow.includes('inset') || hasPlacedPseudo(current)) return true;
    if (style.backgroundColor !== NO_COLOUR) return !overlaps(current.getBoundingClientRect(), box);
    if (hasSiblingAt(current, box)) return true;
  }
  // A frame is transparent, and what lies behind it cannot be seen from inside.
  return window !== top;
}

function hasPlacedPseudo(element: Element): boolean {
  return ['::before', '::after'].some((pseudo) => getComputedStyle(element, pseudo).position === 'absolute');
}

function hasSiblingAt(element: Element, box: DOMRect): boolean {
  return (['previousElementSibling', 'nextElementSibling'] as const).some((way) => {
    let other = element[way];
    for (let steps = 0; other && steps < SIBLINGS_SEARCHED; steps++, other = other[way]) {
      if (overlaps(other.getBoundingClientRect(), box)) return true;
    }
    return false;
  });
}

const canvasBoxes = untilYield(() => queryAll('canvas').map((canvas) => canvas.getBoundingClientRect()));

/** A layer laid exactly over a canvas. Its invisible text repeats what the canvas paints, as in Flutter or a PDF viewer. */
export function isTranscript(layer: Element): boolean {
  if (!/absolute|fixed/.test(styleOf(layer).position)) return false;
  const box = layer.getBoundingClientRect();
  return canvasBoxes().some((canvas) => {
    const width = Math.min(box.right, canvas.right) - Math.max(box.left, canvas.left);
    const height = Math.min(box.bottom, canvas.bottom) - Math.max(box.top, canvas.top);
    return width > 0 && width * height > 0.5 * Math.max(box.width * box.height, canvas.width * canvas.height);
  });
}
