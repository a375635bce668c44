// Each file in page/entries becomes one self-contained script.
import { readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { defineConfig, type EnvironmentOptions } from 'vite';

const entries = resolve(import.meta.dirname, 'page/entries');
const outDir = process.env.TABHAND_OUT_DIR ?? 'dist/page';

function script(name: string): EnvironmentOptions {
  const output = { format: 'iife', entryFileNames: `${name}.js` } as const;
  return {
    consumer: 'client',
    build: {
      outDir,
      emptyOutDir: false,
      target: 'chrome136',
      modulePreload: false,
      rolldownOptions: { input: resolve(entries, `${name}.ts`), output },
    },
  };
}

const names = readdirSync(entries)
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts'))
  .map((file) => basename(file, '.ts'));
// Vite allows no hyphen in an environment's name.
const environments = Object.fromEntries(names.map((name, index) => [`entry${index}`, script(name)]));

export default defineConfig({
  publicDir: false,
  environments,
  builder: {
    async buildApp(builder) {
      const wanted = Object.values(builder.environments).filter(({ name }) => name in environments);
      await Promise.all(wanted.map((environment) => builder.build(environment)));
    },
  },
});
