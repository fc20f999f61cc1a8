//! Loop transformations of the hot track.

pub mod addresses;
mod carry;
mod checks;
pub mod edit;
pub mod graph;
pub mod induction;
pub mod linear;
mod predicate;
pub mod reduction;
pub mod remainders;
pub mod shape;

use crate::Effects;
use crate::tracks::ranges::Ranges;
use graph::Graph;
use jz_ir::Function;

/// Merges guards, and moves what it can of them out of loops.
pub fn reduce_guards(function: &mut Function, effects: &Effects) -> bool {
    let graph = Graph::canonical(function);
    checks::merge(function, &graph.cfg);
    let entered = shape::test_before_entry(function, &graph, effects);
    let graph = Graph::canonical(function);
    let ranges = Ranges::proven(function, &graph);
    checks::fold_proven(function, &graph.cfg, &ranges);
    predicate::hoist_guards(function, &graph, &ranges, effects, &entered);
    carry::carry_stores(function, &graph, effects, &entered);
    true
}
