// Compares what two frames show or play.

/** @typedef {import('./catalog.js').Frame} Frame */

/**
 * `Math.sin` and the like may differ between engines in the last bit of a double, so a scene's coordinates are compared
 * in single precision, as the canvas draws them. Pixels and samples are compared as they are.
 * @param {Frame} frame
 */
const partsOf = ({ pixels, samples, scene }) => [
  pixels ?? [],
  samples ?? [],
  Float32Array.from(scene ? [...scene.path, ...scene.obstacles].flat() : []),
];

/**
 * How many values two frames have, and how many of them differ.
 * @type {(first: Frame, second: Frame) => { total: number, different: number }}
 */
export function difference(first, second) {
  const others = partsOf(second);
  let [total, different] = [0, 0];
  partsOf(first).forEach((part, index) => {
    const other = others[index];
    const length = Math.max(part.length, other.length);
    total += length;
    for (let at = 0; at < length; at++) if (part[at] !== other[at]) different++;
  });
  return { total, different };
}
