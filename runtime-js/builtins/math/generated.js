// Written by scripts/math/constants.py; do not edit.

/** `LN2_HIGH` is a multiple of 2^-42. */
export const LN2_HIGH = 0.6931471805598903;
export const LN2_LOW = 5.497923018708371e-14;
/** `LOG2E_HIGH` is a multiple of 2^-52. */
export const LOG2E_HIGH = 1.4426950408889634;
export const LOG2E_LOW = 2.0355273740931033e-17;
/** `LOG10E_HIGH` is a multiple of 2^-54. */
export const LOG10E_HIGH = 0.4342944819032518;
export const LOG10E_LOW = 1.098319650216765e-17;
/** `LN_5_4_HIGH` is a multiple of 2^-42. */
export const LN_5_4_HIGH = 0.22314355131425145;
export const LN_5_4_LOW = -4.169796584527195e-14;
/** `LN_51_64_HIGH` is a multiple of 2^-42. */
export const LN_51_64_HIGH = -0.22705745063535687;
export const LN_51_64_LOW = 1.078736749871691e-14;
/** `HALF_PI_HIGH` is a multiple of 2^-50. */
export const HALF_PI_HIGH = 1.5707963267948966;
export const HALF_PI_LOW = 6.123233995736766e-17;
/** `QUADRANT_HIGH` is a multiple of 2^-32. */
export const QUADRANT_HIGH = 1.5707963267341256;
export const QUADRANT_MIDDLE = 6.077100506303966e-11;
export const QUADRANT_LOW = 2.0222662487959506e-21;
/** `ATAN_HALF_HIGH` is a multiple of 2^-50. */
export const ATAN_HALF_HIGH = 0.46364760900080615;
export const ATAN_HALF_LOW = -3.281237377829614e-17;
/** `ATAN_ONE_HIGH` is a multiple of 2^-50. */
export const ATAN_ONE_HIGH = 0.7853981633974483;
export const ATAN_ONE_LOW = 3.061616997868383e-17;
/** `ATAN_TWO_HIGH` is a multiple of 2^-50. */
export const ATAN_TWO_HIGH = 1.1071487177940904;
export const ATAN_TWO_LOW = 9.40447137356638e-17;

/**
 * (e^z - 1 - z - z^2/2) / z^3 on [-0.3467, 0.3467], within 2^-56.
 * @param {number} z
 */
export function expSeries(z) {
  'use inline';
  const square = z * z;
  let sum = 2.51004110820149e-8 + z * 2.091125490208877e-9;
  sum = 2.7557268406190795e-6 + z * 2.7557282931125736e-7 + square * sum;
  sum = 0.00019841269863088255 + z * 2.4801587317169235e-5 + square * sum;
  sum = 0.008333333333330055 + z * 0.0013888888888886548 + square * sum;
  return 0.16666666666666669 + (z * 0.041666666666666664 + square * sum);
}

/**
 * (2 atanh(x) - 2x) / x^3 for z = x^2 on [0, 0.0295], within 2^-58.
 * @param {number} z
 */
export function logSeries(z) {
  'use inline';
  const square = z * z;
  let sum = 0.13268485680654427 + z * 0.13089629160674623;
  sum = 0.18181795442371984 + z * 0.1538625044794019 + square * sum;
  sum = 0.2857142857079543 + z * 0.2222222239356661 + square * sum;
  return 0.6666666666666666 + (z * 0.4000000000000089 + square * sum);
}

/**
 * (2 atanh(x) - 2x - 2x^3/3) / x^5 for z = x^2 on [0, 0.0039], within 2^-62.
 * @param {number} z
 */
export function powSeries(z) {
  'use inline';
  const square = z * z;
  let sum = 0.15384006197384373 + z * 0.13471885809221748;
  sum = 0.22222222221094476 + z * 0.18181819414952408 + square * sum;
  return 0.4 + (z * 0.2857142857142895 + square * sum);
}

/**
 * (sin(x) - x) / x^3 for z = x^2 on [0, 0.617], within 2^-66.
 * @param {number} z
 */
export function sinSeries(z) {
  'use inline';
  const square = z * z;
  let sum = -7.586682497157786e-13;
  sum = -2.505210623088241e-8 + z * 1.6058531370931902e-10 + square * sum;
  sum = -0.0001984126984126506 + z * 2.755731921933466e-6 + square * sum;
  return -0.16666666666666666 + (z * 0.008333333333333331 + square * sum);
}

/**
 * (cos(x) - 1 + x^2/2) / x^4 for z = x^2 on [0, 0.617], within 2^-59.
 * @param {number} z
 */
export function cosSeries(z) {
  'use inline';
  const square = z * z;
  let sum = 2.087614597263508e-9 + z * -1.1382611119025631e-11;
  sum = 2.480158729876295e-5 + z * -2.755731727031051e-7 + square * sum;
  return 0.041666666666666664 + (z * -0.0013888888888887395 + square * sum);
}

/**
 * (atan(x) - x) / x^3 for z = x^2 on [0, 0.1601], within 2^-60.
 * @param {number} z
 */
export function atanSeries(z) {
  'use inline';
  const square = z * z;
  let sum = -0.03540253937490044 + z * 0.01724007949845686;
  sum = -0.052370820717769564 + z * 0.04582860633224654 + square * sum;
  sum = -0.06666498144121996 + z * 0.058797994612904074 + square * sum;
  sum = -0.09090908885750343 + z * 0.076923003234822 + square * sum;
  sum = -0.14285714285685427 + z * 0.11111111107730162 + square * sum;
  return -0.3333333333333333 + (z * 0.19999999999999904 + square * sum);
}

/**
 * (asin(x) - x) / x^3 for z = x^2 on [0, 0.25], within 2^-59.
 * @param {number} z
 */
export function asinSeries(z) {
  'use inline';
  const square = z * z;
  let sum = -0.01924167174674304 + z * 0.02961201126495512;
  sum = 0.0030448799094556773 + z * 0.019554513336123378 + square * sum;
  sum = 0.009621842970100282 + z * 0.009319560794767446 + square * sum;
  sum = 0.01396378001220357 + z * 0.011566459612121669 + square * sum;
  sum = 0.02237215744350722 + z * 0.017352816540325496 + square * sum;
  sum = 0.044642857142551895 + z * 0.03038194447553234 + square * sum;
  return 0.16666666666666666 + (z * 0.07500000000000118 + square * sum);
}

/**
 * The digits of 2/π in base 2^24. They are code, so that a module that needs them needs no memory.
 * @param {number} place 0 is the first after the point.
 */
export function twoOverPiDigit(place) {
  'use shared';
  switch (place) {
    case 0:
      return 0xa2f983;
    case 1:
      return 0x6e4e44;
    case 2:
      return 0x1529fc;
    case 3:
      return 0x2757d1;
    case 4:
      return 0xf534dd;
    case 5:
      return 0xc0db62;
    case 6:
      return 0x95993c;
    case 7:
      return 0x439041;
    case 8:
      return 0xfe5163;
    case 9:
      return 0xabdebb;
    case 10:
      return 0xc561b7;
    case 11:
      return 0x246e3a;
    case 12:
      return 0x424dd2;
    case 13:
      return 0xe00649;
    case 14:
      return 0x2eea09;
    case 15:
      return 0xd1921c;
    case 16:
      return 0xfe1deb;
    case 17:
      return 0x1cb129;
    case 18:
      return 0xa73ee8;
    case 19:
      return 0x8235f5;
    case 20:
      return 0x2ebb44;
    case 21:
      return 0x84e99c;
    case 22:
      return 0x7026b4;
    case 23:
      return 0x5f7e41;
    case 24:
      return 0x3991d6;
    case 25:
      return 0x398353;
    case 26:
      return 0x39f49c;
    case 27:
      return 0x845f8b;
    case 28:
      return 0xbdf928;
    case 29:
      return 0x3b1ff8;
    case 30:
      return 0x97ffde;
    case 31:
      return 0x05980f;
    case 32:
      return 0xef2f11;
    case 33:
      return 0x8b5a0a;
    case 34:
      return 0x6d1f6d;
    case 35:
      return 0x367ecf;
    case 36:
      return 0x27cb09;
    case 37:
      return 0xb74f46;
    case 38:
      return 0x3f669e;
    case 39:
      return 0x5fea2d;
    case 40:
      return 0x7527ba;
    case 41:
      return 0xc7ebe5;
    case 42:
      return 0xf17b3d;
    case 43:
      return 0x0739f7;
    case 44:
      return 0x8a5292;
    case 45:
      return 0xea6bfb;
    case 46:
      return 0x5fb11f;
    case 47:
      return 0x8d5d08;
    case 48:
      return 0x560330;
    case 49:
      return 0x46fc7b;
    default:
      return 0;
  }
}
