import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { text } from '../../shared/text';
import { IconButton } from './IconButton';

export function CopyButton({ content }: { content: () => string }) {
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={text(copied ? 'copied' : 'copy')}
      onClick={() => navigator.clipboard.writeText(content()).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    />
  );
}
