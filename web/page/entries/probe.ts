// Runs in the page's own world, before its scripts. It gives hints, never proof.
import { ANSWER, ASK, type Question, type Work } from '../src/probe/channel';
import { endPaste, guardClipboard } from '../src/probe/clipboard';
import { hasReadDrop, watchDrops } from '../src/probe/drops';
import { editorText } from '../src/probe/editors';
import { sendHints, watchElements } from '../src/probe/elements';
import { allows, isEmbedded } from '../src/probe/embedded';
import { keepFocusSteady } from '../src/probe/focus';
import { watchBuiltFolders } from '../src/probe/folders';
import { endExchanges, hasOpenStream, openExchanges, watchMessages } from '../src/probe/messages';
import { restoreAll } from '../src/probe/patch';
import { guardPopups, settlePopup } from '../src/probe/popups';
import { decide, guardPrompts } from '../src/probe/prompts';
import { begin, end, pendingJobs, watchWork } from '../src/probe/work';

const { stringify } = JSON;
const presence = new AbortController();
let isWatching = false;

const answers: Record<Question, (target: EventTarget | undefined) => unknown> = {
  enter() {
    if (isWatching) return;
    watchPage();
    begin();
  },
  leave() {
    presence.abort();
    decide();
    end();
    restoreAll();
  },
  begin() {
    endExchanges();
    begin();
  },
  end() {
    endExchanges();
    end();
    endPaste();
  },
  claim: decide,
  work: (): Work => ({ ...pendingJobs(), exchanges: openExchanges(), hasOpenStream: hasOpenStream() }),
  read_drop: hasReadDrop,
  hints: sendHints,
  editor: (target) => (target instanceof Element ? editorText(target) : undefined),
  open_popup: () => settlePopup(true),
  drop_popup: () => settlePopup(false),
};

function answer(event: Event): void {
  event.preventDefault();
  try {
    const question: Question = event instanceof CustomEvent && event.detail;
    const value = answers[question]?.(event.composedPath()[0]);
    if (value !== undefined) dispatchEvent(new CustomEvent(ANSWER, { detail: stringify(value) }));
  } catch {
    // The page replaced something that the probe relies on. No answer is an answer too.
  }
}

function watchPage(): void {
  isWatching = true;
  keepFocusSteady(presence.signal);
  watchWork();
  watchMessages(presence.signal);
  watchDrops(presence.signal);
  watchElements();
  guardPrompts(presence.signal);
  guardPopups();
}

const alreadyHere = !dispatchEvent(new CustomEvent(ASK, { cancelable: true }));
if (!alreadyHere) {
  addEventListener(ASK, answer, { capture: true, signal: presence.signal });
  // Another site's frame may be a challenge or a payment form, so it is left alone until an action goes into it.
  if (!isEmbedded()) watchPage();
  watchBuiltFolders(presence.signal);
  if (!isEmbedded() || allows('clipboard-write') || allows('clipboard-read')) guardClipboard(presence.signal);
}
