//! The cheap simplifications that run between all other passes, repeated until they find nothing.

pub mod constants;
pub mod dead;
mod exceptions;
pub mod flow;
pub mod idle_loops;
mod learn;
mod params;
mod repair;
mod rewrite;
pub mod selects;
pub mod switches;
mod thread;

use crate::Context;
use crate::rules::Phase;
use jz_ir::cfg::Cfg;
use jz_ir::{Function, ssa};

const MAX_ROUNDS: usize = 8;

/// Also applies the rules that are marked `late`.
pub fn run_late(function: &mut Function, cx: &mut Context) -> bool {
    run_up_to(Phase::Late, function, cx)
}

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    run_up_to(Phase::Always, function, cx)
}

fn run_up_to(phase: Phase, function: &mut Function, cx: &mut Context) -> bool {
    let mut changed = flow::simplify(function);
    for round in 1..=MAX_ROUNDS {
        changed |= rewrite::run(function, cx, phase);
        // Rewriting comes last too: it restores the check in a `box.quiet` whose operand another step has replaced.
        let may_reshape = round < MAX_ROUNDS && function.blocks.len() > 1;
        let cfg = Cfg::new(function);
        ssa::clear_unreachable(function, &cfg);
        let mut reshaped = may_reshape
            && ssa::remove_redundant_params(function, &cfg)
                | params::merge_congruent(function, &cfg)
                | flow::hoist_common(function, &cfg);
        changed |= dead::remove(function, &cx.effects, &cfg);
        if may_reshape {
            reshaped |= exceptions::simplify(function, &cx.effects);
            reshaped |= flow::simplify(function);
            reshaped |= params::unwrap(function);
            reshaped |= thread::run(function, cx);
            reshaped = reshaped || selects::convert_flags(function) || params::convert_early(function);
        }
        changed |= reshaped;
        if !reshaped {
            break;
        }
    }
    changed
}
