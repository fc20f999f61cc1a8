//! Puts a function that is called from one place there. The optimizer could not know of these: the back end adds calls
//! of core, and merging and outlining take calls away.

use super::tidy::tidy;
use crate::code::{Aim, Bodies, Body, Code, Instr, SHORT_INDICES, Variable};
use jz_ir::{FuncId, Op, Origin, Pos, Ty};
use rustc_hash::FxHashMap;

/// A longer callee gains too little, and chains of them would be copied again and again.
const MAX_INSTRS: usize = 1500;

pub fn inline_single_calls(bodies: &mut Bodies, is_for_size: bool) {
    let mut calls = FxHashMap::<FuncId, u32>::default();
    bodies.values().flat_map(Body::callees).for_each(|callee| *calls.entry(callee).or_default() += 1);
    // Functions are in order of discovery, so this takes callees first. Outlined ones may be called by any.
    let mut order: Vec<_> = (0..bodies.len()).rev().collect();
    order.sort_by_key(|&index| !bodies[index].is_outlined);
    let mut is_gone = vec![false; bodies.len()];
    for index in order {
        let is_single = |callee: &FuncId| calls[callee] == 1 && !bodies[callee].is_pinned;
        if !bodies[index].callees().any(|callee| is_single(&callee)) {
            continue;
        }
        let mut caller = std::mem::take(&mut bodies[index]);
        for instr in std::mem::take(&mut caller.instrs) {
            match instr.code {
                Code::Run(Op::Call(id), ..)
                    if let Some((at, _, callee)) = bodies.get_full(&id)
                        && at != index
                        && calls[&id] == 1
                        && suits(&caller, callee, instr, is_for_size) =>
                {
                    splice(&mut caller, callee, instr);
                    (bodies[at].instrs, is_gone[at]) = (Vec::new(), true);
                }
                _ => caller.instrs.push(instr),
            }
        }
        tidy(&mut caller, is_for_size);
        bodies[index] = caller;
    }
    let mut is_gone = is_gone.into_iter();
    bodies.retain(|_, _| is_gone.next() == Some(false));
}

fn suits(caller: &Body, callee: &Body, call: Instr, is_for_size: bool) -> bool {
    let is_wanted = if is_for_size {
        // An engine optimizes a function for its next call, so a loop is better off in one that returns now and then.
        let has_loop = callee.instrs.iter().any(|instr| matches!(instr.code, Code::Loop(_)));
        let stays_apart =
            callee.origin == Origin::User && (caller.origin != Origin::User || has_loop && call.aim != Aim::Size);
        // The names that start so mark slow paths for those who read the text format.
        !callee.name.starts_with("__") && !stays_apart
    } else {
        callee.is_outlined || [caller.origin, callee.origin] == [Origin::Core; 2] && caller.is_cold == callee.is_cold
    };
    is_wanted
        && !(callee.is_pinned || callee.is_recursive || caller.is_recursive)
        && callee.instrs.len() <= MAX_INSTRS
        && (caller.slots + callee.slots) as usize <= SHORT_INDICES * 3 / 4
}

fn splice(caller: &mut Body, callee: &Body, call: Instr) {
    let (first_variable, first_table) = (caller.variables.len() as u32, caller.tables.len() as u32);
    caller.variables.extend(callee.variables.iter().map(|&it| Variable { slot: it.slot + caller.slots, ..it }));
    caller.slots += callee.slots;
    caller.tables.extend(callee.tables.iter().cloned());
    // The callee leaves the caller's slots alone, so an argument that is at hand needs no copy.
    let mut params = callee.params.clone();
    let mut substitutes = FxHashMap::default();
    let is_constant = |param| callee.instrs.iter().all(|instr| instr.code.written() != Some(param));
    while let Some(&param) = params.last().filter(|&&param| is_constant(param))
        && let Some(arg) = caller.instrs.pop_if(|arg| matches!(arg.code, Code::Get(_) | Code::Const(_)))
    {
        substitutes.insert(Code::Get(param), arg.code);
        params.pop();
    }
    caller.instrs.extend(params.iter().rev().map(|&param| call.with(Code::Set(param + first_variable))));

    let (start, mut nesting) = (caller.instrs.len(), 0);
    let result = callee.result.unwrap_or(Ty::Void);
    let mut needs_block = result != Ty::Void && callee.instrs.last().is_some_and(|last| last.code.is_final());
    for instr in &callee.instrs {
        let code = match instr.code {
            Code::Return => Code::Br(nesting),
            Code::BrTable(table) => Code::BrTable(table + first_table),
            code @ Code::Get(_) if let Some(&substitute) = substitutes.get(&code) => substitute,
            code => code.renamed(|variable| variable + first_variable),
        };
        needs_block |= matches!(code, Code::Br(depth) | Code::BrIf(depth) if depth == nesting);
        nesting = nesting.wrapping_add_signed(code.nesting());
        let pos = if instr.pos == Pos::NONE { call.pos } else { instr.pos };
        caller.instrs.push(Instr { code, pos, is_cold: instr.is_cold || call.is_cold, ..*instr });
    }
    if needs_block {
        caller.instrs.insert(start, call.with(Code::Block(result)));
        caller.instrs.push(call.with(Code::End(result)));
    }
}
