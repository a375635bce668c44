// Reads a list that draws only the options in view, by scrolling through it.
import { lineage } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import { nextFrame } from '../settle';
import { named, withGroup } from './labels';
import type { Option } from './options';

/** Once the option is found, this many more screens are searched for another of the same label. */
const SCREENS_PAST_A_MATCH = 30;
const STEPS_BACK = 2;
const FRAMES_TO_DRAW = 10;
const FRAMES_TO_CHANGE = 30;
/** A list's own padding, heading and footer. */
const SLACK = 100;

export interface ScannedOption extends Option {
  /** It is in the middle of the list when that is scrolled to here. */
  top: number;
}

/** A list may come, go or take the pointer again only some frames after it says so. True if it had to wait. */
export async function waitWhile(isChanging: () => boolean): Promise<boolean> {
  let frames = 0;
  for (; frames < FRAMES_TO_CHANGE && isChanging(); frames++) await nextFrame();
  return frames > 0;
}

export function scrollerOf(option: Element | undefined, control: Element): Element | undefined {
  const around = [...lineage(control)].slice(1);
  const scrolls = (box: Element) =>
    box.clientHeight > 0 &&
    box.scrollHeight > box.clientHeight + 1 &&
    /auto|scroll|hidden/.test(styleOf(box).overflowY);
  return [...lineage(option ?? null)].slice(1).find((box) => !around.includes(box) && scrolls(box));
}

export function isVirtual(scroller: Element, options: Option[]): boolean {
  const boxes = options.map(({ element }) => element.getBoundingClientRect());
  const extent = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  return scroller.scrollHeight > extent + SLACK;
}

/** Answers with the options once they fill the scroller again. */
export async function scrollTo(scroller: Element, top: number, read: () => Option[]): Promise<Option[]> {
  scroller.scrollTo({ top, behavior: 'instant' });
  let options: Option[] = [];
  for (let frame = 0; frame < FRAMES_TO_DRAW; frame++) {
    await nextFrame();
    options = read();
    const view = scroller.getBoundingClientRect();
    const boxes = options.map(({ element }) => element.getBoundingClientRect());
    const reaches = (y: number) => boxes.some((box) => Math.abs((box.top + box.bottom) / 2 - y) < 1.5 * box.height);
    if (reaches(view.top) && reaches(view.bottom)) break;
  }
  return options;
}

function topThatCentres(option: Element, scroller: Element): number {
  const below = option.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  return scroller.scrollTop + below - scroller.clientHeight / 2;
}

/** Every option from the top on, until the end, the deadline, or some screens past one that has the label. */
export async function scan(
  scroller: Element,
  label: string,
  deadline: number,
  read: () => Option[],
  screensPast = SCREENS_PAST_A_MATCH,
) {
  const options: ScannedOption[] = [];
  let lastScreen: string[] = [];
  let screensLeft = Infinity;
  for (let top = 0; screensLeft >= 0 && performance.now() < deadline; screensLeft--) {
    let drawn = await scrollTo(scroller, top, read);
    // A list that only guesses the height of its rows may jump over some.
    const overlaps = () => top === 0 || drawn.some((option) => lastScreen.includes(withGroup(option)));
    for (let step = 0; step < STEPS_BACK && !overlaps(); step++) {
      drawn = await scrollTo(scroller, scroller.scrollTop - scroller.clientHeight / 3, read);
    }
    for (const option of drawn) {
      // Screens overlap, and a list reuses its elements, so only the names tell what was seen already.
      const earlier = lastScreen.indexOf(withGroup(option));
      if (earlier >= 0) lastScreen.splice(earlier, 1);
      else options.push({ ...option, top: topThatCentres(option.element, scroller) });
    }
    lastScreen = drawn.map(withGroup);
    if (named(drawn, label, true).length > 0) screensLeft = Math.min(screensLeft, screensPast);
    if (scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1) return { options, atEnd: true };
    top = scroller.scrollTop + 0.8 * scroller.clientHeight;
  }
  return { options, atEnd: false };
}
