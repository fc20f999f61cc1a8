// Deep nesting takes no stack to parse, or to collect.
export function main() {
  let depth = 0;
  for (let nested = JSON.parse('['.repeat(50000) + ']'.repeat(50000)); nested; nested = nested[0]) depth++;
  return `${depth}`;
}
