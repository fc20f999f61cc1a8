//! The table for value numbering, in which the latest entries can be forgotten again.
//!
//! Entries lie on a stack and each bucket is a list through it, so adding and forgetting one neither search nor hash.

use jz_ir::{Op, Value};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// An operation on particular values, as a key.
#[derive(Clone, Copy, PartialEq)]
pub struct Node {
    hash: u32,
    args: [u32; 3],
    op: Op,
}

impl Node {
    pub fn new(op: Op, args: &[Value]) -> Self {
        let arg = |index: usize| args.get(index).map_or(u32::MAX, |arg| arg.as_u32());
        let (a, b, c) = (arg(0), arg(1), arg(2));
        let (seed, a, b) = match op {
            Op::Prim(prim) if prim.is_commutative() => (prim as u32, a.min(b), a.max(b)),
            Op::Prim(prim) => (prim as u32, a, b),
            _ => (FxBuildHasher.hash_one(op) as u32, a, b),
        };
        let mix = |hash: u32, word: u32| (hash.rotate_left(9) ^ word).wrapping_mul(0x9e37_79b9);
        Self { hash: mix(mix(mix(seed, a), b), c), args: [a, b, c], op }
    }
}

pub struct Numbering {
    /// The latest entry in each bucket.
    heads: Vec<u32>,
    /// Each with the one before it in its bucket.
    entries: Vec<(Node, Value, u32)>,
}

impl Numbering {
    pub fn new(expected: usize) -> Self {
        Self { heads: vec![u32::MAX; expected + 1], entries: Vec::with_capacity(expected.min(256)) }
    }

    fn bucket(&self, node: &Node) -> usize {
        ((u64::from(node.hash) * self.heads.len() as u64) >> 32) as usize
    }

    pub fn get(&self, node: &Node) -> Option<Value> {
        let mut next = self.heads[self.bucket(node)];
        loop {
            let (key, value, earlier) = self.entries.get(next as usize)?;
            if key == node {
                return Some(*value);
            }
            next = *earlier;
        }
    }

    /// It hides an earlier entry for the node.
    pub fn push(&mut self, node: Node, value: Value) {
        let bucket = self.bucket(&node);
        let earlier = std::mem::replace(&mut self.heads[bucket], self.entries.len() as u32);
        self.entries.push((node, value, earlier));
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn truncate(&mut self, count: usize) {
        for (node, _, earlier) in self.entries[count..].iter().rev() {
            let bucket = self.bucket(node);
            self.heads[bucket] = *earlier;
        }
        self.entries.truncate(count);
    }
}
