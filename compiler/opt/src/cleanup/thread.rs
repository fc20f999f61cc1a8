//! Jump threading: where an edge's arguments decide the branch of a small block, the edge gets its own copy of the block.
//!
//! A loop header is never copied, so a reducible graph stays so.

use super::constants::{self, Known};
use super::repair::{Copied, repair};
use crate::Context;
use crate::edit::{edge, edge_mut, incoming_edges, is_thrown};
use crate::rules::facts::Facts;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Edge, Function, Heat, Inst, Level, Module, Op, Prim, Terminator, Ty, Value};
use smallvec::SmallVec;

/// How many instructions are read to decide a condition.
const FUEL: u32 = 12;

pub fn run(function: &mut Function, cx: &Context) -> bool {
    let limit = if cx.settings.level == Level::Os { 3 } else { 10 };
    let is_candidate = |function: &Function, block: Block| {
        let data = &function.blocks[block];
        let can_copy = |&inst: &Value| !matches!(function.values[inst].op, Op::Checkpoint(_) | Op::Guard | Op::Catch);
        matches!(data.terminator, Terminator::Branch(..) | Terminator::Switch(..))
            && !data.params.is_empty()
            && data.insts.len() <= limit
            && data.insts.iter().all(can_copy)
    };
    if !function.blocks.keys().skip(1).any(|block| is_candidate(function, block)) {
        return false;
    }
    let cfg = Cfg::new(function);
    let incoming = incoming_edges(function, &cfg);
    let mut copies = Vec::new();
    for &block in &cfg.order[1..] {
        let is_header = incoming[block].iter().any(|at| cfg.position(at.0) >= cfg.position(block));
        if is_header || incoming[block].len() < 2 || !is_candidate(function, block) {
            continue;
        }
        for &at in &incoming[block] {
            if !is_thrown(function, at)
                && let Some(taken) = decide(function, cx.module, block, at)
                && !is_wasted(function, &cfg, block, at.0, taken)
            {
                copy_for_edge(function, block, at, taken, &mut copies);
            }
        }
    }
    if !copies.is_empty() {
        repair(function, &copies);
    }
    !copies.is_empty()
}

/// Whether the copy would only give a loop another latch, or lengthen a path that is never expected to run.
fn is_wasted(function: &Function, cfg: &Cfg, block: Block, from: Block, taken: usize) -> bool {
    let target = edge(function, (block, taken)).block;
    let does_work = function.blocks[block].insts.iter().any(|&inst| !function.values[inst].op.is_removable());
    cfg.position(target) <= cfg.position(block) || does_work && function.blocks[from].heat == Heat::Unexpected
}

/// The index of the edge that `block` takes when it is entered by the edge `at`.
fn decide(function: &Function, module: &Module, block: Block, at: (Block, usize)) -> Option<usize> {
    let data = &function.blocks[block];
    let evaluator = Evaluator { function, module, params: &data.params, args: &edge(function, at).args };
    evaluator.facts(data.terminator.operand()?, &mut { FUEL }).taken_edge(&data.terminator)
}

struct Evaluator<'a> {
    function: &'a Function,
    module: &'a Module,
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
            Op::Prim(_) | Op::Select | Op::Assume(_) if *fuel == 0 => Facts::unknown(ty),
            Op::Prim(_) | Op::Select | Op::Assume(_) => {
                *fuel -= 1;
                let args: SmallVec<[Facts; 3]> = args.iter().map(|&arg| self.facts(arg, fuel)).collect();
                Facts::of_op(op, ty, &args)
            }
            _ => Facts::of_op(op, ty, &[]),
        }
    }
}

fn copy_for_edge(function: &mut Function, block: Block, at: (Block, usize), taken: usize, copies: &mut Vec<Copied>) {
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
}
