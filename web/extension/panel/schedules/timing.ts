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

export function describeTiming({ timing, time_zone }: Schedule): string {
  if (timing.kind === 'every') {
    const [amount, unit] = inUnits(timing.seconds);
    return text('timingEvery', amount.toLocaleString(text('language'), { style: 'unit', unit, unitDisplay: 'long' }));
  }
  const words =
    timing.kind === 'cron'
      ? text('timingCron', timing.expression)
      : text(timing.kind === 'daily' ? 'timingDaily' : 'timingWeekdays', timing.at);
  return isOwnZone(time_zone) ? words : `${words} (${time_zone})`;
}

/** By the reader's own clock. */
export function moment(at: string | number): string {
  return new Date(at).toLocaleString(text('language'), { dateStyle: 'medium', timeStyle: 'short' });
}

export function readTiming(kind: Timing['kind'], value: Values): Timing {
  if (kind === 'every') return { kind, seconds: Number(value('amount')) * UNITS[value('unit') as Unit] };
  return kind === 'cron' ? { kind, expression: value('expression') } : { kind, at: value('at') };
}
