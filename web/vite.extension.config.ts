import { resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import { manifest } from './extension/manifest.ts';

const root = resolve(import.meta.dirname, 'extension');

const emitManifest: Plugin = {
  name: 'manifest',
  generateBundle() {
    const source = JSON.stringify(manifest(process.env.CARGO_PKG_VERSION ?? '0.0.0'), null, 2);
    this.emitFile({ type: 'asset', fileName: 'manifest.json', source });
  },
};

export default defineConfig({
  root,
  plugins: [emitManifest],
  build: {
    outDir: process.env.TABHAND_OUT_DIR ?? '../dist/extension',
    emptyOutDir: true,
    target: 'chrome125',
    modulePreload: false,
    reportCompressedSize: false,
    rolldownOptions: {
      // React libraries mark their modules for servers, which is no concern of an extension.
      onLog: (level, log, report) => void (log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log)),
      input: { worker: resolve(root, 'worker/main.ts'), panel: resolve(root, 'panel.html') },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name].js', assetFileNames: '[name][extname]' },
    },
  },
});
