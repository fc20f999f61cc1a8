// Builds the site into `target/site`. With `--serve`, it then serves that folder to this machine.

import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { buildSite } from './site.js';

const { values } = parseArgs({ options: { serve: { type: 'boolean' } } });
const directory = fileURLToPath(new URL('../../target/site', import.meta.url));
await buildSite(directory);
console.log(`The site is in ${directory}`);

if (values.serve) {
  const { port } = await (await esbuild.context({})).serve({ servedir: directory, host: '127.0.0.1' });
  console.log(`Open http://127.0.0.1:${port}/`);
}
