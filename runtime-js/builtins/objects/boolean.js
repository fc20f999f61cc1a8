// https://tc39.es/ecma262/#sec-boolean-objects

import { BOOLEAN_OBJECT } from '../kinds.js';
import { defineConstructor, defineMethod } from './define.js';
import { throwTypeError } from './errors.js';
import { prototypeFromConstructor } from './properties.js';

$BooleanPrototype.$primitive = false;

defineConstructor(
  'Boolean',
  1,
  function (value) {
    'use constructor';
    if (new.target === undefined) return !!value;
    const wrapper = $create(BOOLEAN_OBJECT, prototypeFromConstructor(new.target, $BooleanPrototype));
    wrapper.$primitive = !!value;
    return wrapper;
  },
  $BooleanPrototype,
);

/**
 * @param {any} value
 * @returns {boolean}
 */
function thisBooleanValue(value) {
  if (typeof value === 'boolean') return value;
  return $kind(value) === BOOLEAN_OBJECT ? value.$primitive : throwTypeError('The receiver is not a boolean');
}

defineMethod($BooleanPrototype, 'toString', 0, function () {
  return thisBooleanValue(this) ? 'true' : 'false';
});

defineMethod($BooleanPrototype, 'valueOf', 0, function () {
  return thisBooleanValue(this);
});
