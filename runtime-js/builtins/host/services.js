// What the standard library asks of its host: the imports of `interop/services.js`, or the same made from WASI's.

/**
 * The compiler sets it for a module that runs without a JavaScript host.
 * @type {typeof import('./wasi/index.js').wasiServices | undefined}
 */
export let standalone = undefined;

/** The time of day, in whole milliseconds. */
export function now() {
  return standalone === undefined ? $host('now') : standalone.now();
}

/** Milliseconds since about the start, which never go back. */
export function clock() {
  return standalone === undefined ? $host('clock') : standalone.clock();
}

/** @param {number} time */
export function hostZoneOffset(time) {
  return standalone === undefined ? $host('zoneOffset', time) : standalone.zoneOffset(time);
}

/**
 * Writes the name of the zone at an instant in Latin-1, and returns its length.
 * @param {number} time
 * @param {View} bytes
 */
export function hostZoneName(time, bytes) {
  if (standalone !== undefined) return standalone.zoneName(time, bytes);
  return $host('zoneName', time, $address(bytes), $viewLength(bytes));
}

export function randomSeed() {
  return standalone === undefined ? $host('randomSeed') : standalone.randomSeed();
}

/**
 * @param {View} bytes
 * @param {number} count
 */
export function randomBytes(bytes, count) {
  if (standalone === undefined) $host('randomBytes', $address(bytes), count);
  else standalone.randomBytes(bytes, count);
}

/**
 * @param {number} stream
 * @param {View} bytes
 * @param {number} count
 */
export function writeBytes(stream, bytes, count) {
  if (standalone === undefined) $host('write', stream, $address(bytes), count);
  else standalone.writeBytes(stream, bytes, count);
}
