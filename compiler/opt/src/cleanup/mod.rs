//! The cheap simplifications that run between all other passes, repeated until they find nothing.

mod characters;
pub mod constants;
pub mod dead;
mod exceptions;
pub mod flow;
pub mod idle_loops;
mod learn;
mod numbering;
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
    let mut cfg = Cfg::new(function);
    ssa::clear_unreachable(function, &cfg);
    let mut changed = flow::simplify(function, &mut cfg).changed;
    for round in 1..=MAX_ROUNDS {
        let rewritten = rewrite::run(function, cx, &cfg, phase);
        if rewritten.has_cut_edges {
            refresh(function, &mut cfg);
        }
        let had_checks = exceptions::count_checks(function);
        changed |= dead::remove(function, &cx.effects, &cfg) | rewritten.changed;
        if had_checks > 0 && had_checks != exceptions::count_checks(function) {
            refresh(function, &mut cfg);
        }
        // Rewriting comes last too: it restores the check in a `box.quiet` whose operand another step has replaced.
        if round == MAX_ROUNDS || cfg.order.len() == 1 {
            break;
        }
        let reshaped = reshape(function, cx, &mut cfg);
        changed |= reshaped.changed;
        if !reshaped.reveals {
            break;
        }
    }
    changed
}

/// What a step did.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub changed: bool,
    /// Another round is likely to find more.
    pub reveals: bool,
}

/// Also empties the blocks that are no longer reached.
fn refresh(function: &mut Function, cfg: &mut Cfg) {
    *cfg = Cfg::new(function);
    ssa::clear_unreachable(function, cfg);
}

/// The steps that work on blocks and their parameters. It keeps `cfg` current.
fn reshape(function: &mut Function, cx: &Context, cfg: &mut Cfg) -> Outcome {
    let mut reveals = ssa::remove_redundant_params(function, cfg) | flow::hoist_common(function, cfg);
    if exceptions::simplify(function, &cx.effects, cfg) {
        refresh(function, cfg);
        reveals = true;
    }
    let flow = flow::simplify(function, cfg);
    reveals |= flow.reveals | params::simplify(function, cfg);
    if thread::run(function, cx, cfg) || !reveals && selects::convert_flags(function, cfg) {
        refresh(function, cfg);
        flow::simplify(function, cfg);
        reveals = true;
    }
    reveals = reveals || params::convert_early(function, cfg) || characters::run(function, cx, cfg);
    Outcome { changed: reveals || flow.changed, reveals }
}
