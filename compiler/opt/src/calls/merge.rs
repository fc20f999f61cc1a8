//! Merges functions that have the same code. Specialization clones per call site, so there are many.

use super::graph::{components, reachable};
use crate::edit::compact;
use cranelift_entity::SecondaryMap;
use jz_ir::{FuncId, Function, Inst, Module, Op, Origin};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

/// Leaves every reachable function compact. Of functions that call each other, only those that call themselves merge.
pub fn merge_identical(module: &mut Module) {
    let order: Vec<_> = components(module, &reachable(module)).into_iter().flat_map(|it| it.members).collect();
    let mut merged = SecondaryMap::<FuncId, Option<FuncId>>::new();
    let mut by_hash = FxHashMap::<u64, Vec<FuncId>>::default();
    let keeps_places = module.program.is_command();
    let functions = &mut module.program.functions;
    for id in order {
        compact(&mut functions[id]);
        for inst in functions[id].values.values_mut() {
            if let Op::Call(callee) = &mut inst.op {
                *callee = merged[*callee].unwrap_or(*callee);
            }
        }
        if functions[id].traits.origin != Origin::Core {
            let alike = by_hash.entry(hash(id, &functions[id])).or_default();
            let mut others =
                alike.iter().copied().filter(|&other| !keeps_places || functions[other].pos == functions[id].pos);
            merged[id] = others.find(|&other| are_same((id, &functions[id]), (other, &functions[other])));
            alike.extend(merged[id].is_none().then_some(id));
        }
    }
    let entries = module.layouts.values_mut().flat_map(|layout| &mut layout.entry);
    entries.for_each(|entry| *entry = merged[*entry].unwrap_or(*entry));
}

/// What matters of an instruction. The operation is left out for a call of the function itself.
fn essence(id: FuncId, inst: &Inst) -> impl Hash + Eq + '_ {
    (Some(inst.op).filter(|&op| op != Op::Call(id)), &inst.args, inst.ty)
}

fn hash(id: FuncId, function: &Function) -> u64 {
    let mut hasher = FxHasher::default();
    function.values.values().for_each(|inst| essence(id, inst).hash(&mut hasher));
    function.blocks.values().for_each(|data| data.terminator.hash(&mut hasher));
    hasher.finish()
}

fn are_same((a, first): (FuncId, &Function), (b, second): (FuncId, &Function)) -> bool {
    (first.traits, first.result, &first.blocks) == (second.traits, second.result, &second.blocks)
        && first.values.values().map(|inst| essence(a, inst)).eq(second.values.values().map(|inst| essence(b, inst)))
}
