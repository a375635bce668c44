// Rebuilds the extension into the folder that `tabhand setup` unpacked, whenever a source changes.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'vite';

const folder = resolve(
  process.env.INIT_CWD ?? '.',
  process.argv[2] ?? join(process.env.TABHAND_HOME ?? '', 'extension'),
);
const read = (name) => readFileSync(join(folder, name), 'utf8');
if (!existsSync(join(folder, 'manifest.json'))) {
  console.error(`${folder} holds no extension. Run \`tabhand setup\`, then: npm run dev -- THE_FOLDER_THAT_IT_NAMES`);
  process.exit(2);
}

// The daemon turns away an extension of another version.
process.env.CARGO_PKG_VERSION = JSON.parse(read('manifest.json')).version_name;

const web = resolve(import.meta.dirname, '..');
const strings = readdirSync(join(web, 'extension/public/_locales')).map((name) => `_locales/${name}/messages.json`);

const stamps = {
  name: 'stamps',
  buildStart() {
    for (const name of strings) this.addWatchFile(join(web, 'extension/public', name));
  },
  writeBundle() {
    const loadedOnce = ['worker.js', 'manifest.json', ...strings].map(read).join();
    writeFileSync(join(folder, 'build-stamp-worker'), createHash('sha256').update(loadedOnce).digest('hex'));
    writeFileSync(join(folder, 'build-stamp'), String(Date.now()));
  },
};

await build({
  configFile: join(web, 'vite.extension.config.ts'),
  mode: 'development',
  plugins: [stamps],
  build: { outDir: folder, emptyOutDir: false, minify: false, sourcemap: true, watch: {} },
});
