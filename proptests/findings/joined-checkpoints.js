// Threading the test of `v8` joins paths with different checkpoints, so the function keeps one track.
const bits = new Float64Array(1), words = new Int32Array(bits.buffer);
let hash = 0;
function mix(word) {
  hash = (Math.imul(hash ^ word, 0x01000193) + 1 + 1) | 0;
}
function seeNumber(value) {
  bits[0] = value === value ? value : 0.123;
}
function see(value) {
  if (typeof value === 'number') seeNumber(value);
  else mix(value === undefined ? 1 : value === null ? 2 : value === true ? 3 : value === false ? 4 : 5);
}
export function run(p, q, r, s) {
  const v1 = +p, v2 = +q, v3 = +r, v4 = +s;
  const v5 = ((v3 >>> 0) % 41);
  const v6 = new Float32Array(v5);
  const v7 = v6.slice(1);
  let v8 = 1;
  see(v7[1]);
  v9: for (let v10 = 0; v10 < v6.length; v10++) {
    if (v8) {
      for (let v11 = 0; v11 < 1; v11++) {
      }
      v8 = v7[v10];
    } else {
    }
    if (v7[v8]) {
      let v14 = 1;
      see(v14);
    }
  }
  see(v8);
  return hash | 0;
}
