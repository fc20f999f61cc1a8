//! The natural loops of a function. A cycle with several entries is not one.

use crate::cfg::{Cfg, Dominators};
use crate::{Block, entity};
use cranelift_entity::{PrimaryMap, SecondaryMap};

entity!(LoopId, "loop");

pub struct Loop {
    pub header: Block,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// In reverse postorder, with the blocks of inner loops.
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Loops {
    /// Every loop comes before the one that contains it.
    pub loops: PrimaryMap<LoopId, Loop>,
    innermost: SecondaryMap<Block, Option<LoopId>>,
}

impl Loops {
    /// For callers that have no other use for the dominators.
    pub fn of(cfg: &Cfg) -> Self {
        if cfg.has_cycle { Self::new(cfg, &Dominators::new(cfg)) } else { Self::default() }
    }

    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut forest = Self::default();
        if !cfg.has_cycle {
            return forest;
        }
        forest.innermost.resize(cfg.order.len());
        for &header in cfg.order.iter().rev().filter(|&&block| cfg.is_header(block)) {
            let latches = cfg.predecessors(header).iter().copied().filter(|&p| dominators.dominates(header, p));
            let latches: Vec<_> = latches.collect();
            if !latches.is_empty() {
                forest.discover(cfg, header, latches);
            }
        }
        for id in forest.loops.keys().rev() {
            forest.loops[id].depth = forest.loops[id].parent.map_or(1, |parent| forest.loops[parent].depth + 1);
        }
        for &block in &cfg.order {
            let mut next = forest.innermost[block];
            while let Some(id) = next {
                forest.loops[id].blocks.push(block);
                next = forest.loops[id].parent;
            }
        }
        forest
    }

    fn discover(&mut self, cfg: &Cfg, header: Block, mut pending: Vec<Block>) {
        let id = self.loops.push(Loop { header, parent: None, depth: 0, blocks: Vec::new() });
        self.innermost[header] = Some(id);
        while let Some(block) = pending.pop() {
            match self.enclosing(block).last() {
                None => {
                    self.innermost[block] = Some(id);
                    pending.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != id => {
                    self.loops[inner].parent = Some(id);
                    pending.extend(cfg.predecessors(self.loops[inner].header));
                }
                Some(_) => {}
            }
        }
    }

    pub fn innermost(&self, block: Block) -> Option<LoopId> {
        self.innermost[block]
    }

    /// The loops around a block, from the innermost out.
    pub fn enclosing(&self, block: Block) -> impl Iterator<Item = LoopId> + '_ {
        std::iter::successors(self.innermost[block], |&id| self.loops[id].parent)
    }

    pub fn contains(&self, id: LoopId, block: Block) -> bool {
        self.enclosing(block).any(|around| around == id)
    }

    /// 0 outside all loops.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost[block].map_or(0, |id| self.loops[id].depth)
    }
}
