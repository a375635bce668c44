import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { type TextKey, text } from '../../shared/text';

/** There is no plain `disabled`, so that a button which cannot be pressed always says why. */
export interface ButtonProps extends Omit<ComponentProps<'button'>, 'disabled'> {
  /** What it set off is still being done. */
  busy?: boolean;
  /** Why it cannot be used now. */
  unavailable?: TextKey | false;
}

export function whyDisabled({ busy, unavailable }: ButtonProps): string | undefined {
  const reason = busy ? 'stillBusy' : unavailable;
  return reason ? text(reason) : undefined;
}

interface Props extends ButtonProps {
  label: TextKey;
  values?: string[];
  icon?: LucideIcon;
}

export function Button({ label, values = [], icon: Icon, busy, unavailable, title, ...rest }: Props) {
  const reason = whyDisabled({ busy, unavailable });
  return (
    <>
      <button type="button" disabled={!!reason} title={reason ?? title} {...rest}>
        {Icon && <Icon />}
        {text(label, ...values)}
      </button>
      {unavailable && <span className="muted small reason">{text(unavailable)}</span>}
    </>
  );
}
