// The conformance matrix: the same operations on the widgets of real component libraries. See CONTRIBUTING.md.
import { readdirSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { OPERATIONS, targetOf } from './judge.js';
import { KINDS } from './kinds.js';
import { KNOWN } from './known.js';
import { startSite } from './site.js';
import { startTabhand } from './tabhand.js';

/** Their packages are among the fixtures, which every test run installs. */
const QUICK = ['react-select', 'select2', 'tom-select'];

const here = fileURLToPath(new URL('.', import.meta.url));
const {
  values: options,
  positionals: [binary],
} = parseArgs({
  allowPositionals: true,
  options: {
    library: { type: 'string', multiple: true },
    widget: { type: 'string', multiple: true },
    quick: { type: 'boolean' },
    trace: { type: 'boolean' },
  },
});
const files = new Map(
  readdirSync(join(here, 'libraries')).map((file) => [parse(file).name, join(here, 'libraries', file)]),
);
const libraries = options.library ?? (options.quick ? QUICK : [...files.keys()]);
requireKnown('library', libraries, [...files.keys()]);
requireKnown('widget', options.widget ?? [], Object.keys(KINDS));

function requireKnown(what, names, known) {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  console.error(`There is no ${what} "${unknown}". Choose from: ${known.join(', ')}`);
  process.exit(2);
}

async function runLibrary(library, site, tabhand) {
  const counts = { pass: 0, fail: 0, FALSE: 0, surprises: 0 };
  await site.serve(files.get(library));
  await tabhand.data('open', site.url);
  const widgets = await tabhand.evaluate('window.widgets');
  if (!widgets) console.log(`${library} did not load:`, await tabhand.data('console', '--errors'));
  counts.surprises += Number(!widgets);
  for (const widget of widgets ?? []) {
    const [kind] = widget.split('/');
    if (options.widget && !options.widget.includes(kind)) continue;
    const target = targetOf(tabhand, KINDS[kind], await tabhand.data('open', `${site.url}?${widget}`));
    for (const [name, operate] of Object.entries(OPERATIONS)) {
      const { verdict, why } = await target
        .then((found) => operate(tabhand, KINDS[kind], found))
        .catch((error) => ({
          verdict: 'fail',
          why: error.message,
        }));
      counts[verdict] += 1;
      const cell = `${library} ${widget} ${name}`;
      const known = KNOWN.get(cell);
      if ((verdict === 'pass') === (known !== undefined)) counts.surprises += 1;
      if (why) console.log(`  ${verdict.padEnd(5)} ${cell}: ${known ? `known: ${known}` : why.slice(0, 240)}`);
      else if (known) console.log(`  ${cell} passes: take it out of known.js`);
    }
  }
  return counts;
}

const site = await startSite(options.quick ? join(here, '../fixtures') : here);
const tabhand = startTabhand(resolve(binary), options.trace);
let passed = 0;
let unexpected = 0;
try {
  for (const library of libraries) {
    const started = performance.now();
    const { pass, fail, FALSE, surprises } = await runLibrary(library, site, tabhand);
    const seconds = Math.round((performance.now() - started) / 1000);
    console.log(`${library}: ${pass} of ${pass + fail + FALSE} pass, ${FALSE} false successes (${seconds} s)`);
    passed += pass;
    unexpected += surprises;
  }
} finally {
  await tabhand.stop();
  site.stop();
}
process.exitCode = passed > 0 && unexpected === 0 ? 0 : 1;
