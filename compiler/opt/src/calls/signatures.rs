//! Trims a function's signature to what it needs.
//!
//! The body moves to a new *worker*, and the function becomes a *wrapper* that calls it and is always inlined. Callers
//! need no patching, and a root keeps its signature.

use crate::edit::{constant, use_counts};
use jz_ir::cfg::Cfg;
use jz_ir::{Field, FuncId, Function, Module, Op, Pos, Terminator, Traits, Ty, Value, ssa};

/// Makes the function return nothing of interest, so that the code that computed its result dies.
pub fn forget_result(function: &mut Function) {
    if matches!(function.result, Ty::Void | Ty::V128) {
        return;
    }
    let nothing = constant(function, ssa::unassigned(function.result), function.result);
    for data in function.blocks.values_mut().filter(|data| matches!(data.terminator, Terminator::Return(_))) {
        data.terminator = Terminator::Return(Some(nothing));
    }
}

/// Splits off a worker if there is an unused parameter, a closure that is only there for its environment, or a result
/// that callers can tell by themselves.
pub fn split(module: &mut Module, id: FuncId) -> Option<FuncId> {
    let function = &module.program.functions[id];
    let mut counts = use_counts(function, &Cfg::new(function));
    let returned = || {
        function
            .blocks
            .values()
            .filter_map(|data| if let Terminator::Return(value) = data.terminator { value } else { None })
    };
    let is_evident = |&value: &Value| function.constant(value).is_some() || function.params().contains(&value);
    let evident = returned().next().filter(is_evident).filter(|&first| returned().all(|other| other == first));
    evident.inspect(|&value| counts[value] -= returned().count() as u32);
    let env_of = |param: Value| {
        let mut opening = function.blocks[Function::ENTRY]
            .insts
            .iter()
            .copied()
            .take_while(|&inst| function.values[inst].op.is_removable());
        opening.find(|&inst| {
            counts[param] == 1
                && function.values[inst].op == Op::Load(Field::Env)
                && function.values[inst].args[0] == param
        })
    };
    let params: Vec<_> = function.params().iter().map(|&param| (param, env_of(param))).collect();
    if evident.is_none() && params.iter().all(|&(param, env)| counts[param] > 0 && env.is_none()) {
        return None;
    }

    let types: Vec<_> = function.params().iter().map(|&param| function.ty(param)).collect();
    let mut wrapper = Function::new(&function.name, &types, function.result);
    (wrapper.pos, wrapper.traits) = (function.pos, Traits { inline: true, cold: false, ..function.traits });
    let mut worker = std::mem::replace(&mut module.program.functions[id], Function::new("", &[], Ty::Void));
    let (entry, mut args, mut result) = (Function::ENTRY, Vec::new(), None);
    worker.blocks[entry].params.clear();
    for ((param, env), outer) in params.into_iter().zip(wrapper.params().to_vec()) {
        result = result.or((evident == Some(param)).then_some(outer));
        if let Some(env) = env {
            args.push(wrapper.append(entry, Op::Load(Field::Env), &[outer], Ty::Ref, Pos::NONE));
            worker.blocks[entry].insts.retain(|&inst| inst != env);
            (worker.values[env].op, worker.values[env].args) = (Op::Param, Default::default());
            worker.blocks[entry].params.push(env);
        } else if counts[param] > 0 {
            args.push(outer);
            worker.blocks[entry].params.push(param);
        }
    }
    if let Some(value) = evident {
        result = result.or_else(|| worker.constant(value).map(|it| constant(&mut wrapper, it, worker.result)));
        worker.result = Ty::Void;
        for data in worker.blocks.values_mut().filter(|data| matches!(data.terminator, Terminator::Return(_))) {
            data.terminator = Terminator::Return(None);
        }
    }
    crate::edit::compact(&mut worker);
    let ty = worker.result;
    let worker = module.program.functions.push(worker);
    let call = wrapper.append(entry, Op::Call(worker), &args, ty, Pos::NONE);
    wrapper.blocks[entry].terminator = Terminator::Return(result.or((ty != Ty::Void).then_some(call)));
    module.program.functions[id] = wrapper;
    Some(worker)
}
