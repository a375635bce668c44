import { SlidersHorizontal } from 'lucide-react';
import { useState } from 'react';
import type { ChatOptions, Notify, RunMode, Schedule, Timing } from '../../../protocol/schedules';
import { text } from '../../shared/text';
import { ModelButton } from '../composer/ModelButton';
import { ModelForm } from '../composer/ModelForm';
import { OptionsForm } from '../composer/OptionsForm';
import { call } from '../state/daemon';
import { refresh, useQuery } from '../state/queries';
import { notice } from '../state/view';
import { Button } from '../ui/Button';
import { Field, Form, Select, type Values } from '../ui/Form';
import { Sheet } from '../ui/Sheet';
import { inUnits, ownZone, readTiming } from './timing';

interface Props {
  /** Absent for a new one. */
  schedule?: Schedule;
  /** This browser, in which a new one runs. */
  browser: string;
  onDone(): void;
}

export function ScheduleEditor({ schedule, browser, onDone }: Props) {
  const defaults = useQuery('settings.get', schedule ? null : {}).data?.defaults;
  const skills = useQuery('skill.list', {}).data?.skills.filter(({ enabled }) => enabled) ?? [];
  const [kind, setKind] = useState<Timing['kind']>(schedule?.timing.kind ?? 'daily');
  const [task, setTask] = useState(schedule?.task ?? '');
  const [[changed, setChanged], [sheet, setSheet]] = [useState<ChatOptions>({}), useState<'model' | 'rights'>()];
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
    const [timing, time_zone] = [readTiming(kind, value), value('time_zone') || schedule?.time_zone || ownZone()];
    const notify = value('notify') as Notify;
    const keep_rest = asksForRest ? !!value('keep_rest') : schedule?.keep_rest;
    const job = { name: value('name'), task: task.trim(), timing, time_zone, mode, notify, keep_rest };
    // Only a reset brings the usual tools back, and then every other option must be named.
    const reset = changed.tools === null;
    const { warning } = await (schedule
      ? call('schedules.edit', { id: schedule.id, ...job, options: reset ? options : changed, reset })
      : call('schedules.add', { ...job, options: changed }, { context: { session: { browser } } }));
    if (warning) notice.set(`${text('scheduleWarning')}\n${warning.message}`);
    refresh();
    onDone();
  };

  return (
    <>
      <div className="row">
        <h2 className="grow">{text(schedule ? 'editSchedule' : 'newScheduleTitle')}</h2>
        <Button className="quiet" label="helpCancel" onClick={onDone} />
      </div>
      <Form submit="save" onSubmit={save}>
        <div className="field">
          <label htmlFor="task">{text('scheduleTask')}</label>
          <textarea
            id="task"
            required
            rows={4}
            placeholder={text('scheduleTaskExample')}
            value={task}
            onChange={({ target }) => setTask(target.value)}
          />
        </div>
        {skills.length > 0 && (
          <Select
            label="scheduleSkill"
            name="skill"
            value={skill?.name ?? ''}
            onChange={({ target }) => {
              const picked = skills.find(({ name }) => name === target.value);
              const needed = picked?.parameters.filter(({ required }) => required).map(({ name }) => ` ${name}=`);
              setTask(picked ? `/${picked.name}${needed?.join('')}` : '');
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
        <Select label="repeat" name="kind" value={kind} onChange={({ target }) => setKind(target.value as typeof kind)}>
          <option value="daily">{text('repeatDaily')}</option>
          <option value="weekdays">{text('repeatWeekdays')}</option>
          <option value="every">{text('repeatEvery')}</option>
          <option value="cron">{text('repeatCron')}</option>
        </Select>
        <TimingFields kind={kind} timing={schedule?.timing} zone={schedule?.time_zone ?? ownZone()} />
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
          <ModelForm options={options} onSave={takeModel} />
        </Sheet>
      )}
      {sheet === 'rights' && (
        <Sheet title={text('schedulePermissions')} onClose={close}>
          <p className="muted small">{text('scheduleRights')}</p>
          <OptionsForm scheduled options={options} onSave={take} />
        </Sheet>
      )}
    </>
  );
}

function TimingFields({ kind, timing, zone }: { kind: Timing['kind']; timing?: Timing; zone: string }) {
  if (kind === 'every') {
    const [amount, unit] = inUnits(timing?.kind === 'every' ? timing.seconds : 3600);
    return (
      <div className="pair">
        <Field key="amount" label="everyAmount" name="amount" type="number" min={1} required defaultValue={amount} />
        <Select label="everyUnit" name="unit" defaultValue={unit}>
          {unit === 'second' && <option value="second">{text('unitSeconds')}</option>}
          <option value="minute">{text('unitMinutes')}</option>
          <option value="hour">{text('unitHours')}</option>
          <option value="day">{text('unitDays')}</option>
        </Select>
      </div>
    );
  }
  const at = timing && 'at' in timing ? timing.at.trim().padStart(5, '0') : '09:00';
  const expression = timing?.kind === 'cron' ? timing.expression : '0 9 * * 1';
  return (
    <div className="pair">
      {kind === 'cron' ? (
        <Field key="cron" label="repeatCron" name="expression" help="cronHelp" required defaultValue={expression} />
      ) : (
        <Field key="at" label="timeOfDay" name="at" type="time" required defaultValue={at} />
      )}
      <Field label="timeZone" name="time_zone" list="zones" defaultValue={zone} />
      <datalist id="zones">
        {Intl.supportedValuesOf('timeZone').map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </div>
  );
}
