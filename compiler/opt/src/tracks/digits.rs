//! Finds arithmetic on digits: a number is split by `%` and a rounded `/`, and the quotient is carried into the next.
//!
//! That is strong evidence for natural numbers, where a remainder alone is as likely to wrap an angle or a position.

use crate::edit::Sources;
use jz_ir::{Const, Function, Op, Prim, Value};

/// How many values are searched, back from a dividend, for its own quotient.
const REACH: usize = 16;

pub struct Split {
    /// The rounded quotient.
    pub carry: Value,
    /// What the terms of the dividend are guessed not to exceed.
    pub most: f64,
}

pub fn split(function: &Function, sources: &Sources, remainder: Value) -> Option<Split> {
    use Prim::*;
    let number =
        |value| if let Some(Const::F64(number)) = function.constant(value) { Some(number.get()) } else { None };
    let [dividend, base] = function.values[remainder].args[..] else { return None };
    let base = number(base).filter(|&base| base >= 2.0 && base.fract() == 0.0)?;
    let is_quotient = |value: Value| match (function.values[value].op, &function.values[value].args[..]) {
        (Op::Prim(F64Div), &[left, right]) => left == dividend && number(right) == Some(base),
        (Op::Prim(F64Mul), &[left, right]) => left == dividend && number(right) == Some(1.0 / base),
        _ => false,
    };
    let mut found = vec![dividend];
    for index in 0..REACH {
        let value = *found.get(index)?;
        let inst = &function.values[value];
        match inst.op {
            Op::Prim(F64Floor | F64Trunc) if is_quotient(inst.args[0]) => {
                return Some(Split { carry: value, most: f64::MAX });
            }
            Op::Prim(ToInt32) if is_quotient(inst.args[0]) => {
                return Some(Split { carry: value, most: base * f64::from(1 << 30) });
            }
            Op::Param => found.extend(sources.of(value)),
            Op::Prim(F64Add | F64ConvertI32S) | Op::Assume(_) => found.extend(&inst.args),
            _ => {}
        }
    }
    None
}
