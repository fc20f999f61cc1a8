//! The range of one instruction, from those of its operands.
//!
//! An `i32` or `i64` is read as signed. An `i64` beyond 2^53 has no useful bounds, since ranges are made of doubles.

use jz_ir::{Const, Element, Field, Inst, MAX_EXACT, Op, Prim, Range, Ty};

pub fn of_type(ty: Ty) -> Range {
    match ty {
        Ty::I32 => Range::int32(),
        Ty::I64 => Range::integers(i64::MIN as f64, i64::MAX as f64),
        _ => Range::any(),
    }
}

/// Whether all of its members are integers (or `-0`) on which double arithmetic is exact.
pub fn is_exact(range: Range) -> bool {
    range.is_integer_in(1.0 - MAX_EXACT, MAX_EXACT - 1.0)
}

/// Like [`Range::is_int32`], but `-0` counts as 0.
pub fn fits_signed(range: Range) -> bool {
    range.is_integer_in(i32::MIN.into(), i32::MAX.into())
}

pub fn fits_unsigned(range: Range) -> bool {
    range.is_integer_in(0.0, u32::MAX.into())
}

pub fn includes(outer: Range, inner: Range) -> bool {
    outer.join(inner) == outer
}

fn truth(known: Option<bool>) -> Range {
    known.map_or(Range::integers(0.0, 1.0), |holds| Range::of(f64::from(holds)))
}

fn wrap64(range: Range) -> Range {
    if is_exact(range) { Range::integers(range.lo(), range.hi()) } else { of_type(Ty::I64) }
}

/// `a` and `b` are the ranges of its first two operands.
pub fn evaluate(inst: &Inst, a: Range, b: Range) -> Range {
    match inst.op {
        Op::Const(Const::I32(value)) => Range::of(value.into()),
        Op::Const(Const::I64(value)) => wrap64(Range::of(value as f64)),
        Op::Const(Const::F64(value)) => Range::of(value.get()),
        Op::Assume(range) => a.meet(range),
        // Each item takes 8 bytes of a 32-bit address space.
        Op::Load(Field::Count | Field::Capacity) => Range::integers(0.0, f64::from(1 << 29)),
        Op::Load(Field::Size | Field::StringLength) => Range::size(),
        Op::CharCode => Range::of_element(Element::U16),
        Op::LoadElement(element) if inst.ty == Ty::I32 => Range::of_element(element).to_int32(),
        Op::Prim(Prim::F64Mul) if inst.args[0] == inst.args[1] => a.squared(),
        Op::Prim(prim) => of_prim(prim, a, b),
        _ => of_type(inst.ty),
    }
}

fn of_prim(prim: Prim, a: Range, b: Range) -> Range {
    use Prim::*;
    let natural = a.lo() >= 0.0 && b.lo() >= 0.0;
    let exact = is_exact(a) && is_exact(b);
    let not = |known: Option<bool>| known.map(|holds| !holds);
    let defined = |range: Range| range.with_nan(false);
    match prim {
        F64Add => a.plus(b),
        F64Sub => a.minus(b),
        F64Mul => a.times(b),
        F64Div => a.divided_by(b),
        F64Rem => a.remainder(b),
        F64Min => a.minimum(b),
        F64Max => a.maximum(b),
        F64Abs => a.abs(),
        F64Neg => a.negated(),
        F64Sqrt => a.sqrt(),
        F64Floor => a.floor(),
        F64Ceil => a.ceil(),
        F64Trunc => a.trunc(),
        F64Nearest => a.nearest(),
        F64Round => a.round(),
        F64ConvertI32S | I64ExtendI32S | F64ConvertI64S => a,
        F64ConvertI32U | I64ExtendI32U => a.to_uint32(),
        ToInt32 => a.to_int32(),
        WrapInteger | I32WrapI64 | I32TruncSatF64S if fits_signed(a) => a.to_int32(),
        ClampU8 => Range::of_element(Element::U8),

        I32Add => a.plus(b).to_int32(),
        I32Sub => a.minus(b).to_int32(),
        I32Mul if is_exact(a.times(b)) => a.times(b).to_int32(),
        I32DivS | I32DivU if natural && b.lo() > 0.0 => a.divided_by(b).to_int32(),
        I32RemS => defined(a.remainder(b)).to_int32(),
        I32RemU => defined(a.to_uint32().remainder(b.to_uint32())).to_int32(),
        I32And => a.bit_and(b),
        I32Or => a.bit_or(b),
        I32Xor => a.bit_xor(b),
        I32Shl => a.shift_left(b),
        I32ShrS => a.shift_right(b),
        I32ShrU => a.to_uint32().shift_right(b).to_int32(),
        I32Clz | I32Ctz | I32Popcnt => Range::integers(0.0, 32.0),
        I32Extend8S => Range::of_element(Element::I8),
        I32Extend16S => Range::of_element(Element::I16),
        I64Add if exact => wrap64(a.plus(b)),
        I64Sub if exact => wrap64(a.minus(b)),
        I64Mul if exact => wrap64(a.times(b)),

        I32Eqz => truth(a.is_equal(Range::of(0.0))),
        I32Eq | F64Eq => truth(a.is_equal(b)),
        I32Ne | F64Ne => truth(not(a.is_equal(b))),
        I32LtS | F64Lt => truth(a.is_less(b, false)),
        I32LeS | F64Le => truth(a.is_less(b, true)),
        I32LtU | I32LeU => truth(a.to_uint32().is_less(b.to_uint32(), prim == I32LeU)),
        I64LtS | I64LeS if exact => truth(a.is_less(b, prim == I64LeS)),
        I64LtU | I64LeU if exact && natural => truth(a.is_less(b, prim == I64LeU)),
        IndexInBounds => truth(a.is_integer_in(0.0, b.lo() - 1.0).then_some(true)),
        I64Eqz | I64Eq | I64Ne | I64LtS | I64LtU | I64LeS | I64LeU | F32Eq | F32Ne | F32Lt | F32Le | F64Truthy
        | IsNumber | IsHole | AnyEq | RefEq | RefIsNullish | RefIsTruthy => truth(None),
        _ => of_type(prim.result()),
    }
}

/// What is left of `a` and `b` where `a < b` (or `a <= b`) holds.
pub fn ordered(a: Range, b: Range, or_equal: bool) -> (Range, Range) {
    let hi = if or_equal || a.fraction { b.hi() } else { b.hi().ceil() - 1.0 };
    let lo = if or_equal || b.fraction { a.lo() } else { a.lo().floor() + 1.0 };
    let numbers = |lo, hi| Range::new(lo, hi, true, false, true);
    (a.meet(numbers(f64::NEG_INFINITY, hi)), b.meet(numbers(lo, f64::INFINITY)))
}

/// What is left of `a` and `b` where `a < b` (or `a <= b`) fails, as it also does for NaN.
pub fn not_ordered(a: Range, b: Range, or_equal: bool) -> (Range, Range) {
    let (lesser, greater) = ordered(b, a, !or_equal);
    let keep = |old: Range, new: Range, other: Range| if other.nan { old } else { new.with_nan(old.nan) };
    (keep(a, greater, b), keep(b, lesser, a))
}

/// What is left of `a` where it differs from `b`.
pub fn unequal(a: Range, b: Range) -> Range {
    match b.constant() {
        Some(value) if !a.fraction && is_exact(b) => {
            let (lo, hi) = (a.lo() + f64::from(a.lo() == value), a.hi() - f64::from(a.hi() == value));
            Range::new(lo, hi, false, a.nan, a.negative_zero)
        }
        _ => a,
    }
}
