import type { ErrorCode, Refusal } from '../../protocol/inpage';

/** A reason not to act, which reaches the caller as it is. */
export class Refused extends Error implements Refusal {
  readonly code: ErrorCode;
  readonly transient: boolean;

  constructor(code: ErrorCode, message: string, transient = false) {
    super(message);
    this.code = code;
    this.transient = transient;
  }
}

/** A refusal that the engine tries again for a moment. */
export function notYet(code: ErrorCode, message: string): Refused {
  return new Refused(code, message, true);
}
