// A base constructor holds fields in variables until something could see the object.
const seen = [];
const look = (object) => seen.push(JSON.stringify(object, (_, value) => value ?? 'unset'));

class Filled {
  x;
  #hidden;
  y = 1;
  z = this.y + 1;
  constructor(x) {
    if (x < 0) throw new RangeError('negative');
    for (let i = 0; i < 3; i++) this.y *= 2;
    this.#hidden = x + this.y;
    this.x = this.#hidden++;
    this.extra = this.hidden();
  }
  hidden() {
    return this.#hidden;
  }
}

class SeenByInitializer {
  a = 1;
  b = look(this);
  c = this.d;
  d = 4;
}

class SeenByParameter {
  a;
  constructor(early = look(this)) {
    this.a = early;
  }
}

class SeenByArrow {
  a = 1;
  constructor() {
    const read = () => this.a;
    this.a = 2;
    this.b = read();
  }
}

class Returns {
  a = 1;
  constructor(early) {
    if (early) return;
    this.a = 2;
  }
}

class ShadowsSetter {
  a;
  constructor() {
    this.a = 1;
    this.b = 2;
  }
  set a(_) {
    seen.push('setter a');
  }
  set b(_) {
    look(this);
  }
}

class Frozen {
  a = Object.freeze(this) && 1;
}

class Derived extends Filled {
  #own = this.x;
  w = this.#own * 2;
  static has = (object) => #own in object;
}

const makeClass = (start) =>
  class {
    #count = start;
    static read = (object) => object.#count;
  };

export function main() {
  const objects = [new Filled(5), new SeenByInitializer(), new SeenByParameter(), new SeenByArrow()];
  objects.push(new Returns(true), new Returns(false), new ShadowsSetter(), new Derived(1));
  objects.forEach(look);
  const [One, Two] = [makeClass(1), makeClass(2)];
  seen.push(Derived.has(objects[0]), Derived.has(objects[7]), Two.read(new Two()));
  for (const fail of [() => new Frozen(), () => new Filled(-1), () => One.read(new Two())]) {
    try {
      fail();
    } catch (error) {
      seen.push(error.name);
    }
  }
  return seen.join('\n');
}
