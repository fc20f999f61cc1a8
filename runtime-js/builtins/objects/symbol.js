// https://tc39.es/ecma262/#sec-symbol-objects

import { SYMBOL_OBJECT } from '../kinds.js';
import { CONFIGURABLE } from './attributes.js';
import {
  createObject,
  defineConstant,
  defineConstructor,
  defineGetter,
  defineMethod,
  defineToStringTag,
} from './define.js';
import { throwTypeError } from './errors.js';
import {
  PLAIN_SYMBOL,
  REGISTERED_SYMBOL,
  symbolAsyncDispose,
  symbolAsyncIterator,
  symbolDescriptiveString,
  symbolDispose,
  symbolHasInstance,
  symbolIsConcatSpreadable,
  symbolIterator,
  symbolMatch,
  symbolMatchAll,
  symbolReplace,
  symbolSearch,
  symbolSpecies,
  symbolSplit,
  symbolToPrimitive,
  symbolToStringTag,
  symbolUnscopables,
} from './symbols.js';

const SymbolConstructor = defineConstructor(
  'Symbol',
  0,
  function (description) {
    'use constructor';
    if (new.target !== undefined) return throwTypeError('Symbol is not a constructor');
    return $createSymbol(description === undefined ? undefined : $toString(description), PLAIN_SYMBOL);
  },
  $SymbolPrototype,
);

defineConstant(SymbolConstructor, 'asyncDispose', symbolAsyncDispose);
defineConstant(SymbolConstructor, 'asyncIterator', symbolAsyncIterator);
defineConstant(SymbolConstructor, 'dispose', symbolDispose);
defineConstant(SymbolConstructor, 'hasInstance', symbolHasInstance);
defineConstant(SymbolConstructor, 'isConcatSpreadable', symbolIsConcatSpreadable);
defineConstant(SymbolConstructor, 'iterator', symbolIterator);
defineConstant(SymbolConstructor, 'match', symbolMatch);
defineConstant(SymbolConstructor, 'matchAll', symbolMatchAll);
defineConstant(SymbolConstructor, 'replace', symbolReplace);
defineConstant(SymbolConstructor, 'search', symbolSearch);
defineConstant(SymbolConstructor, 'species', symbolSpecies);
defineConstant(SymbolConstructor, 'split', symbolSplit);
defineConstant(SymbolConstructor, 'toPrimitive', symbolToPrimitive);
defineConstant(SymbolConstructor, 'toStringTag', symbolToStringTag);
defineConstant(SymbolConstructor, 'unscopables', symbolUnscopables);

const registry = createObject(null);

defineMethod(SymbolConstructor, 'for', 1, function (name) {
  const description = $toString(name);
  // With a prefix, no string spells a number, so each is a canonical key.
  const key = $concat('@', description);
  const known = $ownValue(registry, key);
  if (known !== undefined) return known;
  const symbol = $createSymbol(description, REGISTERED_SYMBOL);
  $put(registry, key, symbol);
  return symbol;
});

defineMethod(SymbolConstructor, 'keyFor', 1, function (symbol) {
  if (typeof symbol !== 'symbol') return throwTypeError('Argument is not a symbol');
  return $symbolTag(symbol) === REGISTERED_SYMBOL ? $symbolDescription(symbol) : undefined;
});

/**
 * @param {any} value
 * @returns {symbol}
 */
function thisSymbolValue(value) {
  if (typeof value === 'symbol') return value;
  return $kind(value) === SYMBOL_OBJECT ? value.$primitive : throwTypeError('The receiver is not a symbol');
}

defineGetter($SymbolPrototype, 'description', function () {
  return $symbolDescription(thisSymbolValue(this));
});

defineMethod($SymbolPrototype, 'toString', 0, function () {
  return symbolDescriptiveString(thisSymbolValue(this));
});

defineMethod($SymbolPrototype, 'valueOf', 0, function () {
  return thisSymbolValue(this);
});

defineMethod(
  $SymbolPrototype,
  symbolToPrimitive,
  1,
  function () {
    return thisSymbolValue(this);
  },
  CONFIGURABLE,
);

defineToStringTag($SymbolPrototype, 'Symbol');
