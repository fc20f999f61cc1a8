//! What the cold track needs of the values it is resumed with. Constants are never live: it has its own.

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Function, Op, Prim, Value};
use std::collections::BTreeSet;

pub struct Liveness {
    /// Without the block's own parameters.
    pub at_start: SecondaryMap<Block, Vec<Value>>,
}

impl Liveness {
    /// Gives up once the sets hold more than `budget` values in all.
    pub fn new(function: &Function, cfg: &Cfg, mut budget: usize) -> Option<Self> {
        let mut homes = SecondaryMap::<Value, Option<Block>>::new();
        let mut uses = Vec::new();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            data.params.iter().chain(&data.insts).for_each(|&value| homes[value] = Some(block));
            let operands = data.insts.iter().flat_map(|&inst| function.values[inst].args.iter().copied());
            let distant = operands.chain(data.terminator.uses()).filter(|&value| homes[value] != Some(block));
            uses.extend(distant.filter(|&value| function.constant(value).is_none()).map(|value| (value, block)));
        }
        uses.sort_unstable();
        let mut at_start = SecondaryMap::<Block, Vec<Value>>::new();
        let mut pending = Vec::new();
        for (value, user) in uses {
            pending.push(user);
            while let Some(block) = pending.pop() {
                if homes[value] != Some(block) && at_start[block].last() != Some(&value) {
                    budget = budget.checked_sub(1)?;
                    at_start[block].push(value);
                    pending.extend(cfg.predecessors(block));
                }
            }
        }
        Some(Self { at_start })
    }

    /// What is live just before the block's terminator.
    pub fn at_end(&self, function: &Function, block: Block) -> BTreeSet<Value> {
        let terminator = &function.blocks[block].terminator;
        let later = terminator.edges().iter().flat_map(|edge| self.at_start[edge.block].iter().copied());
        later.chain(terminator.uses().filter(|&value| function.constant(value).is_none())).collect()
    }
}

/// Turns what is live after an instruction into what is live before it.
pub fn step_back(function: &Function, live: &mut BTreeSet<Value>, inst: Value) {
    live.remove(&inst);
    live.extend(function.values[inst].args.iter().filter(|&&arg| function.constant(arg).is_none()));
}

/// The values for which the difference between 0 and `-0` can change what the function does.
pub fn zero_sign_matters(function: &Function, cfg: &Cfg) -> SecondaryMap<Value, bool> {
    use Prim::*;
    let mut passes_on = SecondaryMap::<Value, jz_ir::Values>::new();
    let mut pending = Vec::new();
    for data in cfg.order.iter().map(|&block| &function.blocks[block]) {
        for &value in &data.insts {
            let inst = &function.values[value];
            match inst.op {
                Op::Prim(F64Eq | F64Ne | F64Lt | F64Le | F64Truthy | F64Abs) => {}
                Op::Prim(ToInt32 | WrapInteger | IndexInBounds | ClampU8 | I32TruncSatF64S | I64TruncSatF64S) => {}
                Op::Prim(F64Add | F64Sub | F64Mul | F64Rem | F64Neg | F64Min | F64Max)
                | Op::Prim(F64Floor | F64Ceil | F64Trunc | F64Round | F64Nearest)
                | Op::Select
                | Op::Assume(_) => passes_on[value] = inst.args.clone(),
                _ => pending.extend(&inst.args),
            }
        }
        pending.extend(data.terminator.operand());
        for edge in data.terminator.edges() {
            let params = function.blocks[edge.block].params.iter();
            params.zip(&edge.args).for_each(|(&param, &arg)| passes_on[param].push(arg));
        }
    }
    let mut matters = SecondaryMap::new();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut matters[value], true) {
            pending.extend(&passes_on[value]);
        }
    }
    matters
}
