// Quicksort, merge sort and radix sort of the same keys, then binary searches in the result.
function quicksort(a, left, right) {
  while (right - left > 12) {
    const pivot = a[Math.floor((left + right) / 2)];
    let i = left, j = right;
    while (i <= j) {
      while (a[i] < pivot) i++;
      while (a[j] > pivot) j--;
      if (i <= j) {
        const t = a[i];
        a[i++] = a[j];
        a[j--] = t;
      }
    }
    quicksort(a, left, j);
    left = i;
  }
  for (let i = left + 1; i <= right; i++) {
    const value = a[i];
    let j = i - 1;
    for (; j >= left && a[j] > value; j--) a[j + 1] = a[j];
    a[j + 1] = value;
  }
}

function mergeSort(keys) {
  let from = keys, to = new Uint32Array(keys.length);
  for (let width = 1; width < keys.length; width *= 2) {
    for (let start = 0; start < keys.length; start += 2 * width) {
      const middle = Math.min(start + width, keys.length), end = Math.min(start + 2 * width, keys.length);
      let i = start, j = middle, k = start;
      while (i < middle && j < end) to[k++] = from[i] <= from[j] ? from[i++] : from[j++];
      while (i < middle) to[k++] = from[i++];
      while (j < end) to[k++] = from[j++];
    }
    [from, to] = [to, from];
  }
  return from;
}

function radixSort(keys) {
  const buffer = new Uint32Array(keys.length);
  const counts = new Uint32Array(257);
  for (let shift = 0; shift < 32; shift += 8) {
    counts.fill(0);
    for (const key of keys) counts[((key >>> shift) & 0xff) + 1]++;
    for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
    for (const key of keys) buffer[counts[(key >>> shift) & 0xff]++] = key;
    keys.set(buffer);
  }
  return keys;
}

function lowerBound(sorted, wanted) {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (sorted[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function run(n) {
  const keys = new Uint32Array(n);
  let state = 2463534242;
  for (let i = 0; i < n; i++) keys[i] = state = (state * 1664525 + 1013904223) % 4294967296;
  const quick = keys.slice();
  quicksort(quick, 0, n - 1);
  const merged = mergeSort(keys.slice());
  const radix = radixSort(keys.slice());
  let check = 0;
  for (let i = 0; i < n; i++) {
    if (quick[i] !== merged[i] || quick[i] !== radix[i]) throw new Error('the sorts disagree');
    check = (check * 33 + lowerBound(quick, keys[i])) % 1000000007;
  }
  return check;
}
