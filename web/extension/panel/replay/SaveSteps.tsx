import { useId, useRef } from 'react';
import type { StepsSource, TraceParameter } from '../../../protocol/replay';
import { text } from '../../shared/text';
import { asSkillName } from '../skills/invocation';
import { orReplace } from '../skills/replacing';
import { change, useQuery } from '../state/queries';
import { useTyped } from '../state/typed';
import { notice } from '../state/view';
import { Field, Form, type Values } from '../ui/Form';
import { Problem } from '../ui/Problem';
import { Notes } from './Notes';
import { StepList } from './StepList';

interface Props {
  source: StepsSource;
  /** Of a conversation: the one whose steps are saved. */
  request?: number;
  onSaved(): void;
}

export function draftOfSteps(source: StepsSource, request?: number): string {
  return `steps:${JSON.stringify([source, request])}`;
}

/** The review of steps, in which the user decides which typed values become parameters. */
export function SaveSteps({ source, request, onSaved }: Props) {
  const draft = draftOfSteps(source, request);
  const [keptBy, setKeptBy] = useTyped<Record<number, 'place' | 'text'>>(draft, 'kept by', {});
  const stepsBy = (way: string) => Object.entries(keptBy).flatMap(([step, by]) => (by === way ? Number(step) : []));
  const chosen = { requests: request ? [request] : [], by_place: stepsBy('place'), by_text: stepsBy('text') };
  const { data: newest, error } = useQuery('replay.draft', { source, shape: chosen });
  // The form stays, with what was typed into it, while a changed draft is read.
  const shown = useRef(newest);
  shown.current = newest ?? shown.current;
  const data = shown.current;
  if (!data) return <Problem error={error} />;
  const { trace, secrets, notes } = data;
  const parameters = trace.parameters ?? [];
  const save = async (value: Values) => {
    const names = parameters.map(({ name }) => name);
    const kept = names.filter((name) => value(`asks-${name}`));
    const shape = {
      ...chosen,
      literal: names.filter((name) => !kept.includes(name)),
      rename: Object.fromEntries(kept.map((name) => [name, value(`name-${name}`) || name])),
      expect: value('expect') ? [value('expect')] : [],
    };
    const wanted = asSkillName(value('skill'));
    const { name } = await orReplace(
      (replace) => change('replay.save', { source, shape, name: wanted, replace }),
      wanted,
    );
    notice.set(text('stepsSaved', name ?? ''));
    onSaved();
  };
  return (
    <Form draft={draft} submit="saveAsSkill" onSubmit={save}>
      <StepList steps={trace.steps} />
      <Notes notes={notes} onKeep={(step, by) => setKeptBy({ ...keptBy, [step]: by })} />
      <Problem error={error} />
      {parameters.length > 0 && (
        <fieldset className="trace-values">
          <legend>{text('stepsValues')}</legend>
          <p className="muted small">{text('stepsValuesHelp')}</p>
          {parameters.map((parameter) => (
            <Value key={parameter.name} parameter={parameter} />
          ))}
        </fieldset>
      )}
      {secrets.map(
        ({ name, site, stored }) =>
          !stored && (
            <p key={name} className="warn small">
              {text('stepsNeedSecret', name, site ?? '')}
            </p>
          ),
      )}
      <Field label="stepsExpect" help="stepsExpectHelp" name="expect" />
      <Field label="stepsName" name="skill" required />
    </Form>
  );
}

function Value({ parameter }: { parameter: TraceParameter }) {
  const [id, { name, label }] = [useId(), parameter];
  return (
    <div className="trace-value">
      <input id={id} type="checkbox" name={`asks-${name}`} defaultChecked />
      <label htmlFor={id} className="clip">
        {label || name} <span className="muted">{parameter.default}</span>
      </label>
      <input
        name={`name-${name}`}
        defaultValue={name}
        aria-label={text('stepsParameterName', label || name)}
        spellCheck={false}
      />
    </div>
  );
}
