// A NaN read from memory can have any payload, and must not be taken for a boxed value.
const words = new Int32Array(2);
const doubles = new Float64Array(words.buffer);
const mixed = ['text', null];
export function run(p, q) {
  let numbers = 0;
  for (const high of [0x7ff00001, 0x7ff40000, 0xfff00001, 0xfff40000, 0xfff7ffff, 0xffffffff]) {
    words[0] = (p & 7) * 8;
    words[1] = high;
    mixed[q & 1] = doubles[0];
    if (typeof mixed[q & 1] === 'number') numbers++;
  }
  return numbers;
}
