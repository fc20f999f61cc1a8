//! Names the long constants that recur: by a global if many functions use one, and otherwise by a local. Locals start
//! as zero, so that needs no code at all. This comes last, as it reads variables that nothing has written.

use crate::code::{Bodies, Body, Code, Instr, SHORT_INDICES, literal_bytes};
use jz_ir::{Const, OrderedMap, OrderedSet, ssa};

/// Other globals should keep their short indices.
const MAX_GLOBALS: usize = 48;
/// An instruction with a short index.
const ACCESS_BYTES: u32 = 2;

/// Returns the constants that need a global.
pub fn pool(bodies: &mut Bodies, is_for_size: bool) -> OrderedSet<Const> {
    // An engine sees through a local but loads a global, and it has much to gain from knowing an `i32`.
    let may_load = |instr: &Instr| (is_for_size || instr.is_cold) && !matches!(instr.code, Code::Const(Const::I32(_)));
    let mut gains = OrderedMap::<Const, i32>::default();
    for body in bodies.values() {
        for (constant, count) in count_long(body.instrs.iter().filter(|instr| may_load(instr))) {
            let cost = if has_room(body) { cost_in_local(constant, count) } else { u32::MAX };
            let cost = cost.min(count * Code::Const(constant).bytes());
            // A global has a type, a flag and an `end`.
            *gains.entry(constant).or_insert(-(literal_bytes(constant) as i32) - 3) +=
                (cost - count * ACCESS_BYTES) as i32;
        }
    }
    gains.retain(|_, gain| *gain > 0);
    gains.sort_by_key(|_, gain| std::cmp::Reverse(*gain));
    let pooled: OrderedSet<_> = gains.into_keys().take(MAX_GLOBALS).collect();
    for body in bodies.values_mut() {
        drop_zeroing(body);
        for instr in body.instrs.iter_mut().filter(|instr| may_load(instr)) {
            if let Code::Const(constant) = instr.code
                && pooled.contains(&constant)
            {
                instr.code = Code::Pooled(constant);
            }
        }
        use_locals(body);
    }
    pooled
}

/// Another local would have a short index, and would not make a recursion deeper.
fn has_room(body: &Body) -> bool {
    !body.is_recursive && (body.slots as usize) < SHORT_INDICES
}

fn is_zero(constant: Const) -> bool {
    constant == ssa::unassigned(constant.ty())
}

fn count_long<'a>(instrs: impl Iterator<Item = &'a Instr>) -> OrderedMap<Const, u32> {
    let mut counts = OrderedMap::default();
    for instr in instrs {
        if let Code::Const(constant) = instr.code
            && instr.code.bytes() > ACCESS_BYTES
        {
            *counts.entry(constant).or_default() += 1;
        }
    }
    counts
}

fn cost_in_local(constant: Const, count: u32) -> u32 {
    count * ACCESS_BYTES + if is_zero(constant) { 0 } else { Code::Const(constant).bytes() + ACCESS_BYTES }
}

/// A variable that starts as zero outside any loop takes a local that nothing else has written.
fn drop_zeroing(body: &mut Body) {
    let mut is_seen = vec![false; body.variables.len()];
    body.params.iter().for_each(|&param| is_seen[param as usize] = true);
    let (mut loops, mut open, mut kept) = (0, Vec::new(), 0);
    for at in 0..body.instrs.len() {
        let instr = body.instrs[at];
        match instr.code {
            Code::Block(_) | Code::Loop(_) | Code::If(_) => {
                open.push(loops);
                loops += u32::from(matches!(instr.code, Code::Loop(_)));
            }
            Code::End(_) => loops = open.pop().expect("an open construct"),
            _ => {}
        }
        let first = instr.code.variable().filter(|&it| !std::mem::replace(&mut is_seen[it as usize], true));
        if let Some(variable) = first.filter(|_| loops == 0 && has_room(body) && instr.code.written().is_some())
            && matches!(body.instrs[..kept], [.., Instr { code: Code::Const(constant), .. }] if is_zero(constant))
        {
            body.variables[variable as usize].slot = body.slots;
            body.slots += 1;
            kept -= usize::from(instr.code == Code::Set(variable));
            continue;
        }
        body.instrs[kept] = instr;
        kept += 1;
    }
    body.instrs.truncate(kept);
}

fn use_locals(body: &mut Body) {
    let mut locals = OrderedMap::default();
    for (constant, count) in count_long(body.instrs.iter()) {
        let (cost, spelled) = (cost_in_local(constant, count), count * Code::Const(constant).bytes());
        if has_room(body) && cost + 1 < spelled {
            locals.insert(constant, body.add_variable(constant.ty()));
        }
    }
    let Some(&first) = body.instrs.first().filter(|_| !locals.is_empty()) else { return };
    let mut prologue = Vec::new();
    let mut is_set: Vec<_> = locals.keys().map(|&constant| is_zero(constant)).collect();
    let mut nesting = 0;
    for instr in std::mem::take(&mut body.instrs) {
        nesting += instr.code.nesting();
        let found = if let Code::Const(constant) = instr.code { locals.get_full(&constant) } else { None };
        match found {
            None => body.instrs.push(instr),
            Some((index, _, &local)) if std::mem::replace(&mut is_set[index], true) => {
                body.instrs.push(instr.with(Code::Get(local)));
            }
            // What is in no construct runs before all that follows it.
            Some((_, _, &local)) if nesting == 0 => body.instrs.extend([instr, instr.with(Code::Tee(local))]),
            Some((_, _, &local)) => {
                prologue.extend([first.with(instr.code), first.with(Code::Set(local))]);
                body.instrs.push(instr.with(Code::Get(local)));
            }
        }
    }
    body.instrs.splice(0..0, prologue);
}
