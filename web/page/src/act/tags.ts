// The tags that a field has made. They may lie in its frame, or in a row of their own beside it.
import { nameOf } from '../aria/name';
import { tidy } from '../dom/text';
import { closest, contains, precedes, queryAll } from '../dom/tree';
import { boxOf } from '../dom/visibility';
import { boxOfText } from '../view/writer';
import { faceOf, surroundingsOf, textsIn } from './face';

const BUTTON = 'button, [role=button]';
const REMOVES = /^[×✕✖x]$|\b(remove|delete|dismiss|close)\b/i;
/** A tag is little wider than its word, unlike a dialog's title bar, which has a cross too. In pixels. */
const WIDEST_MARGINS = 80;

/** The words in its frame that have a box of their own, with a cross to take them away. */
export function tagsInFace(field: Element): string[] {
  const hasCross = (box: Element) => !contains(box, field) && box.querySelector(`${BUTTON}, svg`) !== null;
  const isTag = (words: Element) =>
    closest(words, hasCross) !== undefined && !closest(words, 'label, button:not([role=option])');
  const comesFirst = (words: Element) => precedes(words, field) || contains(field, words);
  return textsIn(faceOf(field)).flatMap(([words, text]) => (isTag(words) && comesFirst(words) ? text : []));
}

/** Outside the frame, a word belongs to the field only if its own button says that it takes the word away. */
export function tagsBeside(field: Element): string[] {
  const face = faceOf(field);
  const crosses = queryAll(BUTTON, surroundingsOf(field)).filter(
    (button) =>
      !contains(face, button) &&
      [nameOf(button, 'button'), tidy(button.textContent ?? '')].some((words) => REMOVES.test(words)),
  );
  return crosses.flatMap((cross) => {
    const wordsIn = (box: Element) => textsIn(box, (part) => part === cross);
    const tag = closest(cross, (box) => box !== cross && wordsIn(box).length > 0);
    const [only, other] = tag && !contains(tag, field) ? wordsIn(tag) : [];
    return tag && only && !other && boxOf(tag).width - boxOfText(only[0]).width <= WIDEST_MARGINS ? only[1] : [];
  });
}
