// The kernels and how to call them. Most export `run(n)`. One marked `host` takes its arrays from NAME.host.js.

import { readFileSync } from 'node:fs';

export const cases = JSON.parse(readFileSync(new URL('cases.json', import.meta.url), 'utf8'));

let copies = 0;

export const sourceOf = (name) => new URL(`${name}.js`, import.meta.url);

/** A function from a size to a checksum, over the kernel's exports: compiled or imported. */
export async function runner(name, exports) {
  if (!cases[name].host) return exports.run;
  // Each caller gets a copy of the driver, so that the engine does not see two kernels at its calls.
  const { drive } = await import(new URL(`${name}.host.js?${copies++}`, import.meta.url));
  return (n) => drive(exports, n);
}
