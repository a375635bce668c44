import { useId } from 'react';
import type { SkillParameter } from '../../../protocol/skills';
import { type TextKey, text } from '../../shared/text';
import { Form, type Values } from '../ui/Form';
import { argument } from './invocation';

interface Props {
  skill: string;
  parameters: SkillParameter[];
  submit?: TextKey;
  /** Gets them as a message writes them. If it fails, the form shows why and keeps what was typed. */
  onSubmit(written: string): Promise<unknown>;
}

export function ArgumentForm({ skill, parameters, submit = 'send', onSubmit }: Props) {
  const write = (value: Values) => {
    const given = parameters.map(({ name }) => [name, value(field(name))] as const).filter(([, typed]) => typed);
    return onSubmit(given.map(([name, typed]) => argument(name, typed)).join(' '));
  };
  return (
    <Form draft={`arguments:${skill}`} isPrivate submit={submit} onSubmit={write}>
      {parameters.map((parameter, index) => (
        <Argument key={parameter.name} parameter={parameter} first={index === 0} />
      ))}
    </Form>
  );
}

/** A field's name hides the form's own property of that name, such as `action`. */
export const field = (name: string) => `argument-${name}`;

export function Argument({
  parameter,
  first,
  editsDefault,
}: {
  parameter: SkillParameter;
  first?: boolean;
  editsDefault?: boolean;
}) {
  const [id, { name, description, kind, required, choices }] = [useId(), parameter];
  const shared = {
    id,
    name: field(name),
    required,
    'data-autofocus': first || undefined,
    'aria-describedby': description ? `${id}-help` : undefined,
  };
  const options =
    kind === 'boolean'
      ? [
          ['true', text('skillYes')],
          ['false', text('skillNo')],
        ]
      : choices.map((choice) => [choice, choice]);
  return (
    <div className="field">
      <label htmlFor={id}>{name}</label>
      {options.length > 0 ? (
        <select {...shared} defaultValue={parameter.default ?? ''}>
          <option value="" />
          {options.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          autoComplete="off"
          inputMode={kind === 'number' ? 'decimal' : undefined}
          defaultValue={editsDefault ? (parameter.default ?? '') : ''}
          placeholder={
            (editsDefault ? null : parameter.default) ??
            { list: 'a, b', object: '{ }', text: '', number: '', boolean: '' }[kind]
          }
        />
      )}
      {description && (
        <p id={`${id}-help`} className="muted small">
          {description}
        </p>
      )}
    </div>
  );
}
