// What sets one kind of message apart from another, in a protocol that we do not know.

/** A message's type is nearly always among its first words, and its content comes later. */
const WORDS = 3;
const LOOKED_AT = 200;
/** Letters that touch a digit are part of an id. */
const WORD = /(?<![\p{L}\d])\p{L}+(?![\p{L}\d])/gu;

function beginningOf(data: unknown): string {
  if (typeof data === 'string') return data.slice(0, LOOKED_AT);
  if (typeof data !== 'object' || data === null) return '';
  const plain = (value: unknown) => (typeof value === 'string' ? beginningOf(value) : '');
  if (Array.isArray(data)) return data.slice(0, WORDS).map(plain).join(' ');
  const fields = Object.entries(data).slice(0, WORDS);
  return fields.map(([key, value]) => `${key} ${plain(value)}`).join(' ');
}

export function kindOfMessage(data: unknown): string {
  if (ArrayBuffer.isView(data)) return `#${new Uint8Array(data.buffer, data.byteOffset, data.byteLength)[0]}`;
  if (data instanceof ArrayBuffer) return kindOfMessage(new Uint8Array(data));
  // Its bytes cannot be read at once.
  if (data instanceof Blob) return `#${Math.round(Math.log2(data.size))} bits`;
  return (beginningOf(data).match(WORD) ?? []).slice(0, WORDS).join(' ');
}
