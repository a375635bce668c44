import type { SkillDetail, SkillParameter } from '../../../protocol/skills';
import { text } from '../../shared/text';
import { schedulesOfSkill } from '../state/dependents';
import { change } from '../state/queries';
import { confirmed } from '../ui/confirm';
import { Advanced, Area, EditorHeading, Field, Form, type Values } from '../ui/Form';
import { splitList, splitSites } from '../ui/format';
import { Argument, field } from './ArgumentForm';
import { asSkillName } from './invocation';

export const draftOfSkill = (id = 'new') => `skill:${id}`;

export function Editor({ old, onDone }: { old?: SkillDetail; onDone(): void }) {
  const draft = old?.draft;
  const tools = draft?.tools?.join(', ') ?? '';
  const parameters = old?.skill.parameters.filter(({ kind }) => kind !== 'list' && kind !== 'object') ?? [];
  const save = async (value: Values) => {
    const name = asSkillName(value('name'));
    const users = draft && name !== draft.name && (await schedulesOfSkill(draft.name));
    if (users) await confirmed({ title: text('renameSkillTitle', draft.name), lines: [users], yes: 'rename' });
    // An empty whitelist and none at all look the same in a field, so an untouched field changes nothing.
    const untouched = value('tools') === tools;
    await change('skill.save', {
      skill: old?.skill.id,
      revision: old?.skill.revision,
      draft: {
        name,
        description: value('description'),
        template: value('template') === draft?.template.trim() ? draft.template : value('template'),
        parameters: withDefaults(schema(value('parameters')), parameters, value),
        tools: untouched ? draft?.tools : ['', '*'].includes(value('tools')) ? null : splitList(value('tools')),
        sites: splitSites(value('sites')),
        url_patterns: splitList(value('url_patterns')),
      },
    });
    onDone();
  };
  return (
    <>
      <EditorHeading
        title={draft ? `/${draft.name}` : text('skillNew')}
        draft={draftOfSkill(old?.skill.id)}
        onDone={onDone}
      />
      <Form draft={draftOfSkill(old?.skill.id)} submit="save" onSubmit={save}>
        <Field label="nameField" name="name" required autoFocus placeholder="find-price" defaultValue={draft?.name} />
        <Field label="skillDescription" name="description" spellCheck defaultValue={draft?.description} />
        <Area label="skillTemplate" help="skillTemplateHelp" name="template" required defaultValue={draft?.template} />
        {parameters.length > 0 && <h3>{text('skillDefaults')}</h3>}
        {parameters.map((parameter) => (
          <Argument key={parameter.name} parameter={{ ...parameter, required: false }} editsDefault />
        ))}
        <Field label="onlySites" name="sites" placeholder={text('anySite')} defaultValue={draft?.sites?.join(', ')} />
        <Field
          label="skillPages"
          name="url_patterns"
          help="skillPagesHelp"
          defaultValue={draft?.url_patterns?.join(', ')}
        />
        <Advanced>
          <Field
            label="onlyTools"
            name="tools"
            help="toolsHelp"
            placeholder={text(draft?.tools?.length === 0 ? 'skillNoTools' : 'skillSameTools')}
            defaultValue={tools}
          />
          <Area
            label="skillParameters"
            help="skillParametersHelp"
            name="parameters"
            className="skill-code"
            spellCheck={false}
            defaultValue={draft?.parameters ? JSON.stringify(draft.parameters, null, 2) : ''}
          />
        </Advanced>
      </Form>
    </>
  );
}

type Schema = { properties?: Record<string, { default?: unknown }> } | null;

function schema(json: string): Schema {
  try {
    return json ? JSON.parse(json) : null;
  } catch (cause) {
    throw new Error(text('skillBadJson', cause instanceof Error ? cause.message : ''));
  }
}

function withDefaults(edited: Schema, parameters: SkillParameter[], value: Values): Schema {
  for (const { name, kind, default: before } of parameters) {
    const property = edited?.properties?.[name];
    const typed = value(field(name));
    if (!property || typed === (before ?? '').trim()) continue;
    const asNumber = Number.isNaN(Number(typed)) ? typed : Number(typed);
    property.default =
      typed === '' ? undefined : kind === 'number' ? asNumber : kind === 'boolean' ? typed === 'true' : typed;
  }
  return edited;
}
