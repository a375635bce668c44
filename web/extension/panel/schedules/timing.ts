// A schedule's timing, in words and in a form's fields.
import type { Schedule, Timing } from '../../../protocol/schedules';
import { text } from '../../shared/text';
import type { Values } from '../ui/Form';

export const UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 } as const;
export type Unit = keyof typeof UNITS;

export function ownZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Under any of its names. A POSIX rule is no name that the browser knows. */
function isOwnZone(timeZone: string): boolean {
  try {
    return Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone === ownZone();
  } catch {
    return false;
  }
}

/** In the largest unit that leaves nothing over. */
export function inUnits(seconds: number): [number, Unit] {
  const unit = (Object.keys(UNITS) as Unit[]).find((each) => seconds % UNITS[each] === 0) ?? 'second';
  return [seconds / UNITS[unit], unit];
}

export function describeInterval(seconds: number): string {
  const [amount, unit] = inUnits(seconds);
  if (amount === 1 && (unit === 'hour' || unit === 'day')) return text(unit === 'hour' ? 'everyHour' : 'repeatDaily');
  return text('timingEvery', amount.toLocaleString(text('language'), { style: 'unit', unit, unitDisplay: 'long' }));
}

/** A timing as the form has it. Weekly and monthly ones are stored as cron expressions. */
export type Repeat =
  | { kind: 'every'; seconds: number }
  | { kind: 'daily' | 'weekdays'; at: string }
  | { kind: 'weekly' | 'monthly'; at: string; day: number }
  | { kind: 'cron'; expression: string };

export function asRepeat(timing: Timing): Repeat {
  if (timing.kind === 'every') return timing;
  if (timing.kind !== 'cron') return { ...timing, at: timing.at.trim().padStart(5, '0') };
  const [, minute, hour, date, weekday] =
    timing.expression.trim().match(/^(\d+) (\d+) (?:(\d+) \* \*|\* \* (\d))$/) ?? [];
  if (!minute || !hour) return timing;
  const at = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  return date ? { kind: 'monthly', at, day: Number(date) } : { kind: 'weekly', at, day: Number(weekday) % 7 };
}

/** Sunday is 0, as in cron. */
export function weekdayName(day: number): string {
  const firstSunday = 4;
  return new Date(1970, 0, firstSunday + day).toLocaleDateString(text('language'), { weekday: 'long' });
}

export function describeTiming({ timing, time_zone }: Schedule): string {
  const repeat = asRepeat(timing);
  const words = describeRepeat(repeat);
  return repeat.kind === 'every' || isOwnZone(time_zone) ? words : `${words} (${time_zone})`;
}

function describeRepeat(repeat: Repeat): string {
  switch (repeat.kind) {
    case 'every':
      return describeInterval(repeat.seconds);
    case 'daily':
      return text('timingDaily', repeat.at);
    case 'weekdays':
      return text('timingWeekdays', repeat.at);
    case 'weekly':
      return text('timingWeekly', weekdayName(repeat.day), repeat.at);
    case 'monthly':
      return text('timingMonthly', String(repeat.day), repeat.at);
    case 'cron':
      return text('timingCron');
  }
}

/** By the reader's own clock. */
export function moment(at: string | number): string {
  return new Date(at).toLocaleString(text('language'), { dateStyle: 'medium', timeStyle: 'short' });
}

export function readTiming(value: Values): Timing {
  const kind = value('kind') as Repeat['kind'];
  if (value('expression') || kind === 'cron') return { kind: 'cron', expression: value('expression') };
  if (kind === 'every') return { kind, seconds: Number(value('amount')) * UNITS[value('unit') as Unit] };
  if (kind === 'daily' || kind === 'weekdays') return { kind, at: value('at') };
  const [hour, minute] = value('at').split(':').map(Number);
  const days = kind === 'weekly' ? `* * ${value('weekday')}` : `${value('date')} * *`;
  return { kind: 'cron', expression: `${minute} ${hour} ${days}` };
}
