//! Turns guards into branches to exits, each of which calls the cold track and returns what that returns.
//!
//! The cold track is a function of its own, so that an engine compiles it only if it runs. It takes the number of the
//! place to resume at, then the values that are live there, by type. Guards with one checkpoint share one exit.

use super::checkpoints::{ColdTrack, Latest, Resumption, can_fail};
use crate::loops::edit::{Cursor, Redefinitions};
use crate::{Context, Effects};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{
    Block, Diagnostic, Edge, FuncId, Function, Heat, Op, OrderedMap, OrderedSet, Pos, Prim, Severity, Terminator, Ty,
    Value, Values, ssa,
};
use rustc_hash::FxHashMap;

const PASSED_TYPES: [Ty; 6] = [Ty::Ref, Ty::Any, Ty::I32, Ty::I64, Ty::F32, Ty::F64];

/// A guard has no one checkpoint, so the function is as it was before the split.
pub struct OneTrack;

/// Adds the cold track to the module and returns it, if any guard is left.
pub fn materialize(hot: &mut Function, cold: ColdTrack, cx: &mut Context) -> Result<Option<FuncId>, OneTrack> {
    let cfg = Cfg::new(hot);
    ssa::clear_unreachable(hot, &cfg);
    let is_needed = needed_by_hot_code(hot, &cfg, &cx.effects);
    let Some(exits) = branch_to_exits(hot, &cfg, &cx.effects) else {
        // Threading jumps can join paths with different checkpoints. The cold track is the whole function, so it serves.
        if cx.settings.why && hot.pos != Pos::NONE {
            let message = "this function has no fast track, because a check in it has no one place to fall back to";
            cx.diagnostics.push(Diagnostic::new(Severity::Remark, "one-track", hot.pos, hot.pos, message));
        }
        *hot = cold.function;
        return Err(OneTrack);
    };
    let id_of = |checkpoint: &Value| match hot.values[*checkpoint].op {
        Op::Checkpoint(id) => id as usize,
        _ => unreachable!("exits belong to checkpoints"),
    };
    let entries: Vec<_> = exits.keys().map(id_of).collect();
    let used: OrderedSet<usize> = entries.iter().copied().collect();
    if used.is_empty() {
        return Ok(None);
    }
    let resumptions: Vec<_> = used.iter().map(|&id| &cold.resumptions[id]).collect();
    let signature = Signature::new(&cold.function, &resumptions);
    let id = cx.module.program.functions.push(add_entries(cold.function, &resumptions, &signature));
    for ((&checkpoint, &exit), entry) in exits.iter().zip(entries) {
        let mut at = Cursor::new(hot, exit);
        let mut recomputed = Recomputed { is_needed: &is_needed, effects: &cx.effects, copies: FxHashMap::default() };
        let live = at.function.values[checkpoint].args.clone();
        let live: Values = live.iter().map(|&value| recomputed.get(&mut at, value, 0)).collect();
        let number = at.i32(used.get_index_of(&entry).expect("every exit's entry is used") as i32);
        let args = signature.arguments(&mut at, number, &live);
        let result = at.op(Op::Call(id), &args, at.function.result);
        hot.blocks[exit].terminator = Terminator::Return((hot.result != Ty::Void).then_some(result));
    }
    // What was recomputed must go now, or value numbering would take the exits back to it.
    let is_needed = needed_by_hot_code(hot, &Cfg::new(hot), &cx.effects);
    hot.blocks.values_mut().for_each(|data| data.insts.retain(|&value| is_needed[value]));
    Ok(Some(id))
}

/// The values that something other than a checkpoint depends on.
fn needed_by_hot_code(function: &Function, cfg: &Cfg, effects: &Effects) -> SecondaryMap<Value, bool> {
    let mut is_needed = SecondaryMap::new();
    for data in cfg.order.iter().rev().map(|&block| &function.blocks[block]) {
        data.terminator.uses().for_each(|value| is_needed[value] = true);
        for &value in data.insts.iter().rev() {
            let inst = &function.values[value];
            // A `Check` watches the last instruction.
            is_needed[value] |= matches!(data.terminator, Terminator::Check(_)) && data.insts.last() == Some(&value);
            is_needed[value] |=
                !inst.op.is_removable() && !effects.is_pure_call(inst.op) && !matches!(inst.op, Op::Checkpoint(_));
            if is_needed[value] {
                inst.args.iter().for_each(|&arg| is_needed[arg] = true);
            }
        }
    }
    is_needed
}

/// Computes in an exit what only exits need, and conversions, which would take a second register.
struct Recomputed<'a> {
    is_needed: &'a SecondaryMap<Value, bool>,
    effects: &'a Effects,
    copies: FxHashMap<Value, Value>,
}

impl Recomputed<'_> {
    fn get(&mut self, at: &mut Cursor, value: Value, depth: u32) -> Value {
        const DEEPEST: u32 = 6;
        let inst = &at.function.values[value];
        let is_conversion = matches!(inst.op, Op::Prim(Prim::F64ConvertI32S | Prim::F64ConvertI32U));
        let is_computed = inst.op.is_pure() && !inst.args.is_empty()
            || matches!(inst.op, Op::Assume(_))
            || self.effects.is_pure_call(inst.op);
        if !is_computed || self.is_needed[value] && !is_conversion || depth == DEEPEST {
            return value;
        }
        if let Some(&copy) = self.copies.get(&value) {
            return copy;
        }
        let mut args = inst.args.clone();
        args.iter_mut().for_each(|arg| *arg = self.get(at, *arg, depth + 1));
        let mut args = args.into_iter();
        let copy = at.copy(value, |old| args.next().unwrap_or(old));
        self.copies.insert(value, copy);
        copy
    }
}

/// Removes all guards and checkpoints, and returns the still empty exit of each checkpoint that has one.
fn branch_to_exits(function: &mut Function, cfg: &Cfg, effects: &Effects) -> Option<OrderedMap<Value, Block>> {
    let latest = Latest::new(function, cfg, effects);
    let mut exits = OrderedMap::default();
    for &first in &cfg.order {
        let (mut block, mut checkpoint) = (first, latest.at_start[first]);
        let terminator = std::mem::take(&mut function.blocks[first].terminator);
        for value in std::mem::take(&mut function.blocks[first].insts) {
            checkpoint = Latest::after(function, effects, checkpoint, value);
            if can_fail(function, value) {
                let exit = *exits.entry(checkpoint?).or_insert_with(|| function.add_block());
                let next = function.add_block();
                function.blocks[exit].heat = Heat::Unexpected;
                function.blocks[next].heat = function.blocks[first].heat;
                function.blocks[block].terminator = Terminator::branch(function.values[value].args[0], next, exit);
                block = next;
            } else if !matches!(function.values[value].op, Op::Guard | Op::Checkpoint(_)) {
                function.blocks[block].insts.push(value);
            }
        }
        function.blocks[block].terminator = terminator;
    }
    Some(exits)
}

/// The cold function's parameters.
struct Signature(Vec<Ty>);

impl Signature {
    fn new(cold: &Function, resumptions: &[&Resumption]) -> Self {
        let count = |place: &Resumption, ty| place.live.iter().filter(|live| cold.ty(live.value) == ty).count();
        let most = |ty| resumptions.iter().map(|place| count(place, ty)).max().unwrap_or(0);
        Self([Ty::I32].into_iter().chain(PASSED_TYPES.into_iter().flat_map(|ty| vec![ty; most(ty)])).collect())
    }

    /// The parameter that carries each of these types, in turn.
    fn positions(&self, types: impl Iterator<Item = Ty>) -> Vec<usize> {
        let mut next = PASSED_TYPES.map(|ty| 1 + self.0[1..].iter().take_while(|&&other| other != ty).count());
        let take = |ty| {
            let slot = &mut next[PASSED_TYPES.iter().position(|&other| other == ty).expect("no vector is live")];
            std::mem::replace(slot, *slot + 1)
        };
        types.map(take).collect()
    }

    fn arguments(&self, at: &mut Cursor, number: Value, live: &[Value]) -> Values {
        let mut args = vec![None; self.0.len()];
        args[0] = Some(number);
        let positions = self.positions(live.iter().map(|&value| at.function.ty(value)));
        positions.into_iter().zip(live).for_each(|(position, &value)| args[position] = Some(value));
        // Any value will do for the rest, and one that is at hand takes the fewest bytes.
        let mut filler = number;
        let fill = |(arg, &ty): (Option<Value>, &Ty)| {
            let is_at_hand = at.function.ty(filler) == ty;
            filler =
                arg.or(is_at_hand.then_some(filler)).unwrap_or_else(|| at.op(Op::Const(ssa::unassigned(ty)), &[], ty));
            filler
        };
        args.into_iter().zip(&self.0).map(fill).collect()
    }
}

/// Gives the copy of the function an entry that switches to the places where it resumes.
fn add_entries(mut cold: Function, resumptions: &[&Resumption], signature: &Signature) -> Function {
    let old_entry = cold.add_block();
    cold.blocks[old_entry] = std::mem::take(&mut cold.blocks[Function::ENTRY]);
    let params: Vec<_> = signature.0.iter().map(|&ty| cold.add_param(Function::ENTRY, ty)).collect();
    let mut order: Vec<_> = (0..resumptions.len()).collect();
    order.sort_by_key(|&number| std::cmp::Reverse(resumptions[number].index));
    let mut edges = vec![Edge::from(Function::ENTRY); resumptions.len()];
    let mut redefinitions = Redefinitions::default();
    for number in order {
        let Resumption { block, index, live } = resumptions[number];
        let block = if *block == Function::ENTRY { old_entry } else { *block };
        let (rest, stub) = (cold.add_block(), cold.add_block());
        cold.blocks[rest].insts = cold.blocks[block].insts.split_off(*index);
        cold.blocks[rest].heat = cold.blocks[block].heat;
        let jump = Terminator::Jump(rest.into());
        cold.blocks[rest].terminator = std::mem::replace(&mut cold.blocks[block].terminator, jump.clone());
        cold.blocks[stub].terminator = jump;
        for (position, live) in signature.positions(live.iter().map(|live| cold.ty(live.value))).into_iter().zip(live) {
            redefinitions.add(&cold, live.value, stub, params[position]);
        }
        edges[number] = stub.into();
    }
    let mut constants = Vec::new();
    for data in cold.blocks.values_mut() {
        constants.extend(data.insts.extract_if(.., |&mut value| matches!(cold.values[value].op, Op::Const(_))));
    }
    cold.blocks[Function::ENTRY].insts = constants;
    cold.blocks[Function::ENTRY].terminator = Terminator::Switch(params[0], edges);
    redefinitions.repair(&mut cold);
    cold.name.push_str(".cold");
    cold.traits.cold = true;
    cold
}
