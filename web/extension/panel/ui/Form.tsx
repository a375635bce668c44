import { type ComponentProps, type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { type TextKey, text } from '../../shared/text';
import { useAction } from '../state/queries';
import { allTypedIn, forgetTyped, useHasTyped } from '../state/typed';
import { Button } from './Button';
import { confirmed } from './confirm';
import { Disclosure } from './Disclosure';
import { FieldKeeper } from './field-keeper';
import { Problem } from './Problem';

/** A field's trimmed text, by its name. A ticked box gives `on`. */
export type Values = (name: string) => string;

interface FormProps {
  /** The name under which what is entered is kept, until it has been submitted. */
  draft: string;
  /** Any of its fields may hold a password, so none is stored. */
  isPrivate?: boolean;
  submit: TextKey;
  onSubmit(values: Values, form: HTMLFormElement): Promise<unknown>;
  unavailable?: TextKey | false;
  children: ReactNode;
}

/** What was typed stays when the daemon refuses it, and when the form is left. */
export function Form({ draft, isPrivate = false, submit, onSubmit, unavailable, children }: FormProps) {
  const action = useAction();
  const element = useRef<HTMLFormElement>(null);
  const keeper = useRef<FieldKeeper>(null);
  const hasTyped = useHasTyped(draft);
  const [isRestored, setRestored] = useState(hasTyped);
  if (isRestored && !hasTyped) setRestored(false);
  useLayoutEffect(() => {
    keeper.current = element.current && new FieldKeeper(element.current, draft, isPrivate);
    return keeper.current?.start();
  }, [draft, isPrivate]);

  const send = async (form: HTMLFormElement) => {
    const data = new FormData(form);
    await onSubmit((name) => String(data.get(name) ?? '').trim(), form);
    keeper.current?.accept();
  };
  return (
    <form
      ref={element}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        if (!action.pending) void action.run(() => send(form));
      }}
    >
      {isRestored && (
        <div className="row unsaved">
          <p className="grow small">{text('typedRestored')}</p>
          <Button
            className="quiet"
            label="discard"
            onClick={() => action.run(() => askToDiscard().then(() => keeper.current?.discard()))}
          />
        </div>
      )}
      {children}
      <div className="stack ending">
        <Problem error={action.error} />
        <div className="actions">
          <Button type="submit" className="primary" label={submit} busy={action.pending} unavailable={unavailable} />
        </div>
      </div>
    </form>
  );
}

function askToDiscard(): Promise<void> {
  return confirmed({ title: text('discardTitle'), lines: [text('discardBody')], yes: 'discard' });
}

/** The heading of a screen that is one form. Its Cancel asks before it throws away what was typed. */
export function EditorHeading({ title, draft, onDone }: { title: string; draft: string; onDone(): void }) {
  const action = useAction();
  const cancel = async () => {
    if (Object.keys(allTypedIn(draft)).length > 0) await askToDiscard();
    forgetTyped(draft);
    onDone();
  };
  return (
    <div className="row">
      <h2 className="grow clip">{title}</h2>
      <Button className="quiet" label="helpCancel" onClick={() => action.run(cancel)} />
    </div>
  );
}

/** The way back to a form that was left with something typed in it. */
export function Unsaved({ title, draft, onOpen }: { title: string; draft: string; onOpen(): void }) {
  if (!useHasTyped(draft)) return null;
  return (
    <div className="row unsaved">
      <p className="grow small">{text('unsavedIn', title)}</p>
      <Button className="quiet" label="goOnEditing" onClick={onOpen} />
    </div>
  );
}

/** Fields that take a notation or an internal name. Nobody needs them for everyday work. */
export function Advanced({ children }: { children: ReactNode }) {
  return (
    <Disclosure className="stack advanced" holdsFields summary={text('advanced')}>
      {children}
    </Disclosure>
  );
}

interface FieldProps extends ComponentProps<'input'> {
  label: TextKey;
  help?: TextKey;
}

export function Field({ label, help, ...input }: FieldProps) {
  const madeUp = useId();
  const id = input.id ?? madeUp;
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

export function Area({ label, help, ...area }: ComponentProps<'textarea'> & { label: TextKey; help?: TextKey }) {
  const madeUp = useId();
  const id = area.id ?? madeUp;
  return (
    <div className="field area">
      <label htmlFor={id}>{text(label)}</label>
      <textarea id={id} aria-describedby={help && `${id}-help`} {...area} />
      {help && (
        <p id={`${id}-help`} className="muted small">
          {text(help)}
        </p>
      )}
    </div>
  );
}
