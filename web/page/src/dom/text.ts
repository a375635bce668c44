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

/** "Save draft" says "save". "Unsave", "Saved" and "Don't save" do not. Both texts are folded. */
export function saysWords(text: string, words: string): boolean {
  // Scripts without case, such as Chinese, may put no space between words.
  const joins = (left: string, right: string) => /^(\p{Ll}\p{Ll}|\d\d)$/u.test(left.slice(-1) + right.charAt(0));
  for (let at = text.indexOf(words); at >= 0 && at < text.length; at = text.indexOf(words, at + 1)) {
    const before = text.slice(Math.max(at - 12, 0), at);
    const negated = /(\b(not|never|no|undo|stop|cancel)|n't) $|(不|不要|取消)$/.test(before);
    if (!negated && !joins(before, words) && !joins(words, text.slice(at + words.length))) return true;
  }
  return false;
}

export function listSome(items: string[], most: number): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? `, and ${rest} more` : '');
}
