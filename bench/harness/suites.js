// The cases, in their suites. A case's `source` exports `run(n)`, unless it has a `host` that calls its exports.

import { cases as kernels } from '../kernels/index.js';
import { inRoot, install, readJson } from './files.js';

const casesOf = (folder, manifest) =>
  Object.entries(manifest).map(([name, { n, checksum, style, host }]) => {
    const source = `bench/${folder}/${name}.js`;
    return { name, n, checksum, style, source, host: host && source.replace(/js$/, 'host.js') };
  });

const ofStyle = (style) => casesOf('kernels', kernels).filter((kernel) => kernel.style === style);

export const suites = [
  { id: 'typed', name: 'Typed kernels', cases: ofStyle('typed') },
  { id: 'idiomatic', name: 'Idiomatic kernels', cases: ofStyle('idiomatic') },
  {
    id: 'packages',
    name: 'Packages',
    cases: casesOf('packages', readJson(inRoot('bench/packages/cases.json'))),
    jzOnly: true,
    setUp: () => install('bench/packages'),
  },
];
