// A spreadsheet: formulas are parsed to trees once, and the trees are evaluated at each recalculation.
function tokenize(text) {
  const tokens = [];
  let i = 0;
  while (i < text.length) {
    const ch = text[i];
    const start = i++;
    if (ch === ' ') continue;
    if (ch >= '0' && ch <= '9') {
      while ((text[i] >= '0' && text[i] <= '9') || text[i] === '.') i++;
      tokens.push({ kind: 'number', text: text.slice(start, i) });
    } else if (ch >= 'a' && ch <= 'z') {
      while (text[i] >= 'a' && text[i] <= 'z') i++;
      tokens.push({ kind: 'name', text: text.slice(start, i) });
    } else {
      tokens.push({ kind: 'symbol', text: ch });
    }
  }
  return tokens;
}

const PRECEDENCE = { '<': 1, '+': 2, '-': 2, '*': 3, '/': 3 };

function parse(text) {
  const tokens = tokenize(text);
  let position = 0;
  const accept = (symbol) => tokens[position]?.text === symbol && ++position;
  function primary() {
    if (accept('-')) return { type: 'Negate', operand: primary() };
    if (accept('(')) {
      const inner = expression(1);
      accept(')');
      return inner;
    }
    const token = tokens[position++];
    if (token.kind === 'number') return { type: 'Number', value: parseFloat(token.text) };
    if (!accept('(')) return { type: 'Column', name: token.text };
    const args = [];
    do args.push(expression(1));
    while (accept(','));
    accept(')');
    return { type: 'Call', callee: token.text, args };
  }
  function expression(lowest) {
    let left = primary();
    while (position < tokens.length && PRECEDENCE[tokens[position].text] >= lowest) {
      const operator = tokens[position++].text;
      left = { type: 'Binary', operator, left, right: expression(PRECEDENCE[operator] + 1) };
    }
    return left;
  }
  return expression(1);
}

const FUNCTIONS = {
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  round: (x) => Math.round(x),
  when: (test, yes, no) => (test ? yes : no),
};

function evaluate(node, row) {
  switch (node.type) {
    case 'Number': return node.value;
    case 'Column': return row[node.name];
    case 'Negate': return -evaluate(node.operand, row);
    case 'Call': return FUNCTIONS[node.callee](...node.args.map((arg) => evaluate(arg, row)));
    case 'Binary': {
      const left = evaluate(node.left, row), right = evaluate(node.right, row);
      switch (node.operator) {
        case '+': return left + right;
        case '-': return left - right;
        case '*': return left * right;
        case '/': return left / right;
        case '<': return left < right ? 1 : 0;
      }
    }
  }
  throw new Error(`cannot evaluate ${node.type}`);
}

const FORMULAS = {
  gross: 'price * units',
  discount: 'when(20 < units, gross * 0.1, min(gross / 50, 3))',
  tax: 'round((gross - discount) * 19) / 100',
  total: 'max(gross - discount + tax + -(weight * 0.25 - 4.5), 0)',
};

export function run(n) {
  const columns = Object.entries(FORMULAS).map(([name, text]) => ({ name, tree: parse(text) }));
  const rows = Array.from({ length: 200 }, (_, i) => (
    { price: 1.5 + (i % 17), units: i % 40, weight: i / 8, gross: 0, discount: 0, tax: 0, total: 0 }
  ));
  let sum = 0;
  for (let edit = 0; edit < n; edit++) {
    rows[(edit * 37) % rows.length].units += 1;
    for (const row of rows) {
      for (const { name, tree } of columns) row[name] = evaluate(tree, row);
      sum += row.total;
    }
  }
  return Math.round(sum);
}
