//! What each primitive computes, on constants.

use crate::{Const, Datum, Float, Prim, js_round, to_int32};

/// The magnitude below which [`Prim::WrapInteger`] is defined.
pub const WRAP_LIMIT: f64 = (1u64 << 51) as f64;

impl From<bool> for Const {
    fn from(value: bool) -> Self {
        Self::I32(value.into())
    }
}

impl From<f64> for Const {
    fn from(value: f64) -> Self {
        Self::F64(Float::new(value))
    }
}

impl From<f32> for Const {
    /// Every NaN becomes the same one, so that the host's arithmetic does not decide the output.
    fn from(value: f32) -> Self {
        Self::F32(if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() })
    }
}

impl Prim {
    /// `None` if it traps, if its result is unspecified or an address, or if no constant has the result's bits.
    pub fn fold(self, operands: &[Const]) -> Option<Const> {
        match *operands {
            [Const::I32(a)] => self.fold_i32(a, 0),
            [Const::I32(a), Const::I32(b)] => self.fold_i32(a, b),
            [Const::I64(a)] => self.fold_i64(a, 0),
            [Const::I64(a), Const::I64(b)] => self.fold_i64(a, b),
            [Const::F32(a)] => self.fold_f32(f32::from_bits(a), 0.0),
            [Const::F32(a), Const::F32(b)] => self.fold_f32(f32::from_bits(a), f32::from_bits(b)),
            [Const::F64(a)] => self.fold_f64(a.get(), 0.0),
            [Const::F64(a), Const::F64(b)] => self.fold_f64(a.get(), b.get()),
            [Const::F64(a), Const::I32(b)] if b >= 0 => self.fold_f64(a.get(), b.into()),
            [Const::Datum(a)] => self.fold_datum(a, Datum::Hole),
            [Const::Datum(a), Const::Datum(b)] => self.fold_datum(a, b),
            _ => None,
        }
    }

    fn fold_i32(self, a: i32, b: i32) -> Option<Const> {
        use Prim::*;
        let (ua, ub) = (a as u32, b as u32);
        Some(Const::I32(match self {
            I32Eqz | I32Eq => (a == b).into(),
            I32Ne => (a != b).into(),
            I32LtS => (a < b).into(),
            I32LtU => (ua < ub).into(),
            I32LeS => (a <= b).into(),
            I32LeU => (ua <= ub).into(),
            I32Add => a.wrapping_add(b),
            I32Sub => a.wrapping_sub(b),
            I32Mul => a.wrapping_mul(b),
            I32DivS => a.checked_div(b)?,
            I32DivU => ua.checked_div(ub)? as i32,
            I32RemS => (b != 0).then(|| a.wrapping_rem(b))?,
            I32RemU => ua.checked_rem(ub)? as i32,
            I32And => a & b,
            I32Or => a | b,
            I32Xor => a ^ b,
            I32Shl => a.wrapping_shl(ub),
            I32ShrS => a.wrapping_shr(ub),
            I32ShrU => ua.wrapping_shr(ub) as i32,
            I32Rotl => a.rotate_left(ub),
            I32Rotr => a.rotate_right(ub),
            I32Clz => a.leading_zeros() as i32,
            I32Ctz => a.trailing_zeros() as i32,
            I32Popcnt => a.count_ones() as i32,
            I32Extend8S => (a as i8).into(),
            I32Extend16S => (a as i16).into(),
            I64ExtendI32S => return Some(Const::I64(a.into())),
            I64ExtendI32U => return Some(Const::I64(ua.into())),
            F64ConvertI32S => return Some(f64::from(a).into()),
            F64ConvertI32U => return Some(f64::from(ua).into()),
            F32ConvertI32S => return Some((a as f32).into()),
            F32ReinterpretI32 => return Some(Const::F32(ua)),
            RefFromBool if ua <= 1 => return Some(Const::Datum(Datum::Bool(a == 1))),
            _ => return None,
        }))
    }

    fn fold_i64(self, a: i64, b: i64) -> Option<Const> {
        use Prim::*;
        let (ua, ub) = (a as u64, b as u64);
        Some(Const::I64(match self {
            I64Eqz | I64Eq => return Some((a == b).into()),
            I64Ne => return Some((a != b).into()),
            I64LtS => return Some((a < b).into()),
            I64LtU => return Some((ua < ub).into()),
            I64LeS => return Some((a <= b).into()),
            I64LeU => return Some((ua <= ub).into()),
            I64Add => a.wrapping_add(b),
            I64Sub => a.wrapping_sub(b),
            I64Mul => a.wrapping_mul(b),
            I64DivS => a.checked_div(b)?,
            I64DivU => ua.checked_div(ub)? as i64,
            I64RemS => (b != 0).then(|| a.wrapping_rem(b))?,
            I64RemU => ua.checked_rem(ub)? as i64,
            I64And => a & b,
            I64Or => a | b,
            I64Xor => a ^ b,
            I64Shl => a.wrapping_shl(b as u32),
            I64ShrS => a.wrapping_shr(b as u32),
            I64ShrU => ua.wrapping_shr(b as u32) as i64,
            I64Rotl => a.rotate_left(b as u32),
            I64Clz => a.leading_zeros().into(),
            I64Ctz => a.trailing_zeros().into(),
            I32WrapI64 => return Some(Const::I32(a as i32)),
            F64ConvertI64S => return Some((a as f64).into()),
            F64ReinterpretI64 if !f64::from_bits(ua).is_nan() => return Some(f64::from_bits(ua).into()),
            _ => return None,
        }))
    }

    fn fold_f32(self, a: f32, b: f32) -> Option<Const> {
        use Prim::*;
        Some(match self {
            F32Eq => (a == b).into(),
            F32Ne => (a != b).into(),
            F32Lt => (a < b).into(),
            F32Le => (a <= b).into(),
            F32Add => (a + b).into(),
            F32Sub => (a - b).into(),
            F32Mul => (a * b).into(),
            F32Div => (a / b).into(),
            F32Min => (minimum(a.into(), b.into()) as f32).into(),
            F32Max => (-minimum((-a).into(), (-b).into()) as f32).into(),
            F32Abs => a.abs().into(),
            F32Neg => (-a).into(),
            F32Sqrt => a.sqrt().into(),
            F64PromoteF32 => f64::from(a).into(),
            I32ReinterpretF32 => Const::I32(a.to_bits() as i32),
            _ => return None,
        })
    }

    fn fold_f64(self, a: f64, b: f64) -> Option<Const> {
        use Prim::*;
        Some(match self {
            F64Eq => (a == b).into(),
            F64Ne => (a != b).into(),
            F64Lt => (a < b).into(),
            F64Le => (a <= b).into(),
            F64Add => (a + b).into(),
            F64Sub => (a - b).into(),
            F64Mul => (a * b).into(),
            F64Div => (a / b).into(),
            F64Rem => (a % b).into(),
            F64Min => minimum(a, b).into(),
            F64Max => (-minimum(-a, -b)).into(),
            F64Copysign => a.copysign(b).into(),
            F64Abs => a.abs().into(),
            F64Neg => (-a).into(),
            F64Sqrt => a.sqrt().into(),
            F64Floor => a.floor().into(),
            F64Ceil => a.ceil().into(),
            F64Trunc => a.trunc().into(),
            F64Nearest => a.round_ties_even().into(),
            F64Round => js_round(a).into(),
            F64Truthy => (a != 0.0 && !a.is_nan()).into(),
            F32DemoteF64 => (a as f32).into(),
            I32TruncSatF64S => Const::I32(a as i32),
            I32TruncSatF64U => Const::I32(a as u32 as i32),
            I64TruncSatF64S => Const::I64(a as i64),
            I64ReinterpretF64 => Const::I64(a.to_bits() as i64),
            ToInt32 => Const::I32(to_int32(a)),
            WrapInteger if a.fract() == 0.0 && a.abs() < WRAP_LIMIT => Const::I32(to_int32(a)),
            ClampU8 => Const::I32((a.round_ties_even() as u8).into()),
            IndexInBounds => (a.fract() == 0.0 && a >= 0.0 && a < b).into(),
            BoxF64 | BoxQuiet => Const::Datum(Datum::number(a)),
            _ => return None,
        })
    }

    fn fold_datum(self, a: Datum, b: Datum) -> Option<Const> {
        use Prim::*;
        Some(match (self, a, b) {
            (UnboxF64 | NumberOrNan, Datum::Number(number), _) => Const::F64(number),
            (NumberOrNan, ..) => f64::NAN.into(),
            (UnboxRef, Datum::Number(_), _) | (AnyEq, Datum::Number(_), Datum::Number(_)) => return None,
            (UnboxRef | FillHole, Datum::Hole, _) => Const::Datum(Datum::Undefined),
            (BoxRef | UnboxRef | FillHole, ..) => Const::Datum(a),
            (IsNumber, ..) => matches!(a, Datum::Number(_)).into(),
            (IsHole, ..) => (a == Datum::Hole).into(),
            (AnyEq | RefEq, ..) => (a == b).into(),
            (RefIsNullish, ..) => matches!(a, Datum::Undefined | Datum::Null).into(),
            (RefIsTruthy, ..) => (!matches!(a, Datum::Undefined | Datum::Null | Datum::Bool(false))).into(),
            _ => return None,
        })
    }
}

/// As WebAssembly has it: NaN wins, and `-0` is less than 0.
fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::min_by(a, b, f64::total_cmp) }
}
