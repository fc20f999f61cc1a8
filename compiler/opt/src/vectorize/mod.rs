//! Runs several iterations of a loop at once, one in each lane. No sum of floats is reordered.
//!
//! An innermost loop is tried first. Where it carries a sum of floats, a loop around it is tried instead, so that
//! several whole sums are made side by side. Each candidate is built, and what was built is what the cost model weighs.

mod attach;
mod body;
mod conditions;
mod cost;
mod dependence;
pub mod functions;
mod integers;
mod items;
mod memory;
mod packs;
mod plan;
mod search;

use crate::Context;
use crate::loops::addresses::accessed_element;
use crate::loops::graph::Graph;
use crate::tracks::ranges::Ranges;
use attach::Built;
use cranelift_entity::SecondaryMap;
use jz_ir::loops::LoopId;
use jz_ir::{BlockData, Diagnostic, Function, Inst, Op, Pos, Severity};
use plan::{Declined, Plan};

/// Less than this is not worth the code, the set-up and the scalar tail.
const LEAST_GAIN: f32 = 1.25;
/// The model counts neither the delays of moving a recurrence in and out of lanes, nor a search that ends at once.
const LEAST_DOUBTFUL_GAIN: f32 = 1.5;
/// More lanes leave a longer tail, so they must be this much better.
const WIDER_MARGIN: f32 = 1.2;

/// Whether it could make a vector loop.
pub fn is_worth_trying(function: &Function, cx: &mut Context) -> bool {
    let moves_number = |inst: &Inst| {
        accessed_element(inst.op).is_some()
            || crate::memory::alias::stored_number(function, inst).is_some()
            || items::is_unboxing(inst.op) && function.values[inst.args[0]].op == Op::LoadItem
    };
    let has_elements = function.insts().any(|(_, inst)| moves_number(inst));
    if cx.settings.why && !has_elements {
        let graph = Graph::new(function);
        let declined = |id| remark(function, &graph, id, Err("it uses no array of numbers"));
        cx.diagnostics.extend(graph.loops.loops.keys().filter_map(declined));
    }
    has_elements
}

pub fn vectorize(function: &mut Function, cx: &mut Context) -> bool {
    let graph = Graph::canonical(function);
    functions::prepare(function, &graph, cx);
    let disguise = items::disguise(function, &graph);
    let ranges = Ranges::proven(function, &graph);
    // A loop with a serial part may do better as part of the one around it.
    let mut is_settled = SecondaryMap::<LoopId, bool>::new();
    let mut outcomes = Vec::new();
    for (id, data) in &graph.loops.loops {
        if !is_settled[id] {
            let outcome = Plan::new(function, &graph, &ranges, cx.settings, &cx.vector_forms, id)
                .and_then(|plan| Ok((best(function, &plan)?, plan)));
            is_settled[id] = outcome.as_ref().is_ok_and(|(_, plan)| !plan.has_serial() && !plan.sums_floats());
            outcomes.push((id, outcome));
        }
        if let Some(parent) = data.parent.filter(|_| is_settled[id]) {
            is_settled[parent] = true;
        }
    }
    let mut is_covered = SecondaryMap::<LoopId, bool>::new();
    let mut changed = false;
    for (id, outcome) in outcomes.into_iter().rev() {
        is_covered[id] = graph.loops.loops[id].parent.is_some_and(|parent| is_covered[parent]);
        match outcome {
            _ if is_covered[id] => {}
            Ok((built, plan)) => {
                cx.diagnostics.extend(cx.settings.why.then(|| remark(function, &graph, id, Ok(()))).flatten());
                built.attach(function, &plan);
                (is_covered[id], changed) = (true, true);
            }
            Err(reason) if cx.settings.why => cx.diagnostics.extend(remark(function, &graph, id, Err(reason))),
            Err(_) => {}
        }
    }
    disguise.remove(function);
    changed
}

fn best(function: &mut Function, plan: &Plan) -> Result<Built, Declined> {
    let elements = plan.accesses.iter().filter_map(|&access| accessed_element(function.values[access].op));
    let most = if plan.is_flat { 16 >> elements.map(|element| element.shift()).min().unwrap_or(0).min(2) } else { 8 };
    let trips = plan.counter.trips().map_or(usize::MAX, |trips| trips as usize);
    let most = if plan.sums_floats() || plan.is_search { most.max(8) } else { most };
    let most = if trips == 8 { 8 } else { most.min(trips) };
    let mut best = Err("it has too few iterations");
    let mut to_beat = if plan.has_serial() || plan.is_search { LEAST_DOUBTFUL_GAIN } else { LEAST_GAIN };
    for lanes in [4, 8, 16].into_iter().filter(|&lanes| lanes <= most) {
        let built = match body::build(function, plan, lanes) {
            Ok(built) => built,
            Err(reason) => return best.or(Err(reason)),
        };
        let gain = cost::gain(function, plan, &built);
        if gain >= to_beat {
            (best, to_beat) = (Ok(built), gain * if trips.is_multiple_of(2 * lanes) { 1.0 } else { WIDER_MARGIN });
        }
        best = best.or(Err("vectors would not make it faster"));
    }
    best
}

/// It is placed at the loop's test.
fn remark(function: &Function, graph: &Graph, id: LoopId, outcome: Result<(), Declined>) -> Option<Diagnostic> {
    let blocks = || graph.loops.loops[id].blocks.iter().map(|&block| &function.blocks[block]);
    let leaves = |data: &&BlockData| data.terminator.edges().iter().any(|edge| !graph.loops.contains(id, edge.block));
    let tests = blocks().filter(leaves).filter_map(|data| data.terminator.operand());
    let values = tests.chain(blocks().flat_map(|data| data.insts.iter().copied()));
    let pos = values.map(|value| function.values[value].pos).find(|&pos| pos != Pos::NONE)?;
    let (code, message) = match outcome {
        Ok(()) => ("vector-loop", "this loop runs several iterations at once".into()),
        Err(reason) => ("scalar-loop", format!("this loop stays scalar because {reason}")),
    };
    Some(Diagnostic::new(Severity::Remark, code, pos, pos, message))
}
