// The methods of a Buffer that read and write numbers.

import { DataViewPrototype } from '../../binary/data-view.js';
import { DATA_VIEW, UINT8_ARRAY } from '../../kinds.js';
import { defineMethod, defineValue } from '../../objects/define.js';
import { requireIndex, throwOutOfRange, throwWrongType } from './errors.js';

/**
 * @param {any} value
 * @returns {View}
 */
export function requireBuffer(value) {
  'use inline';
  return $kind(value) === UINT8_ARRAY ? value : throwWrongType('this', 'an instance of Buffer');
}

/** @type {(bytes: View, offset: any, size: number) => number} */
function checkedOffset(bytes, offset, size) {
  'use inline';
  return requireIndex(offset === undefined ? 0 : offset, 'offset', $viewLength(bytes) - size) | 0;
}

/** @type {(bytes: View, offset: any, size: number, isLittle: boolean, isSigned: boolean) => number} */
function readInteger(bytes, offset, size, isLittle, isSigned) {
  const start = checkedOffset(bytes, offset, size);
  const top = $element(bytes, isLittle ? start + size - 1 : start);
  let value = isSigned ? (top << 24) >> 24 : top;
  for (let index = 1; index < size; index++) {
    value = value * 256 + $element(bytes, isLittle ? start + size - 1 - index : start + index);
  }
  return value;
}

/** @type {(bytes: View, value: number, offset: any, size: number, isLittle: boolean, isSigned: boolean) => number} */
function writeInteger(bytes, value, offset, size, isLittle, isSigned) {
  const limit = (1 << (size * 4)) * (1 << (size * 4));
  if (isSigned ? value < -limit / 2 || value > limit / 2 - 1 : value < 0 || value > limit - 1) throwOutOfRange('value');
  const start = checkedOffset(bytes, offset, size);
  for (let index = 0, rest = $trunc(value); index < size; index++, rest = $floor(rest / 256)) {
    $setElement(bytes, isLittle ? start + index : start + size - 1 - index, rest);
  }
  return start + size;
}

/** @param {any} size */
function checkedSize(size) {
  return requireIndex(size, 'byteLength', 6) | 0 || throwOutOfRange('byteLength');
}

/** @type {(bytes: View, offset: any, size: number) => View} */
function dataViewAt(bytes, offset, size) {
  'use inline';
  return $createView(DATA_VIEW, null, $viewBuffer(bytes), $viewOffset(bytes) + checkedOffset(bytes, offset, size), size);
}

/** @param {any} prototype */
export function defineNumberMethods(prototype) {
  /**
   * Each `UInt` is also spelled `Uint`.
   * @type {(name: string, alias: string, read: (this: any, ...args: any[]) => any, write: typeof read) => void}
   */
  const definePair = (name, alias, read, write) => {
    defineValue(prototype, `read${alias}`, defineMethod(prototype, `read${name}`, 0, read));
    defineValue(prototype, `write${alias}`, defineMethod(prototype, `write${name}`, 1, write));
  };

  /** @type {(suffix: string, size: number, isLittle: boolean, isSigned: boolean) => void} */
  const defineInteger = (suffix, size, isLittle, isSigned) =>
    definePair(
      (isSigned ? 'Int' : 'UInt') + suffix,
      (isSigned ? 'Int' : 'Uint') + suffix,
      function (offset, length) {
        return readInteger(requireBuffer(this), offset, size || checkedSize(length), isLittle, isSigned);
      },
      function (value, offset, length) {
        return writeInteger(requireBuffer(this), +value, offset, size || checkedSize(length), isLittle, isSigned);
      },
    );

  /** @type {(name: string, alias: string, type: string, size: number, isLittle: boolean, least?: bigint) => void} */
  const defineThroughDataView = (name, alias, type, size, isLittle, least) => {
    const get = DataViewPrototype[`get${type}`];
    const set = DataViewPrototype[`set${type}`];
    definePair(
      name,
      alias,
      function (offset) {
        return $call(get, dataViewAt(requireBuffer(this), offset, size), 0, isLittle);
      },
      function (value, offset) {
        if (least !== undefined && (value < least || value > least + 0xffffffffffffffffn)) throwOutOfRange('value');
        $call(set, dataViewAt(requireBuffer(this), offset, size), 0, value, isLittle);
        return (offset ?? 0) + size;
      },
    );
  };

  defineInteger('8', 1, true, true);
  defineInteger('8', 1, true, false);
  for (let order = 0; order < 2; order++) {
    const isLittle = order === 0;
    const end = isLittle ? 'LE' : 'BE';
    for (let sign = 0; sign < 2; sign++) {
      defineInteger(end, 0, isLittle, sign === 0);
      defineInteger(`16${end}`, 2, isLittle, sign === 0);
      defineInteger(`32${end}`, 4, isLittle, sign === 0);
    }
    defineThroughDataView(`Float${end}`, `Float${end}`, 'Float32', 4, isLittle);
    defineThroughDataView(`Double${end}`, `Double${end}`, 'Float64', 8, isLittle);
    defineThroughDataView(`BigInt64${end}`, `BigInt64${end}`, 'BigInt64', 8, isLittle, -0x8000000000000000n);
    defineThroughDataView(`BigUInt64${end}`, `BigUint64${end}`, 'BigUint64', 8, isLittle, 0n);
  }
}
