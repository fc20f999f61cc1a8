// A literal is compiled once, in a step of module initialization that runs at compile time. So the parser and the
// Unicode tables ship only with programs that build a pattern while they run.

import { compile } from './compiler.js';
import { RegExpPrototype, createRegExp } from './object.js';

/**
 * @param {string} pattern
 * @param {string} flags
 */
export function compileRegExpLiteral(pattern, flags) {
  return compile(pattern, flags);
}

/** @param {import('./program.js').Program} program */
export function createRegExpLiteral(program) {
  'use inline';
  return createRegExp(program, RegExpPrototype);
}
