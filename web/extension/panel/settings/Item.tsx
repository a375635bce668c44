import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { text } from '../../shared/text';
import { useAction } from '../state/queries';
import { confirmedRemoval, type Question } from '../ui/confirm';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';

interface Props {
  name: string;
  note?: string;
  /** Told to the user before it is removed. */
  whatGoes(): Question['lines'] | Promise<Question['lines']>;
  onRemove(): Promise<unknown>;
  children?: ReactNode;
}

/** One saved thing, which can be removed. */
export function Item({ name, note, whatGoes, onRemove, children }: Props) {
  const { run, error } = useAction();
  const remove = async () => {
    await confirmedRemoval(name, ...(await whatGoes()));
    await onRemove();
  };
  return (
    <>
      <div className="item">
        <div className="lines">
          <span>{name}</span>
          {note && <span className="muted small">{note}</span>}
        </div>
        {children}
        <IconButton icon={Trash2} label={text('removeNamed', name)} onClick={() => run(remove)} />
      </div>
      <Problem error={error} />
    </>
  );
}
