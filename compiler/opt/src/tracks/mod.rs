//! Two tracks: a hot one that guesses and guards, and a cold copy of the function for when a guess is wrong.
//!
//! The cold track is general, so a guard may always be moved earlier or made stricter; that can only cost speed.
//! `docs/loops.md` describes the stages.

pub mod checkpoints;
mod exits;
mod liveness;
mod narrow;
mod predict;
pub mod ranges;
mod transfer;

use crate::loops::graph::Graph;
use crate::{CLEANUP, Context, HOIST, MEMORY, Pass};
use checkpoints::ColdTrack;
use jz_ir::{Function, Level, Origin};
use predict::Guesses;

/// Narrowing to integers by proof alone.
pub const NARROW: Pass = Pass { name: "narrow", run: |function, _| narrow_by_proof(function) };
/// Everything here, in `loops` and in `vectorize` that the level allows.
pub const TRACKS: Pass = Pass {
    name: "tracks",
    run: |function, cx| {
        optimize(function, cx);
        true
    },
};

fn narrow_by_proof(function: &mut Function) -> bool {
    let graph = Graph::canonical(function);
    narrow::narrow(function, &graph, &Guesses::default(), &[])
}

pub fn optimize(function: &mut Function, cx: &mut Context) {
    if function.traits.origin == Origin::Core {
        return;
    }
    let is_for_speed = matches!(cx.settings.level, Level::O2 | Level::O3) && !function.traits.cold;
    let has_loops = || !Graph::new(function).loops.loops.is_empty();
    match (is_for_speed && has_loops()).then(|| checkpoints::split(function)).flatten() {
        Some(cold) => optimize_hot(function, cold, cx),
        None => drop(cx.run(NARROW, function)),
    }
}

fn optimize_hot(function: &mut Function, cold: ColdTrack, cx: &mut Context) {
    tidy(function, cx);
    let graph = Graph::canonical(function);
    let guesses = predict::predict(function, &graph);
    narrow::narrow(function, &graph, &guesses, &cold.resumptions);
    tidy(function, cx);
    if let Some(id) = exits::materialize(function, cold, cx) {
        cx.with_function(id, |cold, cx| cx.run(CLEANUP, cold));
    }
}

fn tidy(function: &mut Function, cx: &mut Context) {
    cx.run(CLEANUP, function);
    if cx.run(MEMORY, function) | cx.run(HOIST, function) {
        cx.run(CLEANUP, function);
    }
}
