// Runs in the isolated world of each frame of a tab, from the start of a recording to its end.

import { observe } from '../src/mutations';
import { pressThatOpened, watchPointer } from '../src/record/pointing';
import type { Listen } from '../src/record/report';
import { hideSign, showSign } from '../src/record/sign';
import { endEdit, watchTyping } from '../src/record/typing';

interface Recorder {
  remind(): void;
  stop(): void;
}

const world: typeof globalThis & { tabhandRecorder?: Recorder } = globalThis;
const listeners = new AbortController();
const options = { capture: true, passive: true, signal: listeners.signal };
const onAny: Listen = (type, listener) => addEventListener(type, listener, options);
/** Only what the browser says that a person did. */
const on: Listen = (type, listener) => onAny(type, (event) => event.isTrusted && listener(event));

world.tabhandRecorder?.stop();
world.tabhandRecorder = {
  remind: showSign,
  stop() {
    endEdit();
    listeners.abort();
    hideSign();
    delete world.tabhandRecorder;
  },
};
observe(document);
watchPointer(on, onAny, listeners.signal);
watchTyping(on, onAny, pressThatOpened);
document.addEventListener('DOMContentLoaded', showSign, options);
showSign();
