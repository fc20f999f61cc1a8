//! How the `i32` values of one loop change from each iteration to the next, and how often it runs.
//!
//! All of it holds modulo 2^32. What needs true integers checks that nothing wraps.

use super::edit::Cursor;
use super::graph::Graph;
use super::linear::Linear;
use jz_ir::loops::LoopId;
use jz_ir::{Block, Const, Function, Op, Prim, Terminator, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// Finds the linear form of values.
#[derive(Default)]
pub struct Forms {
    /// The values that change. A product of two others is left as it is.
    pub varying: FxHashSet<Value>,
    known: RefCell<FxHashMap<Value, Linear>>,
}

impl Forms {
    pub fn of(&self, function: &Function, value: Value) -> Linear {
        const DEEPEST: u32 = 16;
        self.expand(function, value, DEEPEST)
    }

    fn expand(&self, function: &Function, value: Value, depth: u32) -> Linear {
        if let Some(known) = self.known.borrow().get(&value) {
            return known.clone();
        }
        let inst = &function.values[value];
        let operand = |index: usize| self.expand(function, inst.args[index], depth - 1);
        let factor = inst.args.last().and_then(|&arg| function.constant(arg));
        let form = match (inst.op, factor) {
            (Op::Const(Const::I32(constant)), _) => Some(Linear::constant(constant)),
            _ if depth == 0 => None,
            (Op::Assume(_), _) if self.varying.contains(&value) => Some(operand(0)),
            (Op::Prim(Prim::I32Add), _) => Some(operand(0).plus(&operand(1))),
            (Op::Prim(Prim::I32Sub), _) => Some(operand(0).minus(&operand(1))),
            (Op::Prim(Prim::I32Shl), Some(Const::I32(count))) => Some(operand(0).scaled(1 << (count & 31))),
            (Op::Prim(Prim::I32Mul), _) if factor.is_some() || self.varying.contains(&value) => {
                // Multiplying out a sum that does not change would only repeat work.
                let whole = |index: usize| match operand(index) {
                    form if form.terms.len() > 1 && !self.varying.contains(&inst.args[index]) && factor.is_none() => {
                        Linear::atom(inst.args[index])
                    }
                    form => form,
                };
                Some(whole(0).times(&whole(1)))
            }
            _ => None,
        };
        let form = form.filter(Linear::is_small).unwrap_or_else(|| Linear::atom(value));
        self.known.borrow_mut().insert(value, form.clone());
        form
    }
}

pub struct Induction {
    pub id: LoopId,
    pub header: Block,
    pub preheader: Block,
    pub latch: Block,
    pub forms: Forms,
    /// For each parameter of the header that gains the same amount in every iteration, that amount.
    steps: FxHashMap<Value, Linear>,
}

impl Induction {
    /// The loop must have one preheader and one latch, each with a jump to the header.
    pub fn new(function: &Function, graph: &Graph, id: LoopId) -> Option<Self> {
        let jumps = |block: &Block| matches!(function.blocks[*block].terminator, Terminator::Jump(_));
        let (preheader, latch) = (graph.preheader(id).filter(jumps)?, graph.latch(id).filter(jumps)?);
        let blocks = graph.loops.loops[id].blocks.iter().map(|&block| &function.blocks[block]);
        let values = blocks.flat_map(|data| data.params.iter().chain(&data.insts).copied());
        let varying = values.filter(|&value| function.constant(value).is_none()).collect();
        let (header, forms) = (graph.loops.loops[id].header, Forms { varying, ..Forms::default() });
        let mut induction = Self { id, header, preheader, latch, forms, steps: FxHashMap::default() };
        induction.find_steps(function);
        Some(induction)
    }

    /// To be repeated once values have left the loop.
    pub fn find_steps(&mut self, function: &Function) {
        for (param, _, next) in self.carried(function).filter(|&(param, ..)| function.ty(param) == Ty::I32) {
            let step = self.forms.of(function, next).minus(&Linear::atom(param));
            if self.is_fixed(&step) {
                self.steps.insert(param, step);
            }
        }
    }

    /// Each parameter of the header, with its first value and its next.
    pub fn carried<'a>(&self, function: &'a Function) -> impl Iterator<Item = (Value, Value, Value)> + use<'a> {
        let args = |block: Block| function.blocks[block].terminator.edges()[0].args.iter();
        let pairs = args(self.preheader).zip(args(self.latch));
        function.blocks[self.header].params.iter().zip(pairs).map(|(&param, (&first, &next))| (param, first, next))
    }

    pub fn varies(&self, value: Value) -> bool {
        self.forms.varying.contains(&value)
    }

    fn is_fixed(&self, form: &Linear) -> bool {
        form.terms.iter().all(|(factors, _)| factors.iter().all(|&factor| !self.varies(factor)))
    }

    /// What it gains in each iteration, if that is always the same.
    pub fn step(&self, form: &Linear) -> Option<Linear> {
        let is_stepped = |&factor: &Value| !self.varies(factor) || self.steps.contains_key(&factor);
        if !form.terms.iter().all(|(factors, _)| factors.iter().all(is_stepped)) {
            return None;
        }
        let advance = |atom| self.steps.get(&atom).map_or(Linear::atom(atom), |step| Linear::atom(atom).plus(step));
        Some(form.substitute(advance).minus(form)).filter(|step| self.is_fixed(step))
    }

    /// The value in the first iteration of a form that has a step.
    pub fn start(&self, function: &Function, form: &Linear) -> Linear {
        form.substitute(|atom| match self.carried(function).find(|&(param, ..)| param == atom) {
            Some((_, first, _)) => self.forms.of(function, first),
            None => Linear::atom(atom),
        })
    }

    /// The header's test, if it compares something that has a constant step with a fixed bound.
    pub fn counter(&self, function: &Function, graph: &Graph) -> Option<Counter> {
        use Prim::*;
        let Terminator::Branch(test, edges) = &function.blocks[self.header].terminator else { return None };
        let [stays, otherwise] = edges.each_ref().map(|edge| graph.loops.contains(self.id, edge.block));
        let inst = &function.values[*test];
        let form = |index: usize| self.forms.of(function, inst.args[index]);
        let (order, low, high) = match (inst.op, stays) {
            _ if stays == otherwise => return None,
            (Op::Prim(order @ (I32LtS | I32LeS | I32LtU | I32LeU | I32Ne)), true) => (order, form(0), form(1)),
            (Op::Prim(I32LtS), false) => (I32LeS, form(1), form(0)),
            (Op::Prim(I32LeS), false) => (I32LtS, form(1), form(0)),
            (Op::Prim(I32LtU), false) => (I32LeU, form(1), form(0)),
            (Op::Prim(I32LeU), false) => (I32LtU, form(1), form(0)),
            (Op::Prim(I32Eq), false) => (I32Ne, form(0), form(1)),
            (_, true) => (I32Ne, self.forms.of(function, *test), Linear::constant(0)),
            _ => return None,
        };
        let rises = self.is_fixed(&high);
        let (form, bound) = if rises { (low, high) } else { (high, low) };
        let step = self.step(&form)?.as_constant().filter(|step| (1..1 << 16).contains(&step.unsigned_abs()))?;
        let approaches = if order == I32Ne { step.abs() == 1 } else { rises == (step > 0) };
        let start = self.start(function, &form);
        (approaches && self.is_fixed(&bound)).then_some(Counter { form, start, step, bound, order })
    }
}

/// A loop goes on while `form` has not reached `bound`.
pub struct Counter {
    pub form: Linear,
    pub start: Linear,
    pub step: i32,
    pub bound: Linear,
    /// The comparison, with the lesser operand first.
    pub order: Prim,
}

impl Counter {
    fn is_inclusive(&self) -> bool {
        matches!(self.order, Prim::I32LeS | Prim::I32LeU)
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.order, Prim::I32LtS | Prim::I32LeS)
    }

    /// Whether it is sure to run at most 2^31 times.
    pub fn is_short(&self) -> bool {
        self.is_signed() && self.step > 0 && self.start.as_constant().is_some_and(|start| start >= 0)
    }

    /// The number of iterations, if it is a constant.
    pub fn trips(&self) -> Option<u32> {
        let number = |word: i32| if self.is_signed() { i64::from(word) } else { i64::from(word as u32) };
        let (start, bound) = (number(self.start.as_constant()?), number(self.bound.as_constant()?));
        let step = i64::from(self.step);
        let distance = (bound - start) * step.signum() + i64::from(self.is_inclusive());
        let trips = (distance.max(0) + step.abs() - 1) / step.abs();
        let end = start + trips * step;
        (number(end as i32) == end && (distance >= 0 || self.order != Prim::I32Ne)).then_some(trips as u32)
    }

    /// Whether `bound + offset` is still in the type of the comparison.
    pub fn has_room(&self, at: &mut Cursor, offset: i32) -> Value {
        let (least, most) = if self.is_signed() { (i32::MIN, i32::MAX) } else { (0, -1) };
        let (bound, edge) = (self.bound.emit(at), at.i32(if offset > 0 { most } else { least }.wrapping_sub(offset)));
        let order = if self.is_signed() { Prim::I32LeS } else { Prim::I32LeU };
        at.prim(order, &if offset > 0 { [bound, edge] } else { [edge, bound] })
    }

    /// How far past the bound the counter can stop.
    pub fn overshoot(&self) -> i32 {
        (self.step.abs() - 1 + i32::from(self.is_inclusive())) * self.step.signum()
    }

    /// The number of the last iteration, unsigned, for a loop that runs at all and has room for its overshoot.
    pub fn last_iteration(&self, at: &mut Cursor) -> Value {
        let distance = self.bound.clone().minus(&self.start).scaled(self.step.signum());
        let distance = distance.plus(&Linear::constant(i32::from(self.is_inclusive()) - 1)).emit(at);
        if self.step.abs() == 1 { distance } else { at.with(Prim::I32DivU, distance, self.step.abs().into()) }
    }
}
