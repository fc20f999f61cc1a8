const lines = [];
const print = (...values) => void lines.push(values.map(String).join(' '));

let state = 99;
const below = (n) => (state = (state * 48271) % 2147483647) % n;
const SPECIAL = [NaN, -NaN, 0, -0, Infinity, -Infinity];
const value = () => (below(8) === 0 ? SPECIAL[below(6)] : (below(140000) - 70000) / 4);

function ascending(a, b) {
  if (a !== a || b !== b) return Number(a !== a) - Number(b !== b);
  return a === b ? Number(Object.is(b, -0)) - Number(Object.is(a, -0)) : a < b ? -1 : 1;
}

export function main() {
  for (const Type of [
    Int8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint32Array,
    Float16Array,
    Float32Array,
    Float64Array,
  ]) {
    const isSorted = [5, 300].every((length) => {
      const view = Type.from({ length: length + 1 }, value).subarray(1);
      const expected = [...view].sort(ascending);
      return view.sort().every((x, index) => Object.is(x, expected[index]));
    });
    const filled = new Type(300).fill(-1.5, 3, 290);
    print(
      Type.name,
      isSorted,
      filled[2],
      filled[3],
      filled[289],
      filled[290],
      filled.findLastIndex((x) => x === filled[3]),
    );
  }
  print(
    BigInt64Array.of(3n, -(2n ** 63n), 2n ** 63n - 1n, -1n)
      .sort()
      .join(),
    BigUint64Array.of(-1n, 2n).reverse().join(),
  );

  const bytes = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8);
  new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
  print(bytes.join(), bytes.toHex(), bytes.toBase64(), Uint8Array.fromBase64('_-8', { alphabet: 'base64url' }).join());

  const data = new DataView(new ArrayBuffer(9), 1);
  data.setFloat64(0, -Math.PI);
  print(data.getUint32(0), data.getInt16(1, true), data.getFloat32(0), data.getFloat16(2), data.getBigInt64(0));
  data.setBigUint64(0, 0x7ff4000000000010n);
  print(typeof data.getFloat64(0), data.getFloat64(0));

  const buffer = new ArrayBuffer(8, { maxByteLength: 16 });
  const [tracking, fixed] = [new Int16Array(buffer, 2), new Int16Array(buffer, 2, 3)];
  for (const length of [16, 6, 8]) print(buffer.resize(length), tracking.length, fixed.length, fixed.byteOffset);
  print(buffer.transfer().byteLength, buffer.detached, tracking.length, tracking[0]);
  return lines.join('\n');
}
