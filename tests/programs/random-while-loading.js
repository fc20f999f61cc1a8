// What is drawn while the module loads ends up wherever it was stored, as one value.
const drawn = Math.random();
const digits = ['a', 'b', 'c', 'd'];
const letter = (digits[(drawn * 4) | 0] + '-' + digits[(drawn + 7) | 0]).toUpperCase();
digits.fill('changed');
const seed = Math.floor(drawn * 2) || 'zero';
const id = drawn.toString(36).slice(2);
const frozen = Object.freeze({ drawn, list: [1, drawn], text: `${drawn}` });
const remembered = ((value) => () => value)(-drawn);
const map = new Map([['key', drawn]]);
class Box {
  #value = drawn;
  get value() {
    return this.#value;
  }
}
const box = new Box();
const facts = [typeof drawn, typeof id, drawn === id, drawn === box, drawn == null, drawn < 1];
let overwritten = Math.random();
overwritten = 5;
// No value can stand in for this one, so the statement runs at start-up, and only then.
let steps = 0;
for (let left = drawn + 3; left >= 1; left--) steps++;

export function main() {
  const copies = [frozen.drawn, frozen.list[1], Number(frozen.text), -remembered(), map.get('key'), box.value];
  return [
    drawn > 0 && drawn < 1,
    copies.every((copy) => copy === drawn),
    letter === `${'ABCD'[Math.floor(drawn * 4)]}-UNDEFINED`,
    seed === (drawn < 0.5 ? 'zero' : 1),
    id === drawn.toString(36).slice(2),
    Object.isFrozen(frozen),
    facts,
    overwritten,
    steps,
  ].join(' ');
}
