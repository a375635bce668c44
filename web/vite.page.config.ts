// The probe and the recorder each become one self-contained script. The page script's two entries share their modules.
import { resolve } from 'node:path';
import { defineConfig, type EnvironmentOptions, type Plugin, type Rolldown } from 'vite';

const outDir = process.env.TABHAND_OUT_DIR ?? 'dist/page';

function scripts(names: string[], output: Rolldown.OutputOptions): EnvironmentOptions {
  const input = names.map((name) => resolve(import.meta.dirname, `page/entries/${name}.ts`));
  return {
    consumer: 'client',
    build: {
      outDir,
      emptyOutDir: false,
      target: 'chrome136',
      modulePreload: false,
      rolldownOptions: { input, output: { entryFileNames: '[name].js', ...output } },
    },
  };
}

/** An isolated world has no loader of modules. Each part is kept under its name, and runs once however often it is sent. */
const partsInOneWorld: Plugin = {
  name: 'parts-in-one-world',
  generateBundle({ format }, bundle) {
    for (const chunk of format === 'cjs' ? Object.values(bundle) : []) {
      if (chunk.type !== 'chunk') continue;
      const part = `(function(exports,require){${chunk.code}\nreturn exports})({},(name)=>tabhandParts[name])`;
      chunk.code = `void((globalThis.tabhandParts??={})["./${chunk.fileName}"]??=${part});`;
    }
  },
};

const environments = {
  page: scripts(['page', 'page-tools'], { format: 'cjs', chunkFileNames: 'page-shared.js' }),
  probe: scripts(['probe'], { format: 'iife' }),
  recorder: scripts(['recorder'], { format: 'iife' }),
};

export default defineConfig({
  publicDir: false,
  plugins: [partsInOneWorld],
  environments,
  builder: {
    async buildApp(builder) {
      const wanted = Object.values(builder.environments).filter(({ name }) => name in environments);
      await Promise.all(wanted.map((environment) => builder.build(environment)));
    },
  },
});
