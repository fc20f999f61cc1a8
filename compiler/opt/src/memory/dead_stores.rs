//! Removes a store that a later one in its block overwrites before anything can look.

use super::alias::Place;
use crate::Context;
use crate::edit::retain_insts;
use crate::effects::Location;
use jz_ir::{Function, Op};

const MAX_PENDING: usize = 32;

pub fn run(function: &mut Function, cx: &Context) -> bool {
    let mut changed = false;
    for block in function.blocks.keys() {
        let (mut overwritten, mut dead) = (Vec::<Place>::new(), Vec::new());
        for &value in function.blocks[block].insts.iter().rev() {
            let inst = &function.values[value];
            let is_store = Location::written_by(inst.op).is_some();
            if !is_store && overwritten.is_empty() {
                continue;
            }
            match Place::of(function, inst) {
                Some(place) if is_store && overwritten.contains(&place) => dead.push(value),
                Some(place) if is_store => overwritten.extend((overwritten.len() < MAX_PENDING).then_some(place)),
                Some(place) => overwritten.retain(|later| !later.may_alias(&place, cx.module, function)),
                // A handler or the cold track may read anything.
                None if matches!(inst.op, Op::Guard | Op::Checkpoint(_)) || cx.effects.may_throw(inst.op) => {
                    overwritten.clear()
                }
                None => {
                    let reads = cx.effects.of(inst).reads;
                    overwritten.retain(|later| later.location().is_none_or(|location| !reads.contains(location)));
                }
            }
        }
        changed |= retain_insts(&mut function.blocks[block], |&inst| dead.pop_if(|next| *next == inst).is_none());
    }
    changed
}
