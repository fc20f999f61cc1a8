// A frozen table is read from a copy. It must agree with the table, and leave every other index to the prototypes.

const WORDS = Object.freeze(Array.from({ length: 64 }, (_, i) => Math.imul(i, 0x9e3779b1)));
const MIXED = Object.freeze(['a', -0, { length: 5 }, undefined, 2n ** 70n, 0.5]);
const HOLEY = Object.freeze(Object.assign([], { 0: 1, 2: 3 }));
const SEALED = Object.seal([1, 2, 3]);
const LATE = [4, 5, 6];
const drawn = Math.random();
const DRAWN = Object.freeze([drawn, 7, drawn]);

function read(table, from, to) {
  const found = [];
  for (let i = from; i < to; i++) found.push(Object.is(table[i], -0) ? '-0' : String(table[i]));
  return found.join();
}

export function main() {
  let hash = 0;
  for (let i = 0; i < 640; i++) hash = (Math.imul(hash, 31) + WORDS[i & 63]) | 0;
  let same = 0;
  for (let i = 0; i < 3; i++) if (DRAWN[i] === drawn) same++;
  const lines = [hash, same, read(MIXED, -1, 8)];
  for (let i = 0; i < 3; i++) {
    SEALED[i] *= 2;
    LATE[i]++;
    lines.push(Reflect.set(WORDS, i, 0), WORDS[i], WORDS[i + 0.5]);
  }
  Object.freeze(LATE);
  MIXED[2].length = 6;
  Array.prototype[1] = Array.prototype[7] = 'inherited';
  for (let i = 0; i < 8; i++) lines.push(`${MIXED[i]?.length} ${HOLEY[i]} ${SEALED[i]} ${LATE[i]}`);
  return lines.join('\n');
}
