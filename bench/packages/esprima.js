// Parses generated scripts into syntax trees.
import esprima from 'esprima';
import { prng, word, mixValue } from './_util.js';

export function run(n) {
  const next = prng(209);
  let source = '';
  for (let i = 0; i < 60; i++) {
    const [a, b] = [word(next), word(next)];
    source += `function f${i}(${a}, o) {\n  var s = "${b}", t = [${next(99)}, { k: ${a} * 2.5 }];\n`;
    source += `  while (${a}-- > 0) if (o.${b}(s, t[1].k) % 3) s += ${a}; else break;\n  return x => s + x;\n}\n`;
  }
  let h = 0;
  for (let i = 0; i < n; i++) h = mixValue(h, esprima.parseScript(`var v${i};` + source));
  return h >>> 0;
}
