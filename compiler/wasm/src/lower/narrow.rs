//! Once roots are placed, drops the casts that told references from integers, and reads and writes only the parts of a
//! boxed value that are used: its tag, its reference or its double.

use crate::clean;
use jz_ir::ssa::Replacements;
use jz_ir::tables::value_table;
use jz_ir::{Function, Op, Prim, Raw, Value, Width};
use rustc_hash::FxHashMap;

/// The load that gives what the operation takes from eight bytes, and its offset in them.
fn part(op: Op) -> Option<(Width, u32)> {
    match op {
        Op::Prim(Prim::I32WrapI64) => Some((Width::U32, 0)),
        Op::Raw(Raw::HighWord) => Some((Width::U32, 4)),
        Op::Prim(Prim::F64ReinterpretI64) => Some((Width::F64, 0)),
        _ => None,
    }
}

pub fn narrow(function: &mut Function) {
    let mut replacements = Replacements::default();
    for data in function.blocks.values_mut() {
        data.insts.retain(|&value| {
            let inst = &function.values[value];
            let is_cast =
                matches!(inst.op, Op::Prim(Prim::RefAt | Prim::RefAddress | Prim::AnyBits | Prim::AnyFromBits));
            if is_cast {
                replacements.insert(value, inst.args[0]);
            }
            !is_cast && inst.op != Op::Raw(Raw::Keep)
        });
    }
    replacements.apply(function);
    clean::merge_blocks(function);
    clean::remove_dead(function);
    let mut changed = split_loads(function);
    for &value in function.blocks.values().flat_map(|data| &data.insts) {
        if let Op::Raw(Raw::Store(Width::U64, offset)) = function.values[value].op
            && let source = &function.values[function.values[value].args[1]]
            && source.op == Op::Prim(Prim::I64ReinterpretF64)
        {
            let number = source.args[0];
            let store = &mut function.values[value];
            (store.op, store.args[1]) = (Op::Raw(Raw::Store(Width::F64, offset)), number);
            changed = true;
        }
    }
    if changed {
        clean::remove_dead(function);
    }
}

/// Returns whether it may have split any.
fn split_loads(function: &mut Function) -> bool {
    let is_wide = |value: Value| matches!(function.values[value].op, Op::Raw(Raw::Load(Width::U64, _)));
    if !function.insts().any(|(_, inst)| part(inst.op).is_some() && is_wide(inst.args[0])) {
        return false;
    }
    let mut used_whole = value_table::<bool>(function);
    let mut users = FxHashMap::<Value, Vec<Value>>::default();
    for (value, inst) in function.insts() {
        match part(inst.op) {
            Some(_) => users.entry(inst.args[0]).or_default().push(value),
            None => inst.args.iter().for_each(|&arg| used_whole[arg] = true),
        }
    }
    function.blocks.values().flat_map(|data| data.terminator.uses()).for_each(|value| used_whole[value] = true);
    let mut replacements = Replacements::default();
    for block in function.blocks.keys() {
        for value in std::mem::take(&mut function.blocks[block].insts) {
            function.blocks[block].insts.push(value);
            let Op::Raw(Raw::Load(Width::U64, offset)) = function.values[value].op else { continue };
            let (address, pos) = (function.values[value].args[0], function.values[value].pos);
            let mut parts = FxHashMap::default();
            for &user in users.get(&value).filter(|_| !used_whole[value]).into_iter().flatten() {
                let (width, within) = part(function.values[user].op).expect("it takes a part");
                let load = Op::Raw(Raw::Load(width, offset + within));
                let load =
                    parts.entry(load).or_insert_with(|| function.append(block, load, &[address], width.ty(), pos));
                replacements.insert(user, *load);
            }
        }
    }
    replacements.apply(function);
    true
}
