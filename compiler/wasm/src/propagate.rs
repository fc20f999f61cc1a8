//! Works across calls on machine form, where addresses, layouts and the top of the shadow stack are plain numbers. A
//! parameter that always gets one constant becomes that constant, and one that nothing reads is dropped.

use crate::clean;
use crate::code::machine_type;
use crate::link::Plan;
use crate::lower::Lowered;
use jz_ir::cfg::Cfg;
use jz_ir::ssa::{self, Replacements};
use jz_ir::tables::value_table;
use jz_ir::{Const, FuncId, Function, Level, Op, Prim, Raw, Ty, Value};

/// `functions` are those of [`crate::link::Reach`], in its order.
pub fn propagate(plan: &Plan, functions: &mut [Lowered]) {
    let index = |id: FuncId| plan.reach.functions.get_index_of(&id).expect("callees are reached");
    let mut is_stale = vec![false; functions.len()];
    let mut callees = Vec::new();
    for (lowered, is_stale) in functions.iter_mut().zip(&mut is_stale) {
        for inst in lowered.function.values.values_mut() {
            if let Op::Raw(Raw::Link(link)) = inst.op {
                (inst.op, *is_stale) = (Op::Const(Const::I32(plan.link(link) as i32)), true);
            }
        }
        callees.push(calls(&lowered.function).map(|(_, callee)| index(callee)).collect());
    }
    let order = postorder(&callees);
    let may_change = |at: usize| plan.settings.level != Level::O0 && !plan.is_pinned(plan.reach.functions[at]);
    // A call that closes a cycle comes too late to say what its callee gets.
    let mut args: Vec<Option<Vec<Option<Const>>>> = vec![None; functions.len()];
    let mut sites = vec![Vec::new(); functions.len()];
    for &at in order.iter().rev() {
        let Lowered { function, is_recursive, .. } = &mut functions[at];
        let known = args[at].take().filter(|_| may_change(at) && !*is_recursive).unwrap_or_default();
        for (param, constant) in known.into_iter().enumerate().filter_map(|(param, it)| Some((param, it?))) {
            let old = function.params()[param];
            let unused = function.make(Op::Param, &[], function.ty(old), function.values[old].pos);
            function.blocks[Function::ENTRY].params[param] = unused;
            (function.values[old].op, is_stale[at]) = (Op::Const(constant), true);
        }
        if std::mem::take(&mut is_stale[at]) {
            fold(function);
        }
        for (call, callee) in calls(function) {
            let passed = function.values[call].args.iter().map(|&arg| function.constant(arg));
            let known = args[index(callee)].get_or_insert_with(|| passed.clone().collect());
            known.iter_mut().zip(passed).for_each(|(known, passed)| *known = known.filter(|_| *known == passed));
            sites[index(callee)].push((at, call));
        }
    }
    for at in order {
        let function = &mut functions[at].function;
        if is_stale[at] {
            clean::remove_dead(function);
        }
        let is_used = used_params(function);
        if !may_change(at) || !is_used.contains(&false) {
            continue;
        }
        let mut kept = is_used.iter();
        function.blocks[Function::ENTRY].params.retain(|_| kept.next() == Some(&true));
        for &(caller, call) in &sites[at] {
            let (function, mut kept) = (&mut functions[caller].function, is_used.iter());
            let args = function.values[call].args.clone();
            is_stale[caller] |= args.iter().zip(&is_used).any(|(&arg, used)| !used && function.constant(arg).is_none());
            function.values[call].args.retain(|_| kept.next() == Some(&true));
        }
    }
}

fn calls(function: &Function) -> impl Iterator<Item = (Value, FuncId)> + '_ {
    function
        .insts()
        .filter_map(|(value, inst)| if let Op::Call(callee) = inst.op { Some((value, callee)) } else { None })
}

/// Callees come before their callers, but on cycles.
pub fn postorder(callees: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; callees.len()]);
    for root in 0..callees.len() {
        let mut path =
            Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then(|| (root, callees[root].iter())));
        while let Some((node, pending)) = path.last_mut() {
            match pending.next() {
                Some(&next) if std::mem::replace(&mut is_seen[next], true) => {}
                Some(&next) => path.push((next, callees[next].iter())),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    order
}

fn used_params(function: &Function) -> Vec<bool> {
    let mut is_used = value_table::<bool>(function);
    function.insts().flat_map(|(_, inst)| &inst.args).for_each(|&arg| is_used[arg] = true);
    function.blocks.values().flat_map(|data| data.terminator.uses()).for_each(|value| is_used[value] = true);
    function.params().iter().map(|&param| is_used[param]).collect()
}

/// Folds the integer operations and the branches that new constants decide.
fn fold(function: &mut Function) {
    const ROUNDS: usize = 2;
    for _ in 0..ROUNDS {
        let (cfg, mut replacements) = (Cfg::new(function), Replacements::default());
        ssa::clear_unreachable(function, &cfg);
        ssa::remove_redundant_params(function, &cfg);
        for &block in &cfg.order {
            let mut insts = std::mem::take(&mut function.blocks[block].insts);
            insts.retain(|&value| {
                function.values[value].args.iter_mut().for_each(|arg| *arg = replacements.resolve(*arg));
                let same = simplify(function, value);
                same.inspect(|&same| replacements.insert(value, same));
                same.is_none() && function.constant(value).is_none()
            });
            function.blocks[block].insts = insts;
        }
        replacements.apply(function);
        clean::merge_blocks(function);
        if Cfg::new(function).order.len() == cfg.order.len() {
            break;
        }
    }
    clean::remove_dead(function);
}

/// Changes the instruction in place, or returns a value that equals it.
fn simplify(function: &mut Function, value: Value) -> Option<Value> {
    use Prim::*;
    let integer = |function: &Function, value: Value| {
        let constant = function.constant(value)?;
        (matches!(constant, Const::I32(_) | Const::I64(_)) && constant.ty() == machine_type(function.ty(value)))
            .then_some(constant)
    };
    let inst = &function.values[value];
    let (op, args) = (inst.op, inst.args.clone());
    let known: smallvec::SmallVec<[_; 4]> = args.iter().map(|&arg| integer(function, arg)).collect();
    let folded = match (op, &known[..]) {
        (Op::Select, &[_, _, Some(condition)]) => return Some(args[usize::from(condition == Const::I32(0))]),
        (Op::Raw(Raw::HighWord), &[Some(Const::I64(bits))]) => Const::I32((bits >> 32) as i32),
        (Op::Prim(prim), &[Some(a)]) => prim.fold(&[a])?,
        (Op::Prim(prim), &[Some(a), Some(b)]) => prim.fold(&[a, b])?,
        (Op::Prim(I32Add | I32Sub | I32Or | I32Shl | I32ShrU), [_, Some(Const::I32(0))]) => return Some(args[0]),
        (Op::Prim(I32Add | I32Or), [Some(Const::I32(0)), _]) => return Some(args[1]),
        (Op::Prim(outer @ (I32Add | I32Sub)), &[_, Some(Const::I32(step))]) => {
            let inner = &function.values[args[0]];
            let (Op::Prim(prim @ (I32Add | I32Sub)), &[term, first]) = (inner.op, &inner.args[..]) else { return None };
            let Const::I32(first) = integer(function, first)? else { return None };
            let signed = |prim, step: i32| if prim == I32Sub { step.wrapping_neg() } else { step };
            let sum = Const::I32(signed(prim, first).wrapping_add(signed(outer, step)));
            let sum = function.make(Op::Const(sum), &[], Ty::I32, function.values[value].pos);
            (function.values[value].op, function.values[value].args) = (Op::Prim(I32Add), [term, sum][..].into());
            return None;
        }
        _ => return None,
    };
    (function.values[value].op, function.values[value].args) = (Op::Const(folded), Default::default());
    None
}
