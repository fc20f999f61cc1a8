use crate::support::mix;
use std::cmp::Ordering;

const ROUNDS: u32 = 64;

type Tree = Option<Box<Node>>;

struct Node {
    key: u32,
    value: u32,
    height: i32,
    left: Tree,
    right: Tree,
}

fn height(tree: &Tree) -> i32 {
    tree.as_ref().map_or(0, |node| node.height)
}

fn skew(node: &Node) -> i32 {
    height(&node.left) - height(&node.right)
}

fn update(node: &mut Node) {
    node.height = 1 + height(&node.left).max(height(&node.right));
}

fn rotate_right(node: &mut Box<Node>) {
    let mut other = node.left.take().unwrap();
    node.left = other.right.take();
    update(node);
    std::mem::swap(node, &mut other);
    node.right = Some(other);
    update(node);
}

fn rotate_left(node: &mut Box<Node>) {
    let mut other = node.right.take().unwrap();
    node.right = other.left.take();
    update(node);
    std::mem::swap(node, &mut other);
    node.left = Some(other);
    update(node);
}

fn rebalance(node: &mut Box<Node>) {
    match skew(node) {
        2.. => {
            if let Some(left) = node.left.as_mut().filter(|left| skew(left) < 0) {
                rotate_left(left);
            }
            rotate_right(node);
        }
        ..-1 => {
            if let Some(right) = node.right.as_mut().filter(|right| skew(right) > 0) {
                rotate_right(right);
            }
            rotate_left(node);
        }
        _ => update(node),
    }
}

fn insert(tree: &mut Tree, key: u32, value: u32) {
    let Some(node) = tree else {
        *tree = Some(Box::new(Node { key, value, height: 1, left: None, right: None }));
        return;
    };
    match key.cmp(&node.key) {
        Ordering::Less => insert(&mut node.left, key, value),
        Ordering::Greater => insert(&mut node.right, key, value),
        Ordering::Equal => node.value += value,
    }
    rebalance(node);
}

fn remove(tree: &mut Tree, key: u32) {
    let Some(node) = tree else { return };
    match key.cmp(&node.key) {
        Ordering::Less => remove(&mut node.left, key),
        Ordering::Greater => remove(&mut node.right, key),
        Ordering::Equal => {
            let (Some(_), Some(mut successor)) = (&node.left, node.right.as_ref()) else {
                *tree = node.left.take().or(node.right.take());
                return;
            };
            while let Some(left) = &successor.left {
                successor = left;
            }
            (node.key, node.value) = (successor.key, successor.value);
            remove(&mut node.right, node.key);
        }
    }
    rebalance(node);
}

fn range_sum(tree: &Tree, low: u32, high: u32) -> u32 {
    match tree {
        None => 0,
        Some(node) if node.key < low => range_sum(&node.right, low, high),
        Some(node) if node.key > high => range_sum(&node.left, low, high),
        Some(node) => node.value + range_sum(&node.left, low, high) + range_sum(&node.right, low, high),
    }
}

pub fn run(n: usize) -> u32 {
    let n = n as u32;
    let mut seed = 1962u64;
    let key = |_| {
        seed = seed * 48271 % 2147483647;
        seed as u32 % (n * 4)
    };
    let keys: Vec<u32> = (0..n).map(key).collect();
    let (mut root, mut hash) = (None, 0);
    for round in 0..ROUNDS {
        let shift = hash % n;
        for key in &keys {
            insert(&mut root, key + shift, key % 17 + round);
        }
        for key in &keys {
            remove(&mut root, key + round * 3);
        }
        hash = mix(hash, range_sum(&root, shift, shift + n * 3) + height(&root) as u32);
    }
    hash.wrapping_add(range_sum(&root, 0, n * 5))
}
