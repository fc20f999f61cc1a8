// Arrays that go sparse and dense again, property tables, and sums of strings at both ends and in both widths.

let seed = 7;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const digest = (text) => {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
  return hash;
};

function arrays() {
  const out = [];
  const backwards = [];
  for (let i = 40000; i >= 0; i -= 5) backwards[i] = i;
  out.push(backwards.length, backwards[39995], 3 in backwards, Object.keys(backwards).length);
  const far = [1];
  far[4e9] = 2;
  far[3000] = 3;
  far.push(4);
  out.push(far.length, Object.keys(far));
  far.length = 3001;
  Object.defineProperty(far, 1, { value: 5, configurable: true });
  out.push(Object.keys(far), far[1]);
  Object.defineProperty(far, 1, { writable: true, enumerable: true });
  far[1]++;
  out.push(Object.entries(far));
  const queue = Array.from({ length: 200 }, (_, i) => ({ i }));
  let sum = 0;
  for (let i = 0; i < 900; i++) {
    sum += queue.shift().i;
    queue.push({ i });
  }
  const moved = Array.from({ length: 100 }, (_, i) => i).copyWithin(0, 2);
  out.push(sum, queue.length, moved.slice(95));
  return out.join('|');
}

function tables() {
  const object = { a: 1, b: 2, c: 3, 7: 4 };
  const keys = ['a', 'b', 'c', 7, -1, 0.5, NaN, 'é', '€', ...Array.from({ length: 30 }, (_, i) => `key${i}`)];
  let log = '';
  for (let i = 0; i < 600; i++) {
    const key = keys[random(keys.length)];
    const action = random(8);
    if (action < 3) delete object[key];
    else if (action < 6) object[key] = i;
    else if (action < 7) Object.defineProperty(object, key, { value: i, writable: true, configurable: true });
    else Object.defineProperty(object, key, { get: () => -i, set() {}, enumerable: true, configurable: true });
    if (i % 20 === 0) log += `${Object.entries(object)};${object.a},${object.c},${key in object};`;
  }
  return digest(log);
}

function strings() {
  const pool = ['', 'a', 'é', '€', 'narrow text of some length, and more of it'];
  let hash = 0;
  for (let i = 0; i < 1500; i++) {
    const a = pool[pool.length - 1 - random(Math.min(pool.length, 3))];
    const b = pool[random(i % 50 ? 3 : pool.length)];
    const start = random(a.length + 1);
    const made = [a + b, b + a, b + a + b, a.slice(start, start + random(90))][random(a.length > 300 ? 4 : 3)];
    pool.push(made);
    hash = (hash * 3 + made.indexOf('é', start) + (made === a)) | 0;
  }
  return `${hash} ${digest(pool.join())}`;
}

export function main() {
  return [arrays(), tables(), strings()].join('\n');
}
