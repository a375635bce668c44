// How heavily a control is painted, as a number that can be compared with its neighbours' or with its own earlier one.
import { contrast, isClear, vividness } from '../dom/colour';
import { eachUntilYield, untilYield } from '../dom/memo';
import { lineage, matches, parentOf } from '../dom/tree';
import { NO_COLOUR, styleOf } from '../dom/visibility';

/** What one icon, shadow or bold face adds. A background adds its contrast, up to 255. */
const FEATURE = 40;
const PSEUDOS = ['::before', '::after'];

export interface Look {
  /** Of each of the control's own boxes, without the icons that a style sheet draws in them. */
  own: number[];
  /** With the parts inside it. */
  whole: number;
  /** Differs when anything is painted otherwise, even as heavily. */
  paint: string;
}

type Read = (property: keyof CSSStyleDeclaration & string) => string;

/** An action's report does not wait for colours to finish changing, so we read where each is going. */
const transitions = untilYield(() => {
  const running = document.getAnimations().filter((animation) => animation instanceof CSSTransition);
  const effects = running.map(({ effect }) => effect).filter((effect) => effect instanceof KeyframeEffect);
  return Map.groupBy(effects, (effect) => effect.target);
});

const paperOf = eachUntilYield((parent: Element | null) => {
  for (const box of lineage(parent)) {
    const colour = styleOf(box).backgroundColor;
    if (colour !== NO_COLOUR && !/^rgba|\//.test(colour)) return colour;
  }
  return styleOf(document.documentElement).colorScheme === 'dark' ? 'rgb(18, 18, 18)' : 'rgb(255, 255, 255)';
});

/** `boxes` are the control and its wrappers, the outermost first. */
export function lookOf(boxes: Element[], parts: Element[]): Look {
  const paper = paperOf(boxes[0] ? parentOf(boxes[0]) : null);
  const paints: string[] = [];
  const own = boxes.map((box) => weightOf(box, paper, paints));
  const others = [
    ...parts.map((part) => weightOf(part, paper, paints)),
    ...[...boxes, ...parts].map((it) => pseudoWeight(it, paper, paints)),
  ];
  return { own, whole: sum([...own, ...others]), paint: paints.join() };
}

export function sum(weights: number[]): number {
  return weights.reduce((total, weight) => total + weight, 0);
}

function readerOf(element: Element, pseudo: string | null): Read {
  const style = pseudo ? getComputedStyle(element, pseudo) : styleOf(element);
  const effects = (transitions().get(element) ?? []).filter((effect) => effect.pseudoElement === pseudo);
  const ends: Record<string, unknown> = Object.assign({}, ...effects.map((effect) => effect.getKeyframes().at(-1)));
  return (property) => String(ends[property] ?? style[property]);
}

function isConcealed(read: Read): boolean {
  const isShrunk = read('scale') === '0' || /^(matrix\(0, 0, 0, 0|scale\(0\))/.test(read('transform'));
  return isShrunk || read('display') === 'none' || read('visibility') !== 'visible' || read('opacity') === '0';
}

function weightOf(element: Element, paper: string, paints: string[]): number {
  const read = readerOf(element, null);
  if (!element.checkVisibility({ opacityProperty: true }) || isConcealed(read)) return 0;
  if (element instanceof SVGElement) {
    if (!(element instanceof SVGGeometryElement || element instanceof SVGUseElement)) return 0;
    const inks = [read('fill'), read('stroke')].filter((ink) => !isClear(ink));
    paints.push(...inks, element.getAttribute('d') ?? element.getAttribute('href') ?? '');
    return sum(inks.map((ink) => FEATURE + vividness(ink) / 2));
  }
  // A ring around the focused control says nothing of its state.
  let weight = boxWeight(read, paper, !matches(element, ':focus'), paints);
  if (element.localName === 'img') weight += FEATURE;
  if (/\S/.test(element.textContent ?? '')) {
    const isBold = Number(read('fontWeight')) >= 600;
    // One colour is no heavier than another, as a red link is not beside blue ones.
    weight += Math.min(vividness(read('color')), FEATURE) + contrast(read('color'), paper) / 5 + (isBold ? FEATURE : 0);
  }
  return weight;
}

function pseudoWeight(element: Element, paper: string, paints: string[]): number {
  if (element instanceof SVGElement || !element.checkVisibility({ opacityProperty: true })) return 0;
  let weight = 0;
  for (const pseudo of PSEUDOS) {
    const drawn = readerOf(element, pseudo);
    const content = drawn('content');
    if (content === 'none' || isConcealed(drawn) || drawn('width') === '0px') continue;
    paints.push(content, drawn('color'), drawn('transform'));
    weight += boxWeight(drawn, paper, true, paints);
    if (/[^\s"]/.test(content) && !isClear(drawn('color'))) weight += FEATURE + vividness(drawn('color')) / 2;
  }
  return weight;
}

function boxWeight(read: Read, paper: string, withRings: boolean, paints: string[]): number {
  const ink = (colour: string) => contrast(colour, paper) + vividness(colour) / 2;
  const border = (side: 'Bottom' | 'Left') =>
    (Math.min(Number.parseFloat(read(`border${side}Width`)) || 0, 3) * ink(read(`border${side}Color`))) / 4;
  const background = read('backgroundColor');
  const image = read('backgroundImage');
  // A shadow on the inside makes a button look pressed.
  const counts = (ring: string) => (withRings ? ring !== 'none' : ring.includes('inset'));
  const rings = [read('boxShadow'), read('outlineStyle')].filter(counts);
  const borders = border('Bottom') + border('Left');
  paints.push(background, image, read('backgroundPosition'), String(borders));
  return ink(background) + borders + FEATURE * (rings.length + (image === 'none' ? 0 : 1));
}
