// https://tc39.es/ecma262/#sec-math-object

import { createObject, defineConstant, defineGlobal, defineMethod, defineToStringTag } from '../objects/define.js';
import { acos, asin, atan, atan2 } from './angles.js';
import { cosh, exp, expm1, sinh, tanh } from './exp.js';
import { f16round } from './float16.js';
import { acosh, asinh, atanh, log, log10, log1p, log2 } from './log.js';
import { pow } from './pow.js';
import { random } from './random.js';
import { cbrt, hypot, hypotOfList } from './roots.js';
import { sumPrecise } from './sum.js';
import { cos, sin, tan } from './trigonometry.js';

const MathObject = createObject();
defineGlobal('Math', MathObject);
defineToStringTag(MathObject, 'Math');

defineConstant(MathObject, 'E', 2.718281828459045);
defineConstant(MathObject, 'LN10', 2.302585092994046);
defineConstant(MathObject, 'LN2', 0.6931471805599453);
defineConstant(MathObject, 'LOG10E', 0.4342944819032518);
defineConstant(MathObject, 'LOG2E', 1.4426950408889634);
defineConstant(MathObject, 'PI', 3.141592653589793);
defineConstant(MathObject, 'SQRT1_2', 0.7071067811865476);
defineConstant(MathObject, 'SQRT2', 1.4142135623730951);

defineMethod(MathObject, 'abs', 1, (x) => $abs(+x));
defineMethod(MathObject, 'ceil', 1, (x) => $ceil(+x));
defineMethod(MathObject, 'clz32', 1, (x) => $clz32(+x));
defineMethod(MathObject, 'floor', 1, (x) => $floor(+x));
defineMethod(MathObject, 'fround', 1, (x) => $fround(+x));
defineMethod(MathObject, 'round', 1, (x) => $round(+x));
defineMethod(MathObject, 'sqrt', 1, (x) => $sqrt(+x));
defineMethod(MathObject, 'trunc', 1, (x) => $trunc(+x));
defineMethod(MathObject, 'imul', 2, (x, y) => $imul(+x, +y));

defineMethod(MathObject, 'acos', 1, (x) => acos(+x));
defineMethod(MathObject, 'acosh', 1, (x) => acosh(+x));
defineMethod(MathObject, 'asin', 1, (x) => asin(+x));
defineMethod(MathObject, 'asinh', 1, (x) => asinh(+x));
defineMethod(MathObject, 'atan', 1, (x) => atan(+x));
defineMethod(MathObject, 'atanh', 1, (x) => atanh(+x));
defineMethod(MathObject, 'cbrt', 1, (x) => cbrt(+x));
defineMethod(MathObject, 'cos', 1, (x) => cos(+x));
defineMethod(MathObject, 'cosh', 1, (x) => cosh(+x));
defineMethod(MathObject, 'exp', 1, (x) => exp(+x));
defineMethod(MathObject, 'expm1', 1, (x) => expm1(+x));
defineMethod(MathObject, 'f16round', 1, (x) => f16round(+x));
defineMethod(MathObject, 'log', 1, (x) => log(+x));
defineMethod(MathObject, 'log10', 1, (x) => log10(+x));
defineMethod(MathObject, 'log1p', 1, (x) => log1p(+x));
defineMethod(MathObject, 'log2', 1, (x) => log2(+x));
defineMethod(MathObject, 'sin', 1, (x) => sin(+x));
defineMethod(MathObject, 'sinh', 1, (x) => sinh(+x));
defineMethod(MathObject, 'tan', 1, (x) => tan(+x));
defineMethod(MathObject, 'tanh', 1, (x) => tanh(+x));
defineMethod(MathObject, 'atan2', 2, (y, x) => atan2(+y, +x));
defineMethod(MathObject, 'pow', 2, (x, y) => pow(+x, +y));
defineMethod(MathObject, 'random', 0, () => random());
defineMethod(MathObject, 'sumPrecise', 1, sumPrecise);

defineMethod(MathObject, 'sign', 1, function (value) {
  const x = +value;
  return x > 0 ? 1 : x < 0 ? -1 : x;
});

defineMethod(MathObject, 'max', 2, function (a, b, c, d, ...more) {
  const count = $argumentCount();
  let result = count > 0 ? +a : -Infinity;
  if (count > 1) result = $max(result, +b);
  if (count > 2) result = $max(result, +c);
  if (count > 3) result = $max(result, +d);
  if (count > 4) for (let index = 0; index < count - 4; index++) result = $max(result, +$item(more, index));
  return result;
});

defineMethod(MathObject, 'min', 2, function (a, b, c, d, ...more) {
  const count = $argumentCount();
  let result = count > 0 ? +a : Infinity;
  if (count > 1) result = $min(result, +b);
  if (count > 2) result = $min(result, +c);
  if (count > 3) result = $min(result, +d);
  if (count > 4) for (let index = 0; index < count - 4; index++) result = $min(result, +$item(more, index));
  return result;
});

defineMethod(MathObject, 'hypot', 2, function (x, y, z, ...more) {
  const count = $argumentCount();
  if (count <= 3) return hypot(count > 0 ? +x : 0, count > 1 ? +y : 0, count > 2 ? +z : 0);
  const numbers = [+x, +y, +z];
  for (let index = 0; index < count - 3; index++) $append(numbers, +$item(more, index));
  return hypotOfList(numbers);
});
