import { useId } from 'react';
import type { SheetContent } from '../../../protocol/chat';
import type { SkillInfo, SkillParameter } from '../../../protocol/skills';
import { text } from '../../shared/text';
import { useStore } from '../state/store';
import { DataTable } from '../ui/DataTable';
import { Field } from '../ui/Form';
import { editJob, job, type Source } from './job';

const ROWS_IN_PREVIEW = 3;
/** No column's value starts with a space. */
const SAME = ' same';

/** Where each parameter's values come from, and what the first rows would then be run with. */
export function Matching({ skill, content }: { skill: SkillInfo; content: SheetContent }) {
  const { sources = {}, allowEmpty = false, keepGoing = false } = useStore(job);
  const chosen = Object.entries(sources).flatMap(([name, source]) => (source ? [{ name, source }] : []));
  const cell = (row: string[], source: Source) =>
    'value' in source ? source.value : (row[content.headers.indexOf(source.column)] ?? '');
  const preview = {
    headers: chosen.map(({ name }) => name),
    rows: content.rows.map((row) => chosen.map(({ source }) => cell(row, source))),
  };
  return (
    <>
      {skill.parameters.length > 0 && <h2>{text('matchColumns')}</h2>}
      {skill.parameters.map((parameter) => (
        <SourceOf
          key={parameter.name}
          parameter={parameter}
          headers={content.headers}
          source={sources[parameter.name]}
          onChange={(source) => editJob({ sources: { ...sources, [parameter.name]: source } })}
        />
      ))}
      {chosen.length > 0 && <h2>{text('preview')}</h2>}
      {chosen.length > 0 && <DataTable table={preview} most={ROWS_IN_PREVIEW} />}
      <Field
        label="rowsAllowEmpty"
        name="allow_empty"
        type="checkbox"
        checked={allowEmpty}
        onChange={({ target }) => editJob({ allowEmpty: target.checked })}
      />
      <Field
        label="rowsKeepGoing"
        name="keep_going"
        type="checkbox"
        checked={keepGoing}
        onChange={({ target }) => editJob({ keepGoing: target.checked })}
      />
    </>
  );
}

interface SourceProps {
  parameter: SkillParameter;
  headers: string[];
  source?: Source;
  onChange(source?: Source): void;
}

function SourceOf({ parameter, headers, source, onChange }: SourceProps) {
  const id = useId();
  const pick = (choice: string) => {
    if (choice === SAME) onChange({ value: parameter.default ?? '' });
    else onChange(choice ? { column: choice } : undefined);
  };
  return (
    <div className="source">
      <label htmlFor={id} className="clamp" title={parameter.description}>
        {parameter.name}
      </label>
      <select
        id={id}
        name={`source-${parameter.name}`}
        value={source ? ('column' in source ? source.column : SAME) : ''}
        onChange={({ target }) => pick(target.value)}
      >
        <option value="">{text('choose')}</option>
        {[...new Set(headers)].filter(Boolean).map((header) => (
          <option key={header} value={header}>
            {text('columnNamed', header)}
          </option>
        ))}
        <option value={SAME}>{text('sameForAll')}</option>
      </select>
      {source && 'value' in source && (
        <input
          aria-label={text('valueOf', parameter.name)}
          value={source.value}
          onChange={({ target }) => onChange({ value: target.value })}
        />
      )}
    </div>
  );
}
