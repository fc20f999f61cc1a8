// A stable sort of a list that no program can see.
//
// The comparator always gets the later item first, and only a negative answer moves it. V8 does the same, so the
// sloppy comparators of real code, such as `a > b ? 1 : -1`, order ties alike.

/** Shorter runs are extended to this length by insertion. */
const MIN_RUN = 8;

/**
 * Puts the items from `start` on in order, as many as come cheaply, and returns where they end.
 * @param {any[]} list
 * @param {number} start
 * @param {number} length
 * @param {(a: any, b: any) => any} compare
 */
function takeRun(list, start, length, compare) {
  'use inline';
  let end = (start + 1) | 0;
  if (end === length) return end;
  const descends = +compare($item(list, end), $item(list, start)) < 0;
  for (end++; end < length && +compare($item(list, end), $item(list, end - 1)) < 0 === descends;) end++;
  for (let lower = start, upper = end - 1; descends && lower < upper; lower++, upper--) {
    const item = $item(list, lower);
    $setItem(list, lower, $item(list, upper));
    $setItem(list, upper, item);
  }
  for (; end < length && end - start < MIN_RUN; end++) {
    const item = $item(list, end);
    let place = end;
    for (; place > start && +compare(item, $item(list, place - 1)) < 0; place--) {
      $setItem(list, place, $item(list, place - 1));
    }
    $setItem(list, place, item);
  }
  return end;
}

/**
 * @param {any[]} list
 * @param {any[]} spare
 * @param {number} start
 * @param {number} middle
 * @param {number} end
 * @param {(a: any, b: any) => any} compare
 */
function merge(list, spare, start, middle, end, compare) {
  'use inline';
  const count = (middle - start) | 0;
  $copyItems(spare, 0, list, start, count);
  let left = 0;
  let right = middle | 0;
  let to = start | 0;
  while (left < count && right < end) {
    const earlier = $item(spare, left);
    const later = $item(list, right);
    // Written without branches, which no processor could predict.
    const moves = +compare(later, earlier) < 0 ? 1 : 0;
    $setItem(list, to, moves !== 0 ? later : earlier);
    to = (to + 1) | 0;
    right = (right + moves) | 0;
    left = (left + 1 - moves) | 0;
  }
  $copyItems(list, to, spare, left, count - left);
}

/**
 * @param {any[]} list Without holes.
 * @param {(a: any, b: any) => any} compare
 */
export function mergeSort(list, compare) {
  const length = $arrayLength(list) | 0;
  if (length < 2) return;
  let end = takeRun(list, 0, length, compare);
  if (end === length) return;
  const spare = $createArray(length);
  // Where the runs start that wait to be merged. They merge as the bits of their count carry.
  const starts = [0];
  for (let runs = 2; end < length; runs++) {
    let middle = end;
    end = takeRun(list, end, length, compare);
    for (let bits = runs; $arrayLength(starts) > 0 && ((bits & 1) === 0 || end === length); bits >>= 1) {
      const top = $arrayLength(starts) - 1;
      const start = $item(starts, top) | 0;
      $shorten(starts, top);
      merge(list, spare, start, middle, end, compare);
      middle = start;
    }
    $append(starts, middle);
  }
}
