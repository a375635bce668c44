import { SlidersHorizontal } from 'lucide-react';
import { useState } from 'react';
import type { ChatOptions, Notify, RunMode, Schedule } from '../../../protocol/schedules';
import { text } from '../../shared/text';
import { ModelButton } from '../composer/ModelButton';
import { ModelForm } from '../composer/ModelForm';
import { OptionsForm } from '../composer/OptionsForm';
import { inThisBrowser } from '../state/context';
import { call } from '../state/daemon';
import { refresh, useQuery } from '../state/queries';
import { useTyped } from '../state/typed';
import { notice } from '../state/view';
import { Button } from '../ui/Button';
import { Area, EditorHeading, Field, Form, Select, type Values } from '../ui/Form';
import { Sheet } from '../ui/Sheet';
import { TimingFields } from './TimingFields';
import { ownZone, readTiming } from './timing';

export const draftOfSchedule = (id = 'new') => `schedule:${id}`;

interface Props {
  /** Absent for a new one. */
  schedule?: Schedule;
  onDone(): void;
}

export function ScheduleEditor({ schedule, onDone }: Props) {
  const defaults = useQuery('settings.get', schedule ? null : {}).data?.defaults;
  const skills = useQuery('skill.list', {}).data?.skills.filter(({ enabled }) => enabled) ?? [];
  const draft = draftOfSchedule(schedule?.id);
  const [task, setTask] = useState(schedule?.task ?? '');
  const [changed, setChanged] = useTyped<ChatOptions>(draft, 'options', {});
  const [sheet, setSheet] = useState<'model' | 'rights'>();
  const options = { ...(schedule?.options ?? defaults), ...changed };
  const skill = skills.find(({ name }) => task.split(/\s/)[0] === `/${name}`);
  const asksForRest = skill?.has_steps && skill.parameters.length > 1;
  const close = () => setSheet(undefined);
  const take = async (next: ChatOptions) => {
    setChanged({ ...changed, ...next });
    close();
  };
  // An address belongs to its provider.
  const takeModel = (next: ChatOptions) =>
    take({ provider: null, ...next, base_url: next.provider === options.provider ? options.base_url : null });

  const save = async (value: Values) => {
    const mode = (value('mode') || (task === schedule?.task ? schedule.mode : 'agent')) as RunMode;
    const [timing, time_zone] = [readTiming(value), value('time_zone') || schedule?.time_zone || ownZone()];
    const notify = value('notify') as Notify;
    const keep_rest = asksForRest ? !!value('keep_rest') : schedule?.keep_rest;
    const job = { name: value('name'), task: task.trim(), timing, time_zone, mode, notify, keep_rest };
    // Only a reset brings the usual tools back, and then every other option must be named.
    const reset = changed.tools === null;
    const { warning } = await (schedule
      ? call('schedules.edit', { id: schedule.id, ...job, options: reset ? options : changed, reset })
      : call('schedules.add', { ...job, options: changed }, inThisBrowser()));
    if (warning) notice.set(`${text('scheduleWarning')}\n${warning.message}`);
    refresh();
    onDone();
  };

  return (
    <>
      <EditorHeading title={text(schedule ? 'editSchedule' : 'newScheduleTitle')} draft={draft} onDone={onDone} />
      <Form draft={draft} submit="save" onSubmit={save}>
        <Area
          label="scheduleTask"
          id="task"
          name="task"
          required
          placeholder={text('scheduleTaskExample')}
          value={task}
          onChange={({ target }) => setTask(target.value)}
        />
        {skills.length > 0 && (
          <Select
            label="scheduleSkill"
            name="skill"
            value={skill?.name ?? ''}
            onChange={({ target }) => {
              const picked = skills.find(({ name }) => name === target.value);
              const needed = picked?.parameters.filter(({ required }) => required).map(({ name }) => ` ${name}=`);
              // What the user has written stays, as the skill's input.
              const words = skill ? '' : task;
              setTask([picked && `/${picked.name}${needed?.join('')}`, words].filter(Boolean).join('\n'));
            }}
          >
            <option value="">{text('scheduleNoSkill')}</option>
            {skills.map(({ id, name }) => (
              <option key={id}>{name}</option>
            ))}
          </Select>
        )}
        {skill?.has_steps && (
          <Select label="scheduleMode" name="mode" defaultValue={schedule?.mode ?? 'replay'}>
            <option value="replay">{text('modeReplay')}</option>
            <option value="replay_with_takeover">{text('modeTakeover')}</option>
            <option value="agent">{text('modeAgent')}</option>
          </Select>
        )}
        {asksForRest && (
          <Field label="replayKeepRest" name="keep_rest" type="checkbox" defaultChecked={schedule?.keep_rest} />
        )}
        <TimingFields timing={schedule?.timing} zone={schedule?.time_zone ?? ownZone()} />
        <Select label="scheduleNotify" name="notify" defaultValue={schedule?.notify ?? 'always'}>
          <option value="always">{text('notifyAlways')}</option>
          <option value="change">{text('notifyChange')}</option>
          <option value="never">{text('notifyNever')}</option>
        </Select>
        <Field
          label="nameField"
          name="name"
          placeholder={text('scheduleNameDefault')}
          defaultValue={schedule?.name ?? ''}
        />
        <div className="toolbar">
          <ModelButton options={options} onClick={() => setSheet('model')} />
          <span className="grow" />
          <Button
            className="quiet"
            icon={SlidersHorizontal}
            label="schedulePermissions"
            onClick={() => setSheet('rights')}
          />
        </div>
      </Form>
      {sheet === 'model' && (
        <Sheet title={text('agentAndModel')} onClose={close}>
          <ModelForm draft={`${draft}:model`} options={options} onSave={takeModel} />
        </Sheet>
      )}
      {sheet === 'rights' && (
        <Sheet title={text('schedulePermissions')} onClose={close}>
          <p className="muted small">{text('scheduleRights')}</p>
          <OptionsForm draft={`${draft}:rights`} scheduled options={options} onSave={take} />
        </Sheet>
      )}
    </>
  );
}
