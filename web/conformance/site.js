// Serves each library as one bundle, on loopback.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const TYPES = { js: 'text/javascript', css: 'text/css' };
const NOT_NEEDED = ['.woff', '.woff2', '.ttf', '.eot', '.png', '.svg'];

/** `packages` is the folder whose `node_modules` has the libraries. */
export async function startSite(packages) {
  const esbuild = createRequire(join(packages, 'package.json'))('esbuild');
  let files = {};
  const server = createServer((request, response) => {
    const kind = request.url.slice(1);
    if (Object.hasOwn(TYPES, kind))
      return response.writeHead(200, { 'content-type': `${TYPES[kind]}; charset=utf-8` }).end(files[kind]);
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(readFileSync(new URL('page/index.html', import.meta.url)));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async serve(entry) {
      const { outputFiles } = await esbuild.build({
        entryPoints: [entry],
        bundle: true,
        minify: true,
        write: false,
        outdir: 'unused',
        jsx: 'automatic',
        nodePaths: [join(packages, 'node_modules')],
        // An alias is looked up from the working folder. Without one, the panel's own React would be found first.
        absWorkingDir: packages,
        alias: { vue: 'vue/dist/vue.esm-bundler.js', react: 'react', 'react-dom': 'react-dom' },
        define: {
          'process.env.NODE_ENV': '"production"',
          'process.env': '{}',
          __VUE_OPTIONS_API__: 'true',
          __VUE_PROD_DEVTOOLS__: 'false',
        },
        loader: Object.fromEntries(NOT_NEEDED.map((ending) => [ending, 'empty'])),
        logLevel: 'error',
      });
      files = Object.fromEntries(outputFiles.map(({ path, contents }) => [path.split('.').at(-1), contents]));
    },
    stop: () => server.close().closeAllConnections(),
  };
}
