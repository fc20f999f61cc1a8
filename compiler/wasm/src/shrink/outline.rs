//! Moves stretches of code that recur into functions of their own, the most profitable first.
//!
//! A stretch takes its operands, the variables that it reads and the constants that differ as parameters. It returns
//! what it leaves on the stack, and the variables that it writes for other code.

use super::repeats::{Aim, Repeat, Text};
use super::tidy::tidy;
use crate::code::{Bodies, Body, Code, Instr};
use jz_ir::{FuncId, Op, OrderedMap, Origin, Pos, Ty};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Returns whether it found anything.
pub fn outline(bodies: &mut Bodies, is_for_size: bool, fresh_id: &mut impl FnMut() -> FuncId) -> bool {
    let (mut text, mut spans) = (Text::default(), Vec::new());
    for (index, is_repeated) in repeated(bodies).into_iter().enumerate() {
        let aims = aims(&bodies[index], is_repeated, is_for_size);
        if aims.iter().any(|&aim| aim != Aim::Speed) {
            spans.push((index, text.places.len() as u32));
            text.add(bodies, index, &aims);
        }
    }
    let mut repeats = Vec::new();
    text.repeats(false, &mut repeats);
    if is_for_size {
        text.repeats(true, &mut repeats);
    }

    let mut queue: BinaryHeap<_> = repeats.iter().enumerate().map(|(index, it)| (it.gain, Reverse(index))).collect();
    let mut is_taken = vec![false; text.places.len()];
    let mut calls = OrderedMap::<u32, (u32, Vec<Instr>)>::default();
    while let Some((gain, Reverse(index))) = queue.pop() {
        let Repeat { stretch, starts, outputs, .. } = &repeats[index];
        let span = |start: u32| start as usize..(start + stretch.length) as usize;
        let is_free = |&start: &u32| {
            !is_taken[span(start)].contains(&true) && !shares_slot(&text, bodies, &repeats[index], start)
        };
        let free: Vec<_> = starts.iter().copied().filter(is_free).collect();
        let Some(repeat) = text.price_with(stretch, &free, *outputs) else { continue };
        if repeat.gain < gain {
            queue.push((repeat.gain, Reverse(index)));
            repeats[index] = repeat;
            continue;
        }
        let (id, body) = (fresh_id(), function(&text, bodies, &repeat));
        for &start in &repeat.starts {
            is_taken[span(start)].fill(true);
            calls.insert(start, (stretch.length, call(&text, &repeat, start, id, &body)));
        }
        bodies.insert(id, body);
    }

    for (index, start) in spans {
        let (body, mut at) = (&mut bodies[index], start);
        let end = start + body.instrs.len() as u32;
        if !is_taken[start as usize..end as usize].contains(&true) {
            continue;
        }
        body.instrs.clear();
        while at < end {
            if is_taken[at as usize] {
                body.instrs.extend(&calls[&at].1);
                at += calls[&at].0;
            } else {
                body.instrs.push(text.places[at as usize].instr);
                at += 1;
            }
        }
        tidy(body, is_for_size);
    }
    !calls.is_empty()
}

/// Whether each instruction is in a loop.
fn in_loops(body: &Body) -> impl Iterator<Item = bool> + '_ {
    let (mut nesting, mut outermost) = (0, None);
    body.instrs.iter().map(move |instr| {
        if let Code::Loop(_) = instr.code {
            outermost.get_or_insert(nesting);
        }
        let is_inside = outermost.is_some();
        nesting += instr.code.nesting();
        outermost.take_if(|outermost| *outermost == nesting);
        is_inside
    })
}

/// Whether each function may run many times for one call of an export. So may an export that has no loop under it.
fn repeated(bodies: &Bodies) -> Vec<bool> {
    let index = |id: FuncId| bodies.get_index_of(&id).expect("callees ship");
    let mut pending = Vec::new();
    let mut callers = vec![Vec::new(); bodies.len()];
    let mut looping = Vec::new();
    for (at, body) in bodies.values().enumerate() {
        pending.extend((body.is_recursive || body.is_entry).then_some(at));
        for (instr, is_in_loop) in body.instrs.iter().zip(in_loops(body)).filter(|(instr, _)| !instr.is_cold) {
            pending.extend(instr.code.callee().filter(|_| is_in_loop).map(index));
            instr.code.callee().into_iter().for_each(|callee| callers[index(callee)].push(at));
            looping.extend((matches!(instr.code, Code::Loop(_)) && body.origin == Origin::User).then_some(at));
        }
    }
    let mut has_loop = vec![false; bodies.len()];
    while let Some(at) = looping.pop() {
        if !std::mem::replace(&mut has_loop[at], true) {
            looping.extend(&callers[at]);
        }
    }
    pending.extend((0..bodies.len()).filter(|&at| bodies[at].is_pinned && !has_loop[at]));
    let mut is_repeated = vec![false; bodies.len()];
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut is_repeated[at], true) {
            pending
                .extend(bodies[at].instrs.iter().filter(|it| !it.is_cold).filter_map(|it| it.code.callee()).map(index));
        }
    }
    is_repeated
}

fn aims(body: &Body, is_repeated: bool, is_for_size: bool) -> Vec<Aim> {
    let aim = |(instr, is_in_loop): (&Instr, bool)| match () {
        // A cold track does run, if a guess is wrong.
        _ if body.is_cold && is_in_loop => Aim::Balance,
        // Even a call that is never made costs a loop registers.
        _ if instr.is_cold && (is_for_size || !is_in_loop) => Aim::Size,
        _ if !is_in_loop && !is_repeated && (is_for_size || body.origin != Origin::Core) => Aim::Size,
        _ if is_for_size => Aim::Balance,
        _ => Aim::Speed,
    };
    body.instrs.iter().zip(in_loops(body)).map(aim).collect()
}

fn variable_at(text: &Text, repeat: &Repeat, start: u32, index: usize) -> u32 {
    text.code(start + repeat.stretch.variables[index].offset).variable().expect("an access")
}

fn bits(mask: u64) -> impl DoubleEndedIterator<Item = usize> {
    (0..64 - mask.leading_zeros() as usize).filter(move |bit| mask >> bit & 1 != 0)
}

/// Of two outputs in one slot, only one can be live, and the text does not tell which.
fn shares_slot(text: &Text, bodies: &Bodies, repeat: &Repeat, start: u32) -> bool {
    let variables = &bodies[text.places[start as usize].body as usize].variables;
    let slot = |index| variables[variable_at(text, repeat, start, index) as usize].slot;
    let outputs = text.outputs(&repeat.stretch, start).into();
    bits(outputs).any(|a| bits(outputs).any(|b| a < b && slot(a) == slot(b)))
}

fn function(text: &Text, bodies: &Bodies, repeat: &Repeat) -> Body {
    let (start, stretch) = (repeat.starts[0], &repeat.stretch);
    let source = &bodies[text.places[start as usize].body as usize];
    let is_cold = repeat.starts.iter().all(|&start| text.places[start as usize].instr.is_cold);
    let instr = |code| Instr { code, pos: Pos::NONE, hint: None, is_cold };
    let mut body =
        Body { name: "shared code".into(), origin: Origin::Core, is_outlined: true, is_cold, ..Body::default() };
    let originals: Vec<_> = (0..stretch.variables.len()).map(|index| variable_at(text, repeat, start, index)).collect();
    originals.iter().for_each(|&original| _ = body.add_variable(source.variables[original as usize].ty));
    let rename = |variable| originals.iter().position(|&it| it == variable).expect("a listed variable") as u32;

    let mut offsets = 0..stretch.length;
    match text.code(start).renamed(rename) {
        // The operand arrives in the variable that it was about to be put in.
        first @ (Code::Set(variable) | Code::Tee(variable)) if stretch.taken == 1 => {
            body.params.push(variable);
            body.instrs.extend((first == Code::Tee(variable)).then_some(instr(Code::Get(variable))));
            offsets.next();
        }
        _ => {
            body.params = text.stack_types(start, stretch.taken).into_iter().map(|ty| body.add_variable(ty)).collect();
            body.instrs.extend(body.params.iter().map(|&param| instr(Code::Get(param))));
        }
    }
    body.params.extend(stretch.inputs(repeat.outputs).map(|index| index as u32));
    for offset in offsets {
        let mut code = text.code(start + offset).renamed(rename);
        if repeat.differing >> offset & 1 != 0 {
            let param = body.add_variable(body.result_of(code));
            body.params.push(param);
            code = Code::Get(param);
        }
        body.instrs.push(instr(code));
    }
    body.results = text.stack_types(start + stretch.length, stretch.left);
    for output in bits(repeat.outputs.into()) {
        body.instrs.push(instr(Code::Get(output as u32)));
        body.results.push(body.variables[output].ty);
    }
    tidy(&mut body, true);
    body
}

fn call(text: &Text, repeat: &Repeat, start: u32, id: FuncId, callee: &Body) -> Vec<Instr> {
    let variable = |index| variable_at(text, repeat, start, index);
    let mut codes: Vec<_> = repeat.stretch.inputs(repeat.outputs).map(|index| Code::Get(variable(index))).collect();
    codes.extend(bits(repeat.differing).map(|offset| text.code(start + offset as u32)));
    codes.push(Code::Run(
        Op::Call(id),
        callee.params.len() as u16,
        callee.results.first().copied().unwrap_or(Ty::Void),
    ));
    codes.extend(callee.results.iter().skip(1).map(|&ty| Code::Also(ty)));
    let wanted = text.outputs(&repeat.stretch, start);
    codes.extend(bits(repeat.outputs.into()).rev().map(|index| match wanted >> index & 1 {
        0 => Code::Drop(callee.variables[index].ty),
        _ => Code::Set(variable(index)),
    }));
    // A stack trace shows the call, so that takes the place of the stretch's own call, if it has one.
    let places = &text.places[start as usize..][..repeat.stretch.length as usize];
    let placed = || places.iter().map(|place| place.instr).filter(|instr| instr.pos != Pos::NONE);
    let place = placed().find(|instr| instr.code.callee().is_some()).or(placed().next()).unwrap_or(places[0].instr);
    codes.into_iter().map(|code| Instr { is_cold: places[0].instr.is_cold, ..place.with(code) }).collect()
}
