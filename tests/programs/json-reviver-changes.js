// A reviver that removes or redefines a key before the walk reaches it.
export function main() {
  const seen = [];
  const result = JSON.parse('{"a":1,"b":2,"c":3,"d":[4,5]}', function (key, value) {
    if (key === 'a') Object.defineProperty(this, 'b', { get: () => 20 });
    if (key === '0') this.pop();
    seen.push(`${key}=${typeof value === 'number' ? value : typeof value}`);
    return key === 'c' ? undefined : value;
  });
  return `${seen} ${JSON.stringify(result)}`;
}
