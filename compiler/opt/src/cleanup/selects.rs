//! Turns small diamonds and triangles of pure code into `select`.

use crate::Context;
use crate::edit::is_speculatable;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Const, Edge, Function, Heat, Op, Pos, Prim, Terminator, Ty, Value};

/// The most that both arms and the selects may cost together: less than a mispredicted branch does.
const MAX_COST: usize = 6;

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    let mut changed = false;
    // An inner diamond has to merge into one block before the one around it is a diamond.
    for _ in 0..4 {
        if !convert(function, &Cfg::new(function), MAX_COST, |_, _| true) {
            break;
        }
        changed = true;
        super::run(function, cx);
    }
    changed
}

/// Only where a branch does nothing but turn its condition into a value.
pub fn convert_flags(function: &mut Function, cfg: &Cfg) -> bool {
    convert(function, cfg, 1, |function, value| matches!(function.constant(value), Some(Const::I32(0 | 1))))
}

fn cost(op: Op) -> usize {
    use Prim::*;
    match op {
        Op::Prim(F64Div | F32Div | F64Sqrt | F32Sqrt | F64Rem | F64Round | ToInt32 | ClampU8) => MAX_COST + 1,
        Op::Const(_) | Op::Prim(BoxQuiet | UnboxF64 | NumberOrNan) => 0,
        _ if is_speculatable(op) => 1,
        _ => MAX_COST + 1,
    }
}

fn convert(function: &mut Function, cfg: &Cfg, budget: usize, may_choose: fn(&Function, Value) -> bool) -> bool {
    let mut changed = false;
    for &block in cfg.order.iter().rev() {
        let Terminator::Branch(condition, ref edges) = function.blocks[block].terminator else { continue };
        let [(first_arm, first), (second_arm, second)] = [&edges[0], &edges[1]].map(|edge| arm(function, cfg, edge));
        if first.block != second.block {
            continue;
        }
        let insts = || [first_arm, second_arm].into_iter().flatten().flat_map(|arm| &function.blocks[arm].insts);
        let choices = || first.args.iter().zip(&second.args).filter(|(a, b)| a != b);
        let total = insts().map(|&inst| cost(function.values[inst].op)).sum::<usize>() + choices().count();
        let is_allowed = |value: Value| function.ty(value) != Ty::V128 && may_choose(function, value);
        if total > budget || !choices().all(|(&a, &b)| is_allowed(a) && is_allowed(b)) {
            continue;
        }
        let (insts, mut merged, second): (Vec<_>, _, _) = (insts().copied().collect(), first.clone(), second.clone());
        function.blocks[block].insts.extend(insts);
        for (a, &b) in merged.args.iter_mut().zip(&second.args).filter(|(a, b)| a != b) {
            *a = function.append(block, Op::Select, &[condition, *a, b], function.ty(b), Pos::NONE);
        }
        [first_arm, second_arm].into_iter().flatten().for_each(|arm| function.blocks[arm] = Default::default());
        function.blocks[block].terminator = Terminator::Jump(merged);
        changed = true;
    }
    changed
}

/// The block that only this edge leads to, if there is one that could run regardless, and the edge that follows.
fn arm<'a>(function: &'a Function, cfg: &Cfg, edge: &'a Edge) -> (Option<Block>, &'a Edge) {
    let data = &function.blocks[edge.block];
    let is_arm = cfg.predecessors(edge.block).len() == 1 && data.params.is_empty() && data.heat == Heat::Normal;
    match &data.terminator {
        Terminator::Jump(next) if is_arm => (Some(edge.block), next),
        _ => (None, edge),
    }
}
