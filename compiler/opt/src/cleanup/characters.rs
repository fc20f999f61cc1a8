//! Lets `text[i] === 'x'` compare code units also where the character reaches the test through block parameters.

use crate::Context;
use crate::edit::{Sources, constant, edge_mut, homes, incoming_edges};
use crate::makers::Maker;
use jz_ir::cfg::Cfg;
use jz_ir::ssa::Replacements;
use jz_ir::{Const, Datum, Field, Function, Op, OrderedMap, OrderedSet, Ty, Value};

/// The most parameters that one character is followed through.
const MAX_WEB: usize = 32;

#[derive(Clone, Copy)]
enum Character {
    Of(Value),
    /// A length of 0 or 1, and the unit.
    Constant(i32, i32),
}

fn character(function: &Function, cx: &Context, value: Value) -> Option<Character> {
    let inst = &function.values[value];
    match inst.op {
        Op::Const(Const::Datum(Datum::String(string))) => match *cx.module.program.heap.strings.get(string) {
            [] => Some(Character::Constant(0, 0)),
            [unit] => Some(Character::Constant(1, unit.into())),
            _ => None,
        },
        // Nothing uses the length or the units of these.
        Op::Const(Const::Datum(Datum::Undefined | Datum::Null)) => Some(Character::Constant(1, 0)),
        op => (cx.effects.maker(op) == Some(Maker::CharString)).then(|| Character::Of(inst.args[0])),
    }
}

/// Gives each parameter that only receives such strings two more, for the length and the unit, and reads those.
pub fn run(function: &mut Function, cx: &Context, cfg: &Cfg) -> bool {
    let loads = function.insts().filter(|(_, inst)| {
        matches!(inst.op, Op::Load(Field::StringLength) | Op::CharCode)
            && function.values[inst.args[0]].op == Op::Param
            && !function.params().contains(&inst.args[0])
    });
    let mut reads = Vec::new();
    loads.for_each(|(value, inst)| reads.push((value, inst.args[0], usize::from(inst.op == Op::CharCode))));
    if reads.is_empty() {
        return false;
    }
    let sources = Sources::new(function, cfg);
    let mut chosen = OrderedSet::default();
    for &(_, param, _) in &reads {
        if !chosen.contains(&param) {
            chosen.extend(web(function, cx, &sources, param).into_iter().flatten());
        }
    }
    if chosen.is_empty() {
        return false;
    }
    let (homes, incoming) = (homes(function, cfg), incoming_edges(function, cfg));
    let parts = chosen.iter().map(|&param| (param, [(); 2].map(|()| function.add_param(homes[param], Ty::I32))));
    let parts: OrderedMap<_, _> = parts.collect();
    for &param in &chosen {
        for (&arg, &at) in sources.of(param).iter().zip(&incoming[homes[param]]) {
            let found = character(function, cx, arg);
            let mut integer = |value| constant(function, Const::I32(value), Ty::I32);
            let passed = match found {
                Some(Character::Of(unit)) => [integer(1), unit],
                Some(Character::Constant(length, unit)) => [length, unit].map(integer),
                None => parts[&arg],
            };
            edge_mut(function, at).args.extend(passed);
        }
    }
    let mut replacements = Replacements::default();
    for (read, param, part) in reads {
        parts.get(&param).inspect(|parts| replacements.insert(read, parts[part]));
    }
    replacements.apply(function);
    true
}

/// The parameter and those that feed it, if they receive nothing else but characters.
fn web(function: &Function, cx: &Context, sources: &Sources, param: Value) -> Option<OrderedSet<Value>> {
    let (mut web, mut next) = (OrderedSet::from_iter([param]), 0);
    while let Some(&member) = web.get_index(next) {
        web.extend(sources.of(member).iter().filter(|&&arg| character(function, cx, arg).is_none()));
        if sources.of(member).is_empty() || web.len() > MAX_WEB {
            return None;
        }
        next += 1;
    }
    Some(web)
}
