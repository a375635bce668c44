// Formatted text, with nothing in it that runs or loads.

/** The Sanitizer API, which older browsers lack. By default it keeps text, structure and links. */
type Sanitizing = Element & { setHTML?(html: string): void };

const BLOCKS = 'p, div, ul, ol, li, table, tr, h1, h2, h3, h4, h5, h6, blockquote, pre';

function sanitized(html: string): Element | undefined {
  const holder: Sanitizing = document.implementation.createHTMLDocument().body;
  if (!('setHTML' in Element.prototype)) return undefined;
  holder.setHTML?.(html);
  return holder;
}

/** False if the browser cannot make it safe, or the focus takes only plain text. */
export function insertFormatted(html: string, field: Element): boolean {
  if (!(field instanceof HTMLElement) || !field.isContentEditable || field.contentEditable === 'plaintext-only') {
    return false;
  }
  const safe = sanitized(html)?.innerHTML;
  return !!safe && document.execCommand('insertHTML', false, safe);
}

export function plainText(html: string): string {
  const holder = sanitized(html) ?? new DOMParser().parseFromString(html, 'text/html').body;
  for (const unseen of holder.querySelectorAll('script, style')) unseen.remove();
  for (const lineBreak of holder.querySelectorAll('br')) lineBreak.replaceWith('\n');
  for (const cell of holder.querySelectorAll(':is(td, th):not(:last-child)')) cell.append('\t');
  // The inner ones first, so that a list and its last item end only one line.
  const blocks = [...holder.querySelectorAll(BLOCKS)];
  for (const block of blocks.toReversed()) if (!block.textContent.endsWith('\n')) block.append('\n');
  for (const block of blocks) if (/\S *$/.test(block.previousSibling?.textContent ?? '')) block.before('\n');
  return holder.textContent.trim();
}
