import type { ReactNode } from 'react';
import type { Error as Failure } from '../../../protocol/frames';
import { Disconnected, Refused } from '../../shared/daemon-client';
import { text, textFor } from '../../shared/text';
import { Disclosure } from './Disclosure';

/** Whatever was thrown, or nothing. */
export function Problem({ error }: { error: unknown }) {
  if (error === undefined) return null;
  const own = error instanceof Disconnected ? text('noAnswer') : error instanceof Error ? error.message : String(error);
  return (
    <div role="alert">
      {error instanceof Refused ? <FailureText failure={error.failure} /> : <p className="problem">{own}</p>}
    </div>
  );
}

export function FailureText({ failure: { code, message, hint } }: { failure: Failure }) {
  const kind = isEnglish() ? undefined : (textFor('error', code) ?? text('stateFailed'));
  return (
    <div className="problem">
      {kind && <p>{kind}</p>}
      <Original>
        <p className="sentence">{withCode(message)}</p>
        {hint && <p className="muted">{withCode(hint)}</p>}
      </Original>
    </div>
  );
}

/** The daemon puts commands in backticks. */
function withCode(words: string): ReactNode[] {
  return words.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** The daemon's exact words, which are English. In another language they are one press away. */
export function Original({ children }: { children: ReactNode }) {
  if (isEnglish()) return children;
  return (
    <Disclosure summary={text('original')}>
      <div lang="en">{children}</div>
    </Disclosure>
  );
}

function isEnglish(): boolean {
  return text('language') === 'en';
}
