// `eval` and `Function` of constant strings, and `with`.
function direct(a) {
  const twice = eval('var local = a * 2; () => local + this.offset');
  eval('a++');
  return [twice(), a, typeof local];
}

const sloppy = Function(`
  var results = [typeof added];
  eval('var added = 1; { function hoisted() { return added; } }');
  results.push(hoisted(), delete added, typeof added);
  var x = 'outer', y = 'outer';
  with ({ x: 'object', y: 'object', [Symbol.unscopables]: { y: true }, self() { return this.x; } }) {
    x += '!';
    results.push(x, y, self());
  }
  return results;
`);

export function main() {
  let error;
  try {
    eval('let let');
  } catch (thrown) {
    error = thrown.name;
  }
  const shadowed = Function('eval', 'return eval("1")')((text) => `not ${text}`);
  return JSON.stringify([
    direct.call({ offset: 1 }, 3),
    sloppy(),
    [eval('1; if (true) {}'), eval('2; do { 3; continue; } while (false)'), eval('4; try { 5 } finally { 6 }')],
    (0, eval)('typeof direct'),
    error,
    shadowed,
  ]);
}
