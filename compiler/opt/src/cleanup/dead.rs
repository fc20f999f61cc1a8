//! Removes instructions and block parameters that nothing observable depends on.

use crate::Effects;
use crate::edit::{Sources, retain_insts};
use jz_ir::cfg::Cfg;
use jz_ir::{Function, ssa};

pub fn remove(function: &mut Function, effects: &Effects, cfg: &Cfg) -> bool {
    let mut roots = Vec::with_capacity(function.values.len() / 2);
    for &block in &cfg.order {
        let data = &function.blocks[block];
        roots.extend(data.insts.iter().filter(|&&inst| !effects.is_removable(function.values[inst].op)));
        roots.extend(data.terminator.operand());
    }
    let live = Sources::new(function, cfg).dependencies(function, roots);
    let mut changed = ssa::retain_params(function, cfg, |param| live[param]);
    for &block in &cfg.order {
        changed |= retain_insts(&mut function.blocks[block], |&inst| live[inst]);
    }
    changed
}
