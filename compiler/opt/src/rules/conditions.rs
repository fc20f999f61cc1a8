//! The side conditions that rule files name. Each is a question about the facts of one term.

use super::facts::{Facts, exact_integers, may};
use jz_ir::{Const, Ty, WRAP_LIMIT};

pub type Condition = fn(&Facts) -> bool;

pub fn named(name: &str) -> Option<Condition> {
    Some(match name {
        // An `i32` that is not 0; usually a comparison.
        "holds" => |x| x.truth() == Some(true),
        "boolean" => |x| x.bits <= 1,
        "double" => |x| x.ty == Ty::F64,
        "variable" => |x| x.constant.is_none(),
        "power-of-two" => |x| match x.constant {
            Some(Const::I32(value)) => (value as u32).is_power_of_two(),
            Some(Const::I64(value)) => (value as u64).is_power_of_two(),
            Some(Const::F64(value)) => value.get().is_normal() && value.get().to_bits() << 12 == 0,
            _ => false,
        },

        // Neither negative, `-0` nor NaN.
        "non-negative" => |x| x.range.lo() >= 0.0 && !x.range.negative_zero && !x.range.nan,
        "positive" => |x| x.range.lo() > 0.0 && !x.range.nan,
        "not-nan" => |x| !x.range.nan,
        "no-negative-zero" => |x| !x.range.negative_zero,
        // An integer, an infinity or NaN: what rounding leaves as it is.
        "whole" => |x| !x.range.fraction,
        // These four admit `-0`.
        "int32" => |x| x.range.is_integer_in(i32::MIN.into(), i32::MAX.into()),
        "uint32" => |x| x.range.is_integer_in(0.0, u32::MAX.into()),
        "wrappable" => |x| x.range.is_integer_in(1.0 - WRAP_LIMIT, WRAP_LIMIT - 1.0),
        "safe-integer" => |x| x.range.is_integer_in(exact_integers().lo(), exact_integers().hi()),
        // NaN, or of a magnitude that truncation to that type keeps.
        "fits-i32" => |x| x.range.lo() >= i32::MIN.into() && x.range.hi() <= i32::MAX.into(),
        "fits-wrap" => |x| x.range.magnitude() < WRAP_LIMIT,
        "fits-i64" => |x| x.range.magnitude() < i64::MAX as f64,
        "quiet" => |x| x.quiet,
        "may-signal" => |x| !x.quiet,
        "single" => |x| x.single,
        "converted" => |x| x.converted,

        "number" => |x| x.is_only(may::NUMBER),
        "not-number" => |x| x.may & may::NUMBER == 0,
        "not-hole" => |x| x.may & may::HOLE == 0,
        "not-undefined" => |x| x.may & may::UNDEFINED == 0,
        _ => return None,
    })
}
