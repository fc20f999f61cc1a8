//! What a branch or a guard proves, for the code that it dominates.

use super::numbering::Node;
use super::rewrite::Rewriter;
use crate::rules::facts::{Facts, may};
use jz_ir::{Const, Op, Prim, Range, Ty, Value};

/// How far to look into a condition made of `and` and `or`.
const MAX_DEPTH: u32 = 6;
const INF: f64 = f64::INFINITY;

impl Rewriter<'_> {
    /// Records whether an `i32` is non-zero.
    pub(super) fn learn(&mut self, condition: Value, truth: bool) {
        self.learn_within(condition, truth, MAX_DEPTH);
    }

    fn learn_within(&mut self, condition: Value, truth: bool, depth: u32) {
        if !truth || self.facts(condition).bits <= 1 {
            self.learn_constant(condition, truth.into());
        } else {
            self.answer(Prim::I32Eqz, &[condition], false);
            let zero = self.boolean(false);
            self.learn_equality(Prim::I32Eq, Some(Prim::I32Ne), condition, zero, false);
        }
        let inst = &self.function.values[condition];
        let (Op::Prim(prim), Some(&a), Some(&b), 1..) = (inst.op, inst.args.first(), inst.args.last(), depth) else {
            return;
        };
        use Prim::*;
        let (first, second) = if truth { (a, b) } else { (b, a) };
        let among = |may: u8| if truth { may } else { !may };
        match prim {
            I32Eqz => self.learn_within(a, !truth, depth - 1),
            I32And | I32Or if truth == (prim == I32And) => {
                self.learn_within(a, truth, depth - 1);
                self.learn_within(b, truth, depth - 1);
            }
            I32Eq | I32Ne => self.learn_equality(I32Eq, Some(I32Ne), a, b, truth == (prim == I32Eq)),
            F64Eq | F64Ne => self.learn_equality(F64Eq, Some(F64Ne), a, b, truth == (prim == F64Eq)),
            RefEq | AnyEq => self.learn_equality(prim, None, a, b, truth),
            I32LtS | I32LeS => self.learn_order([I32LtS, I32LeS], first, second, truth == (prim == I32LtS)),
            I32LtU | I32LeU => self.learn_order([I32LtU, I32LeU], first, second, truth == (prim == I32LtU)),
            F64Lt | F64Le if truth || !self.facts(a).range.nan && !self.facts(b).range.nan => {
                self.learn_order([F64Lt, F64Le], first, second, truth == (prim == F64Lt));
            }
            IndexInBounds if truth => {
                let range = Range::new(0.0, self.facts(b).range.hi() - 1.0, false, false, true);
                self.refine(a, |facts| facts.within(range));
            }
            IsNumber => self.refine(a, |facts| facts.among(among(may::NUMBER))),
            IsHole => self.refine(a, |facts| facts.among(among(may::HOLE))),
            RefIsNullish => self.refine(a, |facts| facts.among(among(may::NULLISH))),
            RefIsTruthy => self.refine(a, |facts| facts.among(among(may::TRUTHY))),
            _ => {}
        }
    }

    pub(super) fn learn_constant(&mut self, value: Value, constant: Const) {
        self.refine(value, |facts| Facts::of(constant, facts.ty));
    }

    fn answer(&mut self, prim: Prim, args: &[Value], truth: bool) {
        let answer = self.boolean(truth);
        self.numbers.push(Node::new(Op::Prim(prim), args), answer);
    }

    fn learn_equality(&mut self, eq: Prim, ne: Option<Prim>, a: Value, b: Value, equal: bool) {
        if let Some(ne) = ne {
            self.answer(eq, &[a, b], equal);
            self.answer(ne, &[a, b], !equal);
        }
        let other = *self.facts(b);
        self.refine(a, |facts| match (other.constant, facts.ty) {
            // Two numbers give either answer.
            (_, Ty::Any) if other.may & may::NUMBER != 0 => facts,
            (Some(constant), Ty::I32 | Ty::Ref | Ty::Any) if equal => Facts::of(constant, facts.ty),
            (Some(_), Ty::Ref | Ty::Any) if other.may != may::CELL => facts.among(!other.may),
            // Equal numbers may still be 0 and -0.
            (_, Ty::I32 | Ty::F64) if equal => {
                facts.within(Range::new(other.range.lo(), other.range.hi(), other.range.fraction, false, true))
            }
            (Some(_), Ty::I32) if facts.range.lo() == other.range.lo() => {
                facts.within(Range::integers(other.range.lo() + 1.0, INF))
            }
            _ => facts,
        });
    }

    /// Records that `a < b`, or without `strict` that `a <= b`. Neither is NaN.
    fn learn_order(&mut self, [lt, le]: [Prim; 2], a: Value, b: Value, strict: bool) {
        self.answer(le, &[a, b], true);
        self.answer(lt, &[b, a], false);
        if strict {
            self.answer(lt, &[a, b], true);
            self.answer(le, &[b, a], false);
        }
        let (x, y) = (self.facts(a).range, self.facts(b).range);
        let gap = if strict && lt != Prim::F64Lt { 1.0 } else { 0.0 };
        let between = |lo, hi| Range::new(lo, hi, true, false, true);
        if lt != Prim::I32LtU {
            self.refine(a, |facts| facts.within(between(-INF, y.hi() - gap)));
            self.refine(b, |facts| facts.within(between(x.lo() + gap, INF)));
        } else if y.lo() >= 0.0 {
            self.refine(a, |facts| facts.within(between(0.0, y.hi() - gap)));
        }
        // Between two integers that are not negative, the signed and the unsigned order agree.
        if strict && lt != Prim::F64Lt && y.lo() >= 0.0 && self.facts(a).range.lo() >= 0.0 {
            self.answer(if lt == Prim::I32LtS { Prim::I32LtU } else { Prim::I32LtS }, &[a, b], true);
        }
    }
}
