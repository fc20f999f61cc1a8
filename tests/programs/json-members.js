// Keys that repeat, that have slots in another order, or that need escapes, around the length that is copied directly.
const TEXTS = [
  '{"a":1,"b":2,"a":3}',
  '{"b":1,"a":2}',
  '{"c":1,"a":2,"c":3,"__proto__":4,"0":5,"b":{"a":{},"b":[{"a":1,"a":2},[],{"z":{"b":0}}]}}',
  `{${Array.from({ length: 40 }, (_, index) => `"k${index % 33}":${index}`)}}`,
  '{"sixteen letters !":"seventeen letters","q\\"":"\\u0001 \\ud800","":"é€"}',
  '{"a":{"a":1},}',
  '{"a":[1}',
];

export function main() {
  const lines = TEXTS.map((text) => {
    try {
      const value = JSON.parse(text);
      return `${JSON.stringify(value)} ${value.a === 3} ${value.b === 1}`;
    } catch (error) {
      return error instanceof SyntaxError;
    }
  });
  return lines.join('\n');
}
