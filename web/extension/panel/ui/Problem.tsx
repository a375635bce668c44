import { Check } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import type { Error as Failure } from '../../../protocol/frames';
import { Disconnected, Refused } from '../../shared/daemon-client';
import { text, textFor } from '../../shared/text';
import { useAction } from '../state/queries';
import { useStore } from '../state/store';
import { view } from '../state/view';
import { whyDisabled } from './Button';
import { Disclosure } from './Disclosure';
import { type Offer, offerFor, type RemedyButton } from './remedies';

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

export function FailureText({ failure: { code, message, hint, advice, remedy } }: { failure: Failure }) {
  const shown = useStore(view);
  const kind = isEnglish() ? undefined : (textFor('error', code) ?? text('stateFailed'));
  const offer = remedy ? offerFor(remedy, shown) : undefined;
  const words = offer ? advice : withoutCommands(hint);
  return (
    <div className="problem">
      {kind && <p>{kind}</p>}
      <Original>
        <p className="sentence">{withCode(message)}</p>
        {words && <p className="muted">{withCode(words)}</p>}
      </Original>
      {offer && <Offered offer={offer} isAdvised={isEnglish() && !!advice} />}
    </div>
  );
}

function Offered({ offer: { words, buttons = [] }, isAdvised }: { offer: Offer; isAdvised: boolean }) {
  const { run, pending, error } = useAction();
  const [done, setDone] = useState<string[]>([]);
  const press = (button: RemedyButton, { currentTarget }: MouseEvent) => {
    const change = button.press();
    if (change) run(() => change.then(() => setDone([...done, button.label])));
    // A sheet would hide the place that the button has led to.
    else currentTarget.closest('dialog')?.close();
  };
  return (
    <>
      {words && !isAdvised && <p className="muted">{text(words)}</p>}
      {buttons.length > 0 && (
        <div className="remedies">
          {buttons.map((button) => (
            <button
              key={button.label}
              type="button"
              disabled={pending || done.includes(button.label)}
              title={whyDisabled({ busy: pending, unavailable: done.includes(button.label) && 'remedyDone' })}
              onClick={(event) => press(button, event)}
            >
              {done.includes(button.label) && <Check />}
              {button.label}
            </button>
          ))}
        </div>
      )}
      <Problem error={error} />
    </>
  );
}

/** An error that was stored with no remedy has only a terminal's hint, and stays in the history. */
function withoutCommands(hint: string): string {
  return hint
    .split(/(?<=\.)\s+/)
    .filter((sentence) => !/`tabhand |TABHAND_|\s--[a-z]/.test(sentence))
    .join(' ');
}

/** The daemon puts names in backticks. */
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
