// Symbols keep their identity across the boundary. One that has crossed is never collected.

import * as format from '../../interop/format.js';
import { REGISTERED_SYMBOL } from '../objects/symbols.js';
import { itemAt, storeAt } from './lists.js';
import { put, putString, take, takeInteger, takeString } from './message.js';

/** Whether the program may call `Symbol.for`. The compiler sets it. */
export let registersSymbols = false;

const SymbolConstructor = $Global.Symbol;
const symbolFor = SymbolConstructor.for;

/** @type {symbol[]} */
const wellKnown = [];
for (let keys = $ownKeys(SymbolConstructor), index = 0; index < $arrayLength(keys); index++) {
  const value = SymbolConstructor[$item(keys, index)];
  if (typeof value === 'symbol') $append(wellKnown, value);
}

/** @type {symbol[]} */
const own = [];
/** @type {symbol[]} */
const hosts = [];

/**
 * @param {symbol[]} list
 * @param {symbol} symbol
 */
function indexIn(list, symbol) {
  let index = $arrayLength(list) - 1;
  while (index >= 0 && itemAt(list, index) !== symbol) index--;
  return index;
}

/** @param {symbol} symbol */
export function sendSymbol(symbol) {
  'use shared';
  let owner = format.HOST_SYMBOL;
  let index = indexIn(hosts, symbol);
  if ($symbolTag(symbol) === REGISTERED_SYMBOL) {
    owner = format.SHARED_SYMBOL;
  } else if (indexIn(wellKnown, symbol) >= 0) {
    owner = format.WELL_KNOWN_SYMBOL;
  } else if (index < 0) {
    owner = format.MODULE_SYMBOL;
    if (indexIn(own, symbol) < 0) $append(own, symbol);
    index = indexIn(own, symbol);
  }
  put(format.SYMBOL);
  put(owner);
  put(index);
  const description = $symbolDescription(symbol);
  if (description === undefined) put(format.UNDEFINED);
  else putString(description);
}

/** @returns {symbol} */
export function receiveSymbol() {
  'use shared';
  const owner = take();
  const index = takeInteger();
  const description = take() === format.STRING ? takeString() : undefined;
  if (owner === format.MODULE_SYMBOL) return $item(own, index);
  if (registersSymbols && owner === format.SHARED_SYMBOL) return symbolFor(description ?? '');
  for (let known = 0; owner === format.WELL_KNOWN_SYMBOL && known < $arrayLength(wellKnown); known++) {
    if ($symbolDescription($item(wellKnown, known)) === description) return $item(wellKnown, known);
  }
  const symbol =
    itemAt(hosts, index) ?? $createSymbol(description, owner === format.SHARED_SYMBOL ? REGISTERED_SYMBOL : 0);
  storeAt(hosts, index, symbol);
  return symbol;
}
