// The host of `subjects/codec.js`.

/**
 * Passes two values to the exports in one of several ways, and tells what the host then sees.
 * @param {Record<string, any>} exports
 * @param {Record<string, any>} native The same functions, run by Node.
 * @param {string} text The body of a function that returns the way and the values.
 */
export function exchange(exports, { describe, copy }, text) {
  const [way, a, b] = new Function(text)();
  // A callback may not give another part of a buffer that the call has lent. An array that it gives is copied at once,
  // and so differs from the same array in a plain object, which is read later.
  const answer = () => (describe(b).includes('{') ? describe(b) : copy(b));
  const ways = {
    in: () => exports.describeBoth(a, b),
    out: () => describe(exports.copy([a, b])),
    written: () => exports.change(a, b),
    callback: () => exports.relay(a, (given) => [describe(given), answer()]),
    kept: () => (exports.keep(a), exports.keep(b), describe(exports.recall())),
    thrown() {
      try {
        exports.raise(a);
      } catch (thrown) {
        return describe(thrown);
      }
    },
  };
  return `${ways[way]()} ${describe([a, b])}`;
}
