//! Moves stretches of code that recur into functions of their own, the most profitable first.
//!
//! A stretch takes its operands, the variables that it reads and the constants that differ as parameters. It returns
//! what it leaves on the stack, or the one variable that it writes for other code.

use super::repeats::{Repeat, Text};
use super::tidy::tidy;
use crate::code::{Aim, Bodies, Body, Code, Instr};
use jz_ir::{FuncId, Op, OrderedMap, Origin, Pos, Ty};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const MAX_DILUTION: usize = 8;

/// Returns whether it found anything.
pub fn outline(bodies: &mut Bodies, is_for_size: bool, fresh_id: &mut impl FnMut() -> FuncId) -> bool {
    let (mut text, mut spans) = (Text::default(), Vec::new());
    // A large function with little to move is not worth reading.
    let is_open = |body: &Body| {
        body.instrs.iter().filter(|instr| instr.aim != Aim::Speed).count() * MAX_DILUTION > body.instrs.len()
    };
    let open: Vec<_> = (0..bodies.len()).filter(|&index| is_open(&bodies[index])).collect();
    text.places.reserve_exact(open.iter().map(|&index| bodies[index].instrs.len() + 1).sum());
    for index in open {
        spans.push((index, text.places.len() as u32));
        text.add(bodies, index);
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
        let is_free = |&start: &u32| !is_taken[span(start)].contains(&true);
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

/// What becomes of the aim of code once it has been outlined.
fn spent(aim: Aim) -> Aim {
    if aim == Aim::Size { aim } else { Aim::Speed }
}

fn variable_at(text: &Text, repeat: &Repeat, start: u32, index: usize) -> u32 {
    text.code(start + repeat.stretch.variables[index].offset).variable().expect("an access")
}

fn bits(mask: u64) -> impl Iterator<Item = usize> {
    (0..64 - mask.leading_zeros() as usize).filter(move |bit| mask >> bit & 1 != 0)
}

fn function(text: &Text, bodies: &Bodies, repeat: &Repeat) -> Body {
    let (start, stretch) = (repeat.starts[0], &repeat.stretch);
    let source = &bodies[text.places[start as usize].body as usize];
    let is_cold = repeat.starts.iter().all(|&start| text.places[start as usize].instr.is_cold);
    let aims = repeat.starts.iter().map(|&start| text.places[start as usize].instr.aim);
    let aim = spent(aims.min().expect("a repeat has places"));
    let instr = |code| Instr { code, pos: Pos::NONE, hint: None, is_cold, aim };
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
    body.result = text.stack_types(start + stretch.length, stretch.left).pop();
    for output in bits(repeat.outputs.into()) {
        body.instrs.push(instr(Code::Get(output as u32)));
        body.result = Some(body.variables[output].ty);
    }
    tidy(&mut body, true);
    body
}

fn call(text: &Text, repeat: &Repeat, start: u32, id: FuncId, callee: &Body) -> Vec<Instr> {
    let variable = |index| variable_at(text, repeat, start, index);
    let mut codes: Vec<_> = repeat.stretch.inputs(repeat.outputs).map(|index| Code::Get(variable(index))).collect();
    codes.extend(bits(repeat.differing).map(|offset| text.code(start + offset as u32)));
    codes.push(Code::Run(Op::Call(id), callee.params.len() as u16, callee.result.unwrap_or(Ty::Void)));
    let wanted = text.outputs(&repeat.stretch, start);
    codes.extend(bits(repeat.outputs.into()).map(|index| match wanted >> index & 1 {
        0 => Code::Drop(callee.variables[index].ty),
        _ => Code::Set(variable(index)),
    }));
    // A stack trace shows the call, so that takes the place of the stretch's own call, if it has one.
    let places = &text.places[start as usize..][..repeat.stretch.length as usize];
    let placed = || places.iter().map(|place| place.instr).filter(|instr| instr.pos != Pos::NONE);
    let place = placed().find(|instr| instr.code.callee().is_some()).or(placed().next()).unwrap_or(places[0].instr);
    codes
        .into_iter()
        .map(|code| Instr { is_cold: places[0].instr.is_cold, aim: spent(places[0].instr.aim), ..place.with(code) })
        .collect()
}
