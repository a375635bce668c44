// How long to wait for the answer to a message. No socket or worker promises one, so this goes by what each has done before.
import type { Exchange } from './probe/channel';

/** For a kind of message that was answered before, or whose action has shown nothing yet. */
const DUE = 3000;
/** As long as for a timer. */
export const POSSIBLE = 1000;
/** For a kind that went unanswered before. A server that accepts in silence may still refuse at once. */
const UNLIKELY = 250;
/** An answer often comes in several messages. */
const NEXT_PART = 60;
/** One that changed nothing may only have acknowledged the message. */
const AFTER_ACKNOWLEDGEMENT = 300;

/** `changedAt` is when the action last changed the page, if it has. */
export function isAnswerDue({ heardAt, isAnswered, isAmidChatter }: Exchange, changedAt: number | undefined): boolean {
  return heardAt === undefined && (isAnswered ?? (changedAt === undefined && !isAmidChatter));
}

/** When to stop waiting. */
export function endOfExchange(exchange: Exchange, changedAt: number | undefined): number {
  const { sentAt, heardAt, isAnswered } = exchange;
  if (heardAt !== undefined) return heardAt + ((changedAt ?? -1) >= heardAt ? NEXT_PART : AFTER_ACKNOWLEDGEMENT);
  if (isAnswerDue(exchange, changedAt)) return sentAt + DUE;
  return sentAt + (isAnswered === false ? UNLIKELY : POSSIBLE);
}

/** A loading page sends much that shows nothing, so it gets no longer than `limit`. */
export function endOfLoadingExchange({ heardAt }: Exchange, limit: number): number {
  return Math.min((heardAt ?? limit) + NEXT_PART, limit);
}
