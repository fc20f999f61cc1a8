//! The last placement of pure operations: each goes down to where it is needed, but never into a loop.
//!
//! One that only colder blocks need is copied to each, so that the hot path does not prepare for its exits.

use crate::Context;
use crate::edit::{edge, heats, is_thrown, prepend, split_edge, value_table};
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::loops::Loops;
use jz_ir::{Block, Function, Level, Op, Prim, Terminator, Value};
use smallvec::SmallVec;

const MAX_COPIES: usize = 32;
const MAX_LOAD_DISTANCE: usize = 8;

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    if function.blocks.len() == 1 {
        return false;
    }
    split_rare_edges(function);
    let mut cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let (loops, heats) = (Loops::new(&cfg, &dominators), heats(function, &cfg));
    let max_copies = if cx.settings.level == Level::Os { 1 } else { MAX_COPIES };
    // The blocks that use each value. Walking backwards, they are complete when its definition is reached.
    let mut users = value_table::<SmallVec<[Block; 2]>>(function);
    for &block in cfg.order.iter().rev() {
        function.blocks[block].terminator.uses().for_each(|value| users[value].push(block));
        for index in (0..function.blocks[block].insts.len()).rev() {
            let value = function.blocks[block].insts[index];
            let mut targets = std::mem::take(&mut users[value]);
            let (op, data) = (function.values[value].op, &function.blocks[block]);
            let is_watched = matches!(data.terminator, Terminator::Check(_)) && index + 1 == data.insts.len();
            // Beside its load, this makes that a load of a double, which needs no root.
            let is_last_unboxing = matches!(op, Op::Prim(Prim::UnboxF64 | Prim::NumberOrNan)) && {
                let boxed = function.values[value].args[0];
                let is_beside = data.insts[..index].iter().rev().take(MAX_LOAD_DISTANCE).any(|&inst| inst == boxed);
                is_beside && function.values[boxed].op == Op::LoadItem && users[boxed].is_empty()
            };
            if !(can_sink(op) || cx.effects.is_pure_call(op) && !is_watched)
                || is_last_unboxing
                || targets.is_empty()
                || targets.contains(&block)
            {
                targets = [block][..].into();
            } else {
                targets.sort_unstable();
                targets.dedup();
                let is_outside = |user: Block| loops.innermost(user).is_none_or(|id| loops.contains(id, block));
                let is_rare = |&user: &Block| heats[user] > heats[block] && is_outside(user);
                if targets.len() > max_copies || !targets.iter().all(is_rare) {
                    let mut path = std::iter::successors(Some(targets[0]), |&below| dominators.parent(below));
                    let serves =
                        |&at: &Block| is_outside(at) && targets.iter().all(|&user| dominators.dominates(at, user));
                    targets = [path.find(serves).expect("the definition dominates its uses")][..].into();
                }
            }
            function.values[value].args.iter().for_each(|&arg| users[arg].extend_from_slice(&targets));
            if targets[0] != block {
                function.blocks[block].insts.remove(index);
                place(function, value, &targets);
            }
        }
    }
    crate::cleanup::flow::simplify(function, &mut cfg);
    true
}

fn can_sink(op: Op) -> bool {
    op.is_pure() && !matches!(op, Op::Const(_)) && !matches!(op, Op::Prim(prim) if prim.exposes_address())
}

/// Puts the value in the only target, or else a copy in each, which then holds all the uses that it serves.
fn place(function: &mut Function, value: Value, targets: &[Block]) {
    prepend(function, targets[0], value);
    for &target in &targets[1..] {
        let copy = function.values.push(function.values[value].clone());
        let rename = |used| if used == value { copy } else { used };
        let data = &mut function.blocks[target];
        for &inst in &data.insts {
            function.values[inst].args.iter_mut().for_each(|arg| *arg = rename(*arg));
        }
        data.terminator.map_uses(rename);
        prepend(function, target, copy);
    }
}

/// Makes room for the arguments of edges that leave a loop or lead to a colder block.
fn split_rare_edges(function: &mut Function) {
    let cfg = Cfg::new(function);
    let (loops, heats) = (Loops::of(&cfg), heats(function, &cfg));
    for &block in &cfg.order {
        let count = function.blocks[block].terminator.edges().len();
        for at in (0..count).map(|index| (block, index)).filter(|_| count > 1) {
            let jz_ir::Edge { block: target, ref args } = *edge(function, at);
            let is_rare = heats[target] > heats[block] || loops.depth(target) < loops.depth(block);
            if is_rare && !is_thrown(function, at) && args.iter().any(|&arg| can_sink(function.values[arg].op)) {
                let middle = split_edge(function, at);
                function.blocks[middle].heat = heats[target];
            }
        }
    }
}
