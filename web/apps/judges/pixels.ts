// Compares a view with the words that Chromium paints. A word is painted if hiding its text changes its pixels.
import type { DevTools } from './devtools.ts';
import { differIn, isInReach, setAllTextHidden, setTextHidden } from './in-page.ts';
import { laidOutWords, WORD, type Word } from './layout.ts';

/** Each costs a picture. Beyond these, a suspect word counts as lost without the second look. */
const MOST_SECOND_LOOKS = 25;

export interface WordFindings {
  painted: number;
  lost: string[];
}

/** `earlier` is from before the view was taken. Words that have changed since, as a clock's do, are not judged. */
export async function judgeWords(
  devtools: DevTools,
  earlier: Word[],
  view: string,
  hasModal: boolean,
): Promise<WordFindings> {
  const key = ({ text, element }: Word) => `${element} ${text}`;
  const steady = new Set(earlier.map(key));
  const picture = await devtools.picture();
  const words = (await laidOutWords(devtools)).filter((word) => steady.has(key(word)));
  const inkedAmong = async (candidates: Word[], setHidden: (hidden: boolean) => Promise<void>) => {
    await setHidden(true);
    const without = await devtools.picture();
    await setHidden(false);
    const differs = await devtools.run(
      differIn,
      candidates.map((word) => word.box),
      picture,
      without,
    );
    return candidates.filter((_, index) => differs[index]);
  };
  let painted = await inkedAmong(words, (hidden) => devtools.run(setAllTextHidden, hidden));

  // The ink may be that of other text, which lies over the word. So each suspect is hidden by itself.
  const suspectTexts = new Set(lostFrom(view, painted).map((word) => word.text));
  const suspects = new Set(painted.filter((word) => suspectTexts.has(word.text)).map((word) => word.element));
  let secondLooks = 0;
  for (const element of suspects) {
    // The view shows a modal dialog in place of what it covers.
    const isBehindModal = hasModal && !(await devtools.runOn(element, isInReach));
    if (!isBehindModal && ++secondLooks > MOST_SECOND_LOOKS) continue;
    const own = painted.filter((word) => word.element === element);
    const inked = isBehindModal
      ? []
      : await inkedAmong(own, (hidden) => devtools.runOn(element, setTextHidden, hidden));
    painted = painted.filter((word) => word.element !== element || inked.includes(word));
  }
  return { painted: painted.length, lost: lostFrom(view, painted).map((word) => word.text) };
}

/** Those that are painted more often than the view has them. */
function lostFrom(view: string, painted: Word[]): Word[] {
  const normal = (text: string) => text.normalize('NFKC').toLowerCase();
  // Neither the line with the title and address, nor a ref, nor the `n` of a quoted line break is a word of the page.
  const body = normal(view.slice(view.indexOf('\n')).replace(/@e\d+|\\[nt]/g, ' '));
  const left = new Map<string, number>();
  for (const word of body.match(WORD) ?? []) left.set(word, (left.get(word) ?? 0) + 1);
  return painted.filter((word) => {
    const text = normal(word.text);
    if (word.isFragment) return !body.includes(text);
    const count = left.get(text) ?? 0;
    left.set(text, count - 1);
    return count <= 0;
  });
}
