//! Flow-sensitive ranges: which numbers each value holds where it is defined, and where it is used.
//!
//! - Each round walks the dominator tree. What a branch or a guard proves holds in the subtree below it only.
//! - Only what comes round a loop is widened. The last round always confirms that the result is inductive.
//! - A [`Guess`] limits a value's range. The result holds once each limit that cut something off has its guard.

use super::predict::{Guess, Guesses};
use super::transfer::{self, includes, is_exact};
use crate::edit::{block_table, filled};
use crate::loops::graph::Graph;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::{Block, Edge, Function, Op, Prim, Range, Terminator, Ty, Value};
use rustc_hash::FxHashMap;

/// After this many rounds, whatever still grows takes the whole of its type.
const PATIENT_ROUNDS: u32 = 14;
/// Each loop in a row may take a round of its own. After so many visits of values, all loops are widened at once.
const MAX_VISITS: u64 = 1_000_000;
const DESCENTS: u32 = 2;
/// How far a fact travels through the operands of a value.
const REACH: u32 = 3;

pub struct Ranges {
    defined: SecondaryMap<Value, Range>,
    operands: SecondaryMap<Value, [Range; 2]>,
    /// What a value could be but for its guess, where the guess cut something off.
    unguarded: FxHashMap<Value, Range>,
}

impl Ranges {
    pub fn new(function: &Function, cfg: &Cfg, dominators: &Dominators, guesses: &Guesses) -> Self {
        let (any, empty, count) = (Range::any(), Range::empty(), function.values.len());
        let ranges =
            Self { defined: filled(count, any), operands: filled(count, [any; 2]), unguarded: FxHashMap::default() };
        let mut analysis = Analysis {
            function,
            cfg,
            guesses,
            ranges,
            current: filled(count, any),
            undo: Vec::new(),
            below: Vec::new(),
            incoming: filled(count, Incoming { forward: empty, backward: empty, assumed: empty }),
            reached: block_table(function),
            reached_backward: block_table(function),
            grew: false,
        };
        analysis.solve(dominators);
        analysis.ranges
    }

    /// Without guesses.
    pub fn proven(function: &Function, graph: &Graph) -> Self {
        Self::new(function, &graph.cfg, &graph.dominators, &Guesses::default())
    }

    pub fn of(&self, value: Value) -> Range {
        self.defined[value]
    }

    /// The ranges that the first two operands of an instruction have there; for a `Select`, its two choices.
    pub fn operands(&self, inst: Value) -> [Range; 2] {
        self.operands[inst]
    }

    pub fn unguarded(&self, value: Value) -> Option<Range> {
        self.unguarded.get(&value).copied()
    }
}

/// What edges bring to a parameter.
#[derive(Clone, Copy)]
struct Incoming {
    forward: Range,
    backward: Range,
    /// What this round takes `backward` to be.
    assumed: Range,
}

struct Analysis<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    guesses: &'a Guesses,
    ranges: Ranges,
    current: SecondaryMap<Value, Range>,
    undo: Vec<(Value, Range)>,
    /// Pairs of which the first is known to be less than the second.
    below: Vec<(Value, Value)>,
    incoming: SecondaryMap<Value, Incoming>,
    reached: SecondaryMap<Block, bool>,
    reached_backward: SecondaryMap<Block, bool>,
    grew: bool,
}

type Scope = (usize, usize);

impl Analysis<'_> {
    fn solve(&mut self, dominators: &Dominators) {
        let function = self.function;
        let params = self.cfg.order[1..].iter().flat_map(|&block| &function.blocks[block].params);
        let params: Vec<_> = params.copied().filter(|&param| is_numeric(function.ty(param))).collect();
        let mut descents = 0;
        for round in 0.. {
            self.walk(dominators);
            let mut grew = std::mem::take(&mut self.grew);
            for &param in &params {
                let Incoming { backward, assumed, .. } = self.incoming[param];
                if !includes(assumed, backward) {
                    let whole = transfer::of_type(function.ty(param));
                    let widened = if round < PATIENT_ROUNDS { widen(assumed, backward).meet(whole) } else { whole };
                    self.incoming[param].assumed = widened.join(backward);
                    grew = true;
                }
            }
            if grew && round >= PATIENT_ROUNDS && u64::from(round) * function.values.len() as u64 > MAX_VISITS {
                self.widen_all();
            }
            let is_tight = |param: &Value| self.incoming[*param].assumed == self.incoming[*param].backward;
            if !grew && (descents == DESCENTS || params.iter().all(is_tight)) {
                return;
            }
            descents += u32::from(!grew);
            for &param in &params {
                let Incoming { backward, assumed, .. } = self.incoming[param];
                let assumed = if grew { assumed } else { backward };
                self.incoming[param] = Incoming { forward: Range::empty(), backward: Range::empty(), assumed };
            }
        }
    }

    fn widen_all(&mut self) {
        let (function, cfg) = (self.function, self.cfg);
        for &block in &cfg.order {
            if cfg.is_header(block) {
                for &param in function.blocks[block].params.iter().filter(|&&param| is_numeric(function.ty(param))) {
                    let assumed = &mut self.incoming[param].assumed;
                    *assumed = assumed.join(transfer::of_type(function.ty(param)));
                }
            }
        }
    }

    fn walk(&mut self, dominators: &Dominators) {
        self.ranges.unguarded.clear();
        self.reached.clone_from(&self.reached_backward);
        self.reached[Function::ENTRY] = true;
        let mut pending = vec![(Function::ENTRY, (0, 0))];
        while let Some((block, scope)) = pending.pop() {
            if self.reached[block] {
                self.leave(scope);
                self.visit(block);
                pending.extend(dominators.children(block).iter().rev().map(|&child| (child, self.scope())));
            }
        }
    }

    fn scope(&self) -> Scope {
        (self.undo.len(), self.below.len())
    }

    fn leave(&mut self, (undo, below): Scope) {
        self.undo.drain(undo..).rev().for_each(|(value, range)| self.current[value] = range);
        self.below.truncate(below);
    }

    fn visit(&mut self, block: Block) {
        let function = self.function;
        if let [from] = *self.cfg.predecessors(block)
            && let Terminator::Branch(condition, edges) = &function.blocks[from].terminator
        {
            self.assume(*condition, edges[0].block == block, REACH);
        }
        let data = &function.blocks[block];
        for &param in data.params.iter().filter(|&&param| is_numeric(function.ty(param))) {
            let Incoming { forward, assumed, .. } = self.incoming[param];
            let is_argument = block == Function::ENTRY;
            self.define(param, if is_argument { transfer::of_type(function.ty(param)) } else { forward.join(assumed) });
        }
        for &value in &data.insts {
            self.visit_inst(value);
        }
        match &data.terminator {
            Terminator::Branch(condition, edges) => {
                let is_false = self.current[*condition].is_equal(Range::of(0.0));
                for (edge, holds) in edges.iter().zip([true, false]).filter(|(_, holds)| is_false != Some(*holds)) {
                    let scope = self.scope();
                    if !edge.args.is_empty() {
                        self.assume(*condition, holds, REACH);
                    }
                    self.follow(block, edge);
                    self.leave(scope);
                }
            }
            other => other.edges().iter().for_each(|edge| self.follow(block, edge)),
        }
    }

    fn follow(&mut self, from: Block, edge: &Edge) {
        let is_backward = self.cfg.position(edge.block) <= self.cfg.position(from);
        if is_backward {
            self.grew |= !std::mem::replace(&mut self.reached_backward[edge.block], true);
        } else {
            self.reached[edge.block] = true;
        }
        for (&param, &arg) in self.function.blocks[edge.block].params.iter().zip(&edge.args) {
            if is_numeric(self.function.ty(param)) {
                let range = self.recomputed(arg, REACH);
                let incoming = &mut self.incoming[param];
                let side = if is_backward { &mut incoming.backward } else { &mut incoming.forward };
                *side = side.join(range);
            }
        }
    }

    fn define(&mut self, value: Value, range: Range) {
        self.current[value] = range;
        self.ranges.defined[value] = range;
    }

    fn visit_inst(&mut self, value: Value) {
        let inst = &self.function.values[value];
        if inst.op == Op::Guard {
            return self.assume(inst.args[0], true, REACH);
        }
        if !is_numeric(inst.ty) {
            return;
        }
        let guess = self.guesses.get(&value).copied();
        let operand = |index: usize| inst.args.get(index).map_or(Range::any(), |&arg| self.get(arg));
        let [a, b] = match inst.op {
            Op::Select => [(1, true), (2, false)].map(|(index, holds)| {
                let scope = self.scope();
                self.assume(inst.args[0], holds, REACH);
                let range = self.recomputed(inst.args[index], 1);
                self.leave(scope);
                range
            }),
            Op::Assume(_) => [self.recomputed(inst.args[0], REACH), Range::any()],
            _ => [operand(0), operand(1)],
        };
        self.ranges.operands[value] = [a, b];
        let natural = match inst.op {
            Op::Select => a.join(b),
            Op::Prim(Prim::IndexInBounds | Prim::I32LtU)
                if a.is_integer_in(0.0, f64::INFINITY) && self.is_below(inst.args[0], inst.args[1]) =>
            {
                Range::of(1.0)
            }
            _ => transfer::evaluate(inst, a, b),
        };
        let range = guess.map_or(natural, |guess: Guess| guess.limit(natural, [a, b]));
        if range != natural {
            self.ranges.unguarded.insert(value, natural);
        }
        self.define(value, range);
    }

    fn get(&self, value: Value) -> Range {
        let inst = &self.function.values[value];
        match inst.op {
            Op::Prim(Prim::F64ConvertI32S) => self.current[value].meet(self.current[inst.args[0]]),
            _ => self.current[value],
        }
    }

    /// Also uses what has been learnt of its operands since it was defined: `a[i++]` adds before it checks.
    fn recomputed(&self, value: Value, reach: u32) -> Range {
        use Prim::*;
        let inst = &self.function.values[value];
        if reach == 0 || !matches!(inst.op, Op::Prim(F64Add | F64Sub | I32Add | I32Sub) | Op::Assume(_)) {
            return self.get(value);
        }
        let operand = |index: usize| inst.args.get(index).map_or(Range::any(), |&arg| self.recomputed(arg, reach - 1));
        self.current[value].meet(transfer::evaluate(inst, operand(0), operand(1)))
    }

    /// The value that this one is the same number as.
    fn source(&self, mut value: Value) -> Value {
        while let Op::Prim(Prim::F64ConvertI32S) | Op::Assume(_) = self.function.values[value].op {
            value = self.function.values[value].args[0];
        }
        value
    }

    fn is_below(&self, index: Value, length: Value) -> bool {
        const RECENT: usize = 32;
        let pair = (self.source(index), self.source(length));
        self.below.iter().rev().take(RECENT).any(|&known| known == pair)
    }

    fn restrict(&mut self, value: Value, range: Range, reach: u32) {
        let range = self.current[value].meet(range);
        if range == self.current[value] {
            return;
        }
        self.undo.push((value, std::mem::replace(&mut self.current[value], range)));
        let inst = &self.function.values[value];
        match inst.op {
            _ if reach == 0 => {}
            Op::Assume(_) | Op::Prim(Prim::F64ConvertI32S) => self.restrict(inst.args[0], range, reach - 1),
            Op::Prim(prim @ (Prim::F64Add | Prim::F64Sub)) => {
                let (a, b) = (self.get(inst.args[0]), self.get(inst.args[1]));
                if is_exact(a) && is_exact(b) && is_exact(range) {
                    let a = if prim == Prim::F64Add { range.minus(b) } else { range.plus(b) };
                    self.restrict(inst.args[0], a.with_negative_zero(true), reach - 1);
                }
            }
            Op::Prim(Prim::I32Add) => {
                let shifted = range.minus(self.get(inst.args[1]));
                if transfer::fits_signed(shifted) {
                    self.restrict(inst.args[0], shifted, reach - 1);
                }
            }
            _ => {}
        }
    }

    /// Takes note that `condition` is non-zero, or that it is zero.
    fn assume(&mut self, condition: Value, holds: bool, reach: u32) {
        use Prim::*;
        let zero = Range::of(0.0);
        self.restrict(condition, if holds { transfer::unequal(self.current[condition], zero) } else { zero }, 0);
        let inst = &self.function.values[condition];
        let Op::Prim(prim) = inst.op else { return };
        let (left, right) = (inst.args[0], inst.args[inst.args.len() - 1]);
        let (a, b) = (self.get(left), self.get(right));
        let or_equal = matches!(prim, I32LeS | I32LeU | F64Le);
        let (a, b) = match (prim, holds) {
            (I32Eqz, _) if reach > 0 => return self.assume(left, !holds, reach - 1),
            (I32And, true) | (I32Or, false) if reach > 0 => {
                self.assume(left, holds, reach - 1);
                return self.assume(right, holds, reach - 1);
            }
            (F64Truthy, true) => (transfer::unequal(a, zero).with_nan(false), b),
            (I32Eq | F64Eq, true) | (I32Ne | F64Ne, false) => {
                let both = a.meet(b).with_nan(false).with_negative_zero(true);
                (both, both)
            }
            (I32Eq | F64Eq, false) | (I32Ne | F64Ne, true) => (transfer::unequal(a, b), transfer::unequal(b, a)),
            (I32LtS | I32LeS | F64Lt | F64Le, true) => transfer::ordered(a, b, or_equal),
            (I32LtS | I32LeS | F64Lt | F64Le, false) => transfer::not_ordered(a, b, or_equal),
            (I32LtU | I32LeU | IndexInBounds, true) if prim == IndexInBounds || b.lo() >= 0.0 => {
                transfer::ordered(a.meet(Range::size().with_negative_zero(true)), b, or_equal)
            }
            _ => return,
        };
        match (prim, holds) {
            (I32LtS | F64Lt | IndexInBounds, true) => self.below.push((self.source(left), self.source(right))),
            (I32LeS, false) => self.below.push((self.source(right), self.source(left))),
            _ => {}
        }
        self.restrict(left, a, REACH);
        self.restrict(right, b, REACH);
    }
}

fn is_numeric(ty: Ty) -> bool {
    matches!(ty, Ty::I32 | Ty::I64 | Ty::F64)
}

/// A join whose bounds, where they grow, jump to where a representation ends.
fn widen(old: Range, new: Range) -> Range {
    const LOWER: [f64; 4] = [0.0, -1.0, i32::MIN as f64, -Guess::WIDE];
    const UPPER: [f64; 3] = [i32::MAX as f64, u32::MAX as f64, Guess::WIDE];
    let both = old.join(new);
    if old.is_empty() {
        return both;
    }
    let lo = LOWER.into_iter().find(|&lo| lo <= both.lo()).unwrap_or(f64::NEG_INFINITY);
    let hi = UPPER.into_iter().find(|&hi| hi >= both.hi()).unwrap_or(f64::INFINITY);
    let (lo, hi) = (if both.lo() < old.lo() { lo } else { old.lo() }, if both.hi() > old.hi() { hi } else { old.hi() });
    both.join(Range::new(lo, hi, both.fraction, false, false))
}
