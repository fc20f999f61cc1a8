//! Values that a loop only adds to, or combines in another such way. For integers the order does not matter.

use super::graph::Graph;
use super::induction::Induction;
use crate::tracks::ranges::Ranges;
use jz_ir::{Block, Function, Op, Prim, Range, Ty, Value};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The value is non-zero, or is zero.
    Value(Value, bool),
    /// Control takes that edge of the block.
    Edge(Block, usize),
}

/// Something that is combined into the total when all its conditions hold.
#[derive(Clone)]
pub struct Term {
    pub value: Value,
    pub is_subtracted: bool,
    pub conditions: Vec<Condition>,
}

/// A parameter of a loop's header, and the values of one iteration that depend on it.
pub struct Total<'a> {
    function: &'a Function,
    graph: &'a Graph,
    param: Value,
    blocks: &'a [Block],
    pub dependents: FxHashSet<Value>,
}

impl<'a> Total<'a> {
    const MOST_STEPS: usize = 64;

    /// `blocks` are those of a loop without inner loops.
    pub fn new(function: &'a Function, graph: &'a Graph, blocks: &'a [Block], param: Value) -> Self {
        let mut dependents = FxHashSet::from_iter([param]);
        for data in blocks.iter().map(|&block| &function.blocks[block]) {
            for &value in &data.insts {
                if function.values[value].args.iter().any(|arg| dependents.contains(arg)) {
                    dependents.insert(value);
                }
            }
            for edge in data.terminator.edges().iter().filter(|edge| edge.block != blocks[0]) {
                for (&param, arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
                    if dependents.contains(arg) {
                        dependents.insert(param);
                    }
                }
            }
        }
        Self { function, graph, param, blocks, dependents }
    }

    /// How `value` is made from the parameter, if that is by combining terms that do not depend on it.
    pub fn terms(&self, value: Value) -> Option<(Combine, Vec<Term>)> {
        use Prim::*;
        let (mut combine, mut terms) = (None, Vec::new());
        let mut pending = vec![(value, Vec::new())];
        for _ in 0..Self::MOST_STEPS {
            let Some((value, conditions)) = pending.pop() else { return Some((combine?, terms)) };
            let inst = &self.function.values[value];
            let also = |condition| conditions.iter().copied().chain([condition]).collect::<Vec<_>>();
            let (kind, mut operands) = match inst.op {
                _ if value == self.param => continue,
                _ if !self.dependents.contains(&value) || inst.ty != self.function.ty(self.param) => return None,
                Op::Param => {
                    let home =
                        self.blocks.iter().find(|&&block| self.function.blocks[block].params.contains(&value))?;
                    let incoming = self.graph.incoming(self.function, *home, value).into_iter();
                    pending.extend(incoming.map(|(from, edge, arg)| (arg, also(Condition::Edge(from, edge)))));
                    continue;
                }
                Op::Select if !self.dependents.contains(&inst.args[0]) => {
                    let arm = |index, holds| (inst.args[index], also(Condition::Value(inst.args[0], holds)));
                    pending.extend([arm(1, true), arm(2, false)]);
                    continue;
                }
                Op::Select => (extreme(self.function, value)?, [inst.args[1], inst.args[2]]),
                Op::Prim(I32Add | I64Add | F32Add | F64Add | I32Sub | I64Sub | F32Sub | F64Sub) => {
                    (Combine::Add, [inst.args[0], inst.args[1]])
                }
                Op::Prim(I32And) => (Combine::And, [inst.args[0], inst.args[1]]),
                Op::Prim(I32Or) => (Combine::Or, [inst.args[0], inst.args[1]]),
                Op::Prim(I32Xor) => (Combine::Xor, [inst.args[0], inst.args[1]]),
                _ => return None,
            };
            let is_subtracted = matches!(inst.op, Op::Prim(I32Sub | I64Sub | F32Sub | F64Sub));
            if !is_subtracted && !self.dependents.contains(&operands[0]) {
                operands.reverse();
            }
            if self.dependents.contains(&operands[1]) || *combine.get_or_insert(kind) != kind {
                return None;
            }
            terms.push(Term { value: operands[1], is_subtracted, conditions: conditions.clone() });
            pending.push((operands[0], conditions));
        }
        None
    }
}

/// Whether a `Select` is the signed minimum or maximum of its two choices.
pub fn extreme(function: &Function, select: Value) -> Option<Combine> {
    let [condition, a, b] = function.values[select].args[..] else { return None };
    let test = &function.values[condition];
    match test.args[..] {
        _ if !matches!(test.op, Op::Prim(Prim::I32LtS | Prim::I32LeS)) => None,
        [left, right] if (left, right) == (a, b) => Some(Combine::Min),
        [left, right] if (left, right) == (b, a) => Some(Combine::Max),
        _ => None,
    }
}

/// The range of a sum of terms.
pub fn sum_range(ranges: &Ranges, terms: &[Term]) -> Range {
    terms.iter().fold(Range::of(0.0), |sum, term| {
        let range = if term.is_subtracted { ranges.of(term.value).negated() } else { ranges.of(term.value) };
        sum.plus(if term.conditions.is_empty() { range } else { range.join(Range::of(0.0)) })
    })
}

/// A guard that a running sum has not overflowed: `sum + bias` is below `limit`, unsigned.
pub struct SumGuard {
    /// The sum's value before the loop.
    first: Value,
    limit: u64,
    /// What the guarded value is, less the sum at the start of its iteration.
    offset: Range,
    /// What one iteration adds.
    gain: Range,
}

impl SumGuard {
    /// The most that one iteration may add, for the arithmetic here to stay within 64 bits.
    const MOST_GAIN: f64 = (1u64 << 40) as f64;

    pub fn new(
        function: &Function,
        graph: &Graph,
        induction: &Induction,
        ranges: &Ranges,
        test: Value,
    ) -> Option<Self> {
        let inst = &function.values[test];
        let limit = match (inst.op, function.constant(*inst.args.last()?)?) {
            (Op::Prim(Prim::I32LtU), jz_ir::Const::I32(limit)) => u64::from(limit as u32),
            (Op::Prim(Prim::I64LtU), jz_ir::Const::I64(limit @ 0..=0x1000_0000_0000_0000)) => limit as u64,
            _ => return None,
        };
        let mut carried =
            induction.carried(function).filter(|&(param, ..)| function.ty(param) == function.ty(inst.args[0]));
        carried.find_map(|(param, first, next)| {
            let total = Total::new(function, graph, &graph.loops.loops[induction.id].blocks, param);
            let sum = |value| {
                total.terms(value).filter(|(kind, _)| *kind == Combine::Add).map(|(_, terms)| sum_range(ranges, &terms))
            };
            let (gain, offset) = (sum(next)?, sum(inst.args[0])?);
            let is_bounded = gain.magnitude() <= Self::MOST_GAIN && offset.magnitude() < jz_ir::MAX_EXACT;
            (is_bounded && !gain.is_empty() && !offset.is_empty()).then_some(Self { first, limit, offset, gain })
        })
    }

    /// How many iterations leave the guard no way to fail, for a sum that starts small.
    pub fn safe_iterations(&self) -> u64 {
        self.limit / 4 / (self.gain.magnitude() as u64).max(1)
    }

    /// A condition under which the guard holds in all iterations up to number `last`.
    pub fn holds_throughout(&self, at: &mut super::edit::Cursor, last: Value) -> Value {
        use Prim::*;
        let (fall, rise) = (self.gain.lo().min(0.0) as i64, self.gain.hi().max(0.0) as i64);
        let last = at.prim(I64ExtendI32U, &[last]);
        let is_short = at.with(I64LeU, last, (self.limit / (rise - fall).max(1) as u64) as i64);
        let lowest = if at.function.ty(self.first) == Ty::I32 {
            let biased = at.with(I32Add, self.first, self.offset.lo() as i64);
            at.prim(I64ExtendI32U, &[biased])
        } else {
            at.with(I64Add, self.first, self.offset.lo() as i64)
        };
        let (fallen, spread) = (at.with(I64Mul, last, fall), at.with(I64Mul, last, rise - fall));
        let lowest = at.prim(I64Add, &[lowest, fallen]);
        let spread = at.with(I64Add, spread, (self.offset.hi() - self.offset.lo()) as i64);
        let highest = at.prim(I64Add, &[lowest, spread]);
        let ends = [lowest, highest].map(|end| at.with(I64LtU, end, self.limit as i64));
        let both = at.prim(I32And, &ends);
        at.prim(I32And, &[both, is_short])
    }
}
