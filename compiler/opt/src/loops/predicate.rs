//! Moves guards out of loops: those that do not change, and those on a value that moves steadily, whose whole course
//! one guard before the loop can check.
//!
//! A guard moves only if it is sure to run in the iterations that the new one covers, so the new one fails only where
//! the old one would have. That leaves out conditional accesses, and moving ones in loops with an early exit.

use super::checks::room;
use super::edit::Cursor;
use super::graph::Graph;
use super::induction::{Counter, Induction};
use super::linear::Linear;
use super::reduction::SumGuard;
use crate::effects::{Effect, Effects, Location};
use crate::memory::alias::{may_store_reference, reference_items};
use crate::tracks::bets::tested_for_null;
use crate::tracks::checkpoints::Latest;
use crate::tracks::ranges::Ranges;
use jz_ir::{Block, Const, Function, Inst, Op, Prim, Terminator, Value};
use rustc_hash::FxHashSet;

/// A sum's guard moves only if the loop would have to run this long to make that a wrong guess.
const LONG_LOOP: u64 = 1 << 27;

struct Predication<'a> {
    at: Cursor<'a>,
    graph: &'a Graph,
    ranges: &'a Ranges,
    induction: Induction,
    /// If the loop runs exactly as long as it says.
    counter: Option<Counter>,
    last_iteration: Option<Value>,
}

/// `entered` holds the headers of the loops whose body runs whenever their preheader does.
pub fn hoist_guards(
    function: &mut Function,
    graph: &Graph,
    ranges: &Ranges,
    effects: &Effects,
    entered: &FxHashSet<Block>,
) {
    let latest = Latest::new(function, &graph.cfg, effects);
    let references = reference_items(function);
    for id in graph.loops.loops.keys() {
        let Some(induction) = Induction::new(function, graph, id) else { continue };
        if latest.at_end[induction.preheader].is_some() {
            let (at, is_entered) = (Cursor::new(function, induction.preheader), entered.contains(&induction.header));
            let mut predication = Predication { at, graph, ranges, induction, counter: None, last_iteration: None };
            predication.run(effects, &references, is_entered);
        }
    }
}

impl Predication<'_> {
    fn run(&mut self, effects: &Effects, references: &FxHashSet<Value>, is_entered: bool) {
        let (graph, function) = (self.graph, &*self.at.function);
        let blocks = &graph.loops.loops[self.induction.id].blocks;
        let mut effect = Effect::NONE;
        let insts = blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        insts.clone().for_each(|&value| effects.add(function.values[value].op, &mut effect));
        let keeps_references = !references.is_empty()
            && !insts.into_iter().any(|&value| may_store_reference(function, effects, &function.values[value]));
        let exits = graph.normal_exits(function, self.induction.id).into_iter();
        let exits = exits.map(|(block, _)| block).filter(|&block| !is_entered || block != self.induction.header);
        let first_exit = exits.map(|block| graph.cfg.position(block)).min().unwrap_or(u32::MAX);
        let is_sure = |&block: &Block| {
            graph.cfg.position(block) <= first_exit && graph.dominators.dominates(block, self.induction.latch)
        };
        let sure: Vec<_> = blocks.iter().copied().filter(is_sure).collect();
        self.hoist_invariants(&sure, |value, op| {
            keeps_references && references.contains(&value)
                || !Location::read_by(op).is_some_and(|location| effect.writes.contains(location))
        });
        self.induction.find_steps(self.at.function);
        self.counter = self.induction.counter(self.at.function, graph).filter(|_| is_entered && first_exit == u32::MAX);
        if self.counter.is_none() {
            return;
        }
        // The header runs once more than the body, and so do the headers of inner loops.
        let own = |&block: &Block| graph.loops.innermost(block) == Some(self.induction.id);
        for block in sure.into_iter().skip(1).filter(own).collect::<Vec<_>>() {
            for guard in self.at.function.blocks[block].insts.clone() {
                if self.at.function.values[guard].op == Op::Guard {
                    self.at.pos = self.at.function.values[guard].pos;
                    if self.predicate(self.at.function.values[guard].args[0]).is_some() {
                        self.at.function.values[guard].args[0] = self.at.i32(1);
                    }
                }
            }
        }
    }

    /// A load may depend on any guard or throw before it, or on the test of the header, so it moves only behind those.
    /// `is_unchanged` tells the loads whose result the loop cannot change.
    fn hoist_invariants(&mut self, sure: &[Block], is_unchanged: impl Fn(Value, Op) -> bool) {
        use Prim::*;
        let (mut knows_kinds, mut none_remains) = (true, true);
        let mut checked = FxHashSet::<Value>::default();
        let (graph, id) = (self.graph, self.induction.id);
        let mut sure = sure.iter().peekable();
        for &block in &graph.loops.loops[id].blocks {
            if sure.peek().is_none() {
                break;
            }
            let (function, is_sure) = (&mut *self.at.function, sure.next_if_eq(&&block).is_some());
            let is_checked = matches!(function.blocks[block].terminator, Terminator::Check(_));
            let insts = std::mem::take(&mut function.blocks[block].insts);
            for (index, &value) in insts.iter().enumerate() {
                let inst = &function.values[value];
                let is_in_bounds =
                    |operand: usize| none_remains || knows_kinds && checked.contains(&inst.args[operand]);
                let is_safe = match inst.op {
                    Op::Guard | Op::LoadGlobal(_) => true,
                    Op::Load(_) | Op::LoadKeyed(_) | Op::Prim(UnboxRef) => knows_kinds,
                    Op::LoadItem | Op::CharCode => is_in_bounds(1),
                    Op::LoadElement(_) => is_in_bounds(2),
                    Op::Assume(_) => none_remains,
                    op => crate::edit::is_speculatable(op) || op.is_pure() && none_remains && !is_address(op),
                };
                let is_last = is_checked && index + 1 == insts.len();
                let is_fixed = inst.args.iter().all(|&arg| !self.induction.varies(arg)) && is_unchanged(value, inst.op);
                let moves = is_sure && is_safe && is_fixed && !is_last;
                if inst.op == Op::Guard {
                    let test = &function.values[inst.args[0]];
                    let is_bound = matches!(test.op, Op::Prim(I32LtU | I64LtU | IndexInBounds) | Op::Const(_));
                    checked.extend(test.args.first().filter(|_| moves && is_bound));
                    knows_kinds &= moves || is_bound || tells_no_fixed_kind(function, &self.induction, test);
                    none_remains &= moves;
                } else if matches!(inst.op, Op::Call(_) | Op::CallIndirect) {
                    // A call that checks its operands throws, and what follows relies on that.
                    (knows_kinds, none_remains) = (false, false);
                }
                if moves {
                    self.induction.forms.varying.remove(&value);
                }
                function.blocks[if moves { self.at.block } else { block }].insts.push(value);
            }
            let edges = function.blocks[block].terminator.edges();
            if block != self.induction.header && edges.len() > 1 {
                none_remains = false;
                knows_kinds &= edges.iter().all(|edge| graph.loops.contains(id, edge.block));
            }
        }
    }

    fn last_iteration(&mut self) -> Value {
        let counter = self.counter.as_ref().expect("only counted loops are predicated");
        *self.last_iteration.get_or_insert_with(|| {
            if counter.overshoot() != 0 {
                let stops = counter.has_room(&mut self.at, counter.overshoot());
                self.at.guard(stops);
            }
            counter.last_iteration(&mut self.at)
        })
    }

    /// Guards before the loop that the test holds in every iteration, if it can.
    fn predicate(&mut self, test: Value) -> Option<()> {
        use Prim::*;
        let function = &*self.at.function;
        let inst = function.values[test].clone();
        let [left, right] = inst.args[..] else { return None };
        let form = |value| self.induction.forms.of(function, value);
        let is_fixed = !self.induction.varies(right);
        let moving = match inst.op {
            Op::Prim(I32LtU) if is_fixed => Some((form(left), Linear::atom(right))),
            Op::Prim(I32LtS) if is_fixed => Some((signed(form(left)), signed(Linear::atom(right)))),
            Op::Prim(I32LeS) if function.constant(left) == Some(Const::I32(0)) => {
                Some((form(right), Linear::constant(i32::MIN)))
            }
            _ => None,
        };
        if let Some((index, length)) = moving.filter(|(index, _)| self.induction.step(index).is_some()) {
            self.guard_course(&index, &length);
            return Some(());
        }
        let is_short = matches!(function.constant(right), Some(Const::I64(0..=0x1000_0000_0000_0000)))
            || function.values[right].op == Op::Prim(I64ExtendI32U);
        if inst.op == Op::Prim(I64LtU) && is_fixed && is_short && self.products(left, 0).is_some_and(|count| count <= 1)
        {
            for is_last in [false, true] {
                let end = self.at_end(left, is_last);
                let holds = self.at.prim(I64LtU, &[end, right]);
                self.at.guard(holds);
            }
            return Some(());
        }
        let blocks = &self.graph.loops.loops[self.induction.id].blocks;
        if blocks.iter().any(|&block| self.graph.loops.innermost(block) != Some(self.induction.id)) {
            return None;
        }
        let sum = SumGuard::new(function, self.graph, &self.induction, self.ranges, test)?;
        (sum.safe_iterations() >= LONG_LOOP).then(|| {
            let last = self.last_iteration();
            let holds = sum.holds_throughout(&mut self.at, last);
            self.at.guard(holds);
        })
    }

    /// Guards that an index with a step stays below a length, unsigned. It then cannot wrap either.
    fn guard_course(&mut self, index: &Linear, length: &Linear) {
        use Prim::*;
        let step = self.induction.step(index).expect("the caller has checked");
        let (last, start) = (self.last_iteration(), self.induction.start(self.at.function, index));
        let at = &mut self.at;
        if let (Some(offset @ 0..=1024), Some(1), true) =
            (start.as_constant(), step.as_constant(), self.counter.as_ref().is_some_and(|counter| counter.is_short()))
        {
            let ends = [at.with(I32Add, last, offset.into()), length.emit(at)];
            let holds = at.prim(I32LtU, &ends);
            return at.guard(holds);
        }
        let (start, length) = (start.emit(at), length.emit(at));
        let (span, lowest) = match step.as_constant() {
            Some(1) => (last, start),
            Some(-1) => (last, at.prim(I32Sub, &[start, last])),
            _ => {
                let (step, zero) = (step.emit(at), at.i32(0));
                let (falls, negated) = (at.prim(I32LtS, &[step, zero]), at.prim(I32Sub, &[zero, step]));
                let factors = [last, at.select(falls, negated, step)].map(|factor| at.prim(I64ExtendI32U, &[factor]));
                let span = at.prim(I64Mul, &factors);
                let low = at.prim(I32WrapI64, &[span]);
                let end = at.prim(I32Sub, &[start, low]);
                (span, at.select(falls, end, start))
            }
        };
        let length = room(at, length, span);
        let holds = at.prim(I32LtU, &[lowest, length]);
        at.guard(holds);
    }

    /// If an `i64` is a sum of extended values with steps and their products with fixed words: how many products.
    /// With at most one, it moves steadily and by less than 2^64 in all, so its two ends bound it.
    fn products(&self, value: Value, depth: u32) -> Option<u32> {
        use Prim::*;
        let function = &*self.at.function;
        let inst = &function.values[value];
        let is_word = |arg: Value| match function.values[arg].op {
            Op::Const(Const::I64(number)) => i32::try_from(number).is_ok(),
            op => op == Op::Prim(I64ExtendI32S),
        };
        let operands = || Some(self.products(inst.args[0], depth + 1)? + self.products(inst.args[1], depth + 1)?);
        match inst.op {
            _ if !self.induction.varies(value) => Some(0),
            _ if depth > 4 => None,
            Op::Prim(I64ExtendI32S) => self.induction.step(&self.induction.forms.of(function, inst.args[0])).map(|_| 0),
            Op::Prim(I64Add | I64Sub) => operands(),
            Op::Prim(I64Mul) if inst.args.iter().all(|&arg| is_word(arg)) => {
                operands().filter(|_| !inst.args.iter().all(|&arg| self.induction.varies(arg))).map(|_| 1)
            }
            _ => None,
        }
    }

    /// Such a sum in the first or the last iteration.
    fn at_end(&mut self, value: Value, is_last: bool) -> Value {
        if !self.induction.varies(value) {
            return value;
        }
        let inst = self.at.function.values[value].clone();
        if inst.op != Op::Prim(Prim::I64ExtendI32S) {
            let args: Vec<_> = inst.args.iter().map(|&arg| self.at_end(arg, is_last)).collect();
            return self.at.op(inst.op, &args, inst.ty);
        }
        let form = self.induction.forms.of(self.at.function, inst.args[0]);
        let mut end = self.induction.start(self.at.function, &form);
        if is_last {
            if self.counter.as_ref().is_none_or(|counter| counter.form != form || !counter.is_signed()) {
                self.guard_course(&signed(form.clone()), &Linear::constant(-1));
            }
            let step = self.induction.step(&form).expect("the caller has checked");
            end = end.plus(&step.times(&Linear::atom(self.last_iteration())));
        }
        let end = end.emit(&mut self.at);
        self.at.prim(Prim::I64ExtendI32S, &[end])
    }
}

/// Moves a signed value to where unsigned comparison orders it alike.
fn signed(form: Linear) -> Linear {
    form.plus(&Linear::constant(i32::MIN))
}

fn is_address(op: Op) -> bool {
    matches!(op, Op::Prim(prim) if prim.exposes_address())
}

/// Whether a test says nothing of what kind of cell any value is that the loop does not change.
fn tells_no_fixed_kind(function: &Function, induction: &Induction, test: &Inst) -> bool {
    match test.op {
        Op::Prim(Prim::F64Eq | Prim::F64Le | Prim::I64Eq) => test.args.iter().any(|&arg| induction.varies(arg)),
        Op::Prim(Prim::I32Eqz) => tested_for_null(function, test.args[0]).is_some_and(|cell| induction.varies(cell)),
        _ => false,
    }
}
