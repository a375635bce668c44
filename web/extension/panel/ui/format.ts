import { text } from '../../shared/text';

const locale = () => text('language');

export function hostOf(url: string): string {
  return (URL.canParse(url) && new URL(url).host) || url;
}

/** Without its scheme, which the reader does not need. */
export function shortUrl(url: string): string {
  return url.replace(/^https?:\/\//, '').replace(/\/$/, '');
}

/** Only these may become links. */
export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

export function count(value: number): string {
  return value.toLocaleString(locale());
}

export function size(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  const [unit, value] = bytes < 1e6 ? ['kilobyte', bytes / 1e3] : ['megabyte', bytes / 1e6];
  return value.toLocaleString(locale(), { style: 'unit', unit, maximumFractionDigits: 1 });
}

export function duration(ms: number): string {
  const [unit, value] = ms < 100_000 ? ['second', Math.max(ms / 1000, 1)] : ['minute', ms / 60_000];
  return value.toLocaleString(locale(), { style: 'unit', unit, unitDisplay: 'narrow', maximumFractionDigits: 0 });
}

export function when(at: number): string {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(locale(), today ? { timeStyle: 'short' } : { dateStyle: 'medium' });
}

/** The items of a field that takes several. */
export function splitList(value: string, separator = /[\s,，]+/): string[] {
  return value
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

/** People paste a page's address where a site is asked for. */
export function splitSites(value: string): string[] {
  return splitList(value).map((site) => (isWebUrl(site) ? hostOf(site) : site));
}
