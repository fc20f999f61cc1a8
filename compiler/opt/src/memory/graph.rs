//! What the loop passes ask of a function's graph.

use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::loops::{LoopId, Loops};
use jz_ir::{Block, Edge, Function, Op, Terminator, Values};

/// Stale once an edge changes.
pub struct Graph {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Graph {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        Self { cfg, dominators, loops }
    }

    /// Gives every loop one preheader and one latch, each of which ends in a jump to the header.
    pub fn canonical(function: &mut Function) -> Self {
        // What is computed for such an edge cannot stand in the block, after the instruction that is checked.
        for block in function.blocks.keys() {
            if let Terminator::Check(edges) = &function.blocks[block].terminator
                && !edges[0].args.is_empty()
            {
                funnel(function, &[block], edges[0].block);
            }
        }
        let graph = Self::new(function);
        let mut changed = false;
        for (id, data) in &graph.loops.loops {
            let header = data.header;
            if function.blocks[header].insts.first().is_some_and(|&first| function.values[first].op == Op::Catch) {
                continue;
            }
            let (latches, entries): (Vec<_>, Vec<_>) =
                graph.cfg.predecessors(header).iter().partition(|&&from| graph.loops.contains(id, from));
            for group in [entries, latches] {
                if !matches!(group[..], [only] if matches!(function.blocks[only].terminator, Terminator::Jump(_))) {
                    funnel(function, &group, header);
                    changed = true;
                }
            }
        }
        if changed { Self::new(function) } else { graph }
    }

    /// The only block outside the loop that leads to its header.
    pub fn preheader(&self, id: LoopId) -> Option<Block> {
        self.only_predecessor(id, false)
    }

    fn only_predecessor(&self, id: LoopId, inside: bool) -> Option<Block> {
        let all = self.cfg.predecessors(self.loops.loops[id].header).iter().copied();
        let mut found = all.filter(|&from| self.loops.contains(id, from) == inside);
        found.next().filter(|_| found.next().is_none())
    }
}

pub fn funnel(function: &mut Function, sources: &[Block], target: Block) -> Block {
    let block = function.add_block();
    let params = function.blocks[target].params.clone();
    let mut args = Values::new();
    if sources.len() > 1 {
        args.extend(params.iter().map(|&param| function.add_param(block, function.ty(param))));
    }
    for &source in sources {
        for edge in function.blocks[source].terminator.edges_mut().iter_mut().filter(|edge| edge.block == target) {
            edge.block = block;
            if sources.len() == 1 {
                args = std::mem::take(&mut edge.args);
            }
        }
    }
    function.blocks[block].heat = function.blocks[target].heat;
    function.blocks[block].terminator = Terminator::Jump(Edge { block: target, args });
    block
}
