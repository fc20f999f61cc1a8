// Loops that end early, with the match in each lane of a group, in the tail, and nowhere.

/** For each length and each place of one or two marks, what the search gives. */
function digestOf(make, search) {
  let digest = 0;
  for (let length = 0; length < 40; length++) {
    for (let place = 0; place <= length; place++) {
      const items = make(length, (i) => (i === place || i === place + 2 ? 9 : i & 3));
      digest = (Math.imul(digest, 31) + search(items, make(length, (i) => i & 3))) | 0;
    }
  }
  return digest;
}

const bytes = (length, item) => Uint8Array.from({ length }, (_, i) => item(i));
const shorts = (length, item) => Int16Array.from({ length }, (_, i) => -item(i));
const floats = (length, item) => Float32Array.from({ length }, (_, i) => item(i) || NaN);
const doubles = (length, item) => Array.from({ length }, (_, i) => item(i) * 0.5);

function holey(length, item) {
  const items = new Array(length);
  for (let i = 0; i < length; i++) if (item(i) !== 1) items[i] = item(i);
  return items;
}

export function main() {
  return [
    digestOf(bytes, (a, b) => {
      let i = 0;
      while (i < a.length && a[i] === b[i]) i++;
      return i;
    }),
    digestOf(bytes, (a) => {
      for (let i = 0; i < a.length; i++) if (a[i] === 9 && a[i + 2] === 9) return i;
      return -1;
    }),
    digestOf(bytes, (a) => {
      for (let i = 0, offset = 5; i < a.length; i++, offset += a.length) {
        if (a[i] === 0) continue;
        if (a[i] > 8) return offset;
        if (i > 20 && a[i] === 3) return -offset;
      }
      return 0;
    }),
    digestOf(shorts, (a) => {
      for (let i = 1; i < a.length + 3; i++) if (a[i - 1] - a[i] > 4) return i;
      return -1;
    }),
    digestOf(shorts, (a) => a.indexOf(-9, 1) * 64 + a.lastIndexOf(-9)),
    digestOf(floats, (a) => a.findIndex((x) => !(x < 9) && x === x)),
    digestOf(floats, (a) => {
      try {
        for (let i = 0; i < a.length; i++) {
          if (a[i] > 8 && i & 1) throw i;
          if (a[i] > 8) return i;
        }
      } catch (i) {
        return -i;
      }
      return 99;
    }),
    digestOf(doubles, (a) => a.indexOf(4.5) * 64 + a.indexOf(-0, 1)),
    digestOf(holey, (a) => a.indexOf(9) * 4 + a.includes(NaN) * 2 + a.includes(undefined)),
    // The lanes after the match would read far outside the array.
    digestOf(bytes, (a, b) => {
      for (let i = 0; i < a.length; i++) if (a[i] === 9 || b[(a[i] >> 3) << 28] === 7) return i;
      return -1;
    }),
  ].join('\n');
}
