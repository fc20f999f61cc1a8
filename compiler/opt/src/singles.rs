//! Under fast math, computes in `f32` what starts from `f32` values and is only rounded back or compared.
//!
//! Each operation is just wrapped in conversions. The rules then cancel those that meet.

use crate::Context;
use crate::edit::Sources;
use crate::loops::edit::Cursor;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Function, Op, Prim, Ty, Value, Values};

fn in_f32(op: Op) -> Option<Prim> {
    use Prim::*;
    let Op::Prim(prim @ (F64Add | F64Sub | F64Mul | F64Div | F64Min | F64Max | F64Abs | F64Neg | F64Sqrt)) = op else {
        return None;
    };
    Prim::from_name(&prim.name().replace("f64", "f32"))
}

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    if !cx.settings.fast_math {
        return false;
    }
    let cfg = Cfg::new(function);
    let is_chosen = choose(function, &cfg);
    let mut changed = false;
    for &block in &cfg.order {
        for value in std::mem::take(&mut function.blocks[block].insts) {
            let inst = function.values[value].clone();
            let narrow = in_f32(inst.op).map(Op::Prim).or((inst.op == Op::Select).then_some(Op::Select));
            if let Some(op) = narrow.filter(|_| is_chosen[value]) {
                let mut at = Cursor { pos: inst.pos, ..Cursor::new(function, block) };
                let demote = |&arg: &Value| {
                    if at.function.ty(arg) == Ty::F64 { at.prim(Prim::F32DemoteF64, &[arg]) } else { arg }
                };
                let args: Values = inst.args.iter().map(demote).collect();
                let single = at.op(op, &args, Ty::F32);
                let inst = &mut function.values[value];
                (inst.op, inst.args, changed) = (Op::Prim(Prim::F64PromoteF32), [single][..].into(), true);
            }
            function.blocks[block].insts.push(value);
        }
    }
    changed
}

fn choose(function: &Function, cfg: &Cfg) -> SecondaryMap<Value, bool> {
    use Prim::*;
    let sources = Sources::new(function, cfg);
    let inputs = |value: Value| function.values[value].args.iter().chain(sources.of(value)).copied();
    let passes_on = |value: Value| {
        let inst = &function.values[value];
        inst.ty == Ty::F64 && (in_f32(inst.op).is_some() || matches!(inst.op, Op::Select | Op::Param | Op::Assume(_)))
    };
    let blocks = || cfg.order.iter().map(|&block| &function.blocks[block]);
    let values: Vec<_> = blocks().flat_map(|data| data.params.iter().chain(&data.insts)).copied().collect();
    let mut users = SecondaryMap::<Value, Values>::new();
    values.iter().for_each(|&user| inputs(user).for_each(|input| users[input].push(user)));

    let mut is_chosen = SecondaryMap::<Value, bool>::new();
    let mut pending = values.clone();
    pending.retain(|&value| function.values[value].op == Op::Prim(F64PromoteF32));
    while let Some(value) = pending.pop() {
        let reached =
            users[value].iter().filter(|&&user| passes_on(user) && !std::mem::replace(&mut is_chosen[user], true));
        pending.extend(reached);
    }
    let is_content = |value: Value| {
        let op = function.values[value].op;
        is_chosen[value] || matches!(op, Op::Prim(F32DemoteF64 | F64Lt | F64Le) | Op::Checkpoint(_))
    };
    pending.extend(values.iter().filter(|&&user| !is_content(user)).flat_map(|&user| inputs(user)));
    pending.extend(blocks().filter_map(|data| data.terminator.operand()));
    while let Some(value) = pending.pop() {
        if std::mem::take(&mut is_chosen[value]) {
            pending.extend(inputs(value));
        }
    }
    is_chosen
}
