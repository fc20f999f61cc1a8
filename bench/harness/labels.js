// What an engine's label says, for the tables, the chart and the site's page.

/** jz at any level and in any runtime, such as "jz -Os" or "jz on wasmtime". npm's "jz 0.8.1" is not. */
export const isOurs = (/** @type {string} */ label) => /^jz($| -| on )/.test(label);

export const isOnWasmtime = (/** @type {string} */ label) => label.endsWith(' on wasmtime');

/** The jz that an engine is compared with, which is the one in the same runtime. */
export const counterpartOf = (/** @type {string} */ label) => (isOnWasmtime(label) ? 'jz on wasmtime' : 'jz');
