// The one way to ask before something is destroyed.
import { type TextKey, text } from '../../shared/text';
import { overlay } from '../state/overlay';
import { CalledOff } from '../state/queries';
import { Button } from './Button';
import { Sheet } from './Sheet';

export interface Question {
  title: string;
  /** The thing itself, in its own words. */
  quote?: string;
  /** What goes with it. */
  lines: (string | false | undefined)[];
  yes: TextKey;
}

/** Resolves on a yes. A no ends the action that asked, with no error shown. */
export function confirmed({ title, quote, lines, yes }: Question): Promise<void> {
  return new Promise((resolve, reject) => {
    const answer = (isYes: boolean) => () => {
      overlay.set(null);
      if (isYes) resolve();
      else reject(new CalledOff());
    };
    overlay.set(
      <Sheet key={title} title={title} onClose={answer(false)}>
        {quote && <blockquote className="clamp">{quote}</blockquote>}
        {lines.map((line) => line && <p key={line}>{line}</p>)}
        <div className="actions">
          <Button label="helpCancel" data-autofocus onClick={answer(false)} />
          <Button label={yes} className="danger" onClick={answer(true)} />
        </div>
      </Sheet>,
    );
  });
}

export function confirmedRemoval(name: string, ...lines: Question['lines']): Promise<void> {
  return confirmed({ title: text('removeTitle', name), lines, yes: 'remove' });
}
