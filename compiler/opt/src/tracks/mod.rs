//! Two tracks: a hot one that guesses and guards, and a cold copy of the function for when a guess is wrong.
//!
//! The cold track is general, so a guard may always be moved earlier or made stricter; that can only cost speed.
//! `docs/loops.md` describes the stages.

pub mod bets;
pub mod checkpoints;
mod digits;
mod exits;
pub mod liveness;
mod narrow;
mod predict;
pub mod ranges;
mod transfer;

use crate::loops::graph::Graph;
use crate::loops::{self, addresses, shape};
use crate::{CLEANUP, Context, ESCAPE, HOIST, MEMORY, Pass, SELECTS, vectorize};
use checkpoints::ColdTrack;
use jz_ir::loops::Loop;
use jz_ir::{Const, Function, Heat, Inst, Level, Op, Origin, Prim, Value};
use predict::Guesses;

/// Narrowing to integers by proof alone.
const NARROW: Pass = Pass { name: "narrow", run: |function, _| narrow_by_proof(function) };
const SINGLES: Pass = Pass { name: "singles", run: crate::singles::run };
const UNROLL: Pass = Pass { name: "unroll", run: unroll };
pub const UNROLL_EARLY: Pass = Pass { name: "unroll-early", run: unroll_over_new_arrays };
const REDUCE_GUARDS: Pass =
    Pass { name: "reduce-guards", run: |function, cx| loops::reduce_guards(function, &cx.effects) };
const VECTORIZE: Pass = Pass { name: "vectorize", run: vectorize::vectorize };
/// Two tracks, and all that is done to the hot one, as far as the level allows.
pub const TRACKS: Pass = Pass { name: "tracks", run: optimize };
/// Addresses, remainders and rotation. They hide what a loop does, so they come last.
pub const LOWER_LOOPS: Pass = Pass { name: "lower-loops", run: lower_loops };
pub const PASSES: [Pass; 6] = [NARROW, UNROLL, UNROLL_EARLY, VECTORIZE, TRACKS, LOWER_LOOPS];

fn is_for_speed(function: &Function, cx: &Context) -> bool {
    matches!(cx.settings.level, Level::O2 | Level::O3)
        && !function.traits.cold
        && !Graph::new(function).loops.loops.is_empty()
}

fn optimize(function: &mut Function, cx: &mut Context) -> bool {
    let is_flat = is_long_and_flat(function, cx);
    // A guess that is sure to fail is worse than none, so the second attempt makes none on inputs or on items.
    let attempts: &[_] =
        if is_flat || is_for_speed(function, cx) || is_tight_nest(function, cx) { &[true, false] } else { &[] };
    for &guesses_inputs in attempts {
        let Some(cold) = checkpoints::split(function, &cx.effects, guesses_inputs) else { break };
        match optimize_hot(function, cold, predict::Policy { guesses_inputs, is_flat }, cx) {
            Outcome::Done => return true,
            Outcome::FailsEarly => {}
            Outcome::OneTrack => break,
        }
    }
    if cx.run(NARROW, function) | cx.run(SINGLES, function) {
        cx.run(CLEANUP, function);
    }
    true
}

/// Whether even `-Os` gives the function two tracks: it is short, and much of it checks doubles as indices in a loop
/// within a loop, which may be its caller's. Those checks are most of what one track costs in time.
fn is_tight_nest(function: &Function, cx: &Context) -> bool {
    const MOST_VALUES: usize = 140;
    const MOST_VALUES_PER_CHECK: usize = 20;
    let size = function.values.len();
    let is_users = function.traits.origin == Origin::User && !function.traits.cold;
    if cx.settings.level != Level::Os || !is_users || size > MOST_VALUES {
        return false;
    }
    let graph = Graph::new(function);
    let outer = u32::from(cx.current.is_some_and(|id| cx.inliner.usage[id].is_hot));
    let nested = graph.cfg.order.iter().filter(|&&block| graph.loops.depth(block) + outer > 1);
    let insts = nested.flat_map(|&block| &function.blocks[block].insts);
    let checks = insts.filter(|&&value| function.values[value].op == Op::Prim(Prim::IndexInBounds)).count();
    checks > 0 && size <= checks * MOST_VALUES_PER_CHECK
}

/// Whether a function without loops is called from one, and has enough unexpected paths to be worth a copy.
fn is_long_and_flat(function: &Function, cx: &Context) -> bool {
    const LEAST_BETS: usize = 16;
    /// With more, its time is likely spent elsewhere.
    const MOST_CALLS: usize = 2;
    let usual_calls = || {
        let heats = crate::edit::heats(function, &jz_ir::cfg::Cfg::new(function));
        let usual =
            function.blocks.iter().filter(|&(block, _)| heats[block] == Heat::Normal).flat_map(|(_, data)| &data.insts);
        usual.filter(|&&value| matches!(function.values[value].op, Op::Call(_) | Op::CallIndirect)).count()
    };
    matches!(cx.settings.level, Level::O2 | Level::O3)
        && !function.traits.cold
        && function.traits.origin == Origin::User
        && cx.current.is_some_and(|id| cx.inliner.usage[id].is_hot)
        && function.blocks.values().filter(|data| data.heat == Heat::Unexpected).count() >= LEAST_BETS
        && usual_calls() <= MOST_CALLS
        && !crate::memory::hoist::has_cycle(function)
}

/// But for the first, the function is as it was.
enum Outcome {
    Done,
    FailsEarly,
    OneTrack,
}

/// Whether a guard that cannot hold stands before a loop, or in every iteration of one.
fn fails_early(function: &Function) -> bool {
    let fails = |value: &Value| {
        let inst = &function.values[*value];
        inst.op == Op::Guard && function.constant(inst.args[0]) == Some(Const::I32(0))
    };
    let failing: Vec<_> =
        function.blocks.iter().filter(|(_, data)| data.insts.iter().any(fails)).map(|it| it.0).collect();
    !failing.is_empty() && {
        let graph = Graph::new(function);
        let is_sure = |id, block| {
            let last = graph.latch(id).unwrap_or(graph.loops.loops[id].header);
            graph.dominators.dominates(block, last)
        };
        graph.loops.loops.keys().any(|id| failing.iter().any(|&block| is_sure(id, block)))
    }
}

fn narrow_by_proof(function: &mut Function) -> bool {
    let graph = Graph::canonical(function);
    narrow::narrow(function, &graph, &Guesses::default(), &[])
}

fn optimize_hot(function: &mut Function, cold: ColdTrack, policy: predict::Policy, cx: &mut Context) -> Outcome {
    let is_for_size = cx.settings.level == Level::Os;
    verify("split", function, cx);
    if has_guards(function) {
        tidy(&[MEMORY, HOIST], function, cx);
    }
    let graph = Graph::canonical(function);
    let guesses = predict::predict(function, &graph, &cx.effects, policy);
    narrow::narrow(function, &graph, &guesses, &cold.resumptions);
    let preheaders = graph.loops.loops.keys().filter_map(|id| graph.preheader(id));
    checkpoints::prune(function, &graph.cfg, &cx.effects, preheaders);
    verify("narrow", function, cx);
    tidy(&[MEMORY, HOIST, SELECTS], function, cx);
    if cx.run(SINGLES, function) {
        tidy(&[HOIST], function, cx);
    }
    // An unrolled loop can leave the one around it small enough.
    let mut is_unrolled = false;
    for _ in 0..2 {
        if is_for_size || !cx.run(UNROLL, function) {
            break;
        }
        is_unrolled = true;
        tidy(&[MEMORY, HOIST], function, cx);
    }
    cx.run(REDUCE_GUARDS, function);
    cx.run(CLEANUP, function);
    if policy.guesses_inputs && fails_early(function) {
        *function = cold.function;
        return Outcome::FailsEarly;
    }
    if cx.settings.simd && !is_for_size && !policy.is_flat && vectorize::is_worth_trying(function, cx) {
        checkpoints::prune(function, &jz_ir::cfg::Cfg::new(function), &cx.effects, []);
        cx.run(HOIST, function);
        tidy(&[], function, cx);
        cx.run(VECTORIZE, function);
    }
    let Ok(cold) = exits::materialize(function, cold, cx) else { return Outcome::OneTrack };
    verify("exits", function, cx);
    cx.run(CLEANUP, function);
    cx.run(Pass { name: "remainders", run: |function, _| loops::remainders::shorten_doubles(function) }, function);
    if let Some(id) = cold {
        cx.with_function(id, |cold, cx| {
            verify("entries", cold, cx);
            tidy(&[], cold, cx);
        });
        cx.summarize(id);
    }
    // An object that only the cold track needs is now made in the exits, and unrolling has made indices constant.
    for _ in 0..2 {
        if cold.is_none() && !is_unrolled || !cx.run(ESCAPE, function) {
            break;
        }
        cx.run(CLEANUP, function);
    }
    Outcome::Done
}

fn has_guards(function: &Function) -> bool {
    function.insts().any(|(_, inst)| inst.op == Op::Guard)
}

/// For the steps that share the cold track, and so are not passes.
fn verify(name: &'static str, function: &mut Function, cx: &mut Context) {
    cx.run(Pass { name, run: |_, _| false }, function);
}

/// Cleans up, runs the passes, and cleans up again if they changed anything.
fn tidy(passes: &[Pass], function: &mut Function, cx: &mut Context) {
    cx.run(CLEANUP, function);
    crate::edit::compact(function);
    if passes.iter().fold(false, |changed, &pass| cx.run(pass, function) | changed) {
        cx.run(CLEANUP, function);
    }
}

fn unroll(function: &mut Function, cx: &mut Context) -> bool {
    let graph = Graph::canonical(function);
    let is_hot = cx.current.is_some_and(|id| cx.inliner.usage[id].is_hot);
    let is_repeated = |_: &Function, data: &Loop| is_hot || data.depth > 1;
    shape::unroll(function, &graph, is_repeated, if cx.settings.level == Level::O3 { 480 } else { 240 })
}

/// Unrolls the loops that index a short array that the function has made, so that escape analysis can take it apart.
fn unroll_over_new_arrays(function: &mut Function, cx: &mut Context) -> bool {
    let indexes_new = |function: &Function, inst: &Inst| {
        matches!(inst.op, Op::LoadItem | Op::StoreItem) && function.values[inst.args[0]].op == Op::NewStorage
    };
    let has_one =
        function.insts().any(|(_, inst)| indexes_new(function, inst) && function.constant(inst.args[1]).is_none());
    if !has_one || !is_for_speed(function, cx) {
        return false;
    }
    let graph = Graph::canonical(function);
    let is_hot = cx.current.is_some_and(|id| cx.inliner.usage[id].is_hot);
    let is_wanted = |function: &Function, data: &Loop| {
        let mut insts = data.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        (is_hot || data.depth > 1) && insts.any(|&value| indexes_new(function, &function.values[value]))
    };
    shape::unroll(function, &graph, is_wanted, 160)
}

fn lower_loops(function: &mut Function, cx: &mut Context) -> bool {
    if !is_for_speed(function, cx) {
        return false;
    }
    let graph = Graph::canonical(function);
    addresses::lower(function, &graph);
    loops::remainders::shorten(function, &graph);
    cx.run(HOIST, function);
    // What only the exits need would otherwise be carried round the rotated loop.
    cx.run(crate::SINK, function);
    if shape::rotate(function) {
        cx.run(HOIST, function);
    }
    true
}
