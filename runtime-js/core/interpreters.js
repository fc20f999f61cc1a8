// The markers that `compiler/opt/src/interpreters.rs` looks for, and removes.

/** @param {ref} code */
export function interprets(code) {
  'use quiet';
  $keep(code);
}

/** @param {u32} index @param {u32} _count @returns {u32} */
export function oneOf(index, _count) {
  return index;
}
