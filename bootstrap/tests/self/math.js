import './intrinsics.js';
import { exp, tanh } from '../../../runtime-js/builtins/math/exp.js';
import { log, log2 } from '../../../runtime-js/builtins/math/log.js';
import { pow } from '../../../runtime-js/builtins/math/pow.js';
import { cos, sin, tan } from '../../../runtime-js/builtins/math/trigonometry.js';
import { hashDouble } from './hash.js';

export function run(index) {
  const [x, y] = INPUTS[index | 0];
  if (!Object.is(sin(x), Math.sin(x)) && !(Math.abs(sin(x) - Math.sin(x)) < 1e-15)) throw new Error('sin is far off');
  const results = [exp(x), tanh(x), log(x), log2(x), sin(x), cos(x), tan(x), pow(Math.abs(x), y)];
  return results.reduce((hash, result) => hashDouble(result, hash), 0);
}
