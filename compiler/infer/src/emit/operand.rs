//! JavaScript values in typed code, and conversions between their representations.

use super::builder::Builder;
use crate::types::*;
use jz_ir::{Const, Datum, Float, Level, Op, Prim, Range, Ty, Value, ssa};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repr {
    Int,
    Float,
    Bool,
    Ref,
    Any,
}

impl Repr {
    pub fn of(ty: Type, level: Level) -> Self {
        match ty {
            _ if ty.is_number() && ty.numbers.is_int32() && level != Level::O0 => Self::Int,
            _ if ty.is_number() => Self::Float,
            _ if ty.is_only(BOOLEAN) => Self::Bool,
            _ if ty.has_number() || ty.has(HOLE) => Self::Any,
            _ => Self::Ref,
        }
    }

    pub fn ty(self) -> Ty {
        match self {
            Self::Int | Self::Bool => Ty::I32,
            Self::Float => Ty::F64,
            Self::Ref => Ty::Ref,
            Self::Any => Ty::Any,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Held {
    Constant(Datum),
    In(Value, Repr),
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub held: Held,
    pub ty: Type,
}

impl Operand {
    pub fn new(value: Value, repr: Repr, ty: Type) -> Self {
        Self { held: Held::In(value, repr), ty }
    }

    pub fn float(value: Value) -> Self {
        Self::new(value, Repr::Float, Type::numbers(Range::any()))
    }

    pub fn int(value: Value) -> Self {
        Self::new(value, Repr::Int, Type::numbers(Range::int32()))
    }

    pub fn bool(value: Value) -> Self {
        Self::new(value, Repr::Bool, Type::of(BOOLEAN))
    }

    pub fn undefined() -> Self {
        Self { held: Held::Constant(Datum::Undefined), ty: Type::of(UNDEFINED) }
    }

    /// The same value, where it is known to have a narrower type.
    pub fn known(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// Whether it is had as an `i32` without a conversion.
    pub fn is_int(self) -> bool {
        match self.held {
            Held::Constant(_) => self.ty.is_number() && self.ty.numbers.is_int32(),
            Held::In(_, repr) => repr == Repr::Int,
        }
    }
}

impl Builder<'_> {
    pub fn operand(&mut self, datum: Datum) -> Operand {
        Operand { held: Held::Constant(datum), ty: self.emitter.analysis.datum_type(datum) }
    }

    /// The operand of a type that has one value.
    pub fn folded(&self, ty: Type) -> Option<Operand> {
        self.emitter.analysis.constant(ty).map(|datum| Operand { held: Held::Constant(datum), ty })
    }

    /// The operand in a representation, which the caller knows can hold its value.
    pub fn get(&mut self, operand: Operand, repr: Repr) -> Value {
        let (value, from) = match operand.held {
            Held::Constant(datum) => return self.constant(datum, repr),
            Held::In(value, from) => (value, from),
        };
        match (from, repr) {
            _ if from == repr => value,
            (Repr::Int, Repr::Float) => self.prim(Prim::F64ConvertI32S, &[value]),
            (Repr::Any, Repr::Float) => self.prim(Prim::UnboxF64, &[value]),
            // With its range on the double, the optimizer can use that in place of converting back.
            (Repr::Any, Repr::Int) if operand.ty.numbers.is_int32() && self.emitter.level != Level::O0 => {
                let number = self.prim(Prim::UnboxF64, &[value]);
                let number = self.emit(Op::Assume(operand.ty.numbers), &[number], Ty::F64);
                self.prim(Prim::WrapInteger, &[number])
            }
            (Repr::Float | Repr::Any, Repr::Int) => self.through(operand, Repr::Float, Prim::WrapInteger),
            (Repr::Int, Repr::Any) => self.through(operand, Repr::Float, Prim::BoxQuiet),
            (Repr::Float, Repr::Any) => {
                self.prim(if operand.ty.numbers.nan { Prim::BoxF64 } else { Prim::BoxQuiet }, &[value])
            }
            (Repr::Bool, Repr::Ref) => self.prim(Prim::RefFromBool, &[value]),
            (Repr::Any, Repr::Ref) => self.prim(Prim::UnboxRef, &[value]),
            (Repr::Bool | Repr::Ref, Repr::Any) => self.through(operand, Repr::Ref, Prim::BoxRef),
            (Repr::Ref | Repr::Any, Repr::Bool) => self.is_same(operand, Datum::Bool(true)),
            // Only on a path that no value takes, which a test of another operand had to emit.
            _ => self.emit(Op::Const(ssa::unassigned(repr.ty())), &[], repr.ty()),
        }
    }

    fn through(&mut self, operand: Operand, repr: Repr, prim: Prim) -> Value {
        let value = self.get(operand, repr);
        self.prim(prim, &[value])
    }

    pub fn constant(&mut self, datum: Datum, repr: Repr) -> Value {
        let constant = match (repr, datum) {
            (Repr::Int, Datum::Number(number)) => Const::I32(jz_ir::to_int32(number.get())),
            (Repr::Float, Datum::Number(number)) => Const::F64(number),
            (Repr::Bool, Datum::Bool(value)) => Const::I32(value.into()),
            (Repr::Int | Repr::Float | Repr::Bool, _) | (Repr::Ref, Datum::Number(_) | Datum::Hole) => {
                ssa::unassigned(repr.ty())
            }
            _ => Const::Datum(datum),
        };
        self.emit(Op::Const(constant), &[], repr.ty())
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.emit(Op::Const(Const::I32(value)), &[], Ty::I32)
    }

    pub fn f64(&mut self, value: f64) -> Value {
        self.emit(Op::Const(Const::F64(Float::new(value))), &[], Ty::F64)
    }

    /// Whether the operand is that very oddball or cell.
    pub fn is_same(&mut self, operand: Operand, datum: Datum) -> Value {
        let is_boxed =
            matches!(operand.held, Held::In(_, Repr::Any)) && (operand.ty.has_number() || operand.ty.has(HOLE));
        let (repr, equal) = if is_boxed { (Repr::Any, Prim::AnyEq) } else { (Repr::Ref, Prim::RefEq) };
        let operands = [self.get(operand, repr), self.constant(datum, repr)];
        self.prim(equal, &operands)
    }

    /// `ToNumber` of a number-like operand.
    pub fn number_of(&mut self, operand: Operand) -> Value {
        if let Some(number) = operand.ty.to_numbers().constant() {
            return self.f64(number);
        }
        if operand.ty.is_number() {
            return self.get(operand, Repr::Float);
        }
        if operand.ty.is_only(BOOLEAN) {
            return self.through(operand, Repr::Bool, Prim::F64ConvertI32S);
        }
        let mut number = self.through(operand, Repr::Any, Prim::NumberOrNan);
        for (bit, datum, value) in
            [(NULL, Datum::Null, 0.0), (FALSE, Datum::Bool(false), 0.0), (TRUE, Datum::Bool(true), 1.0)]
        {
            if operand.ty.has(bit) {
                let operands = [self.is_same(operand, datum), self.f64(value), number];
                number = self.emit(Op::Select, &operands, Ty::F64);
            }
        }
        // The optimizer can then guess that it is not NaN, and have an integer.
        let range = operand.ty.to_numbers();
        if range.fraction || self.emitter.level == Level::O0 {
            return number;
        }
        self.emit(Op::Assume(range), &[number], Ty::F64)
    }

    /// `ToInt32` of a number-like operand.
    pub fn int32_of(&mut self, operand: Operand) -> Value {
        const WRAPS_EXACTLY: f64 = ((1u64 << 51) - 1) as f64;
        if operand.is_int() {
            return self.get(operand, Repr::Int);
        }
        let number = self.number_of(operand);
        let is_small = operand.ty.to_numbers().is_integer_in(-WRAPS_EXACTLY, WRAPS_EXACTLY);
        self.prim(if is_small { Prim::WrapInteger } else { Prim::ToInt32 }, &[number])
    }

    /// An `i32` that stands for a number of the type, which is unsigned unless the type has negative numbers.
    pub fn word(&mut self, value: Value, ty: Type) -> Operand {
        match ty.numbers.hi() > i32::MAX.into() && ty.numbers.lo() >= 0.0 {
            true => Operand::new(self.prim(Prim::F64ConvertI32U, &[value]), Repr::Float, ty),
            false => Operand::new(value, Repr::Int, ty),
        }
    }

    /// What a slot or an item holds, with undefined for the hole. `ty` is what that gives.
    pub fn filled(&mut self, value: Value, ty: Type) -> Operand {
        match ty.has_number() && ty.has(UNDEFINED) {
            true => Operand::new(self.prim(Prim::FillHole, &[value]), Repr::Any, ty),
            false if ty.has_number() => Operand::new(value, Repr::Any, ty),
            false => Operand::new(self.prim(Prim::UnboxRef, &[value]), Repr::Ref, ty),
        }
    }

    /// The operand in the representation of `ty`, which covers it.
    pub fn settle(&mut self, operand: Operand, ty: Type) -> Operand {
        match (self.folded(ty), operand.held) {
            (Some(constant), _) => constant,
            // Making an integer of a double is left to the use that needs one.
            (_, Held::Constant(_) | Held::In(_, Repr::Int | Repr::Float)) if ty.is_number() => operand.known(ty),
            (_, Held::Constant(_)) => operand.known(ty),
            _ => {
                let repr = Repr::of(ty, self.emitter.level);
                Operand::new(self.get(operand, repr), repr, ty)
            }
        }
    }

    /// Tells the optimizer what inference knows of a number that came from outside the function.
    pub fn assume(&mut self, operand: Operand) -> Operand {
        let range = operand.ty.numbers;
        match operand.held {
            _ if self.emitter.level == Level::O0 => operand,
            Held::In(value, repr @ Repr::Int) | Held::In(value, repr @ Repr::Float)
                if range != Range::int32() && !(range.fraction && range.nan)
                    || repr == Repr::Float && range.is_int32() =>
            {
                Operand::new(self.emit(Op::Assume(range), &[value], repr.ty()), repr, operand.ty)
            }
            _ => operand,
        }
    }
}
