// A discrete-event simulation of a cache in front of servers, with listeners and generators.
class Emitter {
  constructor() {
    this.listeners = {};
  }
  on(name, listener) {
    (this.listeners[name] ??= []).push(listener);
  }
  emit(name, ...args) {
    for (const listener of this.listeners[name] ?? []) listener(...args);
  }
}

class Cache {
  constructor(capacity) {
    this.capacity = capacity;
    this.entries = new Map();
  }
  touch(key) {
    const isHit = this.entries.delete(key);
    this.entries.set(key, true);
    if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value);
    return isHit;
  }
}

function* requests(count) {
  let seed = 8, time = 0;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  for (let id = 0; id < count; id++) yield { id, time: (time += random()), key: Math.floor(random() ** 2 * 500) };
}

export function run(n) {
  const events = new Emitter(), cache = new Cache(100);
  const servers = [1.2, 1.9, 2.5].map((cost) => ({ cost, queue: [] }));
  const stats = { hits: 0, waited: 0, served: 0 };
  events.on('hit', () => stats.hits++);
  events.on('miss', (request) => {
    const server = servers.reduce((a, b) => (b.queue.length < a.queue.length ? b : a));
    server.queue.push({ ...request, done: Math.max(server.queue.at(-1)?.done ?? 0, request.time) + server.cost * 0.8 });
  });
  events.on('done', ({ time, done }) => {
    stats.served++;
    stats.waited += done - time;
  });
  for (const request of requests(n)) {
    for (const { queue } of servers) while (queue.length > 0 && queue[0].done <= request.time) events.emit('done', queue.shift());
    events.emit(cache.touch(request.key) ? 'hit' : 'miss', request);
  }
  return stats.hits + stats.served + Math.round(stats.waited);
}
