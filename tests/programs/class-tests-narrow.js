// `instanceof` and `Array.isArray` tell which objects a value can be, unless a program changes what they mean.
class Vector {
  constructor(x) {
    this.x = x;
  }
  add(other) {
    return new Vector(this.x + (other instanceof Vector ? other.x : other));
  }
}
class Tagged extends Vector {}
class Even {
  static [Symbol.hasInstance] = (value) => value % 2 === 0;
}
function Old() {}
const Bound = Vector.bind(null);
Bound.prototype = Old.prototype;

const vector = (value) => (value instanceof Vector ? `vector ${value.x}` : `other ${typeof value}`);
const even = (value) => (value instanceof Even ? value / 2 : -value);
const bound = (value) => (value instanceof Bound ? `bound ${value.x}` : typeof value);
const old = (value) => (value instanceof Old ? 'old' : `new ${value.x}`);
const list = (value) => (Array.isArray(value) ? `list ${value.length}` : `one ${typeof value}`);

export function main() {
  const lines = [new Vector(1).add(2).add(new Tagged(4)).add('!').x];
  const adopted = { x: 'adopted' };
  const disowned = new Tagged('disowned');
  const pretending = new Proxy({ x: 'proxy' }, { getPrototypeOf: () => Vector.prototype });
  const first = new Old();
  for (let round = 0; round < 2; round++) {
    const values = [new Vector(1), new Tagged(2), adopted, disowned, pretending, Vector.prototype, Tagged.prototype, 3];
    lines.push(values.map(vector), values.map(bound), [1, 2].map(even), old(first), old(new Old()), old(adopted));
    lines.push([[1], 'ab', new Proxy([1, 2], {}), pretending, Object.create([]), null].map(list));
    Object.setPrototypeOf(adopted, Tagged.prototype);
    Object.setPrototypeOf(disowned, null);
    Old.prototype = {};
    Array.isArray = (value) => typeof value === 'string';
  }
  return lines.join('\n');
}
