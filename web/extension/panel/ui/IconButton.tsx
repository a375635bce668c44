import type { LucideIcon } from 'lucide-react';
import { type ButtonProps, whyDisabled } from './Button';

interface Props extends ButtonProps {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className = '', busy, unavailable, ...rest }: Props) {
  const reason = whyDisabled({ busy, unavailable });
  return (
    <button
      type="button"
      className={`icon ${className}`}
      aria-label={label}
      title={reason ?? label}
      disabled={!!reason}
      {...rest}
    >
      <Icon />
    </button>
  );
}
