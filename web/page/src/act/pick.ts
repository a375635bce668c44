// Finds and picks the options of one `select` in a custom list, and judges by the closed control whether they held.
import type { BeginChoice, Choice, ChoiceVerdict, FindOption, Move, OptionSearch } from '../../../protocol/inpage';
import { isDisabled } from '../aria/state';
import { fold, listSome, quote } from '../dom/text';
import { closest, contains, focused, parentOf } from '../dom/tree';
import { styleOf } from '../dom/visibility';
import { saysWords } from '../dom/words';
import { chosenLabels, type NativeText } from '../fields';
import { describe, mark, node, register } from '../refs/registry';
import { Refused } from '../refusal';
import { selectBehind } from './backing-select';
import { Dropdown } from './dropdown';
import { expectSearch } from './entries';
import { faceOf, shownBy, shownIn, surroundingsOf, timesShown } from './face';
import { chosenAmong } from './groups';
import { likeliestFirst, named, uniqueName, withGroup } from './labels';
import { isVirtual, scan, scrollerOf, scrollTo, waitWhile } from './long-list';
import { requireEnabled } from './obstacles';
import {
  declaredState,
  isHighlighted,
  isOffered,
  layersOf,
  type Option,
  pressablePartOf,
  readOption,
  takesSeveral,
} from './options';
import { tagsBeside } from './tags';
import { hasTick, looksChosen, marksOn } from './ticks';

const TWINS_LISTED = 6;

/** What the closed control shows. */
interface Reading {
  /** On its face. Text that can be typed over is left out, since it may be only a search. */
  fixed: string[];
  /** The same with that text. */
  face: string[];
  around: string[];
}

interface Wish {
  name: string;
  names: string[];
  /** Absent when the list leaves out what is chosen already. */
  element?: Element;
  /** What the list said of it when it was last found. */
  isChosen: boolean | undefined;
  clicked: boolean;
  /** Its marks before the click. */
  marks: number;
  /** The list can tell whether it is chosen, so it is worth opening again. */
  isReadable: boolean;
  /** The options that its click brought up. */
  leadsTo?: string[];
  /** What the list said of it when it was opened again. */
  onSecondLook?: boolean;
}

export class Picker {
  readonly dropdown: Dropdown;
  private readonly before: Reading;
  private readonly isForSeveral: boolean;
  private readonly wishes: Wish[] = [];
  private latest: Wish | undefined;
  /** Every label that the list has shown, folded. */
  private readonly labels = new Set<string>();
  private readonly dropped: string[] = [];
  private lastScan: { key: string; options: Option[] } | undefined;
  private isSecondRound = false;
  private hasSearched = false;
  /** The choice that the search box held before our search. */
  private typedOver: string | undefined;
  /** The one that is being looked for. */
  private label = '';

  constructor({ node: id, label }: BeginChoice) {
    this.dropdown = new Dropdown(node(id), label);
    requireEnabled(this.dropdown.control);
    this.before = this.read();
    this.isForSeveral = node(id).matches('select[multiple]');
  }

  async find({ label, exact, may_filter, ms }: FindOption): Promise<OptionSearch> {
    this.label = label;
    const drawn = this.options();
    const scroller = scrollerOf(drawn.at(-1)?.element, this.dropdown.control);
    const virtual = scroller !== undefined && isVirtual(scroller, drawn);
    const searchBox = may_filter ? this.dropdown.searchBox() : undefined;
    const matches = named(drawn, label, exact || searchBox !== undefined);
    if (matches.length > 0 && !virtual) return this.take(matches, drawn, label);
    if (matches.length === 0 && this.showsAsTag(label, drawn))
      return this.wish({ names: [label], group: '' }, [], true);
    if (searchBox) {
      if (!this.hasSearched && holdsChoice(searchBox, drawn)) this.typedOver = searchBox.value;
      this.hasSearched = true;
      expectSearch(label);
      return { state: 'filter', node: register(searchBox).id, options: likeliestFirst(drawn, label) };
    }
    if (scroller && virtual) return this.findByScrolling(scroller, label, exact, performance.now() + ms);
    // A list may fetch more once it is scrolled to its end.
    const top = scroller?.scrollTop;
    scroller?.scrollTo({ top: scroller.scrollHeight, behavior: 'instant' });
    if (scroller?.scrollTop !== top) await scrollTo(scroller ?? document.body, scroller?.scrollTop ?? 0, () => drawn);
    return this.missing(drawn, label, scroller?.scrollTop !== top);
  }

  private async findByScrolling(scroller: Element, label: string, exact: boolean, deadline: number) {
    const read = () => this.options();
    const keyOf = () => JSON.stringify([scroller.scrollHeight, label, this.dropdown.searchBox()?.value]);
    if (this.lastScan?.key === keyOf()) return this.missing(this.lastScan.options, label, false);
    const { options, atEnd } = await scan(scroller, label, deadline, read);
    const [first, ...others] = named(options, label, exact || !atEnd);
    if (!first) {
      if (atEnd) this.lastScan = { key: keyOf(), options };
      return this.missing(options, label, true);
    }
    if (others.length > 0) throw this.ambiguous([first, ...others].map(withGroup).map(quote), label);
    const isIt = (option: Option) => withGroup(option) === withGroup(first);
    const isAtHand = (await scrollTo(scroller, first.top, read)).some(isIt);
    // Its place has moved since, as the list measured its rows.
    if (!isAtHand) await scan(scroller, withGroup(first), deadline, read, 0);
    // Many such lists ignore the pointer for a moment after they were scrolled.
    await waitWhile(() => read().some((option) => isIt(option) && styleOf(option.element).pointerEvents === 'none'));
    const drawn = read();
    const again = drawn.filter(isIt);
    return again.length > 0 ? this.take(again, drawn, label) : this.missing(options, label, false);
  }

  private take(matches: Option[], drawn: Option[], label: string): OptionSearch {
    const enabled = matches.filter(({ element }) => !isDisabled(element));
    const [option] = enabled;
    if (!option) {
      // A list may disable what is chosen already.
      if (matches[0] && this.isChosen(matches[0], drawn)) return this.wish(matches[0], drawn, true);
      throw new Refused('no_such_option', `${quote(label)} is disabled in ${describe(this.dropdown.control)}`);
    }
    const identityOf = ({ element }: Option) => element.getAttribute('data-value') ?? element;
    if (enabled.some((other) => identityOf(other) !== identityOf(option))) {
      const withRefs = enabled.map((twin) => `${quote(withGroup(twin))} ${mark(register(twin.element).id)}`);
      throw this.ambiguous(withRefs, label);
    }
    return this.wish(option, drawn, this.isChosen(option, drawn));
  }

  private missing(options: Option[], label: string, unfinished: boolean): OptionSearch {
    const multiple = this.isForSeveral || options.some(({ element }) => takesSeveral(element));
    return { state: 'missing', options: likeliestFirst(options, label), unfinished, multiple };
  }

  private ambiguous(twins: string[], label: string): Refused {
    const list = describe(this.dropdown.control);
    return new Refused(
      'ambiguous_target',
      `${quote(label)} fits several options of ${list}: ${listSome(twins, TWINS_LISTED)}`,
    );
  }

  private wish(
    option: Omit<Option, 'element'> & { element?: Element },
    drawn: Option[],
    isChosen?: boolean,
  ): OptionSearch {
    const name = uniqueName(option, drawn, this.label);
    const { element, names } = option;
    const earlier = this.wishes.find((wish) => wish.name === name);
    this.latest = earlier ?? { name, names, isChosen, clicked: false, marks: 0, isReadable: false };
    if (!earlier) this.wishes.push(this.latest);
    Object.assign(this.latest, { element, isChosen });
    return { state: 'found', name };
  }

  /** Clicks the option that was found last, unless it is chosen: in many lists a second click takes it off. */
  *pick(): Generator<Move> {
    const wish = this.latest;
    const element = wish?.element;
    if (!wish || !element) return;
    if (this.isSecondRound && wish.clicked && (!wish.leadsTo || wish === this.wishes.at(-1))) {
      wish.onSecondLook = this.stateAfterClick(wish, element);
      const wasUndone = !wish.onSecondLook && (this.wasShownBefore(wish) || marksOn(element) < wish.marks);
      if (!wasUndone) return;
      wish.onSecondLook = undefined;
    } else if (wish.isChosen) return;

    const drawn = this.options();
    const others = drawn.filter((other) => other.element !== element && declaredState(other.element));
    const children = nestedIn(element, drawn);
    const click = (): Move => ({
      type: 'click',
      node: register(pressablePartOf(element, this.dropdown.isAlwaysShown)).id,
    });
    const lookedChosen = this.dropdown.isAlwaysShown && looksChosen(element);
    wish.marks = marksOn(element);
    wish.clicked = true;
    const { ariaSelected, ariaExpanded, ariaHasPopup } = element;
    wish.isReadable = ariaSelected !== null || declaredState(element) !== undefined || wish.isChosen === false;
    yield click();
    if (isGone(element)) return;

    const isSame = named(this.options(), wish.name, true).some((option) => option.element === element);
    // Hovering may have opened a branch, which the click has then closed.
    const isClosed = element.ariaExpanded === null ? children.some(isGone) : element.ariaExpanded === 'false';
    const isClosedBranch = isClosed && !this.dropdown.isAlwaysShown;
    const lostItsLook =
      lookedChosen && !looksChosen(element) && this.chosenInGroup().every((it) => it.element !== element);
    if (isSame && (isClosedBranch || lostItsLook || this.wasTakenOff(wish, element))) {
      wish.marks = marksOn(element);
      yield click();
    }
    wish.isReadable ||= marksOn(element) > wish.marks;
    const parents = new Set(drawn.map((option) => parentOf(option.element)));
    const further = this.options().filter((option) => !parents.has(parentOf(option.element)));
    const declaresBranch = ariaExpanded !== null || (ariaHasPopup ?? 'false') !== 'false';
    if (further.length > 0 || declaresBranch) wish.leadsTo = further.map(({ names }) => names[0] ?? '');
    if (!isSame || !takesSeveral(element)) return;
    const isLost = (other: Option) =>
      named(this.options(), withGroup(other), true).some((now) => declaredState(now.element) === false);
    this.dropped.push(...others.filter(isLost).map(withGroup));
  }

  async *close(cancels: boolean): AsyncGenerator<Move> {
    // Typing over a value may drop it, and putting its text back does not choose it again.
    const [former, twin] = cancels && this.typedOver ? named(this.options(), this.typedOver, true) : [];
    if (former && former.element.ariaSelected !== 'true' && !twin)
      yield { type: 'click', node: register(pressablePartOf(former.element, false)).id };
    yield* this.dropdown.close(cancels);
    // Until the box is left, our search cannot be told from the value.
    const box = this.dropdown.searchBox();
    if (!this.hasSearched || !box?.value || box !== focused()) return;
    box.blur();
    yield { type: 'wait' };
  }

  judge(): Choice {
    const now = this.read();
    const verdicts = this.wishes.map((wish) => this.verdictOn(wish, now));
    if (this.dropped.length > 0) verdicts.unshift({ state: 'dropped', names: this.dropped });
    const isFailure = ({ state }: ChoiceVerdict) => !/^(held|reopen|unknown)$/.test(state);
    const verdict = verdicts.find(isFailure) ?? verdicts.find(({ state }) => state !== 'held') ?? { state: 'held' };
    this.isSecondRound = true;
    return {
      verdict,
      shown: this.dropdown.isAlwaysShown ? this.chosenInGroup().map(withGroup) : now.face,
      picked: this.wishes.some((wish) => wish.clicked),
      left_open: this.dropdown.isOpen(),
    };
  }

  private verdictOn(wish: Wish, now: Reading): ChoiceVerdict {
    const { name, leadsTo } = wish;
    const isLast = wish === this.wishes.at(-1);
    if (leadsTo && !isLast) return { state: 'held' };
    const failure: ChoiceVerdict = leadsTo?.length
      ? { state: 'branch', name, options: leadsTo }
      : { state: 'not_held', name };
    if (this.dropdown.isAlwaysShown) {
      if (named(this.chosenInGroup(), name, true).length > 0) return { state: 'held' };
      return wish.isReadable || leadsTo?.length ? failure : { state: 'unknown' };
    }
    const { before } = this;
    if (this.times(now.face, wish) > 0 || this.times(now.around, wish) > this.times(before.around, wish)) {
      return { state: 'held' };
    }
    const hasChanged = now.face.join('\n') !== before.face.join('\n');
    const wasReplaced = this.wasShownBefore(wish) && this.times(now.around, wish) === 0;
    // It was chosen already. If it is no longer shown, another wish has replaced it.
    if (!wish.clicked)
      return this.times(before.face, wish) > 0 && !addsCount(now, before) ? failure : { state: 'held' };
    if (!isLast && now.face.some((text) => isPathThrough(text, name))) return { state: 'held' };
    if (leadsTo?.length) return failure;
    if (wish.onSecondLook === false) return failure;

    // A control may show its choice in a short form, or within a sentence.
    const isAnother = (text: string) => this.isAnotherLabel(text, wish);
    const isAbout = (text: string) => saysWords(fold(text), fold(name)) || saysWords(fold(name), fold(text));
    const added = now.face.filter((text) => !before.face.includes(text));
    if (added.some((text) => !isAnother(text) && isAbout(text))) return { state: 'held' };
    // Tags beyond the first few are often only counted, so another label alone proves nothing once the face has changed.
    const showsAnother = now.face.some(isAnother) && (!hasChanged || (added.length > 0 && added.every(isAnother)));
    if (wish.onSecondLook) return { state: 'held' };
    if (!this.isSecondRound && (wish.isReadable || wasReplaced)) return { state: 'reopen' };
    return showsAnother || wasReplaced ? failure : { state: 'unknown' };
  }

  /** Undefined when nothing tells. */
  private isChosen(option: Option, drawn: Option[]): boolean | undefined {
    const { element } = option;
    const declared = this.stateInSelect(option) ?? declaredState(element);
    if (declared !== undefined) return declared;
    const isSelected = element.ariaSelected === 'true';
    if (this.dropdown.isAlwaysShown) return element.ariaSelected === null ? undefined : isSelected;
    const others = drawn.map((other) => other.element).filter((other) => other !== element);
    const tick = hasTick(element, others);
    // A menu's button may be named after one of its commands.
    if (element.role !== 'menuitem' && tick !== false && this.times(this.before.fixed, option) > 0) return true;
    const hasOwnMark = () => others.slice(0, 3).some((other) => marksOn(other) < marksOn(element));
    if (tick && (!isHighlighted(element) || this.times(this.before.around, option) > 0)) return true;
    if (isSelected && this.times(this.before.face, option) > 0 && hasOwnMark()) return true;
    return tick === false ? false : undefined;
  }

  /** Where the hidden select and the tags agree, they outrank an `aria-selected` that may only follow the highlight. */
  private stateInSelect(option: Option): boolean | undefined {
    const { control } = this.dropdown;
    const select = selectBehind(control);
    if (!select?.multiple) return undefined;
    const isShown = this.times(shownBy(control, false), option) > 0;
    const isHeld = this.times(chosenLabels(select), option) > 0;
    return isShown === isHeld ? isHeld : undefined;
  }

  /** It was chosen after all, in a list that stays open and toggles what is clicked. */
  private wasTakenOff(wish: Wish, element: Element): boolean {
    if (declaredState(element) !== undefined || element.ariaExpanded !== null) return false;
    if (marksOn(element) !== wish.marks) return marksOn(element) < wish.marks;
    const staysOpen =
      this.dropdown.control.ariaExpanded === 'true' && wish.isChosen === undefined && element.ariaSelected !== 'true';
    const timesBefore = this.times(this.before.around, wish);
    return staysOpen && timesBefore > 0 && this.times(this.read().around, wish) <= timesBefore;
  }

  private stateAfterClick(wish: Wish, element: Element): boolean | undefined {
    if (wish.isChosen !== undefined) return wish.isChosen;
    if (marksOn(element) !== wish.marks && !isHighlighted(element)) return marksOn(element) > wish.marks;
    if (element.ariaSelected === 'false') return false;
    // A list may highlight its first option as it opens, and call that selected.
    const isFirst = this.options()[0]?.element === element && !closest(element, '[aria-multiselectable=true]');
    return element.ariaSelected === 'true' && !isFirst ? true : undefined;
  }

  /** Many lists leave out what is chosen already, and the control shows it as a tag. */
  private showsAsTag(label: string, drawn: Option[]): boolean {
    const { control } = this.dropdown;
    const texts = this.before.fixed.filter((text) => fold(text) === fold(label));
    const hasRemoveButton = () => faceOf(control).querySelectorAll('*').length > 1;
    const isName = fold(register(control).name) === fold(label) && drawn.length > 0;
    const hasList =
      control.matches(
        'input, [role=combobox], [aria-haspopup], :has(select, input:not([type=radio], [type=checkbox]))',
      ) || drawn.some(({ element }) => layersOf(element, control).length > 0);
    const isBeside = () => tagsBeside(control).some((text) => fold(text) === fold(label));
    const isTag = texts.length > 0 ? hasRemoveButton() : isBeside();
    return isTag && hasList && !this.dropdown.isAlwaysShown && !isName;
  }

  private chosenInGroup(): Option[] {
    return chosenAmong(this.options().map(({ element }) => element)).map(readOption);
  }

  private wasShownBefore(wish: Wish): boolean {
    return (
      this.times(this.before.face, wish) > 0 ||
      this.times(this.before.around, wish) > this.times(this.read().around, wish)
    );
  }

  /** "Paris, Texas" does not show "Paris" if it is an option itself. */
  private times(texts: string[], option: { names: string[] }): number {
    const own = texts.filter((text) => !this.isAnotherLabel(text, option));
    return Math.max(0, ...option.names.map((name) => timesShown(own, name)));
  }

  private isAnotherLabel(text: string, { names }: { names: string[] }): boolean {
    return this.labels.has(fold(text)) && !names.some((name) => fold(name) === fold(text));
  }

  private options(): Option[] {
    const options = this.dropdown.options();
    for (const { names } of options) this.labels.add(fold(names[0] ?? ''));
    return options;
  }

  private read(): Reading {
    const { control } = this.dropdown;
    return {
      fixed: shownBy(control, false),
      face: shownBy(control, true),
      around: shownIn(surroundingsOf(control), control),
    };
  }
}

/** Where no option says whether it is selected, a field's text is taken for its choice. A site's search has none. */
function holdsChoice(box: NativeText, drawn: Option[]): boolean {
  if (drawn.every(({ element }) => element.ariaSelected === null))
    return !closest(box, '[type=search], [role=search], search');
  return drawn.some(
    ({ element, names }) => element.ariaSelected === 'true' && fold(names[0] ?? '') === fold(box.value),
  );
}

function isGone(option: Element): boolean {
  return !option.isConnected || !isOffered(option);
}

/** The options in the lists inside this one's list item. */
function nestedIn(option: Element, drawn: Option[]): Element[] {
  const branch = closest(option, 'li') ?? option;
  const isNested = (other: Element) => {
    const item = closest(other, 'li');
    return item !== undefined && item !== branch && contains(branch, item);
  };
  return drawn.map(({ element }) => element).filter(isNested);
}

/** Several choices are often shown as "3 selected". */
function addsCount(now: Reading, before: Reading): boolean {
  return now.face.some((text) => !before.face.includes(text) && /^\+ ?\d|^\d+ \p{L}/u.test(text));
}

function isPathThrough(text: string, name: string): boolean {
  return text
    .split(/ ?[/>›] ?/)
    .slice(0, -1)
    .some((step) => fold(step) === fold(name));
}
