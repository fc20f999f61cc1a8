// The same switch twice in a loop that leaves its hot track.
let hash = 0;
const v1 = new Int16Array(33);
export function run(p, q, r, s) {
  const v9 = v1;
  let v11 = 1;
  v12: for (let v13 = 0; v13 < v9.length; v13++) {
    switch (v13 % 4) {
      case 0: {
      } case 1: {
        switch (v13 % 4) {
          case 0: {
            v16: for (let v17 = 255 - 1, v18 = v17; v18 <= v17 + 9; v18 += 1) {
              v9[v18] |= v11;
            }
          } case 1: {
          } break;
        }
      } break;
      default: {
      } case -1: {
        if (v9.length >= v9.length) v9.set(v9);
      }
    }
  }
  return hash | 0;
}
