// Control characters would forge our node marks or drive a terminal. The rest draw nothing or an icon font's glyph.
const UNPRINTABLE =
  /[^\P{Cc}\t\n\r]|[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ue000-\uf8ff\u{e0000}-\u{e007f}]/gu;

export function printable(text: string): string {
  return /[^ -~\n]/.test(text) ? text.replace(UNPRINTABLE, '') : text;
}

/** One printable line. */
export function tidy(text: string): string {
  return text && printable(text).replace(/\s+/g, ' ').trim();
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text;
}

export function quote(text: string): string {
  return JSON.stringify(printable(text));
}

/** How labels are compared: case, spacing and a form's `:` or `*` do not matter. */
export function fold(text: string): string {
  return tidy(text)
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/^\*\s*|[\s:：*]+$/g, '');
}

/** For telling whether one text holds another's words, however either is spaced. */
export function squeeze(text: string): string {
  return fold(text).replaceAll(' ', '');
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

export function listSome(items: string[], most: number): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? `, and ${rest} more` : '');
}
