function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

export function main() {
  const valid = ['{"b":1,"2":[-0,1e2,0.1],"b":"\\u00e9\\n\\ud800","__proto__":{}}', ' [ [ ] , { } , null ] '];
  const invalid = ['01', '1.', '1e', '[1,]', '{"a"}', '"\t"', '"\\x"', 'nul', '[1}', ''];
  const out = [...valid, ...invalid].map((text) => attempt(() => JSON.stringify(JSON.parse(text))));

  const value = { list: [1, undefined, () => {}, NaN], date: new Date(0), boxed: Object('s'), skipped: Symbol(), empty: {} };
  out.push(JSON.stringify(value, null, 1), JSON.stringify(value, ['boxed', 'list']));
  out.push(JSON.stringify(value, (key, item) => (key === 'list' ? item.length : item)));
  value.list.push(value);
  out.push(attempt(() => JSON.stringify(value)));

  const exact = JSON.parse('{"id":12345678901234567890}', (key, item, { source }) => (source ? JSON.rawJSON(source) : item));
  out.push(JSON.stringify(exact));
  return out.join('\n');
}
