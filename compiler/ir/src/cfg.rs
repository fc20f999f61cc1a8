//! The control-flow graph of a function: order, predecessors and dominators.

use crate::{Block, Function};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

const UNREACHED: u32 = u32::MAX;

/// Covers the blocks that the entry reaches. It is stale once an edge changes.
pub struct Cfg {
    /// Reverse postorder. A branch's first successor comes before its second where the graph allows.
    pub order: Vec<Block>,
    position: SecondaryMap<Block, u32>,
    predecessors: SecondaryMap<Block, SmallVec<[Block; 2]>>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let mut position = SecondaryMap::with_default(UNREACHED);
        position.resize(function.blocks.len());
        let mut order = Vec::new();
        let edges = |block: Block| function.blocks[block].terminator.edges().iter();
        let mut stack = vec![(Function::ENTRY, edges(Function::ENTRY))];
        position[Function::ENTRY] = 0;
        while let Some((block, pending)) = stack.last_mut() {
            match pending.next_back() {
                Some(edge) if position[edge.block] == UNREACHED => {
                    position[edge.block] = 0;
                    stack.push((edge.block, edges(edge.block)));
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        let mut predecessors = SecondaryMap::<Block, SmallVec<_>>::with_capacity(function.blocks.len());
        for (index, &block) in order.iter().enumerate() {
            position[block] = index as u32;
            edges(block).for_each(|edge| predecessors[edge.block].push(block));
        }
        Self { order, position, predecessors }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.position[block] != UNREACHED
    }

    /// The block's index in [`Self::order`].
    pub fn position(&self, block: Block) -> u32 {
        self.position[block]
    }

    /// One for each edge, in reverse postorder.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }
}

/// The dominator tree, by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".
pub struct Dominators {
    parent: SecondaryMap<Block, Option<Block>>,
    children: SecondaryMap<Block, SmallVec<[Block; 2]>>,
    /// The preorder number of each block, and the size of its subtree.
    subtree: SecondaryMap<Block, (u32, u32)>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        let parents = Self::parents_by_position(cfg);
        let mut tree =
            Self { parent: SecondaryMap::new(), children: SecondaryMap::new(), subtree: SecondaryMap::new() };
        let mut sizes = vec![1; cfg.order.len()];
        for index in (1..cfg.order.len()).rev() {
            sizes[parents[index] as usize] += sizes[index];
        }
        let mut next_number = vec![1; cfg.order.len()];
        tree.subtree[Function::ENTRY] = (0, sizes[0]);
        for (index, &block) in cfg.order.iter().enumerate().skip(1) {
            let parent = parents[index] as usize;
            tree.parent[block] = Some(cfg.order[parent]);
            tree.children[cfg.order[parent]].push(block);
            tree.subtree[block] = (next_number[parent], sizes[index]);
            next_number[index] = next_number[parent] + 1;
            next_number[parent] += sizes[index];
        }
        tree
    }

    fn parents_by_position(cfg: &Cfg) -> Vec<u32> {
        let mut parents = vec![UNREACHED; cfg.order.len()];
        parents[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, &block) in cfg.order.iter().enumerate().skip(1) {
                // Latest first, so that the many arms of an `else if` chain each meet in one step.
                let done = cfg.predecessors(block).iter().rev().map(|&p| cfg.position(p));
                let parent = done.filter(|&p| parents[p as usize] != UNREACHED).reduce(|mut a, mut b| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = parents[*later as usize];
                    }
                    a
                });
                let parent = parent.expect("a reachable block has an earlier predecessor");
                changed |= std::mem::replace(&mut parents[index], parent) != parent;
            }
        }
        parents
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parent[block]
    }

    /// In reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.children[block]
    }

    /// Every reachable block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let ((first, size), (number, reached)) = (self.subtree[a], self.subtree[b]);
        reached > 0 && (first..first + size).contains(&number)
    }
}
