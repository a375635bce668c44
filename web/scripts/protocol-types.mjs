// Reads {group: schema} on stdin and writes {group: TypeScript} on stdout.
import { json } from 'node:stream/consumers';
import { compile } from 'json-schema-to-typescript';

const OPTIONS = {
  additionalProperties: false,
  bannerComment: '// Generated from crates/protocol by `cargo xtask generate`. Do not edit.',
  maxItems: -1,
  style: { printWidth: 120, singleQuote: true },
  unreachableDefinitions: true,
};
const ANNOTATIONS = new Set(['description', 'default']);

/** A property with only annotations takes any value, which the compiler would call an object. */
function markUnknown(node) {
  if (node === null || typeof node !== 'object') return;
  if (node.type === 'object') {
    for (const property of Object.values(node.properties ?? {})) {
      if (typeof property !== 'object') continue;
      if (Object.keys(property).every((key) => ANNOTATIONS.has(key))) property.tsType = 'unknown';
      // With a default, it would guess the type from that value.
      delete property.default;
    }
  }
  for (const child of Object.values(node)) markUnknown(child);
}

function withoutBackReferences(source) {
  const note = /( \*\n)? \* This interface was referenced by .*\n \* via the .*\n/g;
  return source.replaceAll(note, '').replaceAll('/**\n */\n', '');
}

const files = {};
for (const [name, schema] of Object.entries(await json(process.stdin))) {
  markUnknown(schema);
  files[name] = withoutBackReferences(await compile(schema, schema.title, OPTIONS));
}
process.stdout.write(JSON.stringify(files));
