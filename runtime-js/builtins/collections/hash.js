// Hashes of values that agree with SameValueZero. An object is hashed by a number that it gets when it first becomes
// a key, in its slot `$id`.

let lastId = 0;

/** @param {any} key */
export function ensureHashable(key) {
  'use inline';
  if ($isObject(key) && key?.$id === undefined) key.$id = lastId = (lastId + 1) | 0;
}

/** @param {bigint} key */
function foldDigits(key) {
  let bits = $isNegative(key) ? 1 : 0;
  for (let index = 0; index < $digitCount(key); index++)
    bits = $imul(bits ^ (bits >>> 15), 0x2c1b3c6d) ^ $digit(key, index);
  return bits;
}

/** @param {any} key */
function bitsOf(key) {
  'use inline';
  if (typeof key === 'string') return $stringHash(key);
  // Adding 0 turns -0 into 0.
  if (typeof key === 'number') return key === key ? $highWord(key + 0) ^ $imul($lowWord(key), 0x2c1b3c6d) : 0;
  if ($isObject(key)) return key?.$id ?? 0;
  if (typeof key === 'bigint') return foldDigits(key);
  if (typeof key === 'symbol') return $stringHash($symbolDescription(key) ?? '');
  return key === true ? 1 : 0;
}

/**
 * 31 well-mixed bits.
 * @param {any} key
 */
export function hashOf(key) {
  'use inline';
  const bits = bitsOf(key);
  const product = $imul(bits ^ (bits >>> 16), 0x21f0aaad);
  return (product ^ (product >>> 15)) & 0x7fffffff;
}
