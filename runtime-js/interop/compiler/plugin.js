// `jz/plugin`: compiles what is imported as `./kernel.js?jz`, in Vite, Rollup, esbuild and the others of unplugin.

import { fileURLToPath } from 'node:url';
import { createUnplugin } from 'unplugin';
import { build } from './build.js';
import { fileSystem, toCompilerPath, toHostPath } from './files.js';
import './load.js';
import { toRequest } from './options.js';

/** Vite adds parameters of its own. */
const QUERY = /\?(?:[^?]*&)?jz(?:&[^?]*)?$/;

/** @typedef {import('./options.js').Options} Options */
/** @typedef {Omit<Options, 'file' | 'modules' | 'imports' | 'host' | 'wat' | 'script'>} PluginOptions */

/** @type {import('unplugin').UnpluginInstance<PluginOptions | undefined, false>} */
const plugin = createUnplugin((options = {}) => {
  const request = { ...toRequest(options), directory: toCompilerPath(process.cwd()), loader: true };
  return {
    name: 'jz',
    enforce: 'pre',
    load: {
      filter: { id: QUERY },
      handler(id) {
        const entry = toCompilerPath(id.replace(QUERY, ''));
        const { warnings = (message) => this.warn(message.rendered) } = options;
        const { bytes, sources } = build({ ...request, entry }, { warnings }, fileSystem);
        for (const source of sources) if (source.startsWith('/')) this.addWatchFile(toHostPath(source));
        return new TextDecoder().decode(bytes);
      },
    },
    esbuild: { onLoadFilter: /\.[cm]?[jt]s$/, loader: 'js' },
    rollup: {
      // By itself, Rollup resolves neither a query nor a package.
      async resolveId(id, importer) {
        if (id === 'jz/interop' && QUERY.test(importer ?? ''))
          return fileURLToPath(new URL('../index.js', import.meta.url));
        const file = QUERY.test(id) && (await this.resolve(id.replace(QUERY, ''), importer));
        return file ? `${file.id}?jz` : null;
      },
    },
  };
});

export default plugin;
