//! Moves what does not change in a loop to its preheader.
//!
//! An instruction moves if it is safe to run regardless, or if every entry to the loop would have reached it. Nothing
//! moves out of a block that is colder than its loop.

use super::alias::{Place, Writes, may_store_reference, reference_items, root};
use crate::Context;
use crate::edit::{constant, heats, homes, is_speculatable, operands_of, retain_insts};
use crate::loops::graph::Graph;
use jz_ir::loops::LoopId;
use jz_ir::{Block, Const, Datum, Field, Function, Kind, Module, Op, Prim, Ty, Value};

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    if !has_cycle(function) {
        return false;
    }
    let graph = Graph::canonical(function);
    let (mut homes, heats) = (homes(function, &graph.cfg), heats(function, &graph.cfg));
    let (references, mut changed) = (reference_items(function), false);
    for (id, data) in &graph.loops.loops {
        let Some(preheader) = graph.preheader(id) else { continue };
        let (writes, certain) = (Writes::of(function, cx, &data.blocks), certain_insts(function, cx, &graph, id));
        let mut insts = data.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        let keeps_references = !references.is_empty()
            && !insts.any(|&value| may_store_reference(function, &cx.effects, &function.values[value]));
        let own = |&&block: &&Block| graph.loops.innermost(block) == Some(id) && heats[block] <= heats[data.header];
        for &block in data.blocks.iter().filter(own) {
            for value in function.blocks[block].insts.clone() {
                let inst = &function.values[value];
                let is_kept = keeps_references && references.contains(&value);
                let is_unchanged =
                    |place| super::is_managed(function) && (is_kept || !writes.may_change(&place, cx.module, function));
                let can_move = match inst.op {
                    _ if inst.args.iter().any(|&arg| graph.loops.contains(id, homes[arg])) => false,
                    // It is free, and would forge a reference if it ran on a signalling NaN.
                    Op::Prim(Prim::BoxQuiet) => false,
                    Op::Prim(prim) if prim.exposes_address() => false,
                    // Allocations and quiet calls change these without saying so.
                    Op::LoadGlobal(global) if cx.module.program.core_globals.values().any(|&it| it == global) => false,
                    Op::Call(callee) => cx.effects.of_function(callee).is_pure(),
                    op => {
                        op.is_pure()
                            || matches!(op, Op::Assume(_) | Op::CharCode)
                            || op.is_removable() && Place::of(function, inst).is_some_and(is_unchanged)
                    }
                };
                if !can_move {
                    continue;
                }
                if !is_safe(function, cx.module, value) && !certain.contains(&value) {
                    if inst.op != Op::Prim(Prim::UnboxRef) {
                        continue;
                    }
                    let safe = unless_number(function, preheader, inst.args[0]);
                    function.values[value].args[0] = safe;
                    homes[safe] = preheader;
                    homes[function.values[safe].args[0]] = preheader;
                }
                function.blocks[preheader].insts.push(value);
                homes[value] = preheader;
            }
            changed |= retain_insts(&mut function.blocks[block], |&inst| homes[inst] == block);
        }
    }
    changed
}

pub fn has_cycle(function: &Function) -> bool {
    // However blocks are numbered, a cycle has an edge that does not lead to a higher one.
    function.blocks.iter().any(|(block, data)| data.terminator.edges().iter().any(|edge| edge.block <= block))
        && jz_ir::cfg::Cfg::new(function).has_cycle
}

/// The value, or undefined if it is a number.
fn unless_number(function: &mut Function, block: Block, value: Value) -> Value {
    let undefined = constant(function, Const::Datum(Datum::Undefined), Ty::Any);
    let is_number = function.append_prim(block, Prim::IsNumber, &[value]);
    function.append(block, Op::Select, &[is_number, undefined, value], Ty::Any, jz_ir::Pos::NONE)
}

/// Whether an instruction can run wherever its operands are defined.
pub(super) fn is_safe(function: &Function, module: &Module, value: Value) -> bool {
    let inst = &function.values[value];
    match inst.op {
        Op::LoadGlobal(_) => true,
        // From the wrong kind of cell this reads a number that nothing uses.
        Op::Load(field) if field.ty() == Ty::I32 => true,
        // Scopes are static, so an environment is always of the expected size.
        Op::Load(Field::Var(_)) => true,
        Op::Load(field) => {
            let layout = crate::cleanup::constants::layout_of(module, function, root(function, inst.args[0]));
            layout.map(|layout| &module.layouts[layout]).is_some_and(|layout| match field {
                Field::Slot { index, .. } => (index as usize) < layout.slots.len(),
                Field::Proto | Field::Table => layout.kind >= Kind::OBJECT,
                _ => Field::natives(layout.kind).contains(&field),
            })
        }
        Op::Prim(Prim::UnboxRef) => {
            let choice = &function.values[inst.args[0]];
            choice.op == Op::Select
                && operands_of(function, choice.args[0], Prim::IsNumber) == Some(&choice.args[2..])
                && function.constant(choice.args[1]) == Some(Const::Datum(Datum::Undefined))
        }
        op => is_speculatable(op),
    }
}

/// The instructions that run before the loop can be left, repeated or interrupted.
pub(super) fn certain_insts(
    function: &Function,
    cx: &Context,
    graph: &Graph,
    id: LoopId,
) -> rustc_hash::FxHashSet<Value> {
    let mut certain = rustc_hash::FxHashSet::default();
    // Edges from the blocks seen so far to those to come. Every path meets in a block that takes them all.
    let mut open = 0;
    for (position, &block) in graph.loops.loops[id].blocks.iter().enumerate() {
        if graph.loops.innermost(block) != Some(id) {
            break;
        } else if position > 0 {
            let earlier = graph
                .cfg
                .predecessors(block)
                .iter()
                .filter(|&&from| graph.cfg.position(from) < graph.cfg.position(block));
            open -= earlier.count();
        }
        let data = &function.blocks[block];
        for &inst in &data.insts {
            let op = function.values[inst].op;
            certain.extend((open == 0).then_some(inst));
            if op == Op::Guard || cx.effects.may_throw(op) && !op.allocates() {
                return certain;
            }
        }
        let goes_on = |to: Block| graph.loops.contains(id, to) && graph.cfg.position(to) > graph.cfg.position(block);
        if !data.terminator.edges().iter().all(|edge| goes_on(edge.block)) {
            break;
        }
        open += data.terminator.edges().len();
    }
    certain
}
