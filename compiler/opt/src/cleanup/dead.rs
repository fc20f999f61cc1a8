//! Removes instructions and block parameters that nothing observable depends on.

use crate::Effects;
use crate::edit::{Sources, retain_insts, value_table};
use jz_ir::cfg::Cfg;
use jz_ir::{Function, ssa};

pub fn remove(function: &mut Function, effects: &Effects, cfg: &Cfg) -> bool {
    let sources = Sources::new(function, cfg);
    let mut live = value_table::<bool>(function);
    let mut pending = Vec::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        pending.extend(data.insts.iter().filter(|&&inst| !effects.is_removable(function.values[inst].op)));
        pending.extend(data.terminator.operand());
    }
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut live[value], true) {
            pending.extend(function.values[value].args.iter().chain(sources.of(value)).filter(|&&arg| !live[arg]));
        }
    }
    let mut changed = ssa::retain_params(function, cfg, |param| live[param]);
    for &block in &cfg.order {
        changed |= retain_insts(&mut function.blocks[block], |&inst| live[inst]);
    }
    changed
}
