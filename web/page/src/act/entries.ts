// Fields of tags and chat boxes hand their text on to the page, and empty themselves.
import type { Move } from '../../../protocol/inpage';
import { fold } from '../dom/text';
import { isNativeText } from '../fields';
import { isSensitive } from '../secrets';
import { pressEnterAlone } from './enter';
import { faceOf, shownBy, shownIn, surroundingsOf } from './face';
import { guardKeys } from './guard';
import { tagsBeside, tagsInFace } from './tags';

const SEPARATOR = /[,;\n\t]/;
const ENDS_WITH_SEPARATOR = /[,;]\s*$/;
/** Longer text is no list of tags, and no message that is worth looking for. */
const LONGEST = 2000;

const LONGEST_TYPED = 200;

let search: string | undefined;

/** The next entry is a search for an option's label, in which a comma is only text. */
export function expectSearch(label: string): void {
  search = label;
}

export class Entries {
  /** It looks like a list for a field of tags, and many of those make a tag only on the separator's own key. */
  readonly needsKeys: boolean;
  private readonly field: Element;
  private readonly text: string;
  private readonly parts: string[];
  /** How often the page said a message that ends with Enter, before it was typed. */
  private readonly saidBefore: number;
  private readonly shownBefore: string[];

  constructor(field: Element, text: string) {
    this.field = field;
    this.text = isSensitive(field) || text.length > LONGEST ? '' : text;
    this.parts = this.text.split(SEPARATOR).flatMap((part) => part.trim() || []);
    this.saidBefore = this.timesSaid();
    this.shownBefore = this.shown();
    const isList = /[,;]/.test(this.text) && !/[\n\t]/.test(text) && text.length <= LONGEST_TYPED && text !== search;
    const isBare = () =>
      faceOf(field) !== field &&
      (field.matches('[role=combobox], [aria-haspopup]') || shownBy(field, false).length > 0);
    this.needsKeys = isList && field instanceof HTMLInputElement && (ENDS_WITH_SEPARATOR.test(text) || isBare());
    search = undefined;
  }

  /** Types part by part. Once the field has proved to make tags, it gets no spaces around them, and none twice. */
  *type(): Generator<Move> {
    const { field } = this;
    const tags = [...(faceOf(field) === field ? [] : shownBy(field, false)), ...tagsBeside(field)].map(fold);
    const isList = ENDS_WITH_SEPARATOR.test(this.text);
    const isForTags = isList && tagsInFace(field).length > 0;
    let makesTags = false;
    for (const piece of this.text.match(/[^,;]*[,;]|[^,;]+/g) ?? []) {
      const part = piece.replace(SEPARATOR, '').trim();
      const isThere = tags.includes(fold(part));
      makesTags ||= isThere;
      if (makesTags && (isThere || !part)) continue;
      guardKeys(field, () => undefined);
      yield { type: 'type', text: makesTags ? piece.trim() : piece };
      if (isForTags && isNativeText(field) && field.value !== '') {
        // This field makes its tags only on Enter.
        if (/[,;]$/.test(field.value)) yield { type: 'press', chord: 'Backspace' };
        yield* pressEnterAlone();
      }
      // The field took the separator and refused the tag. The next part would run on from this one.
      if (isList && part && isNativeText(field) && field.value.trim() === part) return;
      makesTags ||= isNativeText(field) && field.value === '';
    }
  }

  /** The parts of the text that have left the field, and are shown beside it. */
  made(held: string): string[] {
    const gone = this.parts.filter((part) => !held.includes(part));
    const shown = gone.length > 0 ? this.shown() : [];
    const made = gone.filter((part) => shown.includes(fold(part)));
    // A field that merely drops the text may stand beside the same word.
    const isNews = made.some((part) => !this.shownBefore.includes(fold(part))) || SEPARATOR.test(this.text);
    return isNews ? made : [];
  }

  areAllHandedOn(held: string): boolean {
    if (held.trim() || this.parts.length === 0) return false;
    return this.made(held).length === this.parts.length || this.timesSaid() > this.saidBefore;
  }

  /** The key that made entries of the other parts, if the last one is still in the field. */
  keyForLastPart(held: string): string | undefined {
    const isLeft = held.trim() === this.parts.at(-1) && this.made(held).length > 0;
    return isLeft ? /[,;]/.exec(this.text)?.[0] : undefined;
  }

  private shown(): string[] {
    if (this.parts.length === 0 || !this.field.isConnected) return [];
    const box = isNativeText(this.field) ? surroundingsOf(this.field) : this.field.parentElement;
    return box ? shownIn(box, this.field).map((text) => fold(text.replace(/^[×✕"]|[×✕"]$/g, ''))) : [];
  }

  private timesSaid(): number {
    const message = /[\n\t]$/.test(this.text) ? this.text.trim() : '';
    return message ? (document.body.textContent ?? '').split(message).length - 1 : 0;
  }
}
