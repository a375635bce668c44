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

/** The definitions that several groups have alike, and that need no others. */
function sharedBy(schemas) {
  const all = schemas.flatMap(({ definitions }) => Object.entries(definitions));
  const shared = new Map();
  for (const [name, definition] of all) {
    const uses = all.filter(([other]) => other === name).map(([, other]) => JSON.stringify(other));
    if (uses.length > 1 && new Set(uses).size === 1) shared.set(name, definition);
  }
  const needs = (definition) =>
    [...JSON.stringify(definition).matchAll(/#\/definitions\/(\w+)/g)].map(([, name]) => name);
  for (let size; size !== shared.size; ) {
    size = shared.size;
    for (const [name, definition] of shared) if (!needs(definition).every((it) => shared.has(it))) shared.delete(name);
  }
  return Object.fromEntries(shared);
}

async function typesOf(schema, imports = '') {
  markUnknown(schema);
  const options = { ...OPTIONS, bannerComment: OPTIONS.bannerComment + imports };
  return withoutBackReferences(await compile(schema, schema.title, options));
}

const groups = await json(process.stdin);
const shared = sharedBy(Object.values(groups));
const files = {};
for (const [group, schema] of Object.entries(groups)) {
  const borrowed = Object.keys(schema.definitions).filter((name) => name in shared);
  for (const name of borrowed) schema.definitions[name] = { tsType: `shared.${name}` };
  files[group] = await typesOf(schema, borrowed.length > 0 ? "\nimport type * as shared from './shared';" : '');
}
files.shared = await typesOf({ title: 'Shared', type: 'object', definitions: shared });
process.stdout.write(JSON.stringify(files));
