import { useState } from 'react';
import { text } from '../shared/text';
import { Icon } from './Icon';

/** A shell command, with a button that copies it. */
export function Command({ children }: { children: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(children).then(() => setCopied(true));
  return (
    <div className="command">
      <code>{children}</code>
      <button type="button" className="icon" aria-label={text('copy')} onClick={copy} onBlur={() => setCopied(false)}>
        <Icon name={copied ? 'check' : 'copy'} />
      </button>
    </div>
  );
}
