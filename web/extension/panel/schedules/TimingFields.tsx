import { useState } from 'react';
import type { Timing } from '../../../protocol/schedules';
import { text } from '../../shared/text';
import { Advanced, Field, Select } from '../ui/Form';
import { asRepeat, inUnits, type Repeat, weekdayName } from './timing';

const MONDAY_FIRST = [1, 2, 3, 4, 5, 6, 0];
/** A later day would skip some months. */
const LAST_DATE = 28;

/** `readTiming` reads these. */
export function TimingFields({ timing, zone }: { timing?: Timing; zone: string }) {
  const saved: Repeat = timing ? asRepeat(timing) : { kind: 'daily', at: '09:00' };
  const [kind, setKind] = useState(saved.kind === 'cron' ? 'daily' : saved.kind);
  const [expression, setExpression] = useState(saved.kind === 'cron' ? saved.expression : '');
  const [amount, unit] = inUnits(saved.kind === 'every' ? saved.seconds : 3600);
  const day = saved.kind === kind && 'day' in saved ? saved.day : 1;
  return (
    <>
      {expression && <p className="muted small">{text('cronInUse')}</p>}
      <fieldset className="stack" hidden={!!expression}>
        <Select label="repeat" name="kind" value={kind} onChange={({ target }) => setKind(target.value as typeof kind)}>
          <option value="daily">{text('repeatDaily')}</option>
          <option value="weekdays">{text('repeatWeekdays')}</option>
          <option value="weekly">{text('repeatWeekly')}</option>
          <option value="monthly">{text('repeatMonthly')}</option>
          <option value="every">{text('repeatEvery')}</option>
        </Select>
        {kind === 'every' ? (
          <div className="pair" key="every">
            <Field label="everyAmount" name="amount" type="number" min={1} required defaultValue={amount} />
            <Select label="everyUnit" name="unit" defaultValue={unit}>
              {unit === 'second' && <option value="second">{text('unitSeconds')}</option>}
              <option value="minute">{text('unitMinutes')}</option>
              <option value="hour">{text('unitHours')}</option>
              <option value="day">{text('unitDays')}</option>
            </Select>
          </div>
        ) : (
          <div className="pair" key="at">
            <Field label="timeOfDay" name="at" type="time" required defaultValue={'at' in saved ? saved.at : '09:00'} />
            {kind === 'weekly' && (
              <Select label="onDay" name="weekday" defaultValue={day}>
                {MONDAY_FIRST.map((each) => (
                  <option key={each} value={each}>
                    {weekdayName(each)}
                  </option>
                ))}
              </Select>
            )}
            {kind === 'monthly' && (
              <Field
                label="onDate"
                name="date"
                type="number"
                min={1}
                max={Math.max(LAST_DATE, day)}
                required
                defaultValue={day}
              />
            )}
          </div>
        )}
      </fieldset>
      <Advanced>
        <Field
          label="repeatCron"
          name="expression"
          help="cronHelp"
          value={expression}
          onChange={({ target }) => setExpression(target.value)}
        />
        <Field label="timeZone" name="time_zone" list="zones" defaultValue={zone} />
        <datalist id="zones">
          {Intl.supportedValuesOf('timeZone').map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </Advanced>
    </>
  );
}
