// The roots of all iterators. This module imports no iterator, so that each of them can import it.

import { OBJECT } from '../kinds.js';
import { defineMethod } from '../objects/define.js';
import { symbolAsyncIterator, symbolIterator } from '../objects/symbols.js';

export const IteratorPrototype = $create(OBJECT, $ObjectPrototype);
export const AsyncIteratorPrototype = $create(OBJECT, $ObjectPrototype);

defineMethod(IteratorPrototype, symbolIterator, 0, function () {
  return this;
});

defineMethod(AsyncIteratorPrototype, symbolAsyncIterator, 0, function () {
  return this;
});
