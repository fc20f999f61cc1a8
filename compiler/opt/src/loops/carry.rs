//! Keeps in a value what one iteration stores and the next one loads, as a recursive filter or a relaxation does.
//! The trip through memory would otherwise be part of the chain that bounds such a loop's speed.

use super::addresses::address;
use super::edit::Cursor;
use super::graph::Graph;
use super::induction::Induction;
use crate::{Effects, Location};
use jz_ir::ssa::Replacements;
use jz_ir::{Block, Element, Function, Op, Prim, Value};
use rustc_hash::FxHashSet;

/// `entered` holds the headers of the loops whose body runs whenever their preheader does.
pub fn carry_stores(function: &mut Function, graph: &Graph, effects: &Effects, entered: &FxHashSet<Block>) {
    let mut replacements = Replacements::default();
    for (id, data) in graph.loops.loops.iter().filter(|(_, data)| entered.contains(&data.header)) {
        let insts = || {
            data.blocks.iter().flat_map(|&block| function.blocks[block].insts.iter().map(move |&value| (block, value)))
        };
        let writes =
            |&(_, value): &(Block, Value)| effects.of(&function.values[value]).writes.contains(Location::Elements);
        let Some((home, store)) = insts().rfind(writes) else { continue };
        let Op::StoreElement(element) = function.values[store].op else { continue };
        let Some(induction) = Induction::new(function, graph, id) else { continue };
        let stored = address(function, &induction, store).expect("it is an access");
        let Some(step) = induction.step(&stored) else { continue };
        // The load must be one that the first iteration is sure to make, and to make before any store.
        let can_fail = |value: Value| crate::tracks::checkpoints::can_fail(function, value);
        let early = insts().take_while(|inst| data.blocks[..2].contains(&inst.0) && !writes(inst) && !can_fail(inst.1));
        let is_next = |&(_, load): &(Block, Value)| {
            function.values[load].op == Op::LoadElement(element)
                && function.values[load].args[..2].iter().all(|&arg| !induction.varies(arg))
                && address(function, &induction, load).is_some_and(|loaded| loaded.plus(&step) == stored)
        };
        let is_sure = graph.loops.innermost(home) == Some(id) && graph.dominators.dominates(home, induction.latch);
        let has_call = insts().any(|(_, value)| matches!(function.values[value].op, Op::Call(_) | Op::CallIndirect));
        let Some((block, load)) = early.clone().find(is_next).filter(|_| is_sure && !has_call) else { continue };
        if graph.loops.innermost(block) != Some(id) || !graph.dominators.dominates(block, home) {
            continue;
        }
        let inst = function.values[load].clone();
        let first = induction.start(function, &induction.forms.of(function, inst.args[2]));
        let mut at = Cursor::new(function, induction.preheader);
        let first = first.emit(&mut at);
        let first = at.op(inst.op, &[inst.args[0], inst.args[1], first], inst.ty);
        at.block = induction.latch;
        let value = at.function.values[store].args[3];
        let next = match element {
            Element::I8 => at.prim(Prim::I32Extend8S, &[value]),
            Element::I16 => at.prim(Prim::I32Extend16S, &[value]),
            Element::U8 | Element::U8Clamped => at.with(Prim::I32And, value, 0xff),
            Element::U16 => at.with(Prim::I32And, value, 0xffff),
            _ => value,
        };
        replacements.insert(load, function.add_param(induction.header, inst.ty));
        function.blocks[induction.preheader].terminator.edges_mut()[0].args.push(first);
        function.blocks[induction.latch].terminator.edges_mut()[0].args.push(next);
    }
    replacements.apply(function);
}
