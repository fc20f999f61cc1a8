//! Gives each cycle one entry. Where it has several, every edge to one of them sets a label and goes to a new block
//! that dispatches on it, as in LLVM's `WebAssemblyFixIrreducibleControlFlow`. No code is copied.
//!
//! The work is the size of the graph times the depth of its cycles, and is done only if some cycle needs it.

use super::locals::Locals;
use super::schedule::{Step, Steps};
use crate::components::cycles;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::{Block, Const, Edge, Function, Op, OrderedSet, Pos, Terminator, Ty};

pub fn make_reducible(function: &mut Function, locals: &mut Locals, steps: &mut Steps) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let is_natural =
        |block: Block, from: Block| cfg.position(from) < cfg.position(block) || dominators.dominates(block, from);
    if cfg.order.iter().all(|&block| cfg.predecessors(block).iter().all(|&from| is_natural(block, from))) {
        return;
    }
    let mut label = None;
    // Each region is a cycle without its entries. Their edges into it are the only ones.
    let mut regions = vec![OrderedSet::from_iter(cfg.order.iter().copied())];
    while let Some(region) = regions.pop() {
        let edges = |block: &Block| function.blocks[*block].terminator.edges().iter();
        let within = |block| edges(block).filter_map(|edge| region.get_index_of(&edge.block)).collect();
        for cycle in cycles(&region.iter().map(within).collect::<Vec<_>>()) {
            let mut members: OrderedSet<_> = cycle.into_iter().map(|node| region[node]).collect();
            members.sort_by_key(|&block| cfg.position(block));
            let is_entry = |block: &Block| cfg.predecessors(*block).iter().any(|from| !members.contains(from));
            let entries: OrderedSet<_> = members.iter().copied().filter(is_entry).collect();
            if entries.len() > 1 {
                let (dispatcher, param) = dispatch(function, &cfg, &entries, &members);
                steps[dispatcher] = vec![Step::Get(param)];
                match label {
                    None => locals.add(*label.insert(param)),
                    Some(label) => locals.share(param, label),
                }
            }
            members.retain(|block| !entries.contains(block));
            regions.push(members);
        }
    }
}

/// Returns the dispatcher and its label. `cfg` is that of the function before any dispatch, which leaves edges to other blocks alone.
fn dispatch(
    function: &mut Function,
    cfg: &Cfg,
    entries: &OrderedSet<Block>,
    cycle: &OrderedSet<Block>,
) -> (Block, jz_ir::Value) {
    let dispatcher = function.add_block();
    let label = function.add_param(dispatcher, Ty::I32);
    let sources: OrderedSet<_> = entries.iter().flat_map(|&entry| cfg.predecessors(entry)).copied().collect();
    // A block for each entry takes that entry's arguments and sets the label. The cycle has its own, or they would be
    // entries in turn.
    let mut gates = Vec::new();
    for (&entry, number) in entries.iter().zip(0..).flat_map(|numbered| [numbered; 2]) {
        let gate = function.add_block();
        let number = function.make(Op::Const(Const::I32(number)), &[], Ty::I32, Pos::NONE);
        function.blocks[gate].params = function.blocks[entry].params.clone();
        function.blocks[gate].terminator = Terminator::Jump(Edge::new(dispatcher, &[number]));
        gates.push(gate);
    }
    for source in sources {
        for edge in function.blocks[source].terminator.edges_mut() {
            edge.block = entries
                .get_index_of(&edge.block)
                .map_or(edge.block, |entry| gates[2 * entry + usize::from(cycle.contains(&source))]);
        }
    }
    function.blocks[dispatcher].terminator =
        Terminator::Switch(label, entries.iter().map(|&entry| entry.into()).collect());
    (dispatcher, label)
}
