// The source of version-1.wasm, which is kept as it was first compiled, with `jz compile -Os`.

import { readFileSync, writeSync } from 'node:fs';

const recurse = (depth) => recurse(depth + 1) + 1;

writeSync(1, readFileSync(process.argv[2]));
console.log(new Date(0).getHours() === 3 ? '\nthree hours ahead' : '\nanother zone');
recurse(0);
