// Text, choices and keys. All the keys typed into a field are one step.

import { targetOf } from '../act/guard';
import { isControl, isEditingHost } from '../aria/role';
import { focused } from '../dom/tree';
import { chosenLabels, codeEditorAround, fieldFor, isNativeText, textIn } from '../fields';
import { locate } from '../locate/locate';
import { isSensitive } from '../secrets';
import { type Listen, lastUsed, newGesture, report, type Subject } from './report';

/** In a field these only move the caret or edit the text, which the field's own step covers. */
const EDITING_KEY = /^(Arrow\w+|Home|End|Page\w+|Backspace|Delete|Insert|[acvxyz])$/i;
const NO_STEP = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Tab|Dead|Process|Unidentified|F\d+)$/;
/** The browser's own shortcuts, and scrolling, which a replay does by itself. */
const BROWSER_KEY = /^((Control|Meta)\+(Shift\+)?[-+=0-9acdfhjlnprtwx]|Alt\+Arrow\w+)$/i;
const SCROLL_KEY = /^(Arrow\w+|Home|End|Page\w+| )$/;

interface Edit extends Subject {
  gesture: string;
  before: string;
  reported: string;
}

let edit: Edit | undefined;
/** The user's last input was aimed at the field, so a change of its text is their doing. */
let touched = false;
let awaitedEnter: (() => void) | undefined;

export function isTextField(element: Element): boolean {
  return isNativeText(element) || isEditingHost(element) || codeEditorAround(element) !== null;
}

/** The field is named before its text changes, since that may change its row. */
export function editOf(field: Element): Edit {
  if (edit?.element !== field) {
    flush();
    const before = textIn(field).value;
    edit = { element: field, located: locate(field), gesture: newGesture(), before, reported: before };
  }
  return edit;
}

export function flush(): void {
  if (!edit || !touched) return;
  const text = textIn(edit.element).value;
  if (text === edit.reported) return;
  edit.reported = text;
  const [target, sensitive] = [edit.located.locator, isSensitive(edit.element)];
  // What was there already may be another text on the next visit.
  const adds = !(edit.element instanceof HTMLInputElement) && edit.before.trim() !== '' && text.startsWith(edit.before);
  const step = adds
    ? ({ type: 'type', target, text: text.slice(edit.before.length) } as const)
    : ({ type: 'fill', target, text } as const);
  report(edit.gesture, step, { ...edit, sensitive });
}

/** Another step follows, so more typing is a step of its own. */
export function endEdit(): void {
  flush();
  [edit, touched] = [undefined, false];
}

function fieldOf(event: Event): Element | undefined {
  const target = targetOf(event);
  const field =
    target &&
    (isNativeText(target) || target.closest('[contenteditable]') || codeEditorAround(target)) &&
    fieldFor(target);
  return field && isTextField(field) ? field : undefined;
}

function chord({ key, ctrlKey, altKey, metaKey, shiftKey }: KeyboardEvent): string {
  const held = [
    ctrlKey && 'Control',
    altKey && 'Alt',
    metaKey && 'Meta',
    shiftKey && (key.length > 1 || ctrlKey || metaKey) && 'Shift',
  ];
  return [...held.filter(Boolean), key === ' ' ? 'Space' : key].join('+');
}

function press(event: KeyboardEvent, element: Element | null): string {
  endEdit();
  if (element && element !== lastUsed && (isControl(element) || isTextField(element))) {
    const located = locate(element);
    report(newGesture(), { type: 'focus', target: located.locator }, { element, located });
  }
  const gesture = newGesture();
  report(gesture, { type: 'press', key: chord(event) });
  return gesture;
}

function keyInField(event: KeyboardEvent, field: Element): string | undefined {
  const { key, ctrlKey, metaKey, altKey } = event;
  const isCommand = (ctrlKey || metaKey) && !altKey && !EDITING_KEY.test(key);
  const picks = /^Arrow(Up|Down)$/.test(key) && field.matches('[role=combobox], [aria-autocomplete]');
  if (key === 'Escape' || isCommand || picks || (key === 'Enter' && field instanceof HTMLInputElement))
    return press(event, field);
  const current = editOf(field);
  touched = true;
  if (key === 'Enter') {
    // A chat box sends its text and empties itself, where any other takes a new line.
    flush();
    touched = false;
    awaitedEnter = () => {
      if (edit !== current) return;
      if (event.defaultPrevented && textIn(field).value.length <= current.reported.length) press(event, field);
      else touched = true;
    };
    setTimeout(judgeEnter);
  }
  return undefined;
}

/** A quick next key comes before the timer, and its text must not be taken for what Enter did. */
function judgeEnter(): void {
  const judge = awaitedEnter;
  awaitedEnter = undefined;
  judge?.();
}

/** The gesture of the last key that was a step. */
export let lastPress: string | undefined;

export function watchTyping(
  on: Listen,
  onAny: Listen,
  pressThatOpened: (input: Element) => (Subject & { gesture: string }) | undefined,
): void {
  on('keydown', (event) => {
    judgeEnter();
    lastPress = undefined;
    if (event.isComposing || NO_STEP.test(event.key) || BROWSER_KEY.test(chord(event))) {
      const field = fieldOf(event);
      if (field && editOf(field)) touched = true;
      return;
    }
    const [field, element] = [fieldOf(event), focused()];
    if (field) lastPress = keyInField(event, field);
    // These report what the key did to them, by a click or a change.
    else if (element?.matches('select, input, button, summary, a[href]') && /^(Enter| )$/.test(event.key)) return;
    else if (element?.matches('select, input')) return;
    else if (!SCROLL_KEY.test(event.key) || (element && isControl(element))) lastPress = press(event, element);
  });
  for (const type of ['beforeinput', 'paste', 'cut', 'drop'] as const) {
    on(type, (event) => {
      const field = fieldOf(event);
      if (!field && lastPress && type === 'beforeinput') hideKey(event, lastPress);
      if (!field || lastPress) return;
      editOf(field);
      touched = true;
      // An editor may take the input itself, and then no `input` event follows.
      setTimeout(flush);
    });
  }
  on('input', (event) => {
    const field = fieldOf(event);
    // Pickers and autofill send no `beforeinput`. Nor does a page's `execCommand`, which is not the user's doing.
    if (field && (!(event instanceof InputEvent) || isSensitive(field))) takeValueOf(field);
    flush();
  });
  on('keyup', flush);

  const changed = (event: Event) => {
    if (!event.isTrusted && !('byEngine' in event)) return;
    const [element] = event.composedPath();
    if (element instanceof HTMLSelectElement) {
      const current = editOf(element);
      touched = false;
      report(
        current.gesture,
        { type: 'select', target: current.located.locator, labels: chosenLabels(element) },
        current,
      );
    } else if (element instanceof HTMLInputElement && element.files?.length) {
      endEdit();
      const subject = pressThatOpened(element) ?? { element, located: locate(element), gesture: newGesture() };
      const files = [...element.files].map((file) => file.name);
      report(subject.gesture, { type: 'upload', target: subject.located.locator, files }, subject);
    } else if (!event.isTrusted && element instanceof HTMLInputElement) takeValueOf(element);
  };
  onAny('change', changed);
  // A change does not leave its shadow root.
  on('focusin', (event) => {
    const root = targetOf(event)?.getRootNode();
    if (root instanceof ShadowRoot) root.addEventListener('change', changed, true);
  });
}

let unseen: (Subject & { gesture: string }) | undefined;

/** The key went into a field inside a closed shadow root that the engine has not opened. It may be a password's. */
function hideKey(event: Event, gesture: string): void {
  const element = targetOf(event);
  report(gesture, null);
  if (!element) return;
  if (unseen?.element !== element)
    unseen = { element, located: locate(element), gesture: newGesture(), sensitive: true };
  report(unseen.gesture, { type: 'fill', target: unseen.located.locator, text: '' }, unseen);
}

/** For a change that is over before it can be seen to begin. */
function takeValueOf(field: Element): void {
  const isNew = edit?.element !== field;
  const current = editOf(field);
  if (isNew) [current.before, current.reported] = ['', ''];
  touched = true;
  flush();
}
