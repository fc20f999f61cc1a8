//! Operations on `i32`s, in lanes as narrow as their ranges and their uses allow, and reductions.

use super::body::{Body, Pack};
use super::conditions::by_width;
use super::packs::{Fit, integer_lane, is_comparison};
use super::plan::{Declined, UNIFORM};
use crate::loops::reduction::{Combine, Condition, Term, extreme};
use jz_ir::vector::{Lane, Simd, Vector};
use jz_ir::{Const, Op, Prim, Range, Value};

pub fn adding(lane: Lane) -> Simd {
    use Simd::*;
    [I8x16Add, I16x8Add, I32x4Add, I64x2Add, F32x4Add, F64x2Add][lane as usize]
}

fn subtracting(lane: Lane) -> Simd {
    use Simd::*;
    [I8x16Sub, I16x8Sub, I32x4Sub, I64x2Sub, F32x4Sub, F64x2Sub][lane as usize]
}

fn combining(combine: Combine, lane: Lane, fit: Fit) -> Simd {
    use Simd::*;
    match (combine, fit) {
        (Combine::Add, _) => adding(lane),
        (Combine::And, _) => V128And,
        (Combine::Or, _) => V128Or,
        (Combine::Xor, _) => V128Xor,
        (Combine::Min, Fit::Unsigned) => by_width(lane, [I8x16MinU, I16x8MinU, I32x4MinU]),
        (Combine::Max, Fit::Unsigned) => by_width(lane, [I8x16MaxU, I16x8MaxU, I32x4MaxU]),
        (Combine::Min, _) => by_width(lane, [I8x16MinS, I16x8MinS, I32x4MinS]),
        (Combine::Max, _) => by_width(lane, [I8x16MaxS, I16x8MaxS, I32x4MaxS]),
    }
}

/// How a range fits in lanes of that width.
fn fit(range: Range, lane: Lane) -> Fit {
    let span = (1u64 << (8 * lane.bytes().min(4))) as f64;
    if range.is_integer_in(-span / 2.0, span / 2.0 - 1.0) {
        Fit::Signed
    } else if range.is_integer_in(0.0, span - 1.0) {
        Fit::Unsigned
    } else {
        Fit::Wrapped
    }
}

/// A multiplier and a shift that divide every number up to `most` within 32 bits.
fn reciprocal(divisor: u64, most: u64) -> Option<(u64, u32)> {
    let candidates = (0..32).map(|shift| ((1u64 << shift).div_ceil(divisor), shift));
    candidates
        .take_while(|&(factor, _)| factor * most < 1 << 32)
        .find(|&(factor, shift)| (factor * divisor - (1 << shift)) * most < 1 << shift)
}

impl Body<'_, '_> {
    fn range(&self, value: Value) -> Range {
        self.plan.ranges.of(value).meet(Range::int32())
    }

    /// The narrowest lanes that hold all of these values whole. Lanes to spare save nothing.
    pub fn narrowest(&self, values: &[Value]) -> (Lane, Fit) {
        let range = values.iter().fold(Range::empty(), |all, &value| all.join(self.range(value)));
        let fits = [Lane::I8, Lane::I16].map(|lane| (lane, fit(range, lane)));
        fits.into_iter()
            .find(|&(lane, fit)| fit != Fit::Wrapped && lane.count() <= self.lanes)
            .unwrap_or((Lane::I32, Fit::Signed))
    }

    fn constant_operand(&self, value: Value) -> Option<i32> {
        match self.at.function.constant(*self.at.function.values[value].args.get(1)?)? {
            Const::I32(number) => Some(number),
            _ => None,
        }
    }

    fn division(&self, value: Value) -> Option<(u64, u32)> {
        let (dividend, divisor) = (self.range(self.at.function.values[value].args[0]), self.constant_operand(value)?);
        (dividend.lo() >= 0.0 && divisor > 0).then(|| reciprocal(divisor as u64, dividend.hi() as u64))?
    }

    pub fn has_integer_form(&self, value: Value) -> bool {
        use Prim::*;
        let inst = &self.at.function.values[value];
        match inst.op {
            Op::Prim(I32Add | I32Sub | I32Mul | I32And | I32Or | I32Xor | I32Eqz | ToInt32 | WrapInteger | ClampU8) => {
                true
            }
            Op::Prim(I32Shl | I32ShrS | I32ShrU) => self.plan.shape(inst.args[1]) == UNIFORM,
            Op::Prim(I32Rotl | I32Rotr) => self.constant_operand(value).is_some(),
            Op::Prim(I32DivS | I32DivU) => self.division(value).is_some(),
            _ => false,
        }
    }

    /// Changes the width of integer lanes. `fit` says how they fit in the narrower of the two.
    pub fn resize(&mut self, mut pack: Pack, mut from: Lane, to: Lane, mut fit: Fit) -> Pack {
        use Simd::*;
        while from < to {
            let extend = match (from, fit == Fit::Unsigned) {
                (Lane::I8, false) => [I16x8ExtendLowI8x16S, I16x8ExtendHighI8x16S],
                (Lane::I8, true) => [I16x8ExtendLowI8x16U, I16x8ExtendHighI8x16U],
                (Lane::I16, false) => [I32x4ExtendLowI16x8S, I32x4ExtendHighI16x8S],
                (Lane::I16, true) => [I32x4ExtendLowI16x8U, I32x4ExtendHighI16x8U],
                (_, false) => [I64x2ExtendLowI32x4S, I64x2ExtendHighI32x4S],
                (_, true) => [I64x2ExtendLowI32x4U, I64x2ExtendHighI32x4U],
            };
            from = integer_lane(from.bytes() * 2);
            pack = (0..self.width(from)).map(|index| self.simd(extend[index % 2], &[pack[index / 2]])).collect();
        }
        while from > to {
            if fit == Fit::Wrapped && from != Lane::I64 {
                let low_bits = self.integer_constant((1 << (8 * to.bytes())) - 1, from);
                (pack, fit) = (self.zip(V128And, &pack, &low_bits), Fit::Unsigned);
            }
            let narrow = match (from, fit == Fit::Unsigned) {
                (Lane::I64, _) => Vector::Shuffle([0, 2, 4, 6]),
                (Lane::I32, false) => Vector::Simd(I16x8NarrowI32x4S),
                (Lane::I32, true) => Vector::Simd(I16x8NarrowI32x4U),
                (_, false) => Vector::Simd(I8x16NarrowI16x8S),
                (_, true) => Vector::Simd(I8x16NarrowI16x8U),
            };
            (pack, from) = (self.pairwise(narrow, &pack), integer_lane(from.bytes() / 2));
        }
        pack
    }

    /// Takes a value from lanes that hold it whole, or that are wider than those wanted.
    pub fn refit(&mut self, value: Value, pack: Pack, from: Lane, to: Lane) -> Pack {
        self.resize(pack, from, to, fit(self.range(value), from.min(to)))
    }

    pub fn shift(&mut self, simd: Simd, pack: &Pack, count: i32) -> Pack {
        if count == 0 {
            return pack.clone();
        }
        let count = self.at.i32(count);
        pack.iter().map(|&vector| self.simd(simd, &[vector, count])).collect()
    }

    /// The lanes in which an operation is done whose result is wanted in `wanted`.
    fn working_lane(&self, value: Value, wanted: Lane) -> Lane {
        use Prim::*;
        let inst = &self.at.function.values[value];
        let own = wanted.min(self.narrowest(&[value]).0);
        let is_short_shift = self.constant_operand(value).is_some_and(|count| (0..16).contains(&count));
        match inst.op {
            Op::Select if extreme(self.at.function, value).is_some() => self.narrowest(&inst.args[1..]).0,
            Op::Select | Op::Prim(I32Add | I32Sub | I32And | I32Or | I32Xor) => own,
            Op::Prim(I32Mul) => own.max(Lane::I16),
            Op::Prim(I32Shl) if is_short_shift => own.max(Lane::I16),
            Op::Prim(prim @ (I32ShrS | I32ShrU))
                if is_short_shift && (prim == I32ShrS || self.range(inst.args[0]).lo() >= 0.0) =>
            {
                self.narrowest(&inst.args[..1]).0.max(Lane::I16)
            }
            Op::Prim(prim) if prim == I32Eqz || is_comparison(prim) => wanted,
            _ => Lane::I32,
        }
    }

    pub fn integers(&mut self, value: Value, lane: Lane) -> Result<Pack, Declined> {
        use Prim::*;
        let (inst, working) = (self.inst(value), self.working_lane(value, lane));
        if working != lane {
            let pack = self.pack(value, working)?;
            return Ok(self.refit(value, pack, working, lane));
        }
        let prim = match (inst.op, extreme(self.at.function, value)) {
            (Op::Prim(prim @ (ToInt32 | WrapInteger | ClampU8)), _) => return self.truncate(value, prim, inst.args[0]),
            (Op::Prim(prim), _) if prim == I32Eqz || is_comparison(prim) => {
                let (zero, mask) = (self.integer_constant(0, lane), self.mask(Condition::Value(value, true), lane)?);
                return Ok(self.zip(subtracting(lane), &zero, &mask));
            }
            (Op::Prim(prim), _) => prim,
            (_, Some(combine)) => {
                let (a, b) = (self.pack(inst.args[1], lane)?, self.pack(inst.args[2], lane)?);
                return Ok(self.zip(combining(combine, lane, self.narrowest(&inst.args[1..]).1), &a, &b));
            }
            _ => return self.choose(value, lane),
        };
        let a = self.pack(inst.args[0], lane)?;
        let pick = |narrow, wide| if lane == Lane::I16 { narrow } else { wide };
        let simd = match prim {
            I32Add => adding(lane),
            I32Sub => subtracting(lane),
            I32Mul => pick(Simd::I16x8Mul, Simd::I32x4Mul),
            I32And => Simd::V128And,
            I32Or => Simd::V128Or,
            I32Xor => Simd::V128Xor,
            I32Shl | I32ShrS | I32ShrU => {
                let simd = match prim {
                    I32Shl => pick(Simd::I16x8Shl, Simd::I32x4Shl),
                    I32ShrS if self.range(inst.args[0]).lo() < 0.0 => pick(Simd::I16x8ShrS, Simd::I32x4ShrS),
                    _ => pick(Simd::I16x8ShrU, Simd::I32x4ShrU),
                };
                let count = self.lane(inst.args[1], 0)?;
                return Ok(a.iter().map(|&vector| self.simd(simd, &[vector, count])).collect());
            }
            I32Rotl | I32Rotr => {
                let count = self.constant_operand(value).expect("it has a vector form");
                let left = (if prim == I32Rotl { count } else { count.wrapping_neg() }) & 31;
                let (high, low) = (self.shift(Simd::I32x4Shl, &a, left), self.shift(Simd::I32x4ShrU, &a, -left & 31));
                return Ok(self.zip(Simd::V128Or, &high, &low));
            }
            _ => {
                let (factor, shift) = self.division(value).expect("it has a vector form");
                let factor = self.integer_constant(factor as i64, lane);
                let scaled = self.zip(Simd::I32x4Mul, &a, &factor);
                return Ok(self.shift(Simd::I32x4ShrU, &scaled, shift as i32));
            }
        };
        let b = self.pack(inst.args[1], lane)?;
        Ok(self.zip(simd, &a, &b))
    }

    pub fn identity(&mut self, combine: Combine, lane: Lane) -> Value {
        let number = match combine {
            Combine::Add | Combine::Or | Combine::Xor => 0,
            Combine::And => -1,
            Combine::Min => i32::MAX,
            Combine::Max => i32::MIN,
        };
        self.integer_constant(number.into(), integer_lane(lane.bytes()))[0]
    }

    /// The accumulator after one group of iterations.
    pub fn accumulate(
        &mut self,
        accumulator: Value,
        combine: Combine,
        terms: &[Term],
        lane: Lane,
    ) -> Result<Value, Declined> {
        let simd = combining(combine, lane, Fit::Signed);
        terms.iter().try_fold(accumulator, |accumulator, term| {
            let inst = self.inst(term.value);
            // Words that cannot overflow while a group's are summed are widened once, afterwards.
            let is_small = |word: Value| self.range(word).magnitude() * self.lanes as f64 <= i32::MAX.into();
            let word = (inst.op == Op::Prim(Prim::I64ExtendI32S)).then(|| inst.args[0]).filter(|&word| is_small(word));
            let (value, width) = word.map_or((term.value, lane), |word| (word, Lane::I32));
            let parts = self.within(self.copies[&self.plan.induction.latch], |body| {
                body.parts(value, width, combine, &term.conditions)
            })?;
            let fold = combining(combine, width, Fit::Signed);
            let mut part = parts[1..].iter().fold(parts[0], |all, &next| self.simd(fold, &[all, next]));
            if width != lane {
                let halves =
                    [Simd::I64x2ExtendLowI32x4S, Simd::I64x2ExtendHighI32x4S].map(|half| self.simd(half, &[part]));
                part = self.simd(simd, &halves);
            }
            Ok(self.simd(if term.is_subtracted { subtracting(lane) } else { simd }, &[accumulator, part]))
        })
    }

    /// Vectors whose lanes combine to what all lanes of a term do.
    fn parts(
        &mut self,
        value: Value,
        lane: Lane,
        combine: Combine,
        conditions: &[Condition],
    ) -> Result<Pack, Declined> {
        let inst = self.inst(value);
        let is_short = |value: Value| fit(self.range(value), Lane::I16) == Fit::Signed;
        if combine == Combine::Add && lane == Lane::I32 && self.lanes >= 8 && conditions.is_empty() {
            if inst.op == Op::Prim(Prim::I32Mul) && inst.args.iter().all(|&arg| is_short(arg)) {
                let (a, b) = (self.pack(inst.args[0], Lane::I16)?, self.pack(inst.args[1], Lane::I16)?);
                return Ok(self.zip(Simd::I32x4DotI16x8S, &a, &b));
            } else if is_short(value) {
                let (shorts, ones) = (self.pack(value, Lane::I16)?, self.integer_constant(1, Lane::I16));
                return Ok(self.zip(Simd::I32x4DotI16x8S, &shorts, &ones));
            }
        }
        let identity = Pack::from_elem(self.identity(combine, lane), self.width(lane));
        conditions.iter().try_fold(self.pack(value, lane)?, |pack, &condition| {
            let mask = self.mask(condition, integer_lane(lane.bytes()))?;
            let is_zero = matches!(combine, Combine::Add | Combine::Or | Combine::Xor);
            Ok(if is_zero { self.zip(Simd::V128And, &pack, &mask) } else { self.blend(&mask, &pack, &identity) })
        })
    }

    /// Combines a scalar with all lanes of an accumulator.
    pub fn total(&mut self, scalar: Value, mut vector: Value, combine: Combine, lane: Lane) -> Value {
        let simd = combining(combine, lane, Fit::Signed);
        for lanes in &[[2, 3, 0, 1], [1, 0, 3, 2]][..lane.count() / 2] {
            let other = self.vector(Vector::Shuffle(*lanes), &[vector, vector]);
            vector = self.simd(simd, &[vector, other]);
        }
        let both = [scalar, self.vector(Vector::Extract(lane, 0), &[vector])];
        let prim = match combine {
            Combine::Add if lane == Lane::I64 => Prim::I64Add,
            Combine::Add if lane == Lane::F32 => Prim::F32Add,
            Combine::Add if lane == Lane::F64 => Prim::F64Add,
            Combine::Add => Prim::I32Add,
            Combine::And => Prim::I32And,
            Combine::Or => Prim::I32Or,
            Combine::Xor => Prim::I32Xor,
            Combine::Min | Combine::Max => {
                let is_less = self.at.prim(Prim::I32LtS, &both);
                let first = usize::from(combine == Combine::Max);
                return self.at.select(is_less, both[first], both[1 - first]);
            }
        };
        self.at.prim(prim, &both)
    }
}
