//! Guesses which doubles are integers, from what loops use them for.
//!
//! A value that flows into an index, a shift count or the bound of a counted loop through exact integer arithmetic is
//! taken to be a small integer. Guesses change no meaning: they limit ranges, and narrowing guards those limits.
//!
//! No guess is made where real programs often break it. A loop's bound may be fractional, so it is rounded instead.
//! An operand of a bit operation may be a phase or a fixed-point position, so it must be known to have no fraction.

use super::digits::{self, Split};
use super::transfer::{fits_signed, is_exact};
use crate::Effects;
use crate::loops::edit::Cursor;
use crate::loops::graph::{Graph, Sources};
use cranelift_entity::SecondaryMap;
use jz_ir::loops::LoopId;
use jz_ir::{Block, Const, Datum, Function, Heat, Op, OrderedMap, Prim, Range, Terminator, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub type Guesses = FxHashMap<Value, Guess>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guess {
    /// A number from outside the arithmetic, such as a parameter or a field, is in this range of integers.
    Input(Range),
    /// A product that is part of an index is small.
    Product,
    /// A remainder of integers has a divisor other than zero.
    Remainder,
    /// What a loop carries does not overflow: 32 bits for an index or a counter, and 53 for any other sum.
    Carried { is_index: bool },
}

impl Guess {
    /// Two of these and a length still add up within what one unsigned comparison can check.
    const SMALL: f64 = ((1u64 << 30) - 1) as f64;
    /// A few of these still add up exactly.
    const LARGE: f64 = (1u64 << 50) as f64;
    pub const WIDE: f64 = (1u64 << 52) as f64;
    /// The largest step of what counts rather than sums.
    const COUNTER_STEP: f64 = 64.0;
    const TERM: f64 = (1u64 << 36) as f64;

    /// What is left of a value's range if the guess is right.
    pub fn limit(self, natural: Range, [a, b]: [Range; 2]) -> Range {
        let within = |bound: f64| natural.is_integer_in(-bound, bound);
        let up_to = |bound: f64| natural.meet(Range::integers(-bound, bound).with_negative_zero(true));
        let limited = match self {
            Self::Input(range) => natural.meet(range),
            Self::Remainder if is_exact(a) && is_exact(b) => natural.with_nan(false),
            _ if fits_signed(natural) => natural,
            Self::Product if is_exact(a) && is_exact(b) && within(i64::MAX as f64 / 2.0) => up_to(Self::SMALL),
            Self::Carried { is_index }
                if is_index && is_exact(natural) || within(-f64::from(i32::MIN) + Self::COUNTER_STEP) =>
            {
                natural.meet(Range::int32().with_negative_zero(true))
            }
            Self::Carried { .. } if within(Self::WIDE + Self::TERM) => up_to(Self::WIDE),
            _ => natural,
        };
        // A guess that is sure to be wrong is not made.
        if limited.is_empty() { natural } else { limited }
    }
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Need {
    #[default]
    None,
    /// An integer of any size.
    Whole,
    Small,
}

/// Why a value is wanted as an integer.
#[derive(Clone, Copy)]
struct Demand {
    need: Need,
    /// The block that uses it so, and its loop depth.
    user: Block,
    depth: u32,
    /// It reaches the user round a loop, or through the loop's start.
    is_carried: bool,
    /// It is added to something on the way.
    is_term: bool,
}

#[derive(Clone, Copy)]
pub struct Policy {
    pub guesses_inputs: bool,
    /// The function has no loop, and counts as the body of its caller's.
    pub is_flat: bool,
}

struct Predictor<'a> {
    policy: Policy,
    /// What each block parameter receives, whatever its type.
    arguments: crate::edit::Sources,
    function: &'a mut Function,
    graph: &'a Graph,
    sources: Sources,
    homes: SecondaryMap<Value, Option<Block>>,
    /// Made from a division, a root or a fractional constant.
    fractional: SecondaryMap<Value, bool>,
    seen: SecondaryMap<Value, (Need, u32, bool)>,
    inputs: OrderedMap<Value, Range>,
    guesses: Guesses,
}

/// Every edge into a loop's header must be a jump. Guesses about inputs and carried values go on new `Assume`s.
pub fn predict(function: &mut Function, graph: &Graph, effects: &Effects, policy: Policy) -> Guesses {
    let (sources, homes) = (Sources::new(function, &graph.cfg), graph.homes(function));
    let fractional = sources.spread(function, &graph.cfg, |value| is_fraction_source(function, value));
    let (seen, inputs, guesses) = Default::default();
    let arguments = crate::edit::Sources::new(function, &graph.cfg);
    let mut predictor =
        Predictor { policy, arguments, function, graph, sources, homes, fractional, seen, inputs, guesses };
    predictor.demand_uses();
    predictor.demand_bounds();
    graph.loops.loops.keys().for_each(|id| _ = predictor.clamp_square_start(id));
    predictor.mark_inputs(effects);
    predictor.mark_carried();
    predictor.guesses
}

fn is_fraction_source(function: &Function, value: Value) -> bool {
    match function.values[value].op {
        Op::Const(Const::F64(number)) => number.get().fract() != 0.0,
        op => matches!(op, Op::Prim(Prim::F64Div | Prim::F64Sqrt | Prim::F64PromoteF32)),
    }
}

fn is_rounding(op: Op) -> bool {
    use Prim::*;
    matches!(op, Op::Prim(F64Floor | F64Ceil | F64Trunc | F64Round | F64Nearest))
}

fn is_unboxing(op: Op) -> bool {
    matches!(op, Op::Prim(Prim::UnboxF64 | Prim::NumberOrNan))
}

fn unfilled(function: &Function, value: Value) -> Value {
    crate::edit::operands_of(function, value, Prim::FillHole).map_or(value, |args| args[0])
}

/// The boxes that are tested or passed on.
fn shared_boxes(function: &Function) -> FxHashSet<Value> {
    let tested = function.insts().filter(|(_, inst)| inst.op == Op::Prim(Prim::IsNumber)).map(|(_, inst)| inst.args[0]);
    let passed = function.blocks.values().flat_map(|data| data.terminator.uses());
    tested.chain(passed).filter(|&value| function.ty(value) == Ty::Any).map(|value| unfilled(function, value)).collect()
}

/// Boxes the marker of what was taken from `old` as `raw`. Unboxing and `Assume` may have left the place where they
/// are valid, so both are checked.
fn rebox(at: &mut Cursor, old: Value, raw: Value, marker: Value) -> Value {
    let is_number = at.prim(Prim::IsNumber, &[old]);
    at.guard(is_number);
    if at.function.values[marker].args[0] != raw {
        let bits = [marker, raw].map(|double| at.prim(Prim::I64ReinterpretF64, &[double]));
        let is_same = at.prim(Prim::I64Eq, &bits);
        at.guard(is_same);
    }
    at.prim(Prim::BoxF64, &[marker])
}

/// The box that a double was taken from, and the unboxing.
fn box_of(function: &Function, mut value: Value) -> Option<(Value, Value)> {
    while let Op::Assume(_) = function.values[value].op {
        value = function.values[value].args[0];
    }
    let inst = &function.values[value];
    is_unboxing(inst.op).then(|| (unfilled(function, inst.args[0]), value))
}

/// Whether its result has no fraction, whatever its operands are.
fn is_whole(op: Op) -> bool {
    match op {
        Op::Assume(range) => !range.fraction,
        Op::Const(Const::F64(number)) => number.get().fract() == 0.0,
        _ => is_rounding(op) || matches!(op, Op::Prim(Prim::F64ConvertI32S | Prim::F64ConvertI32U)),
    }
}

impl Predictor<'_> {
    fn demand_uses(&mut self) {
        use Prim::*;
        for &user in &self.graph.cfg.order {
            let depth = self.graph.loops.depth(user) + u32::from(self.policy.is_flat);
            if depth == 0 || self.function.blocks[user].heat != Heat::Normal {
                continue;
            }
            for value in self.function.blocks[user].insts.clone() {
                let inst = &self.function.values[value];
                let (wanted, need) = match inst.op {
                    Op::Prim(IndexInBounds) => (inst.args[0], Need::Small),
                    // Inference has shown this index to be in bounds.
                    Op::LoadElement(_) | Op::StoreElement(_) => match &self.function.values[inst.args[2]] {
                        index if index.op == Op::Prim(WrapInteger) && self.is_transparent(index.args[0]) => {
                            (index.args[0], Need::Small)
                        }
                        _ => continue,
                    },
                    Op::Prim(ToInt32 | F64Rem) => (inst.args[0], Need::Whole),
                    Op::Prim(I32Shl | I32ShrS | I32ShrU) => match &self.function.values[inst.args[1]] {
                        count if count.op == Op::Prim(ToInt32) => (count.args[0], Need::Small),
                        _ => continue,
                    },
                    _ => continue,
                };
                if inst.op == Op::Prim(F64Rem) {
                    self.guesses.insert(value, Guess::Remainder);
                    if let Some(split) = digits::split(self.function, &self.arguments, value) {
                        self.demand_digits(wanted, &split);
                        continue;
                    }
                }
                self.demand(wanted, Demand { need, user, depth, is_carried: false, is_term: false });
            }
        }
    }

    /// Only the carry is in the loop's chain, so each sum that does not depend on it is one input.
    fn demand_digits(&mut self, dividend: Value, split: &Split) {
        let (function, mut seen) = (&*self.function, jz_ir::OrderedSet::from_iter([dividend]));
        let is_carry = |value: Value| value == split.carry || function.values[value].args[..] == [split.carry];
        let leads_on = |value: Value| {
            let is_link = |value: Value| self.is_carried(value) || is_carry(value);
            let is_word = |value: Value| function.values[value].op == Op::Prim(Prim::F64ConvertI32S);
            let has_link = || self.sources.of(function, value).iter().any(|&term| is_link(term) || is_word(term));
            is_link(value) || function.values[value].op == Op::Prim(Prim::F64Add) && (value == dividend || has_link())
        };
        let (mut index, mut inputs) = (0, Vec::new());
        while let Some(&value) = seen.get_index(index) {
            index += 1;
            if leads_on(value) {
                seen.extend(self.sources.of(function, value));
            } else if self.can_guard(value) && !self.fractional[value] {
                inputs.push(value);
            }
        }
        let natural = Range::integers(0.0, split.most.min(Guess::LARGE)).with_negative_zero(true);
        inputs.into_iter().for_each(|value| self.add_input(value, natural));
    }

    fn demand(&mut self, root: Value, demand: Demand) {
        let mut pending = vec![(root, demand)];
        while let Some((value, mut demand)) = pending.pop() {
            let (need, depth, is_carried) = self.seen[value];
            if need > demand.need || need == demand.need && depth >= demand.depth && is_carried >= demand.is_carried {
                continue;
            }
            let depth = if need == demand.need { depth.max(demand.depth) } else { demand.depth };
            self.seen[value] = (demand.need, depth, demand.is_carried || need == demand.need && is_carried);
            if !self.is_transparent(value) {
                self.consider_input(value, demand);
                continue;
            }
            let inst = &self.function.values[value];
            match inst.op {
                Op::Prim(Prim::F64Rem) => {
                    self.guesses.insert(value, Guess::Remainder);
                    pending.push((inst.args[0], Demand { need: Need::Whole, ..demand }));
                    pending.push((inst.args[1], demand));
                    continue;
                }
                Op::Prim(Prim::F64Mul) if demand.need == Need::Small => {
                    self.guesses.insert(value, Guess::Product);
                }
                Op::Prim(Prim::F64Add | Prim::F64Sub) => demand.is_term = true,
                Op::Param if self.is_carried(value) => {
                    demand.is_carried = true;
                    if demand.need == Need::Whole && self.is_state(value, 0) {
                        self.seed(value);
                    }
                }
                _ => {}
            }
            pending.extend(self.sources.of(self.function, value).iter().map(|&source| (source, demand)));
        }
    }

    /// Whether every iteration sets it to the result of a bit operation, or to another such value, as a hash does.
    fn is_state(&self, value: Value, depth: u32) -> bool {
        const LONGEST_ROTATION: u32 = 16;
        let function = &*self.function;
        match (function.values[value].op, self.sources.of(function, value)) {
            (Op::Prim(Prim::F64ConvertI32S | Prim::F64ConvertI32U), _) => true,
            _ if depth == LONGEST_ROTATION => false,
            (Op::Assume(_), &[source]) => self.is_state(source, depth + 1),
            (Op::Param, &[_, next]) => self.is_carried(value) && self.is_state(next, depth + 1),
            _ => false,
        }
    }

    /// Such a value starts as a word too, signed or not.
    fn seed(&mut self, state: Value) {
        let first = self.sources.of(self.function, state)[0];
        if !self.is_transparent(first) && !self.fractional[first] && self.can_guard(first) {
            self.add_input(first, Range::integers(-f64::from(u32::MAX), u32::MAX.into()));
        }
    }

    fn is_carried(&self, mut value: Value) -> bool {
        while let Op::Assume(_) = self.function.values[value].op {
            value = self.function.values[value].args[0];
        }
        self.function.values[value].op == Op::Param && self.homes[value].is_some_and(|home| self.graph.is_header(home))
    }

    /// Whether its being an integer suggests that its operands are.
    fn is_transparent(&self, value: Value) -> bool {
        use Prim::*;
        let function = &*self.function;
        let sources = self.sources.of(function, value);
        let is_fractional = |source: &Value| self.fractional[*source];
        let is_odd_constant = |source: &Value| is_fractional(source) && function.constant(*source).is_some();
        match function.values[value].op {
            _ if sources.is_empty() || sources.iter().any(is_odd_constant) => false,
            // What a loop carries is fractional only by way of its step, which is the input.
            Op::Prim(F64Add | F64Sub) => {
                !sources.iter().all(|source| is_fractional(source) && !self.is_carried(*source))
            }
            Op::Prim(F64Mul | F64Rem) => !sources.iter().any(is_fractional),
            // The operand that loses may be anything, and is often Infinity.
            Op::Prim(F64Min | F64Max) => {
                !sources.iter().any(|&source| self.is_opaque(source) || is_fractional(&source))
            }
            Op::Assume(_) => self.is_transparent(sources[0]),
            _ => true,
        }
    }

    /// Whether it comes from outside the arithmetic with nothing to say that it is a small integer.
    fn is_opaque(&self, value: Value) -> bool {
        match self.function.values[value].op {
            Op::Assume(range) => !fits_signed(range) && self.is_opaque(self.function.values[value].args[0]),
            Op::Const(Const::F64(number)) => number.get().abs() > Guess::SMALL,
            op => !is_whole(op) && self.sources.of(self.function, value).is_empty(),
        }
    }

    fn can_guard(&self, value: Value) -> bool {
        let is_checked = |home: Block| {
            let data = &self.function.blocks[home];
            matches!(data.terminator, Terminator::Check(_)) && data.insts.last() == Some(&value)
        };
        let is_known = matches!(
            self.function.values[value].op,
            Op::Const(_) | Op::Prim(Prim::F64ConvertI32S | Prim::F64ConvertI32U)
        );
        let has_fractional_bound =
            matches!(self.function.values[value].op, Op::Assume(range) if range.lo().fract().abs() >= 0.25);
        self.policy.guesses_inputs
            && !is_known
            && !has_fractional_bound
            && self.homes[value].is_some_and(|home| !is_checked(home))
    }

    /// Whether it is unboxed from a variable that is sometimes set to null or the like. It may have been unboxed
    /// ahead of the test for that.
    fn may_be_oddball(&self, value: Value) -> bool {
        const REACH: usize = 16;
        let mut found = jz_ir::OrderedSet::from_iter(box_of(self.function, value).map(|(boxed, _)| boxed));
        for index in 0..REACH {
            let Some(&boxed) = found.get_index(index) else { break };
            found.extend(self.arguments.of(boxed).iter().copied());
        }
        let is_oddball = |datum| !matches!(datum, Datum::Number(_));
        found
            .iter()
            .any(|&boxed| matches!(self.function.constant(boxed), Some(Const::Datum(datum)) if is_oddball(datum)))
    }

    /// Whether it is a field that can be undefined, as the saved state of a decoder is at first.
    fn may_be_unset(&self, value: Value) -> bool {
        box_of(self.function, value).is_some_and(|(boxed, raw)| {
            self.function.values[raw].op == Op::Prim(Prim::NumberOrNan)
                && matches!(self.function.values[boxed].op, Op::Load(jz_ir::Field::Slot { .. }))
        })
    }

    fn add_input(&mut self, value: Value, range: Range) {
        self.inputs.entry(value).and_modify(|known| *known = known.meet(range)).or_insert(range);
    }

    fn consider_input(&mut self, value: Value, demand: Demand) {
        let op = self.function.values[value].op;
        let Some(home) = self.homes[value].filter(|_| self.can_guard(value)) else { return };
        let is_outside = self.graph.loops.depth(home) < demand.depth;
        if home != demand.user && self.may_be_oddball(value)
            || is_outside && demand.is_carried && self.may_be_unset(value)
        {
            return;
        }
        let range = match demand.need {
            // `Math.floor(x) | 0` is how code says that `x` may be anything.
            Need::Whole if is_whole(op) && (demand.is_term || is_outside && !is_rounding(op)) => {
                Range::integers(-Guess::LARGE, Guess::LARGE)
            }
            Need::Small if is_outside => Range::integers(-Guess::SMALL, Guess::SMALL),
            Need::Small if home == demand.user || demand.is_carried || is_whole(op) => {
                Range::integers((-i32::MAX).into(), i32::MAX.into())
            }
            _ => return,
        };
        // Rounding a small negative number gives -0, which then lands in fields as well.
        self.add_input(value, range.with_negative_zero(!is_outside || is_rounding(op)));
    }

    /// A loop with one exit, at which an integer counter meets a fixed bound, ends only if that bound is in reach.
    fn demand_bounds(&mut self) {
        let function = &*self.function;
        let is_unknown = |value: Value| {
            let is_arithmetic = !self.sources.of(function, value).is_empty();
            function.ty(value) == Ty::F64 && !is_arithmetic && !is_whole(function.values[value].op)
        };
        let is_settled = |value: Value| self.inputs.contains_key(&value) || is_whole(function.values[value].op);
        let unknown = self.sources.spread_until(function, &self.graph.cfg, is_unknown, is_settled);
        for id in self.graph.loops.loops.keys() {
            let Some((test, side)) = self.bound_test(id, &unknown) else { continue };
            let Some(preheader) = self.graph.preheader(id) else { continue };
            let (op, pos) = (self.function.values[test].op, self.function.values[test].pos);
            let mut bound = self.function.values[test].args[side];
            if unknown[bound] {
                let rounds_up = (op == Op::Prim(Prim::F64Lt)) == (side == 1);
                let round = if rounds_up { Prim::F64Ceil } else { Prim::F64Floor };
                bound = self.function.append(preheader, Op::Prim(round), &[bound], Ty::F64, pos);
                self.function.values[test].args[side] = bound;
                self.homes[bound] = Some(preheader);
            }
            let (user, depth) = (self.graph.loops.loops[id].header, self.graph.loops.loops[id].depth);
            let demand = Demand { need: Need::Small, user, depth, is_carried: false, is_term: false };
            self.demand(bound, demand);
            let counter = self.function.values[test].args[1 - side];
            if !self.fractional[counter] {
                self.demand(counter, demand);
            }
        }
    }

    /// The comparison at a loop's only exit, and which of its operands is the bound.
    fn bound_test(&self, id: LoopId, unknown: &SecondaryMap<Value, bool>) -> Option<(Value, usize)> {
        let [(exiting, _)] = self.graph.normal_exits(self.function, id)[..] else { return None };
        let Terminator::Branch(test, _) = self.function.blocks[exiting].terminator else { return None };
        let inst = &self.function.values[test];
        let is_inside = |value: Value| self.homes[value].is_some_and(|home| self.graph.loops.contains(id, home));
        let header = self.graph.loops.loops[id].header;
        let base = |mut value: Value| {
            use Prim::*;
            while let Op::Assume(_) | Op::Prim(F64Add | F64Sub | F64ConvertI32S | I32Add | I32Sub) =
                self.function.values[value].op
            {
                value = self.function.values[value].args[0];
            }
            (self.function.values[value].op == Op::Param).then_some(value)
        };
        // What grows by a product meets bounds that no sum would.
        let is_counter = |value: Value| {
            let Some(param) = base(value).filter(|&param| self.homes[param] == Some(header)) else { return false };
            let mut incoming = self.graph.incoming(self.function, header, param).into_iter();
            incoming.all(|(.., next)| !is_inside(next) || base(next).is_some())
        };
        if !matches!(inst.op, Op::Prim(Prim::F64Lt | Prim::F64Le)) || !is_inside(test) {
            return None;
        }
        let is_bound = |side: usize| {
            let (bound, counter) = (inst.args[side], inst.args[1 - side]);
            !is_inside(bound) && self.function.constant(bound).is_none() && is_counter(counter) && !unknown[counter]
        };
        (0..2).find(|&side| is_bound(side)).map(|side| (test, side))
    }

    /// A sieve's `for (j = i * i; j < n; j += i)` mostly starts far past its bound. If nothing else sees the counter,
    /// any other start past the bound does as well.
    fn clamp_square_start(&mut self, id: LoopId) -> Option<()> {
        let (function, graph) = (&*self.function, self.graph);
        let (header, preheader) = (graph.loops.loops[id].header, graph.preheader(id)?);
        let Terminator::Branch(test, ref edges) = function.blocks[header].terminator else { return None };
        let Op::Prim(order @ (Prim::F64Lt | Prim::F64Le)) = function.values[test].op else { return None };
        let [counter, bound] = function.values[test].args[..] else { return None };
        let position = function.blocks[header].params.iter().position(|&param| param == counter)?;
        let first = function.blocks[preheader].terminator.edges()[0].args[position];
        let factors = crate::edit::operands_of(function, first, Prim::F64Mul)?;
        let is_inside = |block: Block| graph.loops.contains(id, block);
        if factors[0] != factors[1] || self.homes[bound].is_none_or(is_inside) || !is_inside(edges[0].block) {
            return None;
        }
        let tests_only = |&inst: &Value| inst == test || matches!(function.values[inst].op, Op::Checkpoint(_));
        let mut outside = graph.cfg.order.iter().filter(|&&block| !is_inside(block));
        let is_seen = outside.any(|&block| crate::edit::uses_in(function, block).any(|used| used == counter));
        let is_plain = function.blocks[header].insts.iter().all(tests_only) && !is_inside(edges[1].block);
        if is_seen || !is_plain || edges[1].args.contains(&counter) || self.seen[counter].0 != Need::Small {
            return None;
        }
        let mut at = Cursor::new(self.function, preheader);
        let past = at.f64(Guess::SMALL + 1.0);
        let is_small = at.prim(Prim::F64Lt, &[bound, past]);
        at.guard(is_small);
        let runs = at.prim(order, &[first, bound]);
        let start = at.select(runs, first, past);
        self.function.blocks[preheader].terminator.edges_mut()[0].args[position] = start;
        self.guesses.remove(&first);
        Some(())
    }

    fn marker(&mut self, value: Value, guess: Guess) -> Value {
        let marker = self.function.make(Op::Assume(Range::any()), &[value], Ty::F64, self.function.values[value].pos);
        self.guesses.insert(marker, guess);
        marker
    }

    /// Puts each input's marker at the first place after it where a guard may stand.
    ///
    /// An input that was unboxed shows its box to hold that integer, so the box is made anew wherever the marker
    /// dominates it. That spares other guards on it, and lets a loop carry the integer alone.
    fn mark_inputs(&mut self, effects: &Effects) {
        let mut marked = SecondaryMap::<Value, Option<Value>>::new();
        // For each such box: the marker, the new box and their block.
        let mut reboxed = FxHashMap::<Value, (Value, Value, Block)>::default();
        let (dominators, shared) = (&self.graph.dominators, shared_boxes(self.function));
        for &block in &self.graph.cfg.order {
            let available = |function: &Function, reboxed: &FxHashMap<_, (Value, Value, Block)>, value: Value| {
                let found = (function.ty(value) == Ty::Any).then(|| reboxed.get(&unfilled(function, value)))??;
                dominators.dominates(found.2, block).then_some(*found)
            };
            let mut waiting = self.function.blocks[block].params.clone();
            let insts = std::mem::take(&mut self.function.blocks[block].insts);
            let mut is_clean = !insts.iter().take(1).any(|&first| self.function.values[first].op == Op::Catch);
            for index in 0..=insts.len() {
                let next = insts.get(index).map(|&value| self.function.values[value].op);
                if is_clean && !matches!(next, Some(Op::Checkpoint(_) | Op::Const(_))) {
                    for value in waiting.drain(..) {
                        if let Some(&range) = self.inputs.get(&value) {
                            let marker = self.marker(value, Guess::Input(range));
                            self.function.blocks[block].insts.push(marker);
                            marked[value] = Some(marker);
                            if let Some((old, raw)) = box_of(self.function, value).filter(|it| shared.contains(&it.0)) {
                                let new = rebox(&mut Cursor::new(self.function, block), old, raw, marker);
                                reboxed.insert(old, (marker, new, block));
                            }
                        }
                    }
                }
                let Some(op) = next else { break };
                is_clean = matches!(op, Op::Checkpoint(_)) || is_clean && !super::checkpoints::is_effect(op, effects);
                for position in 0..self.function.values[insts[index]].args.len() {
                    let arg = self.function.values[insts[index]].args[position];
                    let found = available(self.function, &reboxed, arg);
                    let inst = &mut self.function.values[insts[index]];
                    inst.args[position] = match found {
                        Some((marker, ..)) if is_unboxing(op) => {
                            inst.op = Op::Assume(Range::any());
                            marker
                        }
                        Some((_, new, _)) => new,
                        None => marked[arg].unwrap_or(arg),
                    };
                }
                self.function.blocks[block].insts.push(insts[index]);
                waiting.push(insts[index]);
            }
            let mut terminator = std::mem::take(&mut self.function.blocks[block].terminator);
            terminator.map_uses(|value| {
                available(self.function, &reboxed, value).map(|found| found.1).or(marked[value]).unwrap_or(value)
            });
            self.function.blocks[block].terminator = terminator;
        }
    }

    fn mark_carried(&mut self) {
        for &block in &self.graph.cfg.order {
            let Terminator::Jump(mut edge) = self.function.blocks[block].terminator.clone() else { continue };
            if !self.graph.is_header(edge.block) {
                continue;
            }
            for (arg, param) in edge.args.iter_mut().zip(self.function.blocks[edge.block].params.clone()) {
                if self.function.ty(param) == Ty::F64 && self.function.constant(*arg).is_none() {
                    *arg = self.marker(*arg, Guess::Carried { is_index: self.seen[param].0 == Need::Small });
                    self.function.blocks[block].insts.push(*arg);
                }
            }
            self.function.blocks[block].terminator = Terminator::Jump(edge);
        }
    }
}
