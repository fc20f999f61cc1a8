// Local alignment with affine gaps, and edit distance, of sequences that the host passes in.
const MATCH = 2, MISMATCH = -3, GAP_OPEN = 5, GAP_EXTEND = 2;

export function localScore(a, b) {
  const columns = b.length + 1;
  const best = new Int32Array((a.length + 1) * columns);
  const gapAbove = new Int32Array(columns);
  let top = 0;
  for (let i = 1; i <= a.length; i++) {
    let gapLeft = 0;
    for (let j = 1; j <= b.length; j++) {
      const here = i * columns + j;
      gapLeft = Math.max(gapLeft - GAP_EXTEND, best[here - 1] - GAP_OPEN);
      gapAbove[j] = Math.max(gapAbove[j] - GAP_EXTEND, best[here - columns] - GAP_OPEN);
      const diagonal = best[here - columns - 1] + (a[i - 1] === b[j - 1] ? MATCH : MISMATCH);
      best[here] = Math.max(0, diagonal, gapLeft, gapAbove[j]);
      if (best[here] > top) top = best[here];
    }
  }
  return top;
}

export function editDistance(a, b) {
  let previous = new Uint16Array(b.length + 1);
  let current = new Uint16Array(b.length + 1);
  for (let j = 0; j <= b.length; j++) previous[j] = j;
  for (let i = 0; i < a.length; i++) {
    current[0] = i + 1;
    for (let j = 0; j < b.length; j++) {
      const cost = a[i] === b[j] ? 0 : 1;
      current[j + 1] = Math.min(current[j] + 1, previous[j + 1] + 1, previous[j] + cost);
    }
    const swap = previous;
    previous = current;
    current = swap;
  }
  return previous[b.length];
}
