//! Computes with integers what the ranges show to be integers, and guards the guesses that those ranges rest on.
//!
//! Each double that is an exact integer gets *twins*: its low 32 bits and, if it needs more, all of it as an `i64`.
//! Indexing, truncation and comparison use the twins, and the double becomes a conversion of one. A twin cannot tell
//! `-0` from 0, so a double that may be `-0` keeps its own computation, which dies unless something looks at it.

use super::checkpoints::Resumption;
use super::predict::{Guess, Guesses};
use super::ranges::Ranges;
use super::transfer::{fits_signed, fits_unsigned, is_exact};
use crate::loops::edit::Cursor;
use crate::loops::graph::{Graph, Sources};
use cranelift_entity::SecondaryMap;
use jz_ir::ssa::Replacements;
use jz_ir::{Block, Const, Function, Op, Prim, Range, Ty, Value, Values};

/// The largest magnitude that `wrap_integer` takes.
const WRAPPABLE: f64 = ((1u64 << 51) - 1) as f64;

const WORD: f64 = (1u64 << 32) as f64;
/// 2^52 + 2^51. The bits of its sum with a smaller integer are its own bits plus that integer.
const BIAS: f64 = 6_755_399_441_055_744.0;

/// A double, and its range at the place of one use.
type Operand = (Value, Range);

struct Narrower<'a> {
    at: Cursor<'a>,
    ranges: &'a Ranges,
    guesses: &'a Guesses,
    resumptions: &'a [Resumption],
    /// Made from integers alone, so that its twin costs no conversion.
    native: SecondaryMap<Value, bool>,
    /// Gets twins.
    chosen: SecondaryMap<Value, bool>,
    low: SecondaryMap<Value, Option<Value>>,
    wide: SecondaryMap<Value, Option<Value>>,
    /// For parameters that are not always integers: their `ToInt32`.
    truncated: SecondaryMap<Value, Option<Value>>,
    /// The twin parameters of each block, each with the index of its original.
    twin_params: SecondaryMap<Block, Vec<(usize, Value)>>,
    replacements: Replacements,
    changed: bool,
}

pub fn narrow(function: &mut Function, graph: &Graph, guesses: &Guesses, resumptions: &[Resumption]) -> bool {
    let ranges = Ranges::new(function, &graph.cfg, &graph.dominators, guesses);
    let (native, chosen, low, wide, truncated, twin_params, replacements) = Default::default();
    let at = Cursor::new(function, Function::ENTRY);
    let mut narrower = Narrower {
        at,
        ranges: &ranges,
        guesses,
        resumptions,
        native,
        chosen,
        low,
        wide,
        truncated,
        twin_params,
        replacements,
        changed: false,
    };
    narrower.choose(graph);
    graph.cfg.order.iter().for_each(|&block| narrower.rewrite_block(block));
    let Narrower { mut replacements, changed, .. } = narrower;
    jz_ir::ssa::clear_unreachable(function, &graph.cfg);
    replacements.apply(function);
    changed
}

impl Narrower<'_> {
    fn inputs(&self, value: Value) -> [Operand; 2] {
        let inst = &self.at.function.values[value];
        let args = if inst.op == Op::Select { &inst.args[1..] } else { &inst.args[..] };
        let ranges = self.ranges.operands(value);
        [(args[0], ranges[0]), if args.len() > 1 { (args[1], ranges[1]) } else { (args[0], ranges[0]) }]
    }

    fn is_guessed_input(&self, value: Value) -> bool {
        matches!(self.guesses.get(&value), Some(Guess::Input(_))) && is_exact(self.ranges.of(value))
    }

    /// Whether integer arithmetic on its sources gives it.
    fn is_integer_arithmetic(&self, value: Value, sources: &Sources) -> bool {
        let is_param = self.at.function.values[value].op == Op::Param;
        !sources.of(self.at.function, value).is_empty()
            && is_exact(self.ranges.of(value))
            && (is_param || self.inputs(value).iter().all(|&(_, range)| is_exact(range)))
    }

    /// If the value is a rounded quotient that integer division by a constant gives: that operation, and its operands.
    fn quotient(&self, value: Value) -> Option<(Prim, Operand, i32)> {
        use Prim::*;
        let function = &*self.at.function;
        let Op::Prim(rounding @ (F64Floor | F64Trunc | ToInt32)) = function.values[value].op else { return None };
        let division = function.values[value].args[0];
        let Op::Prim(prim @ (F64Div | F64Mul)) = function.values[division].op else { return None };
        let [a, b] = self.inputs(division);
        let (is_unsigned, is_signed) = (fits_unsigned(a.1), fits_signed(a.1));
        let is_natural = is_exact(a.1) && a.1.lo() >= 0.0;
        if prim == F64Div {
            let divide = match (is_unsigned, is_signed) {
                (true, _) => I32DivU,
                (_, true) => I32DivS,
                _ if is_natural => I64DivU,
                _ => I64DivS,
            };
            let is_same = is_natural || is_exact(a.1) && rounding != F64Floor;
            let divisor = b.1.constant().filter(|_| is_same && b.1.is_integer_in(1.0, i32::MAX.into()))?;
            return Some((divide, a, divisor as i32));
        }
        let shift = (1..32).find(|&shift| b.1.constant() == Some(1.0 / (1u64 << shift) as f64))?;
        let prim = match (is_unsigned, is_signed) {
            (true, _) => I32ShrU,
            (_, true) => I32ShrS,
            _ => I64ShrS,
        };
        (is_natural || is_exact(a.1) && rounding == F64Floor).then_some((prim, a, shift))
    }

    fn choose(&mut self, graph: &Graph) {
        use Prim::*;
        let function = &*self.at.function;
        let sources = Sources::new(function, &graph.cfg);
        let is_integer = |value: Value| match function.values[value].op {
            Op::Const(_) | Op::Prim(F64ConvertI32S | F64ConvertI32U) => is_exact(self.ranges.of(value)),
            _ => self.is_guessed_input(value) || self.quotient(value).is_some(),
        };
        let is_foreign = |value: Value| !self.is_integer_arithmetic(value, &sources);
        let foreign = sources.spread_until(function, &graph.cfg, is_foreign, is_integer);
        let (mut wanted, mut cut) = (Vec::new(), Vec::new());
        for data in graph.cfg.order.iter().map(|&block| &function.blocks[block]) {
            for &value in data.params.iter().chain(&data.insts) {
                let inst = &function.values[value];
                self.native[value] = inst.ty == Ty::F64 && !foreign[value];
                let is_variable = |arg: &Value| !foreign[*arg] && function.constant(*arg).is_none();
                match inst.op {
                    _ if self.native[value] || self.ranges.unguarded(value).is_some() => wanted.push(value),
                    Op::Prim(F64Rem) => wanted.push(value),
                    Op::Prim(ToInt32) if !is_exact(self.ranges.of(inst.args[0])) => cut.push(inst.args[0]),
                    Op::Prim(ToInt32 | WrapInteger | IndexInBounds | I64TruncSatF64S) => wanted.push(inst.args[0]),
                    Op::Prim(F64Lt | F64Le | F64Eq | F64Ne) if inst.args.iter().any(is_variable) => {
                        wanted.extend(&inst.args);
                    }
                    _ => {}
                }
            }
        }
        while let Some(value) = wanted.pop() {
            let is_arithmetic = self.is_integer_arithmetic(value, &sources);
            if is_arithmetic && !self.chosen[value] {
                wanted.extend(sources.of(function, value));
            }
            self.chosen[value] = is_arithmetic || self.native[value];
        }
        let mut is_cut = SecondaryMap::<Value, bool>::new();
        for value in cut.into_iter().filter(|&value| function.values[value].op == Op::Param) {
            is_cut[value] = sources.of(function, value).iter().any(|&source| self.native[source]);
        }
        for &block in &graph.cfg.order[1..] {
            self.add_twin_params(block, &is_cut);
        }
    }

    fn add_twin_params(&mut self, block: Block, is_cut: &SecondaryMap<Value, bool>) {
        for (index, param) in self.at.function.blocks[block].params.clone().into_iter().enumerate() {
            let range = self.ranges.of(param);
            let mut add = |ty| {
                let twin = self.at.function.add_param(block, ty);
                self.twin_params[block].push((index, twin));
                Some(twin)
            };
            if is_cut[param] {
                self.truncated[param] = add(Ty::I32);
            } else if self.chosen[param] {
                // A word that is signed on one edge and unsigned on another is mostly wanted for its bits.
                if range.magnitude() <= u32::MAX.into() {
                    self.low[param] = add(Ty::I32);
                }
                if !fits_signed(range) && !fits_unsigned(range) {
                    self.wide[param] = add(Ty::I64);
                }
            }
        }
    }

    fn rewrite_block(&mut self, block: Block) {
        self.at.block = block;
        let mut insts = std::mem::take(&mut self.at.function.blocks[block].insts).into_iter().peekable();
        let catch = insts.next_if(|&first| self.at.function.values[first].op == Op::Catch);
        self.at.function.blocks[block].insts.extend(catch);
        for param in self.at.function.blocks[block].params.clone() {
            if self.chosen[param] {
                self.replace_by_twin(param);
            }
        }
        insts.for_each(|value| self.rewrite(value));
        let mut terminator = std::mem::take(&mut self.at.function.blocks[block].terminator);
        // Nothing may follow the instruction that a `Check` tests.
        let is_check = matches!(terminator, jz_ir::Terminator::Check(_));
        let checked = if is_check { self.at.function.blocks[block].insts.pop() } else { None };
        for edge in terminator.edges_mut() {
            for (index, twin) in self.twin_params[edge.block].clone() {
                let (param, arg) = (self.at.function.blocks[edge.block].params[index], edge.args[index]);
                let range = self.ranges.of(arg).meet(self.ranges.of(param));
                let twin = match self.at.function.ty(twin) {
                    Ty::I64 => self.wide((arg, range)),
                    _ if is_exact(range) => self.low((arg, range)),
                    _ => self.truncated[arg].unwrap_or_else(|| self.at.prim(Prim::ToInt32, &[arg])),
                };
                edge.args.push(twin);
            }
        }
        self.at.function.blocks[block].insts.extend(checked);
        self.at.function.blocks[block].terminator = terminator;
    }

    fn replace(&mut self, old: Value, new: Value) {
        self.replacements.insert(old, new);
        self.changed = true;
    }

    fn rewrite(&mut self, value: Value) {
        let inst = &self.at.function.values[value];
        let (op, ty) = (inst.op, inst.ty);
        self.at.pos = inst.pos;
        if let Op::Checkpoint(id) = op {
            self.rewrite_checkpoint(value, id);
        }
        self.at.function.blocks[self.at.block].insts.push(value);
        if self.chosen[value] {
            self.make_twins(value);
            self.replace_by_twin(value);
        } else if let (Op::Prim(prim), Ty::I32) = (op, ty) {
            let known = self.ranges.of(value).constant().map(|number| self.at.i32(number as i32));
            if let Some(new) = known.or_else(|| self.integer_form(value, prim)) {
                self.replace(value, new);
            }
        }
        if op == Op::Assume(Range::any()) && self.replacements.resolve(value) == value {
            self.replacements.insert(value, self.at.function.values[value].args[0]);
        }
    }

    fn rewrite_checkpoint(&mut self, checkpoint: Value, id: u32) {
        let mut args: Values = self.at.function.values[checkpoint].args.clone();
        for (arg, live) in args.iter_mut().zip(&self.resumptions[id as usize].live) {
            if live.ignores_zero_sign && self.chosen[*arg] && self.ranges.of(*arg).negative_zero {
                *arg = self.double(*arg);
            }
        }
        self.at.function.values[checkpoint].args = args;
    }

    fn replace_by_twin(&mut self, value: Value) {
        let (op, range) = (self.at.function.values[value].op, self.ranges.of(value));
        let is_word = fits_signed(range) || fits_unsigned(range);
        match op {
            Op::Const(_) | Op::Prim(Prim::F64ConvertI32S) => {}
            Op::Prim(Prim::F64ConvertI32U) if !fits_signed(range) => {}
            Op::Prim(Prim::F64Rem) if range.negative_zero => {
                let (magnitude, dividend) = (self.double(value), self.at.function.values[value].args[0]);
                let signed = self.at.prim(Prim::F64Copysign, &[magnitude, dividend]);
                self.replace(value, signed);
            }
            _ if !range.negative_zero && (is_word || matches!(op, Op::Param | Op::Prim(Prim::F64Rem))) => {
                let double = self.double(value);
                self.replace(value, double);
            }
            _ => {}
        }
    }

    /// The double that a value's twin stands for, with 0 for `-0`.
    fn double(&mut self, value: Value) -> Value {
        let range = self.ranges.of(value);
        let (convert, twin) = match (fits_signed(range), fits_unsigned(range)) {
            (true, _) => (Prim::F64ConvertI32S, self.low((value, range))),
            (_, true) => (Prim::F64ConvertI32U, self.low((value, range))),
            _ => (Prim::F64ConvertI64S, self.wide((value, range))),
        };
        self.at.prim(convert, &[twin])
    }

    /// The low 32 bits of an exact integer.
    fn low(&mut self, (value, range): Operand) -> Value {
        if let Some(twin) = self.low[value].or(self.truncated[value]) {
            return twin;
        }
        if self.wide[value].is_none() && range.magnitude() <= WRAPPABLE {
            return self.at.prim(Prim::WrapInteger, &[value]);
        }
        let wide = self.wide[value].unwrap_or_else(|| self.at.prim(Prim::I64TruncSatF64S, &[value]));
        self.at.prim(Prim::I32WrapI64, &[wide])
    }

    /// An exact integer as an `i64`.
    fn wide(&mut self, (value, range): Operand) -> Value {
        if let Some(Const::F64(number)) = self.at.function.constant(value) {
            return self.at.i64(number.get() as i64);
        }
        match self.wide[value] {
            Some(twin) if self.low[value].is_none() || !fits_signed(range) => twin,
            _ if fits_signed(range) || fits_unsigned(range) => {
                let low = self.low((value, range));
                self.at.prim(if fits_signed(range) { Prim::I64ExtendI32S } else { Prim::I64ExtendI32U }, &[low])
            }
            _ => self.at.prim(Prim::I64TruncSatF64S, &[value]),
        }
    }

    /// Both operands in the narrowest form that holds them, and which of `signed, unsigned, wide` applies to it.
    fn common(&mut self, [a, b]: [Operand; 2], [signed, unsigned, wide]: [Prim; 3]) -> (Prim, [Value; 2]) {
        let both = a.1.join(b.1);
        if fits_signed(both) || fits_unsigned(both) {
            return (if fits_signed(both) { signed } else { unsigned }, [self.low(a), self.low(b)]);
        }
        (wide, [self.wide(a), self.wide(b)])
    }

    fn set_twin(&mut self, value: Value, twin: Value) {
        let twins = if self.at.function.ty(twin) == Ty::I64 { &mut self.wide } else { &mut self.low };
        twins[value] = Some(twin);
    }

    fn divide(&mut self, (prim, dividend, divisor): (Prim, Operand, i32)) -> Value {
        let dividend = if prim.result() == Ty::I64 { self.wide(dividend) } else { self.low(dividend) };
        self.at.with(prim, dividend, divisor.into())
    }

    fn make_twins(&mut self, value: Value) {
        use Prim::*;
        let (op, range) = (self.at.function.values[value].op, self.ranges.of(value));
        if let Op::Const(Const::F64(number)) = op {
            self.low[value] = Some(self.at.i32(number.get() as i64 as i32));
            return;
        }
        let inputs @ [a, b] = self.inputs(value);
        let unguarded = self.ranges.unguarded(value);
        let natural = unguarded.unwrap_or(range);
        let needs_wide = !fits_signed(natural) && !fits_unsigned(natural);
        let twin = match op {
            Op::Prim(F64ConvertI32S | F64ConvertI32U) => a.0,
            Op::Assume(_) if !is_exact(a.1) || unguarded.is_some() && a.1.negative_zero && !range.negative_zero => {
                return self.guard_input(value, a.0);
            }
            Op::Assume(_) => {
                self.wide[value] = needs_wide.then(|| self.wide(a));
                self.low(a)
            }
            Op::Select => {
                let condition = self.at.function.values[value].args[0];
                if needs_wide {
                    let (a, b) = (self.wide(a), self.wide(b));
                    self.wide[value] = Some(self.at.select(condition, a, b));
                }
                let (a, b) = (self.low(a), self.low(b));
                self.at.select(condition, a, b)
            }
            Op::Prim(prim @ (F64Add | F64Sub | F64Mul)) => {
                let [narrow, wide] = match prim {
                    F64Add => [I32Add, I64Add],
                    F64Sub => [I32Sub, I64Sub],
                    _ => [I32Mul, I64Mul],
                };
                if needs_wide {
                    let args = inputs.map(|input| self.wide(input));
                    self.wide[value] = Some(self.at.prim(wide, &args));
                }
                let args = inputs.map(|input| self.low(input));
                self.at.prim(narrow, &args)
            }
            Op::Prim(prim @ (F64Neg | F64Abs)) => {
                let is_word = fits_signed(a.1) && !needs_wide;
                let (x, zero) = if is_word { (self.low(a), self.at.i32(0)) } else { (self.wide(a), self.at.i64(0)) };
                let negated = self.at.prim(if is_word { I32Sub } else { I64Sub }, &[zero, x]);
                let is_negative = self.at.prim(if is_word { I32LtS } else { I64LtS }, &[x, zero]);
                if prim == F64Neg { negated } else { self.at.select(is_negative, negated, x) }
            }
            Op::Prim(prim @ (F64Min | F64Max)) => {
                let (less, [a, b]) = self.common(inputs, [I32LtS, I32LtU, I64LtS]);
                let is_less = self.at.prim(less, &[a, b]);
                if prim == F64Min { self.at.select(is_less, a, b) } else { self.at.select(is_less, b, a) }
            }
            Op::Prim(F64Rem) => {
                let signed = if a.1.lo() >= 0.0 && b.1.lo() >= 0.0 { [I32RemU, I64RemU] } else { [I32RemS, I64RemS] };
                let (rem, args) = self.common(inputs, [signed[0], I32RemU, signed[1]]);
                if unguarded.is_some() {
                    let is_usable = self.at.with(if rem == signed[1] { I64Ne } else { I32Ne }, args[1], 0);
                    self.at.guard(is_usable);
                }
                let twin = self.at.prim(rem, &args);
                return self.set_twin(value, twin);
            }
            _ => self.divide(self.quotient(value).expect("only integer arithmetic is chosen")),
        };
        self.set_twin(value, twin);
        if let Some(natural) = unguarded {
            match b.1.constant().filter(|&factor| op == Op::Prim(F64Mul) && factor >= 1.0) {
                Some(factor) => self.guard_range(a, Range::integers(range.lo() / factor, range.hi() / factor)),
                None => self.guard_range((value, natural), range),
            }
            if fits_signed(range) {
                self.wide[value] = None;
            }
        }
    }

    /// Guards that an exact integer is in a range.
    fn guard_range(&mut self, operand @ (_, natural): Operand, range: Range) {
        let (lo, hi) = (range.lo() as i64, range.hi() as i64);
        let is_word = natural.hi() - range.lo() < WORD && range.hi() - natural.lo() < WORD && hi - lo < u32::MAX.into();
        let (twin, [add, less]) = match is_word {
            true => (self.low(operand), [Prim::I32Add, Prim::I32LtU]),
            false => (self.wide(operand), [Prim::I64Add, Prim::I64LtU]),
        };
        let offset = self.at.with(add, twin, -lo);
        let holds = self.at.with(less, offset, hi - lo + 1);
        self.at.guard(holds);
    }

    /// Guards that a double from outside the arithmetic is an integer in the range of its marker.
    fn guard_input(&mut self, marker: Value, input: Value) {
        use Prim::*;
        let (range, before) = (self.ranges.of(marker), self.ranges.operands(marker)[0]);
        let is_enough = before.meet(Range::integers(-range.magnitude(), range.magnitude())).lo() >= range.lo()
            && before.hi().min(range.magnitude()) <= range.hi();
        if !before.fraction && is_enough && (range.negative_zero || !before.negative_zero) {
            let (magnitude, most) = (self.at.prim(F64Abs, &[input]), self.at.f64(range.magnitude()));
            let is_within = self.at.prim(F64Le, &[magnitude, most]);
            self.at.guard(is_within);
            self.low[marker] = Some(self.at.prim(WrapInteger, &[input]));
            self.wide[marker] = (!fits_signed(range)).then(|| self.long_if_small(input));
            return;
        }
        let widen = if fits_signed(range) { F64ConvertI32S } else { F64ConvertI64S };
        let twin = if fits_signed(range) { self.at.prim(WrapInteger, &[input]) } else { self.long_if_small(input) };
        let back = self.at.prim(widen, &[twin]);
        let is_same = if range.negative_zero || !before.negative_zero {
            self.at.prim(F64Eq, &[back, input])
        } else {
            let bits = [back, input].map(|double| self.at.prim(I64ReinterpretF64, &[double]));
            self.at.prim(I64Eq, &bits)
        };
        self.at.guard(is_same);
        self.set_twin(marker, twin);
        let natural = before.meet(super::transfer::of_type(self.at.function.ty(twin)));
        if natural.lo() < range.lo() || natural.hi() > range.hi() {
            self.guard_range((marker, natural), range);
        }
    }

    /// An integer below 2^51 in magnitude, as an `i64`. Any other double gives something else.
    fn long_if_small(&mut self, double: Value) -> Value {
        let bias = self.at.f64(BIAS);
        let sum = self.at.prim(Prim::F64Add, &[double, bias]);
        let bits = self.at.prim(Prim::I64ReinterpretF64, &[sum]);
        self.at.with(Prim::I64Sub, bits, BIAS.to_bits() as i64)
    }

    /// The integer form of an operation that takes doubles to an `i32`.
    fn integer_form(&mut self, value: Value, prim: Prim) -> Option<Value> {
        use Prim::*;
        if prim.operands()[0] != Ty::F64 {
            return None;
        }
        let inputs @ [a, b] = self.inputs(value);
        let has_twin = |(value, range): Operand| self.chosen[value] && is_exact(range);
        let is_variable = |input: Operand| has_twin(input) && self.at.function.constant(input.0).is_none();
        let is_usable = |input: Operand| has_twin(input) || fits_signed(input.1);
        let are_comparable = (is_variable(a) || is_variable(b)) && is_usable(a) && is_usable(b);
        Some(match prim {
            ToInt32 | WrapInteger if has_twin(a) || self.truncated[a.0].is_some() => self.low(a),
            ToInt32 if is_exact(a.1) => self.low(a),
            ToInt32 if let Some(quotient) = self.quotient(value) => match self.divide(quotient) {
                wide if quotient.0.result() == Ty::I64 => self.at.prim(I32WrapI64, &[wide]),
                word => word,
            },
            ToInt32 if !a.1.nan && a.1.magnitude() <= WRAPPABLE => {
                let whole = self.at.prim(F64Trunc, &[a.0]);
                self.at.prim(WrapInteger, &[whole])
            }
            I64TruncSatF64S if has_twin(a) => self.wide(a),
            I32TruncSatF64S if has_twin(a) && fits_signed(a.1) => self.low(a),
            // A negative index must wrap to something past the end.
            IndexInBounds if a.1.is_integer_in(b.1.hi().min(i32::MAX.into()) - WORD, u32::MAX.into()) => {
                let index = self.low(a);
                self.at.prim(I32LtU, &[index, b.0])
            }
            IndexInBounds if has_twin(a) => {
                let args = [self.wide(a), self.at.prim(I64ExtendI32U, &[b.0])];
                self.at.prim(I64LtU, &args)
            }
            F64Lt | F64Le | F64Eq | F64Ne if are_comparable => {
                let forms = match prim {
                    F64Lt => [I32LtS, I32LtU, I64LtS],
                    F64Le => [I32LeS, I32LeU, I64LeS],
                    F64Eq => [I32Eq, I32Eq, I64Eq],
                    _ => [I32Ne, I32Ne, I64Ne],
                };
                let (compare, args) = self.common(inputs, forms);
                self.at.prim(compare, &args)
            }
            F64Truthy if has_twin(a) => {
                let (differs, [twin, _]) = self.common(inputs, [I32Ne, I32Ne, I64Ne]);
                self.at.with(differs, twin, 0)
            }
            ClampU8 if has_twin(a) && fits_signed(a.1) => {
                let (twin, zero, most) = (self.low(a), self.at.i32(0), self.at.i32(255));
                let mut clamped = twin;
                for (bound, is_reached) in [(zero, a.1.lo() < 0.0), (most, a.1.hi() > 255.0)] {
                    if is_reached {
                        let is_less = self.at.prim(I32LtS, &[clamped, bound]);
                        let [lesser, greater] = if bound == zero { [bound, clamped] } else { [clamped, bound] };
                        clamped = self.at.select(is_less, lesser, greater);
                    }
                }
                clamped
            }
            _ => return None,
        })
    }
}
