import { type ComponentProps, type ReactNode, useId } from 'react';
import { type TextKey, text } from '../../shared/text';
import { useAction } from '../state/queries';
import { Button } from './Button';
import { Problem } from './Problem';

/** A field's trimmed text, by its name. A ticked box gives `on`. */
export type Values = (name: string) => string;

interface FormProps {
  submit: TextKey;
  onSubmit(values: Values, form: HTMLFormElement): Promise<unknown>;
  disabled?: boolean;
  children: ReactNode;
}

/** What was typed stays when the daemon refuses it. */
export function Form({ submit, onSubmit, disabled, children }: FormProps) {
  const action = useAction();
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const [form, data] = [event.currentTarget, new FormData(event.currentTarget)];
        void action.run(() => onSubmit((name) => String(data.get(name) ?? '').trim(), form));
      }}
    >
      {children}
      <div className="stack ending">
        <Problem error={action.error} />
        <div className="actions">
          <Button type="submit" className="primary" label={submit} disabled={disabled || action.pending} />
        </div>
      </div>
    </form>
  );
}

interface FieldProps extends ComponentProps<'input'> {
  label: TextKey;
  help?: TextKey;
}

export function Field({ label, help, ...input }: FieldProps) {
  const id = useId();
  const box = input.type === 'checkbox';
  return (
    <div className={box ? 'field check' : 'field'}>
      <label htmlFor={id}>{text(label)}</label>
      <input id={id} autoComplete="off" spellCheck={false} aria-describedby={help && `${id}-help`} {...input} />
      {help && (
        <p id={`${id}-help`} className="muted small">
          {text(help)}
        </p>
      )}
    </div>
  );
}

export function Select({ label, ...select }: ComponentProps<'select'> & { label: TextKey }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{text(label)}</label>
      <select id={id} {...select} />
    </div>
  );
}
