// https://tc39.es/ecma262/#sec-string-iterator-objects

import { STRING_ITERATOR } from '../kinds.js';
import { IteratorPrototype, iteratorResult } from '../language/iteration.js';
import { createObject, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwTypeError } from '../objects/errors.js';
import { symbolIterator } from '../objects/symbols.js';
import { codePointAt, unitCount } from './characters.js';
import { thisString } from './operations.js';

export const StringIteratorPrototype = createObject(IteratorPrototype);

export const stringValues = defineMethod($StringPrototype, symbolIterator, 0, function () {
  'use inline';
  const string = thisString(this);
  const iterator = $create(STRING_ITERATOR, StringIteratorPrototype);
  iterator.$string = string;
  iterator.$index = 0;
  return iterator;
});

export const stringIteratorNext = defineMethod(StringIteratorPrototype, 'next', 0, function () {
  'use inline';
  const iterator = this;
  if ($kind(iterator) !== STRING_ITERATOR) return throwTypeError('Receiver is not a String Iterator');
  const string = iterator.$string;
  const index = iterator.$index;
  const done = index >= $stringLength(string);
  let value;
  if (!done) {
    const point = codePointAt(string, index);
    value = point > 0xffff ? $slice(string, index, index + 2) : $charString(point);
    iterator.$index = (index + unitCount(point)) | 0;
  }
  return iteratorResult(value, done);
});

defineToStringTag(StringIteratorPrototype, 'String Iterator');
