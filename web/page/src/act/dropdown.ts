// A custom dropdown, or a group of options that is always shown: how it is opened, read and closed.
import type { Move } from '../../../protocol/inpage';
import { isControl, roleOf } from '../aria/role';
import { closest, contains, elementAtMiddleOf, focused, lineage, matches, parentOf, queryAll } from '../dom/tree';
import { isRendered, isSeen, styleOf } from '../dom/visibility';
import { fieldFor, isNativeText, isOptionGroup, type NativeText } from '../fields';
import { notePopup } from '../notices';
import { nodeOrSuccessor, register } from '../refs/registry';

import { dismiss } from './dismiss';
import { faceOf, hasOwnBox, listsOf, standInFor, textsIn } from './face';
import { isPlainGroup, plainOptionsIn } from './groups';
import { waitWhile } from './long-list';
import { everythingShown, layersOf, type Option, optionsIn, optionsOffered, readOption } from './options';

const OPENS_LIST = '[role=combobox], [aria-haspopup]:not([aria-haspopup=false])';

/** The part of a target that works its list. */
function controlOf(target: Element): Element {
  const field = fieldFor(target);
  const widget = standInFor(field);
  if (widget) return widget;
  if (isOptionGroup(target) || matches(target, OPENS_LIST)) return target;
  return field === target ? (queryAll(OPENS_LIST, target).find(isRendered) ?? target) : field;
}

function isTypable(element: Element | null): element is NativeText {
  return element !== null && isNativeText(element) && !element.readOnly && !element.disabled && isRendered(element);
}

export class Dropdown {
  /** Its options are a part of the page, so there is nothing to open or close. */
  readonly isAlwaysShown: boolean;
  private readonly id: number;
  private shownBefore = new WeakSet<Element>();
  /** The box of the options that were last seen. */
  private list: Element | undefined;
  private wasOpened = false;

  /** `label` is the first that is wanted. */
  constructor(target: Element, label: string) {
    const control = controlOf(target);
    this.id = register(control).id;
    const opens = matches(control, OPENS_LIST) || control.ariaExpanded !== null;
    this.isAlwaysShown = !opens && (optionsIn(control).length > 0 || isPlainGroup(control, label));
    if (this.isAlwaysShown) return;
    this.shownBefore = everythingShown();
    if (control.ariaExpanded !== 'true') return;
    // An earlier step has opened it. What floats beside it, or is inside it, is its list.
    const isOfList = (element: Element) => contains(control, element) || layersOf(element, control).length > 0;
    const unnamed = listsOf(control).length > 0 ? [] : optionsIn(document.body).filter(isOfList);
    for (const option of unnamed) this.shownBefore.delete(option);
  }

  get control(): Element {
    return nodeOrSuccessor(this.id);
  }

  options(): Option[] {
    const { control } = this;
    if (this.isAlwaysShown) {
      const withRoles = optionsIn(control);
      return (withRoles.length > 0 ? withRoles : plainOptionsIn(control)).map(readOption);
    }
    const elements = optionsOffered(control, this.shownBefore);
    const [first] = elements;
    const shared = first && closest(parentOf(first), (box) => elements.every((option) => contains(box, option)));
    const box = shared && !contains(shared, control) ? shared : first;
    if (box) this.list = layersOf(box, control)[0] ?? box;
    if (this.list) notePopup(this.list);
    return elements.map(readOption);
  }

  isOpen(): boolean {
    const { control } = this;
    const showsWords = (box: Element | undefined) => box?.isConnected === true && textsIn(box).length > 0;
    if (this.isAlwaysShown || (!this.wasOpened && control.ariaExpanded === 'false')) return false;
    return showsWords(this.list) || (control.ariaExpanded === 'true' && listsOf(control).some(isSeen));
  }

  /** The box that narrows the list, if it has one. */
  searchBox(): NativeText | undefined {
    const { control } = this;
    const layer = this.list && layersOf(this.list, control).find((box) => queryAll('input', box).some(isTypable));
    const places = [faceOf(control), ...(layer ? [layer] : [])];
    const candidates = [focused(), control, ...places.flatMap((place) => queryAll('input', place))];
    const isOurs = (box: Element) => places.some((place) => contains(place, box));
    return this.isAlwaysShown ? undefined : candidates.filter(isTypable).find(isOurs);
  }

  async *open(): AsyncGenerator<Move> {
    if (this.isAlwaysShown || this.isOpen()) return;
    if (this.wasOpened) this.shownBefore = everythingShown();
    else if (this.options().length > 0) return;
    this.wasOpened = true;
    yield { type: 'click', node: register(this.opener()).id };
    const { control } = this;
    const isShut = () => this.options().length === 0 && control.ariaExpanded !== 'true';
    // Some open only by keys. Without Alt, this key may take the next option, unless the list only follows a search.
    if (roleOf(control) === 'combobox' && contains(control, focused())) {
      if (isShut()) yield { type: 'press', chord: 'Alt+ArrowDown' };
      const onlySearches = isTypable(control) && !/^(inline|both|none)$/.test(control.ariaAutoComplete ?? '');
      if (isShut() && onlySearches) yield { type: 'press', chord: 'ArrowDown' };
    }
    const isComing = () => this.control.ariaExpanded === 'true' && this.options().length === 0;
    if (await waitWhile(isComing)) yield { type: 'wait' };
  }

  async *close(cancels: boolean): AsyncGenerator<Move> {
    const { control, list } = this;
    // The results below a search box are a part of the page.
    const staysOpen = !this.wasOpened && isTypable(control) && list && layersOf(list, control).length === 0;
    if (staysOpen) return;
    const isOpen = async () => {
      await waitWhile(() => this.control.ariaExpanded === 'false' && this.isOpen());
      return this.isOpen();
    };
    yield* dismiss({ face: faceOf(control), box: () => this.list, isOpen }, cancels);
    // A list that is fading out still shows its words, and a press on its control would bring it back.
    await waitWhile(() => this.isOpen());
    if (this.isOpen() && this.wasOpened && isUncovered(this.opener())) {
      yield { type: 'click', node: register(this.opener()).id };
    }
  }

  /** The control, unless it is only a sliver that takes the keys, or the value is drawn over it. */
  private opener(): Element {
    const { control } = this;
    if (hasOwnBox(control) && !isNativeText(control)) return control;
    const face = faceOf(control);
    const middle = elementAtMiddleOf(control);
    const isHidden =
      !hasOwnBox(control) ||
      styleOf(control).pointerEvents === 'none' ||
      (middle !== control && middle !== null && contains(face, middle));
    return isHidden ? (plainPartOf(face) ?? face) : control;
  }
}

function isUncovered(element: Element): boolean {
  return contains(element, elementAtMiddleOf(element));
}

/** The part that fills most of the face, so that the press does not fall on a tag's or the field's remove button. */
function plainPartOf(face: Element): Element | undefined {
  const { width } = face.getBoundingClientRect();
  const isPlain = (part: Element) => contains(face, part) && !isControl(part) && part.clientWidth > width / 2;
  return [...lineage(elementAtMiddleOf(face))].find(isPlain);
}
