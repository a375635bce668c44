import type { ChatOptions, Permission } from '../../../protocol/chat';
import { type TextKey, text } from '../../shared/text';
import { Advanced, Field, Form, Select, type Values } from '../ui/Form';
import { splitList, splitSites } from '../ui/format';

const PERMISSIONS: Record<Permission, TextKey> = {
  auto: 'permissionAuto',
  ask_new_sites: 'permissionNewSites',
  ask: 'permissionAsk',
  full: 'permissionFull',
};

export function PermissionChoices() {
  return Object.entries(PERMISSIONS).map(([value, label]) => (
    <option key={value} value={value}>
      {text(label)}
    </option>
  ));
}

/** What an agent may do. It gives every one of these options, with null for a default. */
export function OptionsForm({
  draft,
  options,
  onSave,
  scheduled,
}: {
  draft: string;
  options: ChatOptions;
  /** They are a schedule's, whose runs can change neither schedules nor skills. */
  scheduled?: boolean;
  onSave(options: ChatOptions): Promise<unknown>;
}) {
  const { permission, tools, sites, folders, max_steps } = options;
  // Unless it is set, naming the tool turns it on.
  const keyboard = options.allow_keyboard ?? !!tools?.includes('keyboard');
  const evaluate = options.allow_eval ?? !!tools?.includes('eval');
  const schedules = options.allow_schedules ?? !!tools?.includes('schedule');
  return (
    <Form draft={draft} submit="save" onSubmit={(value) => onSave(read(value))}>
      <Select label="permission" name="permission" defaultValue={permission ?? 'auto'}>
        <PermissionChoices />
      </Select>
      <p className="muted small">{text('permissionHelp')}</p>
      <Field
        label="onlySites"
        name="sites"
        placeholder={text('anySite')}
        help="sitesHelp"
        defaultValue={sites?.join(', ')}
      />
      <Field
        label="maxSteps"
        name="max_steps"
        type="number"
        min={1}
        placeholder={text('usual')}
        defaultValue={max_steps ?? ''}
      />
      <Field
        label="allowKeyboard"
        name="allow_keyboard"
        type="checkbox"
        help="keyboardHelp"
        defaultChecked={keyboard}
      />
      <Field label="allowEval" name="allow_eval" type="checkbox" help="evalHelp" defaultChecked={evaluate} />
      {!scheduled && (
        <Field
          label="allowSkills"
          name="allow_skills"
          type="checkbox"
          help="allowSkillsHelp"
          defaultChecked={options.allow_skills ?? !!tools?.includes('skill')}
        />
      )}
      {!scheduled && (
        <Field
          label="allowSchedules"
          name="allow_schedules"
          type="checkbox"
          help="schedulesHelp"
          defaultChecked={schedules}
        />
      )}
      <Advanced>
        <Field
          label="onlyTools"
          name="tools"
          placeholder={text('usualTools')}
          help="toolsHelp"
          defaultValue={tools?.join(', ')}
        />
        <Field label="allowTools" name="allow" help="allowToolsHelp" defaultValue={options.allow?.join(', ')} />
        <Field label="folders" name="folders" help="foldersHelp" defaultValue={folders?.join('; ')} />
      </Advanced>
    </Form>
  );
}

function read(value: Values): ChatOptions {
  return {
    permission: value('permission') as Permission,
    sites: splitSites(value('sites')),
    tools: value('tools') ? splitList(value('tools')) : null,
    allow: splitList(value('allow')),
    folders: splitList(value('folders'), /;/),
    max_steps: Number(value('max_steps')) || null,
    allow_keyboard: value('allow_keyboard') !== '',
    allow_eval: value('allow_eval') !== '',
    allow_skills: value('allow_skills') !== '',
    allow_schedules: value('allow_schedules') !== '',
  };
}
