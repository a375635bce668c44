// Sends steps to the engine at once, so that none is lost to the navigation that it starts.

import type { Located, TraceStep, UserAction } from '../../../protocol/inpage';

declare const tabhandReport: ((payload: string) => void) | undefined;

const documentId = Math.random().toString(36).slice(2);
let gestures = 0;
/** The element of the last step, which has the focus on a replay too. */
export let lastUsed: Element | undefined;

export function newGesture(): string {
  gestures += 1;
  return `${documentId}.${gestures}`;
}

export interface Subject {
  element: Element;
  located: Located;
  sensitive?: boolean;
}

/** A later report of the same gesture replaces this one, and one without a step takes it back. */
export function report(gesture: string, step: TraceStep | null, subject?: Subject): void {
  if (step && subject) lastUsed = subject.element;
  const action: UserAction = {
    gesture,
    step,
    located: subject?.located ?? null,
    sensitive: subject?.sensitive ?? false,
    site: location.hostname,
  };
  const wellFormed = (_: string, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value);
  if (typeof tabhandReport === 'function') tabhandReport(JSON.stringify(action, wellFormed));
}

export type Listen = <Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
) => void;
