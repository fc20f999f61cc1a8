//! Merges functions that differ only in constants, which become parameters. Specialization leaves many such clones.

use crate::code::{Bodies, Body, Code, Instr};
use jz_ir::{Const, FuncId, Op, OrderedMap};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

/// Callers become alike once their callees are merged.
const MAX_ROUNDS: usize = 4;
const MAX_ADDED_PARAMS: usize = 6;

/// The function to call instead, and the arguments to add.
type Redirections = FxHashMap<FuncId, (FuncId, Vec<Const>)>;

pub fn merge(bodies: &mut Bodies, is_for_size: bool) {
    for _ in 0..MAX_ROUNDS {
        let mut lengths = FxHashMap::<usize, u32>::default();
        bodies.values().for_each(|body| *lengths.entry(body.instrs.len()).or_default() += 1);
        let mut calls = FxHashMap::<FuncId, u32>::default();
        bodies.values().flat_map(Body::callees).for_each(|callee| *calls.entry(callee).or_default() += 1);
        let mut classes = OrderedMap::<u64, Vec<FuncId>>::default();
        for (&id, body) in bodies.iter().filter(|(_, body)| !body.is_pinned && lengths[&body.instrs.len()] > 1) {
            let mut hasher = FxHasher::default();
            let is_loose = (is_for_size || body.is_cold) && !body.is_recursive;
            body.instrs.iter().for_each(|instr| outline_of(instr.code, is_loose).hash(&mut hasher));
            classes.entry(hasher.finish()).or_default().push(id);
        }
        let mut redirections = Redirections::default();
        for mut class in classes.into_values().filter(|class| class.len() > 1) {
            while let Some(&first) = class.first() {
                let is_loose = (is_for_size || bodies[&first].is_cold) && !bodies[&first].is_recursive;
                let alike: Vec<_> =
                    class.extract_if(.., |id| are_alike(&bodies[&first], &bodies[&*id], is_loose)).collect();
                merge_class(bodies, &alike, &calls, &mut redirections);
            }
        }
        if redirections.is_empty() {
            return;
        }
        bodies.retain(|id, _| redirections.get(id).is_none_or(|(target, _)| target == id));
        bodies.values_mut().for_each(|body| redirect(body, &redirections));
    }
}

/// The instruction, without its value if it is a constant and those may differ.
fn outline_of(code: Code, is_loose: bool) -> Code {
    match code {
        Code::Const(constant) if is_loose => Code::Const(jz_ir::ssa::unassigned(constant.ty())),
        _ => code,
    }
}

fn are_alike(a: &Body, b: &Body, is_loose: bool) -> bool {
    let frame = |body: &'_ Body| (body.is_recursive, body.is_cold, body.origin, body.instrs.len());
    frame(a) == frame(b)
        && (&a.params, a.result, &a.tables) == (&b.params, b.result, &b.tables)
        && a.variables.iter().map(|it| it.ty).eq(b.variables.iter().map(|it| it.ty))
        && a.instrs.iter().zip(&b.instrs).all(|(x, y)| outline_of(x.code, is_loose) == outline_of(y.code, is_loose))
}

fn merge_class(bodies: &mut Bodies, class: &[FuncId], calls: &FxHashMap<FuncId, u32>, redirections: &mut Redirections) {
    let &[first, _, ..] = class else { return };
    // For each parameter, the constant of each member, and the places that have those.
    let mut columns = OrderedMap::<Vec<Const>, Vec<usize>>::default();
    for (at, instr) in bodies[&first].instrs.iter().enumerate().filter(|(_, it)| matches!(it.code, Code::Const(_))) {
        let codes = || class.iter().map(|id| bodies[id].instrs[at].code);
        if codes().any(|code| code != instr.code) {
            let constant = |code| if let Code::Const(constant) = code { Some(constant) } else { None };
            columns.entry(codes().filter_map(constant).collect()).or_default().push(at);
        }
    }
    let size: u32 = bodies[&first].instrs.iter().map(|instr| instr.code.bytes()).sum();
    let passed = |(member, id): (usize, &FuncId)| {
        calls.get(id).unwrap_or(&0) * columns.keys().map(|column| Code::Const(column[member]).bytes()).sum::<u32>()
    };
    let cost = class.iter().enumerate().map(passed).sum::<u32>();
    if columns.len() > MAX_ADDED_PARAMS || cost > size * (class.len() as u32 - 1) {
        return;
    }
    let body = &mut bodies[&first];
    for (column, places) in &columns {
        let param = body.add_variable(column[0].ty());
        body.params.push(param);
        places.iter().for_each(|&at| body.instrs[at].code = Code::Get(param));
    }
    for (member, &id) in class.iter().enumerate() {
        redirections.insert(id, (first, columns.keys().map(|column| column[member]).collect()));
    }
}

fn redirect(body: &mut Body, redirections: &Redirections) {
    if !body.callees().any(|callee| redirections.contains_key(&callee)) {
        return;
    }
    for instr in std::mem::take(&mut body.instrs) {
        let Some((target, constants)) = instr.code.callee().and_then(|callee| redirections.get(&callee)) else {
            body.instrs.push(instr);
            continue;
        };
        body.instrs.extend(constants.iter().map(|&constant| instr.with(Code::Const(constant))));
        let (op, operands) = (Op::Call(*target), (instr.code.effect().0 as usize + constants.len()) as u16);
        let code = match instr.code {
            Code::Run(_, _, ty) => Code::Run(op, operands, ty),
            _ => Code::TailCall(op, operands),
        };
        body.instrs.push(Instr { code, ..instr });
    }
}
