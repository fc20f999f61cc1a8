const ROUNDS = 64;

class Node {
  height: i32 = 1;
  left: Node | null = null;
  right: Node | null = null;
  constructor(public key: i32, public value: i32) {}
}

@inline function height(node: Node | null): i32 {
  return node ? node.height : 0;
}

@inline function skew(node: Node): i32 {
  return height(node.left) - height(node.right);
}

@inline function update(node: Node): Node {
  node.height = 1 + max(height(node.left), height(node.right));
  return node;
}

function rotateRight(node: Node): Node {
  const pivot = node.left!;
  node.left = pivot.right;
  pivot.right = update(node);
  return update(pivot);
}

function rotateLeft(node: Node): Node {
  const pivot = node.right!;
  node.right = pivot.left;
  pivot.left = update(node);
  return update(pivot);
}

function rebalance(node: Node): Node {
  const lean = skew(node);
  if (lean > 1) {
    if (skew(node.left!) < 0) node.left = rotateLeft(node.left!);
    return rotateRight(node);
  }
  if (lean < -1) {
    if (skew(node.right!) > 0) node.right = rotateRight(node.right!);
    return rotateLeft(node);
  }
  return update(node);
}

function insert(node: Node | null, key: i32, value: i32): Node {
  if (!node) return new Node(key, value);
  if (key < node.key) node.left = insert(node.left, key, value);
  else if (key > node.key) node.right = insert(node.right, key, value);
  else node.value += value;
  return rebalance(node);
}

function remove(node: Node | null, key: i32): Node | null {
  if (!node) return null;
  if (key < node.key) node.left = remove(node.left, key);
  else if (key > node.key) node.right = remove(node.right, key);
  else {
    if (!node.left) return node.right;
    if (!node.right) return node.left;
    let successor = node.right!;
    while (successor.left) successor = successor.left!;
    node.key = successor.key;
    node.value = successor.value;
    node.right = remove(node.right, successor.key);
  }
  return rebalance(node);
}

function rangeSum(node: Node | null, low: i32, high: i32): i32 {
  if (!node) return 0;
  if (node.key < low) return rangeSum(node.right, low, high);
  if (node.key > high) return rangeSum(node.left, low, high);
  return node.value + rangeSum(node.left, low, high) + rangeSum(node.right, low, high);
}

export function run(n: i32): u32 {
  let seed: u64 = 1962;
  const keys = new StaticArray<i32>(n);
  for (let i = 0; i < n; i++) keys[i] = i32(seed = (seed * 48271) % 2147483647) % (n * 4);
  let root: Node | null = null;
  let hash: u32 = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const shift = i32(hash % u32(n));
    for (let i = 0; i < n; i++) root = insert(root, keys[i] + shift, (keys[i] % 17) + round);
    for (let i = 0; i < n; i++) root = remove(root, keys[i] + round * 3);
    hash = hash * 31 + rangeSum(root, shift, shift + n * 3) + height(root);
  }
  return hash + rangeSum(root, 0, n * 5);
}
