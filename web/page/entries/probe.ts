// Runs in the page's own world, before its scripts. It gives hints, never proof.
import { ANSWER, ASK, type Question } from '../src/probe/channel';
import { editorText } from '../src/probe/editors';
import { sendHints, watchElements } from '../src/probe/elements';
import { decide, guardPrompts } from '../src/probe/prompts';
import { begin, end, pendingWork, watchWork } from '../src/probe/work';

const { stringify } = JSON;
const answers: Record<Question, (target: EventTarget | undefined) => unknown> = {
  begin,
  end,
  claim: decide,
  work: pendingWork,
  hints: sendHints,
  editor: (target) => (target instanceof Element ? editorText(target) : undefined),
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

const alreadyHere = !dispatchEvent(new CustomEvent(ASK, { cancelable: true }));
if (!alreadyHere) {
  addEventListener(ASK, answer, true);
  watchWork();
  watchElements();
  guardPrompts();
}
