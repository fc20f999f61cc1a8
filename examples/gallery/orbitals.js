// Where the electron of a hydrogen atom is likely to be. A ray through each pixel gathers light from the square of the
// wave function, in one colour where the function is positive and another where it is negative.

const SAMPLES = 40;
const TABLE = 512;

/**
 * The generalized Laguerre polynomial.
 * @param {number} degree
 * @param {number} alpha
 * @param {number} x
 */
function laguerre(degree, alpha, x) {
  let [previous, current] = [0, 1];
  for (let k = 0; k < degree; k++) {
    [previous, current] = [current, ((2 * k + 1 + alpha - x) * current - (k + alpha) * previous) / (k + 1)];
  }
  return current;
}

/**
 * The associated Legendre function, up to a constant and without its factor of sin(θ) ** m.
 * @param {number} l
 * @param {number} m
 * @param {number} x
 */
function legendre(l, m, x) {
  let [previous, current] = [0, 1];
  for (let k = m; k < l; k++) {
    [previous, current] = [current, ((2 * k + 1) * x * current - (k + m) * previous) / (k - m + 1)];
  }
  return current;
}

/**
 * A function's values from 0 to 1.
 * @param {(x: number) => number} f
 */
function tabulate(f) {
  return Float64Array.from({ length: TABLE + 1 }, (_, index) => f(index / TABLE));
}

/**
 * @param {Uint8ClampedArray} pixels RGBA.
 * @param {number} size
 * @param {number} n The shell.
 * @param {number} l The angular momentum, below `n`.
 * @param {number} m Its part along the axis, up to `l`.
 * @param {number} turn The angle of the view.
 */
export function render(pixels, size, n, l, m, turn) {
  const reach = 4 * n + 7;
  const radial = tabulate(
    (r) => (r * reach) ** l * Math.exp((-r * reach) / 2) * laguerre(n - l - 1, 2 * l + 1, r * reach),
  );
  const polar = tabulate((t) => legendre(l, m, 2 * t - 1));
  const radialPeak = Math.max(...radial.map((value, index) => Math.abs((value * index) / TABLE)));
  const polarPeak = Math.max(
    ...polar.map((value, index) => Math.abs(value) * (1 - ((2 * index) / TABLE - 1) ** 2) ** (m / 2)),
  );
  const scale = 0.5 / (radialPeak * polarPeak);

  const [cosTurn, sinTurn] = [Math.cos(turn), Math.sin(turn)];
  const [cosTilt, sinTilt] = [Math.cos(0.35), Math.sin(0.35)];
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      const across = (2 * column + 1) / size - 1;
      const up = 1 - (2 * row + 1) / size;
      let [positive, negative, clear] = [0, 0, 1];
      for (let sample = 0; sample < SAMPLES; sample++) {
        const depth = (2 * sample + 1) / SAMPLES - 1;
        const r = Math.sqrt(across * across + up * up + depth * depth);
        if (r >= 1) continue;
        const ahead = depth * cosTilt + up * sinTilt;
        const x = (across * cosTurn - ahead * sinTurn) / r;
        const y = (across * sinTurn + ahead * cosTurn) / r;
        const z = (up * cosTilt - depth * sinTilt) / r;

        // The real part of (x + iy) ** m is sin(θ) ** m * cos(mφ).
        let [real, imaginary] = [1, 0];
        for (let k = 0; k < m; k++) [real, imaginary] = [real * x - imaginary * y, real * y + imaginary * x];

        const psi = scale * real * radial[Math.round(r * TABLE)] * polar[Math.round(((z + 1) / 2) * TABLE)];
        const light = (clear * psi * psi) / (2 + psi * psi);
        if (psi > 0) positive += light;
        else negative += light;
        clear -= light;
      }
      const at = 4 * (row * size + column);
      pixels[at] = 12 + 380 * positive + 40 * negative;
      pixels[at + 1] = 15 + 170 * positive + 210 * negative;
      pixels[at + 2] = 26 + 70 * positive + 360 * negative;
      pixels[at + 3] = 255;
    }
  }
}
