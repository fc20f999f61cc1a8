//! What is left of a type on each side of a test.

use super::Analysis;
use super::objects::ENV;
use super::operators::{BinaryPlan, meets_nullish, plan_binary};
use crate::prepare::Predicate;
use crate::sets::SetId;
use crate::types::*;
use jz_ir::{Binary, Datum, Range, Test};

impl Analysis {
    /// The values of `ty` for which the predicate can be `holds`. `other` is the type of what it compares with.
    pub fn narrow(&mut self, ty: Type, predicate: Predicate, other: Type, holds: bool) -> Type {
        match predicate {
            Predicate::Truthy if holds => self.truthy(ty),
            Predicate::Truthy => self.falsy(ty),
            Predicate::Test(test) => self.tested(ty, test, holds),
            Predicate::Compare(Binary::StrictEqual, _) => self.equal_to(ty, other, holds),
            Predicate::Compare(Binary::InstanceOf, _) => self.instances_of(ty, other, holds),
            Predicate::Passes(_) => self.passing_call(ty, other, holds),
            Predicate::Compare(op @ Binary::LooseEqual, _) => {
                let is_strict = plan_binary(op, ty, other) == BinaryPlan::StrictEqual && !meets_nullish(op, ty, other);
                if is_strict { self.equal_to(ty, other, holds) } else { ty }
            }
            Predicate::Compare(op, _) if other.is_number_like() => {
                ty.within(compared(ty.numbers, op, other.to_numbers(), holds))
            }
            Predicate::Kind(op, _) if other.is_number() => self.of_kinds(ty, |kind| {
                super::operators::compare(op, Range::of(kind.0.into()), other.numbers) != Some(!holds)
            }),
            Predicate::Enumerable(_) if holds => self.enumerable_keys(other, ty),
            Predicate::Compare(..) | Predicate::Kind(..) | Predicate::Enumerable(_) => ty,
        }
    }

    pub fn truthy(&mut self, ty: Type) -> Type {
        let strings = self.sets.filter(ty.strings, |string| string != self.empty_string.as_u32());
        let numbers = without_bound(ty.numbers.meet(Range::new(f64::NAN, f64::NAN, true, false, false)), 0.0);
        Type { strings, ..ty.within(numbers).without(NULLISH | FALSE | HOLE) }
    }

    pub fn falsy(&mut self, ty: Type) -> Type {
        let empty = self.empty_string.as_u32();
        let has_empty = ty.has(ANY_STRING) || self.sets.get(ty.strings).contains(&empty);
        Type {
            strings: if has_empty { self.sets.intern(&[empty]) } else { SetId::EMPTY },
            numbers: ty.within(ty.numbers.meet(Range::new(0.0, 0.0, false, true, true))).numbers,
            ..Type::of(ty.bits & (NULLISH | FALSE | HOLE | BIGINT))
        }
        .widened_unless_constant(ty)
    }

    pub fn tested(&mut self, ty: Type, test: Test, holds: bool) -> Type {
        if test == Test::Hole {
            return if holds { Type::of(ty.bits & HOLE) } else { ty.without(HOLE) };
        }
        let hole = if holds { 0 } else { ty.bits & HOLE };
        self.of_kinds(ty, |kind| kind != ENV && test.passes(kind) == holds).with(hole)
    }

    fn equal_to(&mut self, ty: Type, other: Type, holds: bool) -> Type {
        match (self.constant(other), holds) {
            (Some(Datum::Number(value)), true) => {
                let zeros = Range::new(value.get(), value.get(), true, false, true);
                if value.get().is_nan() {
                    Type::default()
                } else {
                    Type::numbers(ty.within(ty.numbers.meet(zeros)).numbers)
                }
            }
            (Some(Datum::Number(value)), false) => ty.within(without_bound(ty.numbers, value.get())),
            (Some(_), true) if self.strictly_equal(ty, other).has(TRUE) => other,
            (Some(_), true) => Type::default(),
            (Some(_), false) => {
                let mut except = |set, removed: SetId| {
                    let removed = self.sets.only(removed);
                    self.sets.filter(set, |member| Some(member) != removed)
                };
                Type {
                    strings: except(ty.strings, other.strings),
                    symbols: except(ty.symbols, other.symbols),
                    objects: except(ty.objects, other.objects),
                    ..ty.without(other.bits)
                }
            }
            (None, _) => ty,
        }
    }
}

impl Type {
    /// A string known by its contents need not be the constant's own cell, as those in a type with several values are.
    /// A type with one value is safe: emission replaces the value by the constant.
    fn widened_unless_constant(self, original: Type) -> Type {
        let is_inferred = original.has(ANY_STRING) && !self.is_string();
        if is_inferred { self.without_strings().with(ANY_STRING) } else { self }
    }
}

/// Removes a number from the end of a range, which is all that an interval can lose.
fn without_bound(range: Range, value: f64) -> Range {
    let Range { fraction, nan, negative_zero, .. } = range;
    let step = |bound: f64| if bound == value && !fraction && value.abs() < jz_ir::MAX_EXACT { 1.0 } else { 0.0 };
    if range.lo() == value && range.hi() == value {
        return Range::new(1.0, 0.0, false, nan, false);
    }
    Range::new(range.lo() + step(range.lo()), range.hi() - step(range.hi()), fraction, nan, negative_zero)
}

/// The members of `range` for which `member op other` can be `holds`.
fn compared(range: Range, op: Binary, other: Range, holds: bool) -> Range {
    if !holds && other.nan {
        return range;
    }
    let is_upper_bound = matches!(op, Binary::Less | Binary::LessOrEqual) == holds;
    let is_strict = matches!(op, Binary::Less | Binary::Greater) == holds;
    let (lo, hi) = match is_upper_bound {
        true => (f64::NEG_INFINITY, if is_strict { other.hi().next_down() } else { other.hi() }),
        false => (if is_strict { other.lo().next_up() } else { other.lo() }, f64::INFINITY),
    };
    range.meet(Range::new(lo, hi, true, !holds, true))
}
