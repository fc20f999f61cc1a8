// https://tc39.es/ecma262/#sec-json-object

import { RAW_JSON } from '../kinds.js';
import { ENUMERABLE } from '../objects/attributes.js';
import { createObject, defineGlobal, defineMethod, defineToStringTag } from '../objects/define.js';
import { throwSyntaxError } from '../objects/errors.js';
import { preventExtensions } from '../objects/properties.js';
import { skipLeadingSpace, skipTrailingSpace } from '../strings/characters.js';
import { parseJson } from './parse.js';
import { revive } from './revive.js';
import { stringify } from './stringify.js';

const json = createObject();

defineMethod(json, 'parse', 2, (source, reviver) => {
  const text = $toString(source);
  const value = parseJson(text, false);
  return typeof reviver === 'function' ? revive(value, text, reviver) : value;
});

defineMethod(json, 'stringify', 3, (value, replacer, space) => stringify(value, replacer, space));

defineMethod(json, 'rawJSON', 1, (source) => {
  const text = $toString(source);
  const isPadded = skipLeadingSpace(text) > 0 || skipTrailingSpace(text, 0) < $stringLength(text);
  if (isPadded || $isObject(parseJson(text, false))) throwSyntaxError('Invalid value for JSON.rawJSON');
  const raw = $create(RAW_JSON, null);
  $define(raw, 'rawJSON', text, ENUMERABLE);
  preventExtensions(raw);
  return raw;
});

defineMethod(json, 'isRawJSON', 1, (value) => $kind(value) === RAW_JSON);

defineToStringTag(json, 'JSON');
defineGlobal('JSON', json);
