//! Jump threading: where an edge decides the branch of a small block, the edge gets its own copy of the block.
//!
//! A loop header is never copied, so a reducible graph stays so.

use super::constants::{self, Known};
use super::repair::{Copied, repair};
use crate::edit::{edge, edge_mut, incoming_edges, is_thrown};
use crate::rules::facts::{Facts, may};
use crate::{Context, Effects};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Edge, Function, Heat, Inst, Level, Module, Op, Prim, Terminator, Ty, Value};
use smallvec::SmallVec;

/// How many instructions are read to decide a condition.
const FUEL: u32 = 12;

/// How many blocks are searched, back from an edge, for a branch on the same condition.
const LOOK_BACK: usize = 4;

type Incoming = SecondaryMap<Block, SmallVec<[(Block, usize); 2]>>;

pub fn run(function: &mut Function, cx: &Context, cfg: &Cfg) -> bool {
    let limit = if cx.settings.level == Level::Os { 3 } else { 10 };
    let is_candidate = |function: &Function, block: Block| {
        let data = &function.blocks[block];
        let can_copy = |&inst: &Value| !matches!(function.values[inst].op, Op::Checkpoint(_) | Op::Guard | Op::Catch);
        let is_decided_earlier = |condition| !data.insts.contains(&condition);
        matches!(data.terminator, Terminator::Branch(..) | Terminator::Switch(..))
            && data.insts.len() <= limit
            && (!data.params.is_empty() || data.terminator.operand().is_some_and(is_decided_earlier))
            && data.insts.iter().all(can_copy)
    };
    if !cfg.order.iter().any(|&block| cfg.predecessors(block).len() > 1 && is_candidate(function, block)) {
        return false;
    }
    let mut incoming = incoming_edges(function, cfg);
    let (mut copies, mut changed) = (Vec::new(), false);
    for &block in &cfg.order[1..] {
        if cfg.is_header(block) || incoming[block].len() < 2 || !is_candidate(function, block) {
            continue;
        }
        // The hot track has no such path, and there the repeated test folds.
        let is_temporary = incoming[block].iter().any(|at| function.blocks[at.0].heat == Heat::Unexpected);
        for at in std::mem::take(&mut incoming[block]) {
            let repeated = || repeated_test(function, &incoming, block, at).filter(|_| !is_temporary);
            if !is_thrown(function, at)
                && let Some(taken) = decide(function, cx, block, at).or_else(repeated)
                && !is_wasted(function, cfg, block, at.0, taken)
            {
                let copy = copy_for_edge(function, block, at, taken, &mut copies);
                incoming[copy].push(at);
                incoming[edge(function, (copy, 0)).block].push((copy, 0));
                changed = true;
            } else {
                incoming[block].push(at);
            }
        }
        if incoming[block].is_empty() {
            function.blocks[block]
                .terminator
                .edges()
                .iter()
                .for_each(|edge| incoming[edge.block].retain(|at| at.0 != block));
        }
    }
    if changed {
        repair(function, &copies);
    }
    changed
}

/// The edge that `block` takes, if the only way to the edge `at` has just tested the same condition.
fn repeated_test(function: &Function, incoming: &Incoming, block: Block, at: (Block, usize)) -> Option<usize> {
    let Terminator::Branch(condition, _) = function.blocks[block].terminator else { return None };
    let way = std::iter::successors(Some(at), |at| if let [only] = incoming[at.0][..] { Some(only) } else { None });
    let tests = |at: &(Block, usize)| matches!(function.blocks[at.0].terminator, Terminator::Branch(earlier, _) if earlier == condition);
    way.take(LOOK_BACK).find(tests).map(|at| at.1)
}

/// Whether the copy would only give a loop another latch, or lengthen a path that is never expected to run.
fn is_wasted(function: &Function, cfg: &Cfg, block: Block, from: Block, taken: usize) -> bool {
    let target = edge(function, (block, taken)).block;
    let does_work = function.blocks[block].insts.iter().any(|&inst| !function.values[inst].op.is_removable());
    cfg.position(target) <= cfg.position(block) || does_work && function.blocks[from].heat == Heat::Unexpected
}

/// The index of the edge that `block` takes when it is entered by the edge `at`.
fn decide(function: &Function, cx: &Context, block: Block, at: (Block, usize)) -> Option<usize> {
    let data = &function.blocks[block];
    let evaluator = Evaluator {
        function,
        module: cx.module,
        effects: &cx.effects,
        params: &data.params,
        args: &edge(function, at).args,
    };
    evaluator.facts(data.terminator.operand()?, &mut { FUEL }).taken_edge(&data.terminator)
}

struct Evaluator<'a> {
    function: &'a Function,
    module: &'a Module,
    effects: &'a Effects,
    params: &'a [Value],
    args: &'a [Value],
}

impl Evaluator<'_> {
    fn passed(&self, value: Value) -> Value {
        self.params.iter().position(|&param| param == value).map_or(value, |index| self.args[index])
    }

    /// The reference that a value is, under any boxing.
    fn cell(&self, value: Value) -> Value {
        let value = self.passed(value);
        match self.function.values[value] {
            Inst { op: Op::Prim(Prim::BoxRef | Prim::UnboxRef), ref args, .. } => self.cell(args[0]),
            _ => value,
        }
    }

    fn facts(&self, value: Value, fuel: &mut u32) -> Facts {
        let Inst { op, ty, ref args, .. } = self.function.values[self.passed(value)];
        match op {
            Op::Load(field) if field.is_immutable() && ty == Ty::I32 => {
                let cell = self.cell(args[0]);
                let layout = constants::layout_of(self.module, self.function, cell);
                match constants::field(self.module, self.function, cell, layout, field) {
                    Some(Known::Constant(constant)) => Facts::of(constant, ty),
                    _ => Facts::of_op(op, ty, &[]),
                }
            }
            Op::Call(_) if self.effects.maker(op).is_some() => Facts::unknown(ty).among(may::CELL),
            Op::Prim(_) | Op::Select | Op::Assume(_) if *fuel == 0 => Facts::unknown(ty),
            Op::Prim(_) | Op::Select | Op::Assume(_) => {
                *fuel -= 1;
                Facts::of_operands(op, args.len(), |index| self.facts(args[index], fuel))
            }
            _ => Facts::of_op(op, ty, &[]),
        }
    }
}

fn copy_for_edge(
    function: &mut Function,
    block: Block,
    at: (Block, usize),
    taken: usize,
    copies: &mut Vec<Copied>,
) -> Block {
    let (original, copy) = (function.blocks[block].clone(), function.add_block());
    let mut renamed: Vec<_> =
        original.params.iter().map(|&old| (old, function.add_param(copy, function.ty(old)))).collect();
    let rename =
        |renamed: &[(Value, Value)], value| renamed.iter().find(|pair| pair.0 == value).map_or(value, |pair| pair.1);
    for &old in &original.insts {
        let Inst { op, ty, pos, ref args } = function.values[old];
        let args: Vec<_> = args.iter().map(|&arg| rename(&renamed, arg)).collect();
        renamed.push((old, function.append(copy, op, &args, ty, pos)));
    }
    let Edge { block: target, args } = &original.terminator.edges()[taken];
    let args = args.iter().map(|&arg| rename(&renamed, arg)).collect();
    function.blocks[copy].terminator = Terminator::Jump(Edge { block: *target, args });
    function.blocks[copy].heat = original.heat.max(function.blocks[at.0].heat);
    edge_mut(function, at).block = copy;
    let results = renamed.into_iter().filter(|pair| function.ty(pair.0) != Ty::Void);
    copies.extend(results.map(|(old, new)| Copied { original: (block, old), copy: (copy, new) }));
    copy
}
