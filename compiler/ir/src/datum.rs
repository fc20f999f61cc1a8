//! JavaScript values and property keys as the compiler holds them.

use crate::{StrId, stored_entity};
use serde::{Deserialize, Serialize};

stored_entity!(ObjectId, "object");
stored_entity!(SymbolId, "symbol");
stored_entity!(BigIntId, "bigint");
stored_entity!(EnvId, "env");

/// A double that compares and hashes by its bits. Every NaN is the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Float(u64);

impl Float {
    #[inline]
    pub fn new(value: f64) -> Self {
        Self(if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() })
    }

    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl std::fmt::Debug for Float {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(f)
    }
}

/// A value known at compile time. Identifiers point into the program's [`Heap`](crate::Heap).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Datum {
    Undefined,
    Null,
    /// No value: a binding in its temporal dead zone, an array hole or an absent property. Programs never see it.
    Hole,
    Bool(bool),
    Number(Float),
    String(StrId),
    Symbol(SymbolId),
    BigInt(BigIntId),
    Object(ObjectId),
    /// The captured variables of a scope.
    Env(EnvId),
}

impl Datum {
    pub fn number(value: f64) -> Self {
        Self::Number(Float::new(value))
    }
}

/// A property key in canonical form.
///
/// A string that is the `ToString` of a number is always that number, and `-0` is `0`. Indexing with a negative or
/// fractional number therefore never prints one. Strings here are interned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    Number(Float),
    String(StrId),
    Symbol(SymbolId),
    /// An internal slot, which the runtime writes `object.$name`. No reflection sees it.
    Internal(StrId),
}

impl Key {
    /// The key as a value. An internal slot's is none.
    pub fn datum(self) -> Option<Datum> {
        match self {
            Self::Number(number) => Some(Datum::Number(number)),
            Self::String(string) => Some(Datum::String(string)),
            Self::Symbol(symbol) => Some(Datum::Symbol(symbol)),
            Self::Internal(_) => None,
        }
    }
}

/// JavaScript's `ToInt32`.
pub fn to_int32(value: f64) -> i32 {
    // The remainder is exact, and NaN for an infinity, which the cast turns into 0.
    (value % 4_294_967_296.0) as i64 as i32
}

/// JavaScript's `Math.round`: halves go up, and a zero result keeps the operand's sign.
pub fn js_round(value: f64) -> f64 {
    let up = value.ceil();
    if up - 0.5 > value { up - 1.0 } else { up }
}
