//! Moves the least used locals of a huge function to globals.
//!
//! Engines limit a function's locals, and V8's baseline compiler copies the state of all of them at each label, which
//! can take gigabytes. A global holds one value, so the function must not be entered again while it runs.

use crate::code::{Bodies, Body, Code, SHORT_INDICES};
use crate::link::Plan;
use jz_ir::{Datum, FuncId, Global, GlobalId, Host, Op, OrderedSet, Raw, Ty};

/// Locals times labels. Each takes V8 about 50 bytes.
const MAX_STATES: usize = 2_000_000;
const MAX_LOCALS: usize = 40_000;
/// Half of what engines take.
const MAX_GLOBALS: usize = 500_000;

pub fn spill(plan: &mut Plan, bodies: &mut Bodies) {
    let may_call_back = plan.settings.host == Host::Js && !plan.reach.imports.is_empty();
    let globals = &mut plan.module.program.globals;
    for index in 0..bodies.len() {
        let (&id, body) = bodies.get_index(index).expect("it is below the length");
        if body.slots as usize <= SHORT_INDICES {
            continue;
        }
        let labels = body.instrs.iter().filter(|instr| instr.code.nesting() > 0).count();
        let kept = (MAX_STATES / labels.max(1)).clamp(SHORT_INDICES, MAX_LOCALS);
        let slots = slots_by_use(body);
        if slots.len() <= kept
            || globals.len() + slots.len() > MAX_GLOBALS
            || body.is_recursive
            || may_call_back && may_reach_host(bodies, id)
        {
            continue;
        }
        let mut homes = vec![None; body.slots as usize];
        for &(slot, ty) in &slots[kept..] {
            homes[slot] = Some(globals.push(Global { name: "spilled".into(), ty, value: Datum::number(0.0) }));
        }
        rehouse(&mut bodies[index], &homes);
    }
}

/// The slots that could move, from the most used.
fn slots_by_use(body: &Body) -> Vec<(usize, Ty)> {
    let mut slots = vec![(0, Ty::Void); body.slots as usize];
    for (variable, count) in body.variables.iter().zip(body.accesses()).filter(|&(_, count)| count > 0) {
        slots[variable.slot as usize] = (slots[variable.slot as usize].0 + count, variable.ty);
    }
    body.params.iter().for_each(|&param| slots[body.variables[param as usize].slot as usize].0 = 0);
    let mut order: Vec<_> = (0..slots.len()).filter(|&slot| slots[slot].0 > 0 && slots[slot].1 != Ty::V128).collect();
    order.sort_by_key(|&slot| std::cmp::Reverse(slots[slot].0));
    order.into_iter().map(|slot| (slot, slots[slot].1)).collect()
}

fn may_reach_host(bodies: &Bodies, id: FuncId) -> bool {
    let (mut reached, mut next) = (OrderedSet::from_iter([id]), 0);
    while let Some(body) = reached.get_index(next).map(|id| &bodies[id]) {
        let leaves = |op| matches!(op, Op::CallHost(_) | Op::Raw(Raw::CallTable));
        if body.instrs.iter().any(|instr| matches!(instr.code, Code::Run(op, ..) | Code::TailCall(op, _) if leaves(op)))
        {
            return true;
        }
        reached.extend(body.callees());
        next += 1;
    }
    false
}

fn rehouse(body: &mut Body, homes: &[Option<GlobalId>]) {
    for instr in std::mem::take(&mut body.instrs) {
        let variable = instr.code.variable().map(|variable| body.variables[variable as usize]);
        let Some((global, ty)) = variable.and_then(|it| Some((homes[it.slot as usize]?, it.ty))) else {
            body.instrs.push(instr);
            continue;
        };
        if instr.code.written().is_some() {
            body.instrs.push(instr.with(Code::Run(Op::StoreGlobal(global), 1, Ty::Void)));
        }
        if !matches!(instr.code, Code::Set(_)) {
            body.instrs.push(instr.with(Code::Run(Op::LoadGlobal(global), 0, ty)));
        }
    }
}
