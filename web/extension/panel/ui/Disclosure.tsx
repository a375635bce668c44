import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface Props {
  summary: ReactNode;
  /** Holds until the user opens or closes it. */
  open?: boolean;
  className?: string;
  /** Its children are fields, whose values must count while it is closed. */
  holdsFields?: boolean;
  /** Shown only while it is closed. */
  folded?: ReactNode;
  children: ReactNode;
}

/** Unlike `<details>`, it draws nothing that is folded away. */
export function Disclosure({ summary, open: usual = false, className = '', holdsFields, folded, children }: Props) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? usual;
  return (
    <div className={`disclosure ${className}`}>
      <button type="button" className="summary" aria-expanded={open} onClick={() => setChosen(!open)}>
        {summary}
        <ChevronRight className="chevron" />
      </button>
      {holdsFields ? (
        <div className="stack" hidden={!open} onInvalid={() => setChosen(true)}>
          {children}
        </div>
      ) : open ? (
        children
      ) : (
        folded
      )}
    </div>
  );
}
