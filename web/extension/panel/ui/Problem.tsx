import type { Error as Failure } from '../../../protocol/frames';
import { Disconnected, Refused } from '../../shared/daemon-client';
import { text } from '../../shared/text';

/** Whatever was thrown, or nothing. */
export function Problem({ error }: { error: unknown }) {
  if (error === undefined) return null;
  const own = error instanceof Disconnected ? text('noAnswer') : error instanceof Error ? error.message : String(error);
  return (
    <div role="alert">
      <FailureText failure={error instanceof Refused ? error.failure : { message: own, hint: '' }} />
    </div>
  );
}

export function FailureText({ failure }: { failure: Pick<Failure, 'message' | 'hint'> }) {
  return (
    <div className="problem">
      <p className={failure.hint ? 'sentence' : undefined}>{failure.message}</p>
      {failure.hint && <p className="muted">{failure.hint}</p>}
    </div>
  );
}
