import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { text } from '../../shared/text';
import { useAction } from '../state/queries';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';

interface Props {
  name: string;
  note?: string;
  /** It cannot be got back, so removing it takes a second press. */
  precious?: boolean;
  onRemove(): Promise<unknown>;
  children?: ReactNode;
}

/** One saved thing, which can be removed. */
export function Item({ name, note, precious, onRemove, children }: Props) {
  const [[asking, setAsking], { run, error }] = [useState(false), useAction()];
  return (
    <>
      <div className="item">
        <div className="lines">
          <span>{name}</span>
          {note && <span className="muted small">{note}</span>}
        </div>
        {!asking && children}
        {asking ? (
          <Button
            label="remove"
            className="danger"
            autoFocus
            onBlur={() => setAsking(false)}
            onClick={() => run(onRemove)}
          />
        ) : (
          <IconButton
            icon={Trash2}
            label={text('removeNamed', name)}
            onClick={() => (precious ? setAsking(true) : run(onRemove))}
          />
        )}
      </div>
      <Problem error={error} />
    </>
  );
}
