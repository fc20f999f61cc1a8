// The tagged template. Its values never enter the source's text: each is bound to a name, which stands in its place.

import { toLiteral } from './literal.js';

/** The host module that holds a template's functions. */
const FUNCTIONS = 'jz:template';
/** In a string, where a value's name would pass for text, the bad escape makes this a syntax error. */
const GUARD = '/* an expression, not text \\u */';

/**
 * @param {TemplateStringsArray} strings
 * @param {unknown[]} values
 * @returns {{ source: string, options: import('./options.js').Options }}
 */
export function expandTemplate(strings, values) {
  /** @type {Map<Function, string>} */
  const functions = new Map();
  const nameFunction = (/** @type {Function} */ callee) => {
    if (!functions.has(callee)) functions.set(callee, `__jz_function${functions.size}`);
    return /** @type {string} */ (functions.get(callee));
  };
  /** @type {Map<unknown, string>} */
  const objects = new Map();
  /** @type {string[]} */
  const declarations = [];
  const names = values.map((value, index) => {
    const name = objects.get(value) ?? `__jz_value${index}`;
    if (!objects.has(value)) declarations.push(`export const ${name} = ${toLiteral(value, nameFunction)};\n`);
    if (typeof value === 'object') objects.set(value, name);
    return name;
  });
  // The raw text keeps the backslashes of strings and regexes, and loses only those that the template itself needs.
  const pieces = strings.raw.map((piece) => piece.replace(/\\(`|\$(?=\{))|\\\\/g, (pair, escaped) => escaped ?? pair));
  const text = pieces.reduce((before, piece, index) => `${before} ${names[index - 1]}${GUARD} ${piece}`);
  return {
    // An import may come last, where it moves no line or column.
    source: `${text}\n;import { ${[...new Set(names)]} } from 'jz:values';`,
    options: {
      modules: { 'jz:values': `import { ${[...functions.values()]} } from '${FUNCTIONS}';\n${declarations.join('')}` },
      imports: { [FUNCTIONS]: Object.fromEntries(Array.from(functions, ([callee, name]) => [name, callee])) },
    },
  };
}
