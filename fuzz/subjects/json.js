/**
 * The value of a text, how that is written again, and what a reviver is shown.
 * @param {string} input
 */
export function probe(input) {
  // No UTF-8 holds half of a pair.
  const text = input.replaceAll('\x01', '\ud83d').replaceAll('\x02', '\ude00');
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return error.name;
  }
  const shown = [];
  const revived = JSON.parse(text, (key, item) => {
    shown.push(key, Object.is(item, -0) ? '-0' : typeof item === 'number' ? `${item}` : typeof item);
    return item === false ? undefined : item;
  });
  return JSON.stringify([value, shown]) + JSON.stringify(revived, null, text.length % 3);
}
