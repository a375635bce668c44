import { resolve } from 'node:path';
import { build, defineConfig, type Plugin } from 'vite';
import { manifest } from './extension/manifest.ts';

const root = resolve(import.meta.dirname, 'extension');

const emitManifest: Plugin = {
  name: 'manifest',
  generateBundle() {
    const source = JSON.stringify(manifest(process.env.CARGO_PKG_VERSION ?? '0.0.0'), null, 2);
    this.emitFile({ type: 'asset', fileName: 'manifest.json', source });
  },
};

const PAGE_SCRIPTS = {
  'picker.js': 'picker/main.ts',
  'picker-source.js': 'picker/source.ts',
  'look.js': 'injected/look.ts',
};

/** These run in a page, so each is whole in itself. It defines `script`, which has its exports. */
const emitPageScripts: Plugin = {
  name: 'page-scripts',
  async generateBundle() {
    for (const [fileName, entry] of Object.entries(PAGE_SCRIPTS)) {
      const lib = { entry: resolve(root, entry), name: 'script', formats: ['iife' as const] };
      const built = await build({
        configFile: false,
        logLevel: 'warn',
        build: { lib, write: false, target: 'chrome136' },
      });
      const [chunk] = [built].flat().flatMap((result) => ('output' in result ? result.output : []));
      if (chunk?.type !== 'chunk') throw new Error(`${entry} gave no script`);
      for (const module of chunk.moduleIds) this.addWatchFile(module.replace(/\?.*/, ''));
      this.emitFile({ type: 'asset', fileName, source: chunk.code });
    }
  },
};

export default defineConfig({
  root,
  plugins: [emitManifest, emitPageScripts],
  build: {
    outDir: process.env.TABHAND_OUT_DIR ?? '../dist/extension',
    emptyOutDir: true,
    target: 'chrome136',
    modulePreload: false,
    reportCompressedSize: false,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    rolldownOptions: {
      // React libraries mark their modules for servers, which is no concern of an extension.
      onLog: (level, log, report) => void (log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log)),
      input: { worker: resolve(root, 'worker/main.ts'), panel: resolve(root, 'panel.html') },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name].js', assetFileNames: '[name][extname]' },
    },
  },
});
