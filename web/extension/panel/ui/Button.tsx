import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { type TextKey, text } from '../../shared/text';

interface Props extends ComponentProps<'button'> {
  label: TextKey;
  icon?: LucideIcon;
}

export function Button({ label, icon: Icon, ...rest }: Props) {
  return (
    <button type="button" {...rest}>
      {Icon && <Icon />}
      {text(label)}
    </button>
  );
}
