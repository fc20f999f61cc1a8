//! The direct cases of the operators. `None` leaves one to its helper.

use crate::store::{Outcome, Store};
use jz_ir::{Binary, Datum, Key, Kind, Test, Unary, to_int32};
use std::mem::discriminant;

/// `ToInt32`, without the division that only huge numbers need.
pub fn int32(value: f64) -> i32 {
    if value.abs() < 9e18 { value as i64 as i32 } else { to_int32(value) }
}

fn number_like(value: Datum) -> Option<f64> {
    match value {
        Datum::Number(number) => Some(number.get()),
        Datum::Bool(value) => Some(f64::from(u8::from(value))),
        Datum::Null => Some(0.0),
        Datum::Undefined => Some(f64::NAN),
        _ => None,
    }
}

fn remainder(left: f64, right: f64) -> f64 {
    let (dividend, divisor) = (left as u64, right as u64);
    let are_whole = dividend as f64 == left && divisor as f64 == right && (dividend | divisor) < 1 << 53;
    if are_whole && dividend != 0 && divisor != 0 { (dividend % divisor) as f64 } else { left % right }
}

/// An operator on two numbers.
#[inline(always)]
pub fn arithmetic(op: Binary, left: f64, right: f64) -> Option<Datum> {
    Some(Datum::number(match op {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Divide => left / right,
        Binary::Remainder => remainder(left, right),
        Binary::BitAnd => f64::from(int32(left) & int32(right)),
        Binary::BitOr => f64::from(int32(left) | int32(right)),
        Binary::BitXor => f64::from(int32(left) ^ int32(right)),
        Binary::ShiftLeft => f64::from(int32(left).wrapping_shl(int32(right) as u32)),
        Binary::ShiftRight => f64::from(int32(left).wrapping_shr(int32(right) as u32)),
        Binary::ShiftRightUnsigned => f64::from((int32(left) as u32).wrapping_shr(int32(right) as u32)),
        Binary::Less => return Some(Datum::Bool(left < right)),
        Binary::LessOrEqual => return Some(Datum::Bool(left <= right)),
        Binary::Greater => return Some(Datum::Bool(left > right)),
        Binary::GreaterOrEqual => return Some(Datum::Bool(left >= right)),
        Binary::StrictEqual | Binary::LooseEqual => return Some(Datum::Bool(left == right)),
        Binary::Power | Binary::InstanceOf => return None,
    }))
}

impl Store<'_> {
    pub fn is_truthy(&self, value: Datum) -> bool {
        match value {
            Datum::Bool(value) => value,
            Datum::Undefined | Datum::Null | Datum::Hole => false,
            Datum::Number(number) => number.get().abs() > 0.0,
            Datum::String(string) => !self.units(string).is_empty(),
            Datum::BigInt(bigint) => !self.program.heap.bigints[bigint].digits.is_empty(),
            Datum::Symbol(_) | Datum::Object(_) | Datum::Env(_) => true,
        }
    }

    pub fn kind(&self, value: Datum) -> Kind {
        match value {
            Datum::Undefined | Datum::Hole | Datum::Env(_) => Kind::UNDEFINED,
            Datum::Null => Kind::NULL,
            Datum::Bool(_) => Kind::BOOLEAN,
            Datum::Number(_) => Kind::NUMBER,
            Datum::String(_) => Kind::STRING,
            Datum::Symbol(_) => Kind::SYMBOL,
            Datum::BigInt(_) => Kind::BIGINT,
            Datum::Object(object) => self.object(object).kind,
        }
    }

    pub fn test(&self, test: Test, value: Datum) -> bool {
        if value == Datum::Hole { test == Test::Hole } else { test.passes(self.kind(value)) }
    }

    pub fn unary(&mut self, op: Unary, value: Datum) -> Option<Datum> {
        Some(match op {
            Unary::Negate => Datum::number(-number_like(value)?),
            Unary::BitNot => Datum::number(f64::from(!int32(number_like(value)?))),
            Unary::Increment => Datum::number(number_like(value)? + 1.0),
            Unary::Decrement => Datum::number(number_like(value)? - 1.0),
            Unary::ToNumber | Unary::ToNumeric => Datum::number(number_like(value)?),
            Unary::Not => Datum::Bool(!self.is_truthy(value)),
            Unary::ToString => return matches!(value, Datum::String(_)).then_some(value),
            Unary::ToKey => match self.direct_key(value)? {
                Key::Number(number) => Datum::Number(number),
                _ => value,
            },
            Unary::TypeOf => return None,
        })
    }

    pub fn binary(&mut self, op: Binary, left: Datum, right: Datum) -> Outcome<Option<Datum>> {
        Ok(match (op, left, right) {
            (_, Datum::Number(left), Datum::Number(right)) => arithmetic(op, left.get(), right.get()),
            (Binary::Add, Datum::String(left), Datum::String(right)) => Some(self.concat(left, right)?),
            (Binary::LooseEqual, ..) if discriminant(&left) != discriminant(&right) => None,
            (Binary::StrictEqual | Binary::LooseEqual, ..) => Some(Datum::Bool(match (left, right) {
                (Datum::String(left), Datum::String(right)) => self.strings_equal(left, right),
                (Datum::BigInt(left), Datum::BigInt(right)) => {
                    self.program.heap.bigints[left] == self.program.heap.bigints[right]
                }
                _ => left == right,
            })),
            _ => number_like(left).zip(number_like(right)).and_then(|(left, right)| arithmetic(op, left, right)),
        })
    }
}
