//! Moves conversions across block parameters, so that they meet their inverses.

use crate::edit::{
    Sources, append_before_check, constant, edge, edge_mut, homes, incoming_edges, prepend, value_table,
};
use jz_ir::cfg::Cfg;
use jz_ir::loops::Loops;
use jz_ir::ssa::Replacements;
use jz_ir::{Const, Function, Inst, Op, OrderedMap, OrderedSet, Pos, Prim, Terminator, Value};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::hash_map::Entry;

/// Conversions that lose nothing, each with one that undoes it on a constant.
const WRAPPERS: [(Prim, Prim); 6] = [
    (Prim::BoxF64, Prim::UnboxF64),
    (Prim::BoxRef, Prim::UnboxRef),
    (Prim::RefFromBool, Prim::RefIsTruthy),
    (Prim::F64ConvertI32S, Prim::ToInt32),
    (Prim::F64ConvertI32U, Prim::ToInt32),
    (Prim::F64PromoteF32, Prim::F32DemoteF64),
];

/// The most parameters that one conversion is moved across.
const MAX_WEB: usize = 32;

enum Inner {
    Value(Value),
    Constant(Const),
}

/// What `wrapper` would have to be applied to, to give `value`.
fn inner(function: &Function, value: Value, (wrapper, inverse): (Prim, Prim)) -> Option<Inner> {
    let inst = &function.values[value];
    match inst.op {
        Op::Prim(prim) if prim == wrapper || (prim, wrapper) == (Prim::BoxQuiet, Prim::BoxF64) => {
            Some(Inner::Value(inst.args[0]))
        }
        Op::Const(outer) => {
            inverse.fold(&[outer]).filter(|&it| wrapper.fold(&[it]) == Some(outer)).map(Inner::Constant)
        }
        _ => None,
    }
}

pub fn simplify(function: &mut Function, cfg: &Cfg) -> bool {
    if cfg.order[1..].iter().all(|&block| function.blocks[block].params.is_empty()) {
        return false;
    }
    let sources = Sources::new(function, cfg);
    merge_congruent(function, cfg, &sources) || unwrap(function, cfg, sources)
}

/// Where every argument of a parameter is wrapped alike, passes what is inside and wraps the parameter instead.
fn unwrap(function: &mut Function, cfg: &Cfg, mut sources: Sources) -> bool {
    let mut changed = false;
    for wrapper in WRAPPERS {
        let params = cfg.order[1..].iter().flat_map(|&block| &function.blocks[block].params);
        let params: Vec<_> = params.copied().filter(|&param| function.ty(param) == wrapper.0.result()).collect();
        let chosen = wrapped_params(function, &sources, params, wrapper);
        if !chosen.is_empty() {
            pass_inner_values(function, cfg, &chosen, wrapper);
            (changed, sources) = (true, Sources::new(function, cfg));
        }
    }
    changed
}

/// The largest subset of `params` that only receive wrapped values and each other.
fn wrapped_params(function: &Function, sources: &Sources, params: Vec<Value>, wrapper: (Prim, Prim)) -> Vec<Value> {
    let is_plausible = |&arg: &Value| !sources.of(arg).is_empty() || inner(function, arg, wrapper).is_some();
    let (mut chosen, mut rejected): (Vec<_>, Vec<_>) =
        params.into_iter().partition(|&param| sources.of(param).iter().all(is_plausible));
    if chosen.is_empty() {
        return chosen;
    }
    let mut receivers = OrderedMap::<Value, Vec<Value>>::default();
    for &param in &chosen {
        sources.of(param).iter().for_each(|&arg| receivers.entry(arg).or_default().push(param));
    }
    let mut is_rejected = value_table::<bool>(function);
    while let Some(param) = rejected.pop() {
        is_rejected[param] = true;
        rejected.extend(receivers.swap_remove(&param).unwrap_or_default());
    }
    chosen.retain(|&param| !is_rejected[param]);
    chosen
}

fn pass_inner_values(function: &mut Function, cfg: &Cfg, chosen: &[Value], wrapper: (Prim, Prim)) {
    let ty = wrapper.0.operands()[0];
    let mut new_params = value_table::<Option<Value>>(function);
    chosen.iter().for_each(|&old| new_params[old] = Some(function.make(Op::Param, &[], ty, Pos::NONE)));
    let incoming = incoming_edges(function, cfg);
    for &block in &cfg.order[1..] {
        for index in 0..function.blocks[block].params.len() {
            let old = function.blocks[block].params[index];
            let Some(new) = new_params[old] else { continue };
            for &at in &incoming[block] {
                let arg = edge(function, at).args[index];
                edge_mut(function, at).args[index] =
                    new_params[arg].unwrap_or_else(|| match inner(function, arg, wrapper) {
                        Some(Inner::Value(value)) => value,
                        Some(Inner::Constant(value)) => constant(function, value, ty),
                        None => unreachable!("every argument is wrapped"),
                    });
            }
            function.blocks[block].params[index] = new;
            let inst = &mut function.values[old];
            (inst.op, inst.args) = (Op::Prim(wrapper.0), [new][..].into());
            prepend(function, block, old);
        }
    }
}

/// Merges parameters of one block that always receive the same values.
fn merge_congruent(function: &mut Function, cfg: &Cfg, sources: &Sources) -> bool {
    const MAX_ROUNDS: usize = 24;
    let lists = cfg.order[1..].iter().map(|&block| &function.blocks[block].params).filter(|params| params.len() > 1);
    let lists: Vec<_> = lists.collect();
    // Parameters of one block and type start as equal and are split apart, which sees through nested loops.
    let mut leaders = FxHashMap::<Value, Value>::default();
    let is_settled = (0..MAX_ROUNDS).any(|round| {
        let mut is_settled = round > 0;
        for params in &lists {
            let mut seen = FxHashMap::default();
            let leader = |value: Value| leaders.get(&value).copied().unwrap_or(value);
            let split = |&param: &Value| {
                let args = sources.of(param).iter().filter(|_| round > 0).map(|&arg| leader(arg));
                let key = (function.ty(param), leaders.get(&param).copied(), args.collect::<SmallVec<[_; 4]>>());
                (param, *seen.entry(key).or_insert(param))
            };
            for (param, first) in params.iter().map(split).collect::<SmallVec<[_; 8]>>() {
                is_settled &= leaders.insert(param, first) == Some(first);
            }
        }
        is_settled
    });
    let changed = is_settled && leaders.iter().any(|(param, first)| param != first);
    if changed {
        function.map_uses(|value| leaders.get(&value).copied().unwrap_or(value));
    }
    changed
}

/// Whether a rule removes `conversion` of the value.
fn cancels(function: &Function, conversion: Prim, value: Value) -> bool {
    use Prim::*;
    matches!(
        (conversion, function.values[value].op),
        (_, Op::Const(_))
            | (UnboxF64 | NumberOrNan | IsNumber | IsHole, Op::Prim(BoxF64 | BoxQuiet | BoxRef))
            | (ToInt32 | WrapInteger, Op::Prim(F64ConvertI32S | F64ConvertI32U))
    )
}

/// Where a loop converts a parameter, and that cancels with all that the loop passes to it, converts before the loop.
pub fn convert_early(function: &mut Function, cfg: &Cfg) -> bool {
    use Prim::*;
    let is_candidate = |inst: &Inst| {
        matches!(inst.op, Op::Prim(UnboxF64 | NumberOrNan | IsNumber | IsHole | ToInt32 | WrapInteger))
            && function.values[inst.args[0]].op == Op::Param
            && !function.params().contains(&inst.args[0])
    };
    let mut candidates = Vec::new();
    function.insts().filter(|(_, inst)| is_candidate(inst)).for_each(|(value, _)| candidates.push(value));
    if candidates.is_empty() {
        return false;
    }
    let loops = Loops::of(cfg);
    let (sources, homes, incoming) = (Sources::new(function, cfg), homes(function, cfg), incoming_edges(function, cfg));
    let mut converted = OrderedMap::<(Prim, Value), Value>::default();
    let mut replacements = Replacements::default();
    let mut verdicts = FxHashMap::<_, Option<Value>>::default();
    for inst in candidates {
        let (Op::Prim(conversion), param) = (function.values[inst].op, function.values[inst].args[0]) else { continue };
        // A parameter of a large `switch` has as many arguments as conversions, so each question is asked once.
        let verdict = verdicts.entry((conversion, param, loops.depth(homes[inst])));
        if let Entry::Occupied(verdict) = verdict {
            verdict.get().iter().for_each(|&result| replacements.insert(inst, result));
            continue;
        }
        let verdict = verdict.or_insert(None);
        let depth = loops.depth(homes[param]);
        let mut web = OrderedSet::from_iter([param]);
        let (mut next, mut pays) = (0, true);
        while let Some(&member) = web.get_index(next).filter(|_| pays) {
            next += 1;
            for (&arg, &(from, _)) in sources.of(member).iter().zip(&incoming[homes[member]]) {
                if !sources.of(arg).is_empty() && loops.depth(homes[arg]) >= depth {
                    web.insert(arg);
                } else {
                    // The conversion may only remain on the way into a loop, and no more often than it runs now.
                    let is_rare = loops.depth(from) < depth && loops.depth(from) <= loops.depth(homes[inst]);
                    let is_checked = matches!(function.blocks[from].terminator, Terminator::Check(_));
                    pays &= !is_checked && (is_rare || cancels(function, conversion, arg));
                }
            }
            pays &= web.len() <= MAX_WEB;
        }
        if !pays {
            continue;
        }
        web.retain(|&member| !converted.contains_key(&(conversion, member)));
        let ty = conversion.result();
        converted.extend(web.iter().map(|&member| ((conversion, member), function.add_param(homes[member], ty))));
        for &member in &web {
            for (&arg, &at) in sources.of(member).iter().zip(&incoming[homes[member]]) {
                let passed = converted.get(&(conversion, arg)).copied().unwrap_or_else(|| {
                    let value = function.make(Op::Prim(conversion), &[arg], ty, Pos::NONE);
                    append_before_check(function, at.0, value);
                    value
                });
                edge_mut(function, at).args.push(passed);
            }
        }
        replacements.insert(inst, *verdict.insert(converted[&(conversion, param)]));
    }
    replacements.apply(function);
    !converted.is_empty()
}
