//! Removes counted loops that do nothing. Inference leaves them where it finds that a scan cannot hit anything.

use crate::Context;
use crate::edit::{Sources, edge, homes, uses_in};
use crate::memory::hoist::has_cycle;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::loops::Loops;
use jz_ir::{Const, Function, Op, Origin, Prim, Terminator, Value};

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    if !has_cycle(function) {
        return false;
    }
    let cfg = Cfg::new(function);
    let loops = Loops::of(&cfg);
    let mut idle: Vec<_> = loops.loops.keys().collect();
    idle.retain(|&id| {
        let body = &loops.loops[id];
        body.blocks.iter().all(|&block| {
            let data = &function.blocks[block];
            // Only the header leaves the loop, and no other cycle lies inside it.
            let goes_on = |to| to == body.header || loops.contains(id, to) && cfg.position(to) > cfg.position(block);
            let mut edges = data.terminator.edges().iter().take(if block == body.header { 1 } else { usize::MAX });
            edges.all(|edge| goes_on(edge.block))
                && data.insts.iter().all(|&inst| cx.effects.is_removable(function.values[inst].op))
        })
    });
    if idle.is_empty() {
        return false;
    }
    let (homes, sources) = (homes(function, &cfg), Sources::new(function, &cfg));
    let mut is_used_outside = SecondaryMap::<_, bool>::new();
    for &block in &cfg.order {
        for id in uses_in(function, block).filter_map(|value| loops.innermost(homes[value])) {
            is_used_outside[id] |= !loops.contains(id, block);
        }
    }
    let mut changed = false;
    for id in idle.into_iter().filter(|&id| !is_used_outside[id]) {
        let header = loops.loops[id].header;
        let Terminator::Branch(condition, _) = function.blocks[header].terminator else { continue };
        let is_fixed = |value: Value| !loops.contains(id, homes[value]);
        let steps_by = |counter: Value, step: i32| {
            let is_stepped = |&next: &Value| is_fixed(next) || step_of(function, next, counter) == Some(step.into());
            let entries = cfg.predecessors(header).iter().filter(|&&from| !loops.contains(id, from)).count();
            let args = sources.of(counter);
            homes[counter] == header
                && args.iter().all(is_stepped)
                && args.iter().filter(|&&arg| is_fixed(arg)).count() == entries
        };
        let (exit, test) = (edge(function, (header, 1)).clone(), &function.values[condition]);
        let ends = match test.op {
            Op::Prim(Prim::I32LtS | Prim::I32LtU) => true,
            // A double stops counting at 2^53, but the runtime's bounds are lengths, which are below that.
            Op::Prim(Prim::F64Lt | Prim::F64Le) => {
                function.traits.origin == Origin::Builtin && test.pos == jz_ir::Pos::NONE
            }
            _ => false,
        };
        if ends
            && (steps_by(test.args[0], 1) && is_fixed(test.args[1])
                || steps_by(test.args[1], -1) && is_fixed(test.args[0]))
            && !loops.contains(id, exit.block)
            && exit.args.iter().all(|&arg| is_fixed(arg))
        {
            (function.blocks[header].terminator, changed) = (Terminator::Jump(exit), true);
        }
    }
    changed
}

/// The constant by which `next` exceeds `counter`.
fn step_of(function: &Function, next: Value, counter: Value) -> Option<f64> {
    let inst = &function.values[next];
    match (inst.op, inst.args.get(1).and_then(|&arg| function.constant(arg))) {
        (Op::Assume(_), _) => step_of(function, inst.args[0], counter),
        _ if inst.args.first() != Some(&counter) => None,
        (Op::Prim(Prim::I32Add), Some(Const::I32(step))) => Some(step.into()),
        (Op::Prim(Prim::F64Add), Some(Const::F64(step))) => Some(step.get()),
        (Op::Prim(Prim::F64Sub), Some(Const::F64(step))) => Some(-step.get()),
        _ => None,
    }
}
