//! Operators and tests.

use super::body::Operation;
use super::builder::Builder;
use super::hints::is_computed_with;
use super::operand::{Held, Operand, Repr};
use crate::analysis::Role;

use crate::analysis::operators::{
    BinaryPlan, has_number_path, meets_nullish, numeric_binary, numeric_unary, plan_binary,
};
use crate::types::*;
use jz_ir::{Binary, Datum, Field, Heat, Kind, Op, Prim, Range, Test, Ty, Unary, Value};

impl Builder<'_> {
    pub fn unary(&mut self, op: Unary, operation: &Operation) -> Option<Operand> {
        let operand = operation.args[0];
        let (direct, other) = self.emitter.analysis.plan_unary(op, operand.ty);
        let mut join = self.join(operation.result);
        let mut slow = Some(self.block).filter(|_| !other.is_empty());
        if !direct.is_empty() {
            if slow.is_some() {
                let is_direct = if direct.has(ODDBALL) {
                    let kind = self.kind(operand);
                    self.prim_with(Prim::I32LeU, kind, Kind::NUMBER.0.into())
                } else {
                    self.test(operand, if op == Unary::ToString { Test::String } else { Test::Number })
                };
                let is_converted = other.has(BIGINT) || op == Unary::ToNumber && other.has_string();
                let is_numeric = !matches!(op, Unary::ToString | Unary::ToKey)
                    && (!is_converted || self.emitter.analysis.is_saturated(other));
                slow = Some(self.require(is_direct, if is_numeric { Heat::Unexpected } else { Heat::Normal }));
            }
            let result = self.direct_unary(op, operand.known(direct), operation.result);
            self.arrive(&mut join, Some(result));
        }
        if let Some(slow) = slow {
            self.block = slow;
            let result = self.call_role(Role::Helper(0), &[operand.known(other)]);
            self.arrive(&mut join, result);
        }
        self.finish(join)
    }

    fn direct_unary(&mut self, op: Unary, operand: Operand, result: Type) -> Operand {
        if let Some(constant) = self.folded(result) {
            return constant;
        }
        let ty = Type::numbers(numeric_unary(op, operand.ty.to_numbers()));
        match op {
            Unary::Not => {
                let truthy = self.truthy(operand);
                Operand::bool(self.prim(Prim::I32Eqz, &[truthy]))
            }
            Unary::ToKey => self.without_negative_zero(operand),
            Unary::ToString | Unary::TypeOf => operand,
            Unary::ToNumber | Unary::ToNumeric if operand.ty.is_number() => operand,
            Unary::ToNumber | Unary::ToNumeric => Operand::new(self.number_of(operand), Repr::Float, ty),
            Unary::Negate => {
                let number = self.number_of(operand);
                Operand::new(self.prim(Prim::F64Neg, &[number]), Repr::Float, ty)
            }
            Unary::BitNot | Unary::Increment | Unary::Decrement => {
                let (op, constant) = match op {
                    Unary::BitNot => (Binary::BitXor, -1.0),
                    Unary::Increment => (Binary::Add, 1.0),
                    _ => (Binary::Subtract, 1.0),
                };
                let constant = self.operand(Datum::number(constant));
                self.arithmetic(op, operand, constant)
            }
        }
    }

    /// A key in canonical form, given one that is so unless it is `-0`.
    pub fn without_negative_zero(&mut self, key: Operand) -> Operand {
        if !key.ty.numbers.negative_zero {
            return key;
        }
        let ty = Type { numbers: key.ty.numbers.plus(Range::of(0.0)), ..key.ty };
        if key.ty.is_number() {
            let operands = [self.get(key, Repr::Float), self.f64(0.0)];
            return Operand::new(self.prim(Prim::F64Add, &operands), Repr::Float, ty);
        }
        let zero = self.operand(Datum::number(0.0));
        let operands = [self.strictly_equal(key, zero), self.get(zero, Repr::Any), self.get(key, Repr::Any)];
        Operand::new(self.emit(Op::Select, &operands, Ty::Any), Repr::Any, ty)
    }

    pub fn binary(&mut self, op: Binary, operation: &Operation) -> Option<Operand> {
        let &[left, right] = operation.args else { unreachable!("two operands") };
        let folded = self.folded(operation.result);
        match plan_binary(op, left.ty, right.ty) {
            BinaryPlan::Numeric | BinaryPlan::Concat | BinaryPlan::StrictEqual if folded.is_some() => folded,
            BinaryPlan::Numeric => Some(self.arithmetic(op, left, right)),
            BinaryPlan::Concat => Some(self.call_core("concat", &[left, right], operation.result)),
            BinaryPlan::StrictEqual if meets_nullish(op, left.ty, right.ty) => {
                let are_nullish = [left, right].map(|operand| self.test(operand, Test::Nullish));
                let ways = [self.strictly_equal(left, right), self.prim(Prim::I32And, &are_nullish)];
                Some(Operand::bool(self.prim(Prim::I32Or, &ways)))
            }
            BinaryPlan::StrictEqual => Some(Operand::bool(self.strictly_equal(left, right))),
            BinaryPlan::Helper => {
                let mut join = self.join(operation.result);
                if has_number_path(op, left.ty, right.ty) {
                    let are_numbers = [left, right].map(|operand| self.test(operand, Test::Number));
                    let are_numbers = self.prim(Prim::I32And, &are_numbers);
                    let analysis = &self.emitter.analysis;
                    let body = &analysis.instances[analysis.current().instance].body;
                    let is_textual =
                        op == Binary::LooseEqual || op == Binary::Add && !is_computed_with(body, operation.inst, 3);
                    let is_likely = |ty: Type| ty.has(BIGINT) || is_textual && ty.has_string();
                    let is_numeric = match analysis.has_collapsed {
                        true => analysis.is_likely_numeric(operation.inst).unwrap_or(!is_textual),
                        false => !is_likely(left.ty) && !is_likely(right.ty),
                    };
                    let heat = if is_numeric { Heat::Unexpected } else { Heat::Normal };
                    let slow = self.require(are_numbers, heat);
                    let [left, right] = [left, right].map(|operand| operand.known(Type::numbers(operand.ty.numbers)));
                    let result = self.arithmetic(op, left, right);
                    self.arrive(&mut join, Some(result));
                    self.block = slow;
                }
                let result = self.call_role(Role::Helper(0), &[left, right]);
                self.arrive(&mut join, result);
                self.finish(join)
            }
        }
    }

    fn arithmetic(&mut self, op: Binary, left: Operand, right: Operand) -> Operand {
        use Binary::*;
        let ty = numeric_binary(op, left.ty.to_numbers(), right.ty.to_numbers());
        let is_comparison = ty.is_only(BOOLEAN);
        let are_ints = left.is_int() && right.is_int() && (is_comparison || ty.numbers.is_int32());
        let (left, right) = if matches!(op, Greater | GreaterOrEqual) { (right, left) } else { (left, right) };
        let (on_ints, on_floats) = match op {
            Add => (Some(Prim::I32Add), Some(Prim::F64Add)),
            Subtract => (Some(Prim::I32Sub), Some(Prim::F64Sub)),
            Multiply => (Some(Prim::I32Mul), Some(Prim::F64Mul)),
            Divide => (None, Some(Prim::F64Div)),
            Remainder => (None, Some(Prim::F64Rem)),
            Less | Greater => (Some(Prim::I32LtS), Some(Prim::F64Lt)),
            LessOrEqual | GreaterOrEqual => (Some(Prim::I32LeS), Some(Prim::F64Le)),
            StrictEqual | LooseEqual => (Some(Prim::I32Eq), Some(Prim::F64Eq)),
            BitAnd => (Some(Prim::I32And), None),
            BitOr => (Some(Prim::I32Or), None),
            BitXor => (Some(Prim::I32Xor), None),
            ShiftLeft => (Some(Prim::I32Shl), None),
            ShiftRight => (Some(Prim::I32ShrS), None),
            ShiftRightUnsigned => (Some(Prim::I32ShrU), None),
            Power | InstanceOf => unreachable!("{op:?} is never direct"),
        };
        if let Some(prim) = on_ints.filter(|_| are_ints || on_floats.is_none()) {
            let operands = [self.int32_of(left), self.int32_of(right)];
            let value = self.prim(prim, &operands);
            return if is_comparison { Operand::bool(value) } else { self.word(value, ty) };
        }
        let operands = [self.number_of(left), self.number_of(right)];
        let value = self.prim(on_floats.expect("each operator has a form"), &operands);
        Operand::new(value, if is_comparison { Repr::Bool } else { Repr::Float }, ty)
    }

    pub fn strictly_equal(&mut self, left: Operand, right: Operand) -> Value {
        let (left, right) = if matches!(left.held, Held::Constant(_)) { (right, left) } else { (left, right) };
        let both = |test: fn(Type) -> bool| test(left.ty) && test(right.ty);
        if both(Type::is_number) || both(|ty| ty.is_only(BOOLEAN)) {
            let answer = self.arithmetic(Binary::StrictEqual, left, right);
            return self.get(answer, Repr::Bool);
        }
        if left.ty.is_number() || right.ty.is_number() {
            let numbers = [left, right].map(|operand| self.number_or_nan(operand));
            return self.prim(Prim::F64Eq, &numbers);
        }
        let compares_text = both(Type::has_string) && (left.ty.has(ANY_STRING) || right.ty.has(ANY_STRING));
        if let (true, Held::Constant(Datum::String(text))) = (compares_text, right.held) {
            return self.equals_text(left, right, text);
        }
        let is_likely_character = |ty: Type| ty.without(UNDEFINED) == Type::of(CHARACTER);
        if both(|ty| ty.without(NULLISH).is_string())
            && (is_likely_character(left.ty) || is_likely_character(right.ty))
            && self.inlines_fast_paths()
        {
            return self.equals_character(left, right);
        }
        if compares_text && both(Type::is_string) {
            return self.core_test("stringEqual", &[left, right]);
        }
        if compares_text || both(|ty| ty.has(BIGINT)) {
            return self.core_test("strictEqual", &[left, right]);
        }
        if both(Type::has_number) {
            let is_number = self.test(left, Test::Number);
            let numbers = [left, right].map(|operand| self.number_or_nan(operand));
            let boxed = [left, right].map(|operand| self.get(operand, Repr::Any));
            let operands = [is_number, self.prim(Prim::F64Eq, &numbers), self.prim(Prim::AnyEq, &boxed)];
            return self.emit(Op::Select, &operands, Ty::I32);
        }
        let (repr, equal) =
            if both(|ty| !ty.has_number()) { (Repr::Ref, Prim::RefEq) } else { (Repr::Any, Prim::AnyEq) };
        let operands = [left, right].map(|operand| self.get(operand, repr));
        self.prim(equal, &operands)
    }

    fn number_or_nan(&mut self, operand: Operand) -> Value {
        self.number_of(if operand.ty.is_number() {
            operand
        } else {
            operand.known(Type::numbers(Range::any()).with(UNDEFINED))
        })
    }

    /// Most strings differ from a constant in length, and a constant of one character needs no call.
    fn equals_text(&mut self, operand: Operand, constant: Operand, text: jz_ir::StrId) -> Value {
        let units = self.emitter.analysis.program.heap.strings.get(text);
        let (length, first) = (units.len() as i32, units.first().copied());
        let is_string = self.test(operand, Test::String);
        self.short_circuit(is_string, true, |this| {
            let string = this.get(operand, Repr::Ref);
            let actual = this.load(Field::StringLength, string);
            let has_length = this.prim_with(Prim::I32Eq, actual, length);
            let Some(first) = first else { return has_length };
            this.short_circuit(has_length, true, |this| {
                if length > 1 {
                    return this.core_test("stringEqual", &[operand, constant]);
                }
                let index = this.i32(0);
                let unit = this.emit(Op::CharCode, &[string, index], Ty::I32);
                this.prim_with(Prim::I32Eq, unit, first.into())
            })
        })
    }

    /// Two strings of one unit are compared by that, so `a[i] === b[j]` need not make them.
    fn equals_character(&mut self, left: Operand, right: Operand) -> Value {
        let mut join = self.join(Type::of(BOOLEAN));
        let mut others = Vec::new();
        let units = [left, right].map(|operand| {
            let is_string = self.test(operand, Test::String);
            others.push(self.require(is_string, Heat::Cold));
            let string = self.get(operand, Repr::Ref);
            let length = self.load(Field::StringLength, string);
            let is_single = self.prim_with(Prim::I32Eq, length, 1);
            others.push(self.require(is_single, Heat::Cold));
            let first = self.i32(0);
            self.emit(Op::CharCode, &[string, first], Ty::I32)
        });
        let same_unit = self.prim(Prim::I32Eq, &units);
        self.arrive(&mut join, Some(Operand::bool(same_unit)));
        self.merge(&others);
        let same = self.core_test("strictEqual", &[left, right]);
        self.arrive(&mut join, Some(Operand::bool(same)));
        let answer = self.finish(join).expect("both ways arrive");
        self.get(answer, Repr::Bool)
    }

    pub fn truthy(&mut self, operand: Operand) -> Value {
        let ty = operand.ty;
        if ty.is_only(BOOLEAN) {
            return self.get(operand, Repr::Bool);
        }
        if operand.is_int() {
            let value = self.get(operand, Repr::Int);
            return self.prim_with(Prim::I32Ne, value, 0);
        }
        if ty.without_numbers().is_only(NULLISH | FALSE) {
            let number = self.number_or_nan(operand);
            return self.prim(Prim::F64Truthy, &[number]);
        }
        let has_empty_string = self.emitter.analysis.falsy(ty).has_string();
        if ty.has(BIGINT) || has_empty_string && (ty.has_number() || !ty.without_strings().is_only(NULLISH | FALSE)) {
            return self.core_test("isTruthy", &[operand]);
        }
        if ty.has_number() {
            let number = self.number_or_nan(operand);
            let is_nonzero = self.prim(Prim::F64Truthy, &[number]);
            return self.short_circuit(is_nonzero, false, |this| {
                let is_number = this.test(operand, Test::Number);
                let is_cell = this.prim(Prim::I32Eqz, &[is_number]);
                this.short_circuit(is_cell, true, |this| this.truthy(operand.known(ty.without_numbers())))
            });
        }
        let cell = self.get(operand, Repr::Ref);
        let is_cell = if ty.is_string() { self.i32(1) } else { self.prim(Prim::RefIsTruthy, &[cell]) };
        if !has_empty_string {
            return is_cell;
        }
        self.short_circuit(is_cell, true, |this| {
            let length = this.load(Field::StringLength, cell);
            this.prim_with(Prim::I32Ne, length, 0)
        })
    }

    pub fn test(&mut self, operand: Operand, test: Test) -> Value {
        let [passing, failing] = [true, false].map(|holds| self.emitter.analysis.tested(operand.ty, test, holds));
        if passing.is_empty() || failing.is_empty() {
            return self.i32(failing.is_empty().into());
        }
        if matches!(test, Test::Hole | Test::Number) {
            let value = self.get(operand, Repr::Any);
            return self.prim(if test == Test::Hole { Prim::IsHole } else { Prim::IsNumber }, &[value]);
        }
        // Often one side is a single oddball, or the only number, and then no kind has to be loaded.
        for (side, is_passing) in [(passing, true), (failing, false)] {
            let is_side = match self.emitter.analysis.constant(side) {
                _ if side.is_number() => self.is_primitive(operand, Kind::NUMBER),
                Some(datum) if side.is_only(ODDBALL) => self.is_same(operand, datum),
                _ if side == Type::of(NULLISH) && !operand.ty.has_number() => {
                    let cell = self.get(operand, Repr::Ref);
                    self.prim(Prim::RefIsNullish, &[cell])
                }
                _ => continue,
            };
            return if is_passing { is_side } else { self.prim(Prim::I32Eqz, &[is_side]) };
        }
        let kind = self.kind(operand);
        match test {
            Test::Nullish => self.prim_with(Prim::I32LeU, kind, Kind::NULL.0.into()),
            Test::Object | Test::TypeofObject => {
                let first = self.i32(Kind::OBJECT.0.into());
                let is_object = self.prim(Prim::I32LeU, &[first, kind]);
                let exceptions = [Kind::NULL, Kind::FUNCTION].into_iter().filter(|_| test == Test::TypeofObject);
                exceptions.fold(is_object, |answer, exception| {
                    let is_exception = self.prim_with(Prim::I32Eq, kind, exception.0.into());
                    self.prim(Prim::I32Xor, &[answer, is_exception])
                })
            }
            _ => {
                let wanted = (0..=Kind::FUNCTION.0).find(|&kind| test.passes(Kind(kind))).expect("a test of one kind");
                self.prim_with(Prim::I32Eq, kind, wanted.into())
            }
        }
    }

    pub fn kind(&mut self, operand: Operand) -> Value {
        let mut join = self.join(Type::numbers(Range::integers(0.0, 255.0)));
        if operand.ty.has_number() {
            let is_number = self.is_primitive(operand, Kind::NUMBER);
            let number = self.exclude(is_number, Heat::Normal);
            let kind = self.operand(Datum::number(Kind::NUMBER.0.into()));
            self.aside(number, |this| this.arrive(&mut join, Some(kind)));
        }
        let cell = self.get(operand, Repr::Ref);
        let kind = self.load(Field::Kind, cell);
        self.arrive(&mut join, Some(Operand::int(kind)));
        let kind = self.finish(join).expect("a kind");
        self.get(kind, Repr::Int)
    }
}
