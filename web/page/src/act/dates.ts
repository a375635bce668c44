// Dates and times, which a field may want in another form than they were written in.

export const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const DATE_PATTERN = /(?<![\w/.-])(dd?|mm?|yyyy)([-/. ])(dd?|mm?)\2(dd?|mm?|yyyy)(?![\w/-]|.? ?h+:)/i;

/** Such as 2027-02-30. */
export function isNoDate(text: string): boolean {
  const day = ISO_DATE.exec(text)?.[3];
  return day !== undefined && new Date(`${text}T00:00Z`).getUTCDate() !== Number(day);
}

/** An ISO date as the first pattern in `hints` asks, such as `dd.mm.yyyy`. Any other text, and any other pattern, changes nothing. */
export function inDatePattern(text: string, hints: string): string {
  const [pattern = ''] = DATE_PATTERN.exec(hints) ?? [];
  const [, y, m, d] = ISO_DATE.exec(text) ?? [];
  const parts: Record<string, string | undefined> = { y, m, d };
  if (!y || isNoDate(text) || !/yyyy/i.test(pattern)) return text;
  return pattern.toLowerCase().replace(/([ymd])\1*/g, (_, unit: string) => parts[unit] ?? '');
}

/** "2:30 pm" gives "14:30". */
export function on24HourClock(time: string): string {
  const [, hour, rest = ':00', half] = /^(0?[1-9]|1[0-2])((?::\d\d){1,2})?\s*([ap])\.?m\.?$/i.exec(time.trim()) ?? [];
  if (!half) return time.replace(/^\d:/, '0$&');
  return String((Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0)).padStart(2, '0') + rest;
}

/** A text that ends in "14:30" then ends in "2:30 PM". */
export function on12HourClock(text: string): string {
  const convert = (_: string, hour: string, rest: string) =>
    `${Number(hour) % 12 || 12}${rest} ${Number(hour) < 12 ? 'AM' : 'PM'}`;
  return text.replace(/(?<![\d:])([01]?\d|2[0-3])((?::\d\d){1,2})\s*$/, convert);
}
