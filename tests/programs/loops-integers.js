// Guesses that numbers are small integers, each made right and then wrong.
const cell = new Float64Array(1);
/** The same number, of which nothing is known. */
function opaque(x) {
  cell[0] = x;
  return cell[0];
}
const show = (x) => (Object.is(x, -0) ? '-0' : String(x));
const EDGES = [0, -0, 1, 3, 2.5, -1, 7, 8, 9, 2 ** 30, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 53, NaN, Infinity];

function strided(a, start, step, count) {
  let sum = 0;
  for (let i = 0, at = start; i < count; i++, at += step) sum += a[at];
  return sum;
}

function rows(a, width, height) {
  let sum = 0;
  for (let y = 0; y < height; y++) for (let x = 0; x < 2; x++) sum += a[y * width + x];
  return sum;
}

function fillTo(a, end) {
  let i = 0;
  for (; i <= end; i++) a[i] = i + 1;
  return i;
}

function countFrom(start, steps) {
  let n = start | 0;
  for (let i = 0; i < steps; i++) if (i & 1) n++;
  return n;
}

function signedZero(a, factor) {
  let at = 0 * factor;
  const first = at;
  for (let i = 0; i < 2; i++) {
    a[at] += 1;
    at = (at * factor) % 4;
  }
  return `${show(first)}/${show(at)}`;
}

function ring(a, size, steps) {
  let at = 0;
  for (let i = 0; i < steps; i++) {
    a[at] += i;
    at = (at + 3) % size;
  }
  return at;
}

function lehmer(seed, steps) {
  let state = seed >>> 0;
  for (let i = 0; i < steps; i++) state = (state * 16807) % 2147483647;
  return state;
}

function hash(seed, a) {
  let h = seed;
  for (let i = 0; i < a.length; i++) h = Math.imul(h ^ a[i], 16777619);
  return h;
}

function mixWords(a, b, steps) {
  for (let i = 0; i < steps; i++) {
    const next = (a + b + (b >>> 3)) | 0;
    a = b;
    b = next;
  }
  return a / 2 + b;
}

// The ways out of the first loop meet before a guard that has no checkpoint of its own.
function search(a, wanted, end) {
  let i = 0;
  for (; i < end; i++) {
    if (a[i] === wanted) break;
    a[i] += 2;
  }
  return a[i - wanted];
}

// The call that the `try` watches is the last thing in an iteration, before the counter's guard.
function countCalls(start, end) {
  const step = (i) => {
    if (i >= end) throw i;
    for (let k = 0; k < end; k++) cell[0] += k;
  };
  try {
    for (let i = start | 0; ; step(i - 1)) i++;
  } catch (last) {
    return last;
  }
}

function sumWords(a, rounds) {
  let sum = 2 ** 52 - 2 ** 33;
  for (let round = 0; round < rounds; round++) for (let i = 0; i < a.length; i++) sum += a[i];
  return sum;
}

function halves(a, x) {
  let out = '';
  for (let i = -3; i < 3; i++) {
    const n = (x | 0) + i;
    out += `${show(Math.floor(n / 4))},${show(Math.trunc(n / 3))},${(n / 7) | 0},${show(n % 2)},${a[Math.abs(n) >> 1]};`;
  }
  return out;
}

export function main() {
  const lines = [];
  const fresh = () => Int32Array.from({ length: 8 }, (_, i) => i * i + 1);
  for (const edge of EDGES) {
    const x = opaque(edge);
    const small = opaque(Math.abs(x) < 100 ? x : NaN);
    const [filled, zeros, turned] = [fresh(), fresh(), fresh()];
    const results = [
      strided(fresh(), x, opaque(1), opaque(3)),
      strided(fresh(), opaque(7), -x, opaque(2)),
      strided(fresh(), opaque(0), opaque(1), small),
      strided(fresh(), x, x, opaque(0)),
      rows(fresh(), x, opaque(3)),
      fillTo(filled, small),
      countFrom(x, opaque(6)),
      ring(turned, x, opaque(5)),
      lehmer(x, opaque(4)),
      mixWords(x, opaque(0.5), opaque(3)),
      mixWords(opaque(5), x, opaque(3)),
      search(fresh(), x, opaque(6)),
      hash(x, fresh()),
      hash(x, new Int32Array(0)),
    ];
    lines.push(`${show(x)}: ${results.map(show).join(' ')} ${signedZero(zeros, x)} ${filled} ${zeros} ${turned}`);
    lines.push(halves(fresh(), x));
  }
  const words = new Int32Array(64).fill(2 ** 31 - 1);
  lines.push([0, 1, 70000].map((count) => sumWords(words, opaque(count))).join(' '));
  lines.push(countCalls(opaque(1), opaque(5)));
  return lines.join('\n');
}
