// Transpilers define fields through small functions that take the name, which inference follows name by name.
const define = (object, key, value) =>
  key in object ? Object.defineProperty(object, key, { value, writable: true, enumerable: true }) : (object[key] = value);
const field = (object, key, value) => define(object, typeof key !== 'symbol' ? key + '' : key, value);
const call = (object, name) => object['get' + name]();
const nest = (object, name, depth) => (depth === 0 ? object : nest({ [name]: object }, name + 'x', depth - 1));

class Sample {
  constructor(level) {
    field(this, 'level', 0);
    field(this, 'name', 'left');
    field(this, 'level', level);
    field(this, '', [level]);
    field(this, '1' + '0', 'ten');
    field(this, 'toString', () => 'shadowed');
  }
  getLevel() {
    return this.level;
  }
  getName() {
    return this.name;
  }
}

// Like closures, of which a few are used by name.
const scale = (factor) => (x) => x * factor;
const chain = (...steps) => (x) => steps.reduce((value, step) => step(value), x);
const units = {};
for (let i = 0; i < 40; i++) units['u' + i] = { up: chain(scale(i), scale(2)), down: scale(1 / (i + 1)) };

export function main() {
  const lines = [];
  for (let i = 0; i < 3; i++) {
    const sample = new Sample(i / 2);
    lines.push(JSON.stringify(sample), `${sample}`, sample[10], call(sample, 'Level'), call(sample, 'Name'));
    const name = i % 2 ? 'left' : 'right';
    lines.push(JSON.stringify(nest(sample.level, 'a', i * 3)), name + '' === sample.name, '' + name === 'ri' + 'ght');
    lines.push(units.u3.up(i), units.u7.down(i), units['u' + (i + 2)].up(1), units['u' + (i + 2)].up === units.u3.up);
    if (i === 1) units['u' + (i + 2)].up = units.u9.down;
  }
  return lines.join('\n');
}
