// Cells of every kind and size survive collections intact, in lists and trees far deeper than any stack.

function make(i) {
  switch (i % 7) {
    case 0: return `text ${i} `.repeat(1 + (i % 40)).slice(3);
    case 1: return new Uint16Array(i % 3000).fill(i);
    case 2: return BigInt(i) << BigInt(i % 900);
    case 3: return Symbol(`€${i}`);
    case 4: return () => i;
    case 5: return { [`key${i % 50}`]: [i, `${i}`] };
    default: return new Array(i % 500).fill(i);
  }
}

function check(value, i) {
  const again = make(i);
  switch (i % 7) {
    case 0: case 2: return value === again;
    case 3: return value.description === again.description;
    case 4: return value() === i;
    case 5: return value[`key${i % 50}`][1] === `${i}`;
    default: return value.length === again.length && value.at(0) === again.at(0) && value.at(-1) === again.at(-1);
  }
}

export function main() {
  let list = null;
  for (let i = 0; i < 300000; i++) list = { next: list, side: [i] };
  const kept = new Map();
  let intact = 0;
  for (let i = 0; i < 60000; i++) {
    const place = (i * 7919) % 2003;
    const old = kept.get(place);
    if (old && check(old.value, old.i)) intact++;
    kept.set(place, { value: make(i), i });
  }
  let sum = 0;
  for (; list; list = list.next) sum += list.side[0];
  return `${intact} ${sum}`;
}
