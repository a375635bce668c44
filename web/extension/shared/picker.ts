// What the panel, the worker and the picker's scripts in the page say to each other.
import type { PickedElement, SourceLocation } from '../../protocol/chat';

/** While this port is open, the worker lends the panel the debugger on one tab. */
export const PICKER_PORT = 'picker';

export type ToLender = { type: 'borrow'; tab: number } | { type: 'started'; picker: string };
export type FromLender = { type: 'lent' } | { type: 'refused'; message: string } | { type: 'needed' };

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PickerWords {
  title: string;
  help: string;
  keys: string;
  picked: string;
  wholeFrame: string;
}

export type PickerEvent = 'nothing' | 'picked' | 'unpicked' | 'ended';

/** What a picture of the element would show, in CSS pixels of the window. */
export interface Scene {
  crop: Box;
  windowWidth: number;
  /** Sensitive fields, and frames whose content cannot be checked. */
  covers: Box[];
  texts: { text: string; boxes: Box[] }[];
}

/** The object in the page's isolated world. All but the first two methods are about the element of the last event. */
export interface Picker {
  /** The picker removes itself unless this is called again and again. */
  next(): Promise<PickerEvent>;
  stop(): void;
  /** Tells it from the other elements of this round. */
  number(): number;
  element(): Element | undefined;
  describe(): { element: PickedElement; secrets: string[] };
  /** Absent when the element is out of view, or there is too much text to check. */
  scene(): Scene | undefined;
  /** Chrome hands over no root from a frame of another origin. */
  adoptRoot(root: ShadowRoot | null | undefined): void;
  /** A script of the page's own origin, or its source map. */
  fetchText(url: string): Promise<string | undefined>;
}

/** A place in the source, or one in a served script that its source map must explain. */
export type SourceClue = SourceLocation | { script: string; line: number; column: number };
