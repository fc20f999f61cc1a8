// https://tc39.es/ecma262/#sec-well-known-symbols

// What `$symbolTag` returns.
export const PLAIN_SYMBOL = 0;
/** A `#name`. Reflection skips properties with such keys. */
export const PRIVATE_NAME = 1;
/** From `Symbol.for`. */
export const REGISTERED_SYMBOL = 2;

export const symbolAsyncDispose = $createSymbol('Symbol.asyncDispose', PLAIN_SYMBOL);
export const symbolAsyncIterator = $createSymbol('Symbol.asyncIterator', PLAIN_SYMBOL);
export const symbolDispose = $createSymbol('Symbol.dispose', PLAIN_SYMBOL);
export const symbolHasInstance = $createSymbol('Symbol.hasInstance', PLAIN_SYMBOL);
export const symbolIsConcatSpreadable = $createSymbol('Symbol.isConcatSpreadable', PLAIN_SYMBOL);
export const symbolIterator = $createSymbol('Symbol.iterator', PLAIN_SYMBOL);
export const symbolMatch = $createSymbol('Symbol.match', PLAIN_SYMBOL);
export const symbolMatchAll = $createSymbol('Symbol.matchAll', PLAIN_SYMBOL);
export const symbolReplace = $createSymbol('Symbol.replace', PLAIN_SYMBOL);
export const symbolSearch = $createSymbol('Symbol.search', PLAIN_SYMBOL);
export const symbolSpecies = $createSymbol('Symbol.species', PLAIN_SYMBOL);
export const symbolSplit = $createSymbol('Symbol.split', PLAIN_SYMBOL);
export const symbolToPrimitive = $createSymbol('Symbol.toPrimitive', PLAIN_SYMBOL);
export const symbolToStringTag = $createSymbol('Symbol.toStringTag', PLAIN_SYMBOL);
export const symbolUnscopables = $createSymbol('Symbol.unscopables', PLAIN_SYMBOL);

/**
 * https://tc39.es/ecma262/#sec-symboldescriptivestring
 * @param {symbol} symbol
 */
export function symbolDescriptiveString(symbol) {
  return $concat($concat('Symbol(', $symbolDescription(symbol) ?? ''), ')');
}
