import './intrinsics.js';
import { exp, tanh } from '../../../runtime-js/builtins/math/exp.js';
import { log, log2 } from '../../../runtime-js/builtins/math/log.js';
import { pow } from '../../../runtime-js/builtins/math/pow.js';
import { cos, sin, tan } from '../../../runtime-js/builtins/math/trigonometry.js';
import { hash, mixDouble, randomDouble, start } from './samples.js';

export function run(seed) {
  start(seed | 0);
  for (let count = 0; count < 300; count++) {
    const x = randomDouble();
    for (const result of [exp(x), tanh(x), log(x), log2(x), sin(x), cos(x), tan(x), pow(Math.abs(x), randomDouble())]) {
      mixDouble(result);
    }
    if (!Object.is(sin(x), Math.sin(x)) && !(Math.abs(sin(x) - Math.sin(x)) < 1e-15)) throw new Error('sin is far off');
  }
  return hash | 0;
}
