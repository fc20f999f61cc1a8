// Printing and parsing at the places where the fast paths hand over to the exact ones.
export function main() {
  const out = [];
  const doubles = [0.1, 0.3 - 0.1, 1234.5678, -2147483648, 2 ** 53, 1e21, 1e23, 1e-6, 1e-7, 5e-324, 2 ** -1022, 2 ** -44];
  for (const x of [...doubles, Number.MAX_VALUE, Math.fround(0.7), 9007199254740993e3]) {
    out.push([x, Number(String(x)) === x, x.toPrecision(3), x.toExponential(), x.toExponential(25)].join(' '));
  }
  for (const x of [0.5, 1.005, 2.5, -0.0001, 999.9999, 1e20]) out.push([x.toFixed(), x.toFixed(2), x.toFixed(30)].join(' '));
  for (const x of [255, -255.5, 0.1, 2 ** 60]) out.push([x.toString(2), x.toString(16), x.toString(36)].join(' '));
  const halfway = ['9007199254740993', '9007199254740993.0000000000000000000000001', '2.4703282292062327e-324'];
  const edges = ['2.4703282292062328e-324', '1.7976931348623158e308', '1.7976931348623159e308', '0x20000000000003'];
  for (const text of [...halfway, ...edges, ' 12px', '.5e', '-Infinity', '', '1_0']) {
    out.push([Number(text), parseFloat(text), parseInt(text)].join(' '));
  }
  out.push(parseInt(5e-7), parseInt('zz', 36), (1234567.8915).toLocaleString('en-US'), (999.9996).toLocaleString('en-US'));
  return out.join('\n');
}
