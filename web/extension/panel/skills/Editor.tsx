import { type ComponentProps, useId } from 'react';
import type { SkillDetail } from '../../../protocol/skills';
import { type TextKey, text } from '../../shared/text';
import { change } from '../state/queries';
import { Button } from '../ui/Button';
import { Field, Form, type Values } from '../ui/Form';
import { splitList } from '../ui/format';

export function Editor({ old, onDone }: { old?: SkillDetail; onDone(): void }) {
  const draft = old?.draft;
  const tools = draft?.tools?.join(', ') ?? '';
  const save = async (value: Values) => {
    // An empty whitelist and none at all look the same in a field, so an untouched field changes nothing.
    const untouched = value('tools') === tools;
    await change('skill.save', {
      skill: old?.skill.id,
      revision: old?.skill.revision,
      draft: {
        name: value('name'),
        description: value('description'),
        template: value('template') === draft?.template.trim() ? draft.template : value('template'),
        parameters: schema(value('parameters')),
        tools: untouched ? draft?.tools : ['', '*'].includes(value('tools')) ? null : splitList(value('tools')),
        sites: splitList(value('sites')),
        url_patterns: splitList(value('url_patterns')),
      },
    });
    onDone();
  };
  return (
    <>
      <div className="row">
        <h2 className="grow clip">{draft ? `/${draft.name}` : text('skillNew')}</h2>
        <Button className="quiet" label="helpCancel" onClick={onDone} />
      </div>
      <Form submit="save" onSubmit={save}>
        <Field label="nameField" name="name" required autoFocus placeholder="find-price" defaultValue={draft?.name} />
        <Field label="skillDescription" name="description" spellCheck defaultValue={draft?.description} />
        <Area label="skillTemplate" help="skillTemplateHelp" name="template" required defaultValue={draft?.template} />
        <Field
          label="onlyTools"
          name="tools"
          help="toolsHelp"
          placeholder={text(draft?.tools?.length === 0 ? 'skillNoTools' : 'skillSameTools')}
          defaultValue={tools}
        />
        <Field label="onlySites" name="sites" placeholder={text('anySite')} defaultValue={draft?.sites?.join(', ')} />
        <Field
          label="skillPages"
          name="url_patterns"
          help="skillPagesHelp"
          defaultValue={draft?.url_patterns?.join(', ')}
        />
        <Area
          label="skillParameters"
          help="skillParametersHelp"
          name="parameters"
          className="skill-code"
          spellCheck={false}
          defaultValue={draft?.parameters ? JSON.stringify(draft.parameters, null, 2) : ''}
        />
      </Form>
    </>
  );
}

function schema(json: string): unknown {
  try {
    return json ? JSON.parse(json) : null;
  } catch (cause) {
    throw new Error(text('skillBadJson', cause instanceof Error ? cause.message : ''));
  }
}

function Area({ label, help, ...area }: ComponentProps<'textarea'> & { label: TextKey; help: TextKey }) {
  const id = useId();
  return (
    <div className="field skill-area">
      <label htmlFor={id}>{text(label)}</label>
      <textarea id={id} aria-describedby={`${id}-help`} {...area} />
      <p id={`${id}-help`} className="muted small">
        {text(help)}
      </p>
    </div>
  );
}
