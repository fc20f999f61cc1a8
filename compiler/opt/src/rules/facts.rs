//! The analysis behind the rules' conditions: what is known of a value, from what is known of its operands.
//!
//! Facts cover every execution in which the value is defined. An operation outside its domain, such as `unbox.f64` of
//! a string under a `select` that discards it, may have any facts.

use jz_ir::{Const, Datum, Field, MAX_EXACT, Op, Prim, Range, Terminator, Ty};
use std::borrow::Borrow;

/// Bits of [`Facts::may`].
pub mod may {
    pub const NUMBER: u8 = 1;
    pub const HOLE: u8 = 2;
    pub const UNDEFINED: u8 = 4;
    pub const NULL: u8 = 8;
    pub const FALSE: u8 = 16;
    pub const TRUE: u8 = 32;
    /// Anything on the heap.
    pub const CELL: u8 = 64;
    pub const NULLISH: u8 = UNDEFINED | NULL;
    pub const BOOLEAN: u8 = FALSE | TRUE;
    pub const TRUTHY: u8 = TRUE | CELL;
    pub const REF: u8 = NULLISH | BOOLEAN | CELL;
    pub const ANY: u8 = REF | NUMBER | HOLE;
}

const ODDBALLS: [(u8, Datum); 5] = [
    (may::HOLE, Datum::Hole),
    (may::UNDEFINED, Datum::Undefined),
    (may::NULL, Datum::Null),
    (may::FALSE, Datum::Bool(false)),
    (may::TRUE, Datum::Bool(true)),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facts {
    pub ty: Ty,
    pub constant: Option<Const>,
    /// Integers are read as signed, and an `i64` has bounds only within ±2^53. For an `any`: if it is a number.
    pub range: Range,
    /// The bits of an `i32` that may be set.
    pub bits: u32,
    /// What an `any` or a `ref` may be.
    pub may: u8,
    /// A double that is not a signalling NaN. For an `any`: neither was the double that it was boxed from.
    pub quiet: bool,
    /// A double that an `f32` holds exactly.
    pub single: bool,
    /// A double that was computed from integer values, so that truncating it removes a conversion. Only a hint.
    pub converted: bool,
}

impl Facts {
    #[inline]
    pub fn unknown(ty: Ty) -> Self {
        let range = match ty {
            Ty::I32 => Range::int32(),
            Ty::I64 => Range::integers(i64::MIN as f64, i64::MAX as f64),
            _ => Range::any(),
        };
        let may = if ty == Ty::Ref { may::REF } else { may::ANY };
        Self { ty, constant: None, range, bits: u32::MAX, may, quiet: ty == Ty::Any, single: false, converted: false }
    }

    pub fn of(constant: Const, ty: Ty) -> Self {
        let base = Self { constant: Some(constant), quiet: true, ..Self::unknown(ty) };
        let number = |value: f64| Self {
            range: Range::of(value),
            may: may::NUMBER,
            single: value.is_nan() || f64::from(value as f32) == value,
            converted: value.fract() == 0.0,
            ..base
        };
        match constant {
            Const::I32(value) => Self { range: Range::of(value.into()), bits: value as u32, ..base },
            Const::I64(value) if (value as f64).abs() < MAX_EXACT => Self { range: Range::of(value as f64), ..base },
            Const::I64(_) => base,
            Const::F32(bits) => number(f32::from_bits(bits).into()),
            Const::F64(value) | Const::Datum(Datum::Number(value)) => number(value.get()),
            Const::Datum(datum) => {
                let may = ODDBALLS.iter().find(|oddball| oddball.1 == datum).map_or(may::CELL, |oddball| oddball.0);
                Self { range: Range::empty(), may, ..base }
            }
        }
    }

    /// Whether an `i32` is non-zero, if that is known.
    pub fn truth(&self) -> Option<bool> {
        if self.range.has_zero() { self.constant.map(|_| false) } else { Some(true) }
    }

    /// The index of the edge that a terminator takes if these are the facts of its operand.
    pub fn taken_edge(&self, terminator: &Terminator) -> Option<usize> {
        match (terminator, self.constant) {
            (Terminator::Branch(..), _) => self.truth().map(|truth| usize::from(!truth)),
            (Terminator::Switch(_, edges), Some(Const::I32(index))) => {
                Some((index as u32 as usize).min(edges.len() - 1))
            }
            _ => None,
        }
    }

    pub fn is_only(&self, may: u8) -> bool {
        self.may & !may == 0
    }

    pub fn join(&self, other: &Self) -> Self {
        Self {
            ty: self.ty,
            constant: self.constant.filter(|_| self.constant == other.constant),
            range: self.range.join(other.range),
            bits: self.bits | other.bits,
            may: self.may | other.may,
            quiet: self.quiet && other.quiet,
            single: self.single && other.single,
            converted: self.converted && other.converted,
        }
    }

    /// Of two descriptions of one value.
    pub fn meet(&self, other: &Self) -> Self {
        let met = Self {
            ty: self.ty,
            constant: self.constant.or(other.constant),
            range: self.range.meet(other.range),
            bits: self.bits & other.bits,
            may: self.may & other.may,
            // Which NaN a value is depends on the expression that is chosen for it.
            quiet: self.quiet && other.quiet,
            single: self.single || other.single,
            converted: self.converted || other.converted,
        };
        met.settled()
    }

    pub fn within(self, range: Range) -> Self {
        Self { range: self.range.meet(range), ..self }.settled()
    }

    pub fn among(self, may: u8) -> Self {
        Self { may: self.may & may, ..self }.settled()
    }

    /// Lets the range, the bits and the constant inform each other.
    fn settled(mut self) -> Self {
        if self.ty == Ty::I32 {
            if self.bits as i32 >= 0 && (self.range.lo() < 0.0 || self.range.hi() > self.bits.into()) {
                self.range = self.range.meet(Range::integers(0.0, self.bits.into()));
            }
            if self.range.lo() >= 0.0 {
                self.bits &= u32::MAX.unbounded_shr((self.range.hi() as u32).leading_zeros());
            }
        }
        let constant = self.constant.or_else(|| match self.ty {
            Ty::I32 => self.range.constant().map(|value| Const::I32(value as i32)),
            Ty::I64 => {
                self.range.constant().filter(|value| value.abs() < MAX_EXACT).map(|value| Const::I64(value as i64))
            }
            Ty::F64 => self.range.constant().map(Const::from),
            Ty::Any | Ty::Ref => ODDBALLS.iter().find(|oddball| oddball.0 == self.may).map(|it| Const::Datum(it.1)),
            _ => None,
        });
        constant.map_or(self, |constant| Self::of(constant, self.ty))
    }

    /// The facts of an instruction's result. Only those of pure operations and `Assume` depend on `args`.
    pub fn of_op(op: Op, ty: Ty, args: &[Self]) -> Self {
        let unknown = Self::unknown(ty);
        match op {
            Op::Const(constant) => Self::of(constant, ty),
            Op::Prim(_) | Op::Select | Op::Assume(_) => Self::of_operands(op, args.len(), |index| &args[index]),
            Op::Load(Field::Kind) => unknown.within(Range::integers(0.0, 255.0)),
            Op::Load(Field::Layout | Field::Count | Field::Capacity | Field::Size | Field::StringLength) => {
                unknown.within(Range::size())
            }
            Op::Load(Field::Proto) => unknown.among(may::CELL | may::NULL),
            Op::New(_) | Op::NewEnv | Op::NewStorage => unknown.among(may::CELL),
            Op::LoadElement(element) if Range::of_element(element).is_int32() => {
                unknown.within(Range::of_element(element))
            }
            Op::Catch => unknown.among(!may::HOLE),
            Op::CharCode => unknown.within(Range::integers(0.0, 65535.0)),
            _ => unknown,
        }
    }

    /// The same for a primitive, a `Select` or an `Assume`. It asks for the facts of each operand once, in order.
    pub fn of_operands<F: Borrow<Self>>(op: Op, count: usize, mut operand: impl FnMut(usize) -> F) -> Self {
        let first = operand(0);
        let first = first.borrow();
        match op {
            Op::Prim(prim) if count == 1 => Self::of_prim(prim, first, first),
            Op::Prim(prim) => Self::of_prim(prim, first, operand(count - 1).borrow()),
            Op::Assume(range) => first.within(range),
            _ => match (first.truth(), operand(1).borrow(), operand(2).borrow()) {
                (Some(true), chosen, _) | (Some(false), _, chosen) => *chosen,
                (None, a, b) => a.join(b),
            },
        }
    }

    /// For one operand, `b` is `a`.
    fn of_prim(prim: Prim, a: &Self, b: &Self) -> Self {
        if let (Some(x), Some(y)) = (a.constant, b.constant)
            && let Some(result) = prim.fold(&[x, y][..prim.operands().len()])
        {
            return Self::of(result, prim.result());
        }
        let unknown = Self::unknown(prim.result());
        if let Some(answer) = decide(prim, a, b) {
            let boolean = Self { range: Range::integers(0.0, 1.0), bits: 1, ..unknown };
            return answer.map_or(boolean, |answer| Self::of(answer.into(), Ty::I32));
        }
        let facts = match prim.result() {
            Ty::I32 | Ty::I64 => {
                let limit = if prim.result() == Ty::I32 { Range::int32() } else { exact_integers() };
                let range =
                    integer_range(prim, a, b).map(without_negative_zero).filter(|&range| limit.join(range) == limit);
                Self { range: range.unwrap_or(unknown.range), bits: bits(prim, a, b), ..unknown }
            }
            Ty::F32 | Ty::F64 => float(prim, a, b),
            _ => reference(prim, a),
        };
        facts.settled()
    }
}

/// The range that an `i64` must lie in for its bounds to be exact.
pub fn exact_integers() -> Range {
    Range::integers(1.0 - MAX_EXACT, MAX_EXACT - 1.0)
}

fn without_negative_zero(mut range: Range) -> Range {
    range.negative_zero = false;
    range
}

/// An `i32` read as unsigned.
fn unsigned(range: Range) -> Range {
    if range.lo() >= 0.0 { range } else { range.to_uint32() }
}

/// `None` unless the primitive is a test; otherwise its answer, if that is known.
fn decide(prim: Prim, a: &Facts, b: &Facts) -> Option<Option<bool>> {
    use Prim::*;
    let (x, y) = (a.range, b.range);
    let is = |may: u8| if a.may & may == 0 { Some(false) } else { a.is_only(may).then_some(true) };
    let lacks_bits =
        |a: &Facts, b: &Facts| matches!(b.constant, Some(Const::I32(value)) if value as u32 & !a.bits != 0);
    Some(match prim {
        I32Eqz | I64Eqz => x.is_equal(Range::of(0.0)),
        I32Eq | I32Ne if lacks_bits(a, b) => Some(prim == I32Ne),
        I32Eq | I64Eq | F32Eq | F64Eq => x.is_equal(y),
        I32Ne | I64Ne | F32Ne | F64Ne => x.is_equal(y).map(|equal| !equal),
        I32LtS | I64LtS | F32Lt | F64Lt => x.is_less(y, false),
        I32LeS | I64LeS | F32Le | F64Le => x.is_less(y, true),
        I32LtU | I32LeU => unsigned(x).is_less(unsigned(y), prim == I32LeU),
        I64LtU | I64LeU => x.is_less(y, prim == I64LeU).filter(|_| x.lo() >= 0.0 && y.lo() >= 0.0),
        F64Truthy => (!x.nan && !x.has_zero()).then_some(true),
        IndexInBounds if x.hi() < 0.0 || x.lo() >= y.hi() => Some(false),
        IndexInBounds => x.is_integer_in(0.0, y.lo() - 1.0).then_some(true),
        IsNumber => is(may::NUMBER),
        IsHole => is(may::HOLE),
        RefIsNullish => is(may::NULLISH),
        RefIsTruthy => is(may::TRUTHY),
        AnyEq | RefEq => (a.may & b.may == 0).then_some(false),
        _ => return None,
    })
}

/// The range of the mathematical result, which the caller drops if it would wrap.
fn integer_range(prim: Prim, a: &Facts, b: &Facts) -> Option<Range> {
    use Prim::*;
    let (x, y) = (a.range, b.range);
    let non_negative = x.lo() >= 0.0 && y.lo() >= 0.0;
    let truncated = || {
        let whole = Range::integers(x.lo().trunc(), x.hi().trunc());
        if x.nan { whole.join(Range::of(0.0)) } else { whole }
    };
    let remainder = |x: Range, y: Range| {
        let limit = (y.magnitude() - 1.0).max(0.0);
        Range::integers(x.lo().max(-limit).min(0.0), x.hi().min(limit).max(0.0))
    };
    let long_shift = || y.constant().map(|count| Range::of((1u64 << (count as i64 & 63)) as f64));
    Some(match prim {
        I32Add | I64Add => x.plus(y),
        I32Sub | I64Sub => x.minus(y),
        I32Mul | I64Mul => x.times(y),
        I32DivS | I32DivU if non_negative && y.lo() >= 1.0 => x.divided_by(y).trunc(),
        I32DivU if y.lo() >= 1.0 => unsigned(x).divided_by(y).trunc(),
        I64DivS | I64DivU if non_negative => Range::integers(0.0, x.hi()),
        I32RemS | I64RemS => remainder(x, y),
        I32RemU => remainder(unsigned(x), unsigned(y)),
        I64RemU if y.lo() >= 0.0 => remainder(Range::integers(0.0, f64::INFINITY), y),
        I32And => x.bit_and(y),
        I32Or => x.bit_or(y),
        I32Xor => x.bit_xor(y),
        I64And if y.lo() >= 0.0 => Range::integers(0.0, y.hi()),
        I32Shl => x.shift_left(y),
        I32ShrS => x.shift_right(y),
        I32ShrU => unsigned(x).shift_right(y),
        I64ShrS => x.divided_by(long_shift()?).floor(),
        I64ShrU => {
            if x.lo() >= 0.0 { x } else { Range::integers(0.0, u64::MAX as f64) }.divided_by(long_shift()?).floor()
        }
        I32Clz | I32Ctz | I32Popcnt => Range::integers(0.0, 32.0),
        I64Clz | I64Ctz => Range::integers(0.0, 64.0),
        I32Extend8S => Range::integers(-128.0, 127.0),
        I32Extend16S => Range::integers(-32768.0, 32767.0),
        I32WrapI64 | I64ExtendI32S => x,
        I64ExtendI32U => unsigned(x),
        I32TruncSatF64S | I64TruncSatF64S | ToInt32 => truncated(),
        I32TruncSatF64U if x.lo() > -1.0 => truncated(),
        WrapInteger if !x.fraction && !x.nan => x,
        ClampU8 => Range::integers(0.0, 255.0),
        _ => return None,
    })
}

fn bits(prim: Prim, a: &Facts, b: &Facts) -> u32 {
    use Prim::*;
    let above = |zeros: u32| u32::MAX.unbounded_shl(zeros);
    match (prim, b.constant) {
        (I32And, _) => a.bits & b.bits,
        (I32Or | I32Xor, _) => a.bits | b.bits,
        (I32Add | I32Sub, _) => above((a.bits | b.bits).trailing_zeros()),
        (I32Mul, _) => above(a.bits.trailing_zeros() + b.bits.trailing_zeros()),
        (I32Shl, Some(Const::I32(count))) => a.bits.wrapping_shl(count as u32),
        (I32ShrU, Some(Const::I32(count))) => a.bits.wrapping_shr(count as u32),
        (I32ShrS, Some(Const::I32(count))) => (a.bits as i32).wrapping_shr(count as u32) as u32,
        _ => u32::MAX,
    }
}

fn float(prim: Prim, a: &Facts, b: &Facts) -> Facts {
    use Prim::*;
    let (x, y) = (a.range, b.range);
    let range = match prim {
        F64Add => x.plus(y),
        F64Sub => x.minus(y),
        F64Mul => x.times(y),
        F64Div => x.divided_by(y),
        F64Rem => x.remainder(y),
        F64Min | F32Min => x.minimum(y),
        F64Max | F32Max => x.maximum(y),
        F64Abs | F32Abs => x.abs(),
        F64Neg | F32Neg => x.negated(),
        F64Sqrt => x.sqrt(),
        F64Floor => x.floor(),
        F64Ceil => x.ceil(),
        F64Trunc => x.trunc(),
        F64Nearest => x.nearest(),
        F64Round => x.round(),
        F64ConvertI32S | F64ConvertI64S | F64PromoteF32 | UnboxF64 => x,
        F64ConvertI32U => unsigned(x),
        F32ConvertI32S | F32DemoteF64 => x.fround(),
        NumberOrNan if a.is_only(may::NUMBER) => x,
        NumberOrNan => x.join(Range::of(f64::NAN)),
        _ => Range::any(),
    };
    let quiet = match prim {
        F64Add | F64Sub | F64Mul | F64Div | F64Sqrt | F64PromoteF32 => true,
        F64ConvertI32S | F64ConvertI32U | F64ConvertI64S => true,
        F64ReinterpretI64 => false,
        NumberOrNan => a.quiet && a.is_only(may::NUMBER),
        // Engines differ on whether the others pass a signalling NaN through.
        _ => a.quiet && b.quiet,
    };
    let single = prim == F64PromoteF32
        || matches!(prim, F64Min | F64Max | F64Abs | F64Neg) && a.single && b.single
        || range.is_integer_in(-16_777_216.0, 16_777_216.0);
    let is_variable = |facts: &Facts| facts.converted && facts.constant.is_none();
    let converted = matches!(prim, F64ConvertI32S | F64ConvertI32U | F64ConvertI64S)
        || matches!(prim, F64Add | F64Sub | F64Mul | F64Neg) && (is_variable(a) || is_variable(b));
    Facts { range, quiet, single, converted, ..Facts::unknown(prim.result()) }
}

fn reference(prim: Prim, a: &Facts) -> Facts {
    let unknown = Facts::unknown(prim.result());
    let filled = if a.may & may::HOLE == 0 { a.may } else { a.may & !may::HOLE | may::UNDEFINED };
    match prim {
        Prim::BoxF64 | Prim::BoxQuiet => Facts { range: a.range, may: may::NUMBER, quiet: a.quiet, ..unknown },
        Prim::BoxRef => Facts { range: Range::empty(), may: a.may, ..unknown },
        Prim::UnboxRef => Facts { may: filled & may::REF, ..unknown },
        Prim::FillHole => Facts { may: filled, range: a.range, quiet: a.quiet, ..unknown },
        Prim::RefFromBool => Facts { may: may::BOOLEAN, ..unknown },
        _ => unknown,
    }
}
