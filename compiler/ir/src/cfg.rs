//! The control-flow graph of a function: order, predecessors and dominators.
//!
//! Nearly every pass builds these, so each is a few flat tables.

use crate::{Block, Function};
use cranelift_entity::EntityRef;

const UNREACHED: u32 = u32::MAX;

/// Covers the blocks that the entry reaches. It is stale once an edge changes.
pub struct Cfg {
    /// Reverse postorder. A branch's first successor comes before its second where the graph allows.
    pub order: Vec<Block>,
    nodes: Vec<Node>,
    predecessors: Vec<Block>,
    /// For each of those, the index of its edge.
    indices: Vec<u32>,
    pub has_cycle: bool,
}

#[derive(Clone, Copy)]
struct Node {
    position: u32,
    /// Its part of [`Cfg::predecessors`].
    start: u32,
    count: u32,
}

impl Node {
    const UNREACHED: Self = Self { position: UNREACHED, start: 0, count: 0 };
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        if function.blocks[Function::ENTRY].terminator.edges().is_empty() {
            let (order, nodes) = (vec![Function::ENTRY], vec![Node { position: 0, start: 0, count: 0 }]);
            return Self { order, nodes, predecessors: Vec::new(), indices: Vec::new(), has_cycle: false };
        }
        let mut nodes = vec![Node::UNREACHED; function.blocks.len()];
        let mut order = Vec::with_capacity(nodes.len());
        // Read in order, the terminators' cache misses overlap. The search would wait for each.
        let (mut targets, mut starts) = (Vec::with_capacity(2 * nodes.len()), Vec::with_capacity(nodes.len() + 1));
        starts.push(0);
        for data in function.blocks.values() {
            data.terminator.edges().iter().for_each(|edge| targets.push(edge.block));
            starts.push(targets.len() as u32);
        }
        let edges = |block: Block| targets[starts[block.index()] as usize..starts[block.index() + 1] as usize].iter();
        let mut stack = Vec::with_capacity(nodes.len().min(64));
        stack.push((Function::ENTRY, edges(Function::ENTRY)));
        let mut total = 0;
        while let Some((block, pending)) = stack.last_mut() {
            if let Some(&target) = pending.next_back() {
                let node = &mut nodes[target.index()];
                (node.count, total) = (node.count + 1, total + 1);
                if node.count == 1 && target != Function::ENTRY {
                    stack.push((target, edges(target)));
                }
            } else {
                order.push(*block);
                stack.pop();
            }
        }
        order.reverse();
        let mut start = 0;
        for (&block, position) in order.iter().zip(0..) {
            let count = std::mem::replace(&mut nodes[block.index()], Node { position, start, count: 0 }).count;
            start += count;
        }
        let (mut predecessors, mut indices, mut has_cycle) = (vec![Function::ENTRY; total], vec![0; total], false);
        for (&block, position) in order.iter().zip(0..) {
            for (target, index) in edges(block).zip(0..) {
                let node = &mut nodes[target.index()];
                let slot = (node.start + node.count) as usize;
                (predecessors[slot], indices[slot]) = (block, index);
                node.count += 1;
                has_cycle |= node.position <= position;
            }
        }
        Self { order, nodes, predecessors, indices, has_cycle }
    }

    /// A block that is newer than the graph is not reached.
    #[inline]
    fn node(&self, block: Block) -> Node {
        self.nodes.get(block.index()).copied().unwrap_or(Node::UNREACHED)
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.position(block) != UNREACHED
    }

    /// The block's index in [`Self::order`].
    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.node(block).position
    }

    /// One for each edge, in reverse postorder.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        let Node { start, count, .. } = self.node(block);
        &self.predecessors[start as usize..][..count as usize]
    }

    /// Those, each with the index of the edge among its own.
    #[inline]
    pub fn incoming(&self, block: Block) -> impl Iterator<Item = (Block, usize)> + '_ {
        let Node { start, count, .. } = self.node(block);
        (start as usize..(start + count) as usize).map(|slot| (self.predecessors[slot], self.indices[slot] as usize))
    }

    /// Whether an edge leads back to the block.
    #[inline]
    pub fn is_header(&self, block: Block) -> bool {
        self.predecessors(block).last().is_some_and(|&last| self.position(last) >= self.position(block))
    }
}

/// The dominator tree, by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".
pub struct Dominators {
    nodes: Vec<TreeNode>,
    children: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
struct TreeNode {
    parent: Option<Block>,
    /// In preorder.
    number: u32,
    /// Of its subtree.
    size: u32,
    /// Its part of [`Dominators::children`].
    start: u32,
    count: u32,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        let parents = Self::parents_by_position(cfg);
        let mut nodes = vec![TreeNode::default(); cfg.nodes.len()];
        for (&block, &parent) in cfg.order.iter().zip(&parents).skip(1).rev() {
            let parent = cfg.order[parent as usize];
            let node = &mut nodes[block.index()];
            (node.parent, node.size) = (Some(parent), node.size + 1);
            let size = node.size;
            let above = &mut nodes[parent.index()];
            (above.size, above.count) = (above.size + size, above.count + 1);
        }
        nodes[Function::ENTRY.index()].size += 1;
        let (mut children, mut start) = (vec![Function::ENTRY; cfg.order.len() - 1], 0);
        for &block in &cfg.order {
            let node = &mut nodes[block.index()];
            node.start = start;
            start += std::mem::take(&mut node.count);
            let Some(parent) = node.parent else { continue };
            let above = nodes[parent.index()];
            let slot = (above.start + above.count) as usize;
            let elder = (above.count > 0).then(|| nodes[children[slot - 1].index()]);
            nodes[block.index()].number = elder.map_or(above.number + 1, |elder| elder.number + elder.size);
            children[slot] = block;
            nodes[parent.index()].count += 1;
        }
        Self { nodes, children }
    }

    fn parents_by_position(cfg: &Cfg) -> Vec<u32> {
        let mut parents = vec![UNREACHED; cfg.order.len()];
        parents[0] = 0;
        // The last search that passed each block. A later walk of that search can stop there, so that the arms of a
        // long `switch` do not each climb all of its tests.
        let (mut passed, mut search) = (vec![0; cfg.order.len()], 0u32);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, &block) in cfg.order.iter().enumerate().skip(1) {
                let predecessors = cfg.predecessors(block);
                let mut parent = cfg.position(predecessors[0]);
                search += 1;
                for mut other in predecessors[1..].iter().map(|&from| cfg.position(from)) {
                    while parents[other as usize] != UNREACHED && other != parent && passed[other as usize] != search {
                        let later = if parent > other { &mut parent } else { &mut other };
                        passed[*later as usize] = search;
                        *later = parents[*later as usize];
                    }
                }
                changed |= std::mem::replace(&mut parents[index], parent) != parent;
            }
            changed &= cfg.has_cycle;
        }
        parents
    }

    #[inline]
    fn node(&self, block: Block) -> TreeNode {
        self.nodes.get(block.index()).copied().unwrap_or_default()
    }

    /// The immediate dominator.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.node(block).parent
    }

    /// In reverse postorder.
    #[inline]
    pub fn children(&self, block: Block) -> &[Block] {
        let TreeNode { start, count, .. } = self.node(block);
        &self.children[start as usize..][..count as usize]
    }

    /// Every reachable block dominates itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (above, below) = (self.node(a), self.node(b));
        below.size > 0 && (above.number..above.number + above.size).contains(&below.number)
    }
}
