//! Stops putting an allocation in a field that nobody can read.
//!
//! That breaks cycles such as a closure that is held by its own environment, where each would keep the other in memory.

use super::alias::root;
use super::scalars::field_at;
use crate::edit::{constant, retain_insts, value_table};
use jz_ir::{Const, Datum, Field, Function, Module, Op, OrderedMap, Prim, Ty, Value};
use rustc_hash::FxHashSet;

/// An allocation that operand `index` of `inst` puts in a field of another.
struct Capture {
    held: Value,
    field: Option<Field>,
    inst: Value,
    index: usize,
}

pub fn run(function: &mut Function, module: &Module) -> bool {
    let allocation = |value| Some(root(function, value)).filter(|&root| function.values[root].op.allocates());
    let mut captures = OrderedMap::<Value, Vec<Capture>>::default();
    let (mut escaping, mut loaded) = (Vec::new(), FxHashSet::default());
    for (value, inst) in function.insts() {
        for (index, held) in inst.args.iter().enumerate().filter_map(|(index, &arg)| Some((index, allocation(arg)?))) {
            let mut capture =
                |holder, field| captures.entry(holder).or_default().push(Capture { held, field, inst: value, index });
            match inst.op {
                Op::Prim(Prim::BoxRef | Prim::UnboxRef | Prim::FillHole) => {}
                Op::Load(field) => drop(loaded.insert((held, field))),
                Op::Store(_) if index == 0 => {}
                Op::Store(field) if let Some(holder) = allocation(inst.args[0]) => capture(holder, Some(field)),
                Op::New(_) | Op::NewEnv => capture(value, field_at(module, inst.op, index)),
                _ => escaping.push(held),
            }
        }
    }
    escaping.extend(function.blocks.values().flat_map(|data| data.terminator.uses()).filter_map(allocation));
    for (&holder, list) in &captures {
        let is_loaded = |capture: &&Capture| capture.field.is_none_or(|field| loaded.contains(&(holder, field)));
        escaping.extend(list.iter().filter(is_loaded).map(|capture| capture.held));
    }
    while let Some(holder) = escaping.pop() {
        escaping.extend(captures.swap_remove(&holder).into_iter().flatten().map(|capture| capture.held));
    }
    let (mut is_dead, mut changed) = (value_table::<bool>(function), false);
    for (holder, list) in captures {
        for Capture { field, inst, index, .. } in list {
            if field.is_some_and(|field| field.ty() == Ty::Any && !loaded.contains(&(holder, field))) {
                changed = true;
                match inst == holder {
                    true => function.values[inst].args[index] = constant(function, Const::Datum(Datum::Hole), Ty::Any),
                    false => is_dead[inst] = true,
                }
            }
        }
    }
    if changed {
        function.blocks.values_mut().for_each(|data| _ = retain_insts(data, |&inst| !is_dead[inst]));
    }
    changed
}
