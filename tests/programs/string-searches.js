// `indexOf` and `lastIndexOf` against plain loops, in slices whose neighbours would match too, and `\b` before a word.

function plainSearch(text, wanted, from, step) {
  for (let at = from; at >= 0 && at + wanted.length <= text.length; at += step) {
    if (text.slice(at, at + wanted.length) === wanted) return at;
  }
  return -1;
}

export function main() {
  const lines = [];
  // The bytes of one unit are those of its neighbour, swapped.
  for (const [a, b] of ['ab', 'a\xff', '\u6162\u6261', 'a\u0161']) {
    const whole = `${a}${b}${a}${a}${b}${b}${a}`.padEnd(45, '-').repeat(2) + a + b;
    let agreed = 0;
    for (const wanted of ['', a, b, a + b, b + a + a, `${a}--`, `-${a}`, a + b + a + a + b + b, whole.slice(5, 47), '\u0161']) {
      for (let start = 0; start < 9; start += 2) {
        for (let end = start; end <= whole.length; end += 7) {
          const text = whole.slice(start, end);
          for (let from = 0; from <= text.length; from += 5) {
            const last = Math.min(from, text.length - wanted.length);
            const found = [text.indexOf(wanted, from), text.lastIndexOf(wanted, from)];
            if (found[0] === plainSearch(text, wanted, from, 1) && found[1] === plainSearch(text, wanted, last, -1)) agreed++;
            else lines.push(`${JSON.stringify([text, wanted, from])} gives ${found}`);
          }
        }
      }
    }
    lines.push(agreed);
  }
  for (const pattern of [/\b(?:in|int)\b/g, /\b$/g, /\b(?:t|$)/g, /\b(?:t| )/g, /\b(t)?\1/g, /\Bt/g, /\b\u017f/giu, /\b(?=t)/g]) {
    lines.push(`${pattern} ${Array.from('tint int, _in t \u017fin étt ss'.matchAll(pattern), (match) => match.index)}`);
  }
  return lines.join('\n');
}
