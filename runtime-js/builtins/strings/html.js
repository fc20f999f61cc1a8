// https://tc39.es/ecma262/#sec-additional-properties-of-the-string.prototype-object

import { defineMethod } from '../objects/define.js';
import { thisString } from './operations.js';
import { replaceString } from './patterns.js';

/**
 * https://tc39.es/ecma262/#sec-createhtml
 * @param {string} name
 * @param {string} tag
 * @param {string} attribute
 */
function defineWrapper(name, tag, attribute) {
  defineMethod($StringPrototype, name, attribute === '' ? 0 : 1, function (value) {
    const string = thisString(this);
    const setting = attribute === '' ? '' : ` ${attribute}="${replaceString($toString(value), '"', '&quot;', true)}"`;
    return `<${tag}${setting}>${string}</${tag}>`;
  });
}

defineWrapper('anchor', 'a', 'name');
defineWrapper('big', 'big', '');
defineWrapper('blink', 'blink', '');
defineWrapper('bold', 'b', '');
defineWrapper('fixed', 'tt', '');
defineWrapper('fontcolor', 'font', 'color');
defineWrapper('fontsize', 'font', 'size');
defineWrapper('italics', 'i', '');
defineWrapper('link', 'a', 'href');
defineWrapper('small', 'small', '');
defineWrapper('strike', 'strike', '');
defineWrapper('sub', 'sub', '');
defineWrapper('sup', 'sup', '');
