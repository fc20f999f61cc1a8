// Shortest paths, a spanning tree and ranks on a road network held in adjacency lists.
class UnionFind {
  #parent;
  constructor(size) {
    this.#parent = [...Array(size).keys()];
  }
  find(x) {
    return this.#parent[x] === x ? x : (this.#parent[x] = this.find(this.#parent[x]));
  }
  union(a, b) {
    const [rootA, rootB] = [this.find(a), this.find(b)];
    if (rootA !== rootB) this.#parent[rootA] = rootB;
    return rootA !== rootB;
  }
}

function shortest(graph, source) {
  const distance = Array(graph.length).fill(Infinity), heap = [[0, source]];
  distance[source] = 0;
  while (heap.length) {
    const [cost, node] = heap[0], last = heap.pop();
    if (heap.length) {
      heap[0] = last;
      for (let i = 0; ; ) {
        let least = i;
        for (const child of [2 * i + 1, 2 * i + 2]) if (child < heap.length && heap[child][0] < heap[least][0]) least = child;
        if (least === i) break;
        [heap[i], heap[least], i] = [heap[least], heap[i], least];
      }
    }
    if (cost > distance[node]) continue;
    for (const { to, length } of graph[node]) {
      if (cost + length >= distance[to]) continue;
      distance[to] = cost + length;
      let i = heap.push([cost + length, to]) - 1;
      for (let up; i > 0 && heap[(up = Math.floor((i - 1) / 2))][0] > heap[i][0]; i = up) [heap[i], heap[up]] = [heap[up], heap[i]];
    }
  }
  return distance;
}

function ranks(graph) {
  let rank = graph.map(() => 1 / graph.length);
  for (let round = 0; round < 40; round++) {
    const next = new Array(graph.length).fill(0.15 / graph.length);
    graph.forEach((roads, from) => roads.forEach(({ to }) => (next[to] += (0.85 * rank[from]) / roads.length)));
    rank = next;
  }
  return Math.max(...rank);
}

export function run(n) {
  let seed = 17;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const graph = Array.from({ length: n }, () => []), roads = [];
  for (let i = 0; i < n * 4; i++) {
    const from = i % n, to = random(n), length = 1 + random(100);
    graph[from].push({ to, length });
    graph[to].push({ to: from, length });
    roads.push({ from, to, length });
  }
  const sets = new UnionFind(n);
  let total = roads.sort((a, b) => a.length - b.length).filter((road) => sets.union(road.from, road.to)).reduce((sum, road) => sum + road.length, 0);
  for (let source = 0; source < 30; source++) total += shortest(graph, source).filter(Number.isFinite).reduce((a, b) => a + b);
  return total + Math.round(ranks(graph) * 1e6);
}
