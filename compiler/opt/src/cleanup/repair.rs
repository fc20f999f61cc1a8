//! Restores SSA form after blocks were copied.

use crate::edit::{uses_in, value_table};
use jz_ir::cfg::Cfg;
use jz_ir::ssa::{Variable, Variables};
use jz_ir::{Block, Function, Value};
use rustc_hash::FxHashMap;

/// A value, and its counterpart in a copy of the block that defines it.
pub struct Copied {
    pub original: (Block, Value),
    pub copy: (Block, Value),
}

/// Makes each use of an original, outside its own block, take whichever definition reaches it.
pub fn repair(function: &mut Function, copies: &[Copied]) {
    let mut variables = Variables::default();
    let mut variable_of = value_table::<Option<(Variable, Block)>>(function);
    for &Copied { original: (home, value), copy } in copies {
        let (variable, _) = *variable_of[value].get_or_insert_with(|| (variables.declare(function.ty(value)), home));
        variables.define(variable, home, value);
        variables.define(variable, copy.0, copy.1);
    }
    let cfg = Cfg::new(function);
    // Lookups add arguments to edges, so find all uses first.
    let mut uses = Vec::new();
    for &block in &cfg.order {
        let foreign = |value| variable_of[value].filter(|found| found.1 != block).map(|found| (block, value, found.0));
        uses.extend(uses_in(function, block).filter_map(foreign));
    }
    let mut reaching = FxHashMap::default();
    for &(block, value, variable) in &uses {
        reaching.insert((block, value), variables.at_start(function, &cfg, variable, block));
    }
    uses.dedup_by_key(|found| found.0);
    for (block, ..) in uses {
        let rename = |value| reaching.get(&(block, value)).copied().unwrap_or(value);
        let data = &mut function.blocks[block];
        for &inst in &data.insts {
            function.values[inst].args.iter_mut().for_each(|arg| *arg = rename(*arg));
        }
        data.terminator.map_uses(rename);
    }
    jz_ir::ssa::clear_unreachable(function, &cfg);
    jz_ir::ssa::remove_redundant_params(function, &cfg);
}
