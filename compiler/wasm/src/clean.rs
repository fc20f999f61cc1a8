//! Removes what folding and lowering leave behind. At `-O0` nothing else has.

use jz_ir::cfg::Cfg;
use jz_ir::ssa::{self, Replacements};
use jz_ir::tables::Sources;
use jz_ir::{Const, Function, Op, Terminator};

pub fn is_removable(op: Op) -> bool {
    match op {
        Op::Raw(raw) => raw.is_removable(),
        _ => op.is_removable(),
    }
}

/// Turns branches on constants into jumps, and joins each block to a successor that only it reaches.
pub fn merge_blocks(function: &mut Function) {
    for block in function.blocks.keys() {
        if let Terminator::Branch(condition, edges) = &function.blocks[block].terminator
            && let Some(Const::I32(known)) = function.constant(*condition)
        {
            function.blocks[block].terminator = Terminator::Jump(edges[usize::from(known == 0)].clone());
        }
    }
    let cfg = Cfg::new(function);
    ssa::clear_unreachable(function, &cfg);
    let mut replacements = Replacements::default();
    for &block in &cfg.order {
        while let Terminator::Jump(edge) = &function.blocks[block].terminator
            && cfg.predecessors(edge.block).len() == 1
        {
            let edge = edge.clone();
            let next = std::mem::take(&mut function.blocks[edge.block]);
            next.params.iter().zip(edge.args).for_each(|(&param, arg)| replacements.insert(param, arg));
            let data = &mut function.blocks[block];
            data.insts.extend(next.insts);
            (data.terminator, data.heat) = (next.terminator, data.heat.max(next.heat));
        }
    }
    replacements.apply(function);
}

/// Drops the instructions and block parameters that no effect depends on.
pub fn remove_dead(function: &mut Function) {
    let cfg = Cfg::new(function);
    ssa::clear_unreachable(function, &cfg);
    let mut roots = Vec::with_capacity(function.values.len() / 2);
    for &block in &cfg.order {
        let data = &function.blocks[block];
        roots.extend(data.insts.iter().filter(|&&inst| !is_removable(function.values[inst].op)));
        roots.extend(data.terminator.operand());
        if let Terminator::Check(_) = data.terminator {
            roots.extend(data.insts.last());
        }
    }
    let live = Sources::new(function, &cfg).dependencies(function, roots);
    function.blocks.values_mut().for_each(|data| data.insts.retain(|&inst| live[inst]));
    ssa::retain_params(function, &cfg, |param| live[param]);
}
