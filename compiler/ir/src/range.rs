//! Sets of numbers: an interval, with flags for what an interval cannot say.
//!
//! - A range covers every execution, so each operation here may only err on the wide side.
//! - `-0` and `NaN` have their own flags; an interval that contains 0 says nothing about either.

use crate::{Element, Float, js_round};
use serde::{Deserialize, Serialize};

/// Every integer up to this magnitude is a double.
pub const MAX_EXACT: f64 = 9_007_199_254_740_992.0;
const INF: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    lo: Float,
    hi: Float,
    /// May be finite and not an integer.
    pub fraction: bool,
    pub nan: bool,
    /// May be `-0`, in which case the interval contains 0.
    pub negative_zero: bool,
}

impl Range {
    #[inline]
    pub fn empty() -> Self {
        Self::whole(INF, -INF)
    }

    #[inline]
    pub fn any() -> Self {
        Self { fraction: true, nan: true, negative_zero: true, ..Self::whole(-INF, INF) }
    }

    /// [`Self::integers`], for bounds that need no correction.
    #[inline]
    fn whole(lo: f64, hi: f64) -> Self {
        Self { lo: Float::new(lo), hi: Float::new(hi), fraction: false, nan: false, negative_zero: false }
    }

    /// A NaN bound stands for no bound.
    pub fn new(lo: f64, hi: f64, fraction: bool, nan: bool, negative_zero: bool) -> Self {
        let (mut lo, mut hi) = (if lo.is_nan() { -INF } else { lo }, if hi.is_nan() { INF } else { hi });
        if !fraction {
            (lo, hi) = (lo.ceil(), hi.floor());
        }
        if lo > hi {
            (lo, hi) = (INF, -INF);
        }
        let fraction = fraction && (lo < hi || lo.is_finite() && lo.fract() != 0.0);
        let negative_zero = negative_zero && lo <= 0.0 && hi >= 0.0;
        Self { lo: Float::new(lo + 0.0), hi: Float::new(hi + 0.0), fraction, nan, negative_zero }
    }

    pub fn integers(lo: f64, hi: f64) -> Self {
        Self::new(lo, hi, false, false, false)
    }

    #[inline]
    pub fn int32() -> Self {
        Self::whole(i32::MIN.into(), i32::MAX.into())
    }

    pub fn uint32() -> Self {
        Self::integers(0.0, u32::MAX.into())
    }

    /// The length of a string, buffer or view, or the count of an array's items.
    #[inline]
    pub fn size() -> Self {
        Self::whole(0.0, i32::MAX.into())
    }

    pub fn of(value: f64) -> Self {
        if value.is_nan() {
            return Self { nan: true, ..Self::empty() };
        }
        Self::new(value, value, true, false, value.is_sign_negative())
    }

    pub fn of_element(element: Element) -> Self {
        match element {
            Element::I8 => Self::integers(-128.0, 127.0),
            Element::U8 | Element::U8Clamped => Self::integers(0.0, 255.0),
            Element::I16 => Self::integers(-32768.0, 32767.0),
            Element::U16 => Self::integers(0.0, 65535.0),
            Element::I32 => Self::int32(),
            Element::U32 => Self::uint32(),
            Element::F32 | Element::F64 => Self::any(),
        }
    }

    pub fn with_nan(self, nan: bool) -> Self {
        Self { nan, ..self }
    }

    pub fn with_negative_zero(self, negative_zero: bool) -> Self {
        Self { negative_zero: negative_zero && self.has_zero(), ..self }
    }

    pub fn lo(self) -> f64 {
        self.lo.get()
    }

    pub fn hi(self) -> f64 {
        self.hi.get()
    }

    pub fn magnitude(self) -> f64 {
        if self.has_interval() { self.lo().abs().max(self.hi().abs()) } else { 0.0 }
    }

    fn has_interval(self) -> bool {
        self.lo() <= self.hi()
    }

    pub fn is_empty(self) -> bool {
        !self.has_interval() && !self.nan
    }

    /// The one number in it. A range with `-0` also has 0, so it is never that.
    #[inline]
    pub fn constant(self) -> Option<f64> {
        match (self.has_interval(), self.nan) {
            (false, true) => Some(f64::NAN),
            (true, false) if self.lo == self.hi && !self.negative_zero => Some(self.lo()),
            _ => None,
        }
    }

    pub fn contains(self, value: f64) -> bool {
        self.join(Self::of(value)) == self
    }

    pub fn has_zero(self) -> bool {
        self.lo() <= 0.0 && self.hi() >= 0.0
    }

    pub fn has_infinity(self) -> bool {
        self.magnitude() == INF
    }

    /// Whether some member has its sign bit set.
    fn has_negative(self) -> bool {
        self.lo() < 0.0 || self.negative_zero
    }

    /// Whether every member is an integer in `lo..=hi` or `-0`.
    pub fn is_integer_in(self, lo: f64, hi: f64) -> bool {
        !self.fraction && !self.nan && self.lo() >= lo && self.hi() <= hi
    }

    pub fn is_int32(self) -> bool {
        !self.negative_zero && self.is_integer_in(i32::MIN.into(), i32::MAX.into())
    }

    pub fn is_uint32(self) -> bool {
        !self.negative_zero && self.is_integer_in(0.0, u32::MAX.into())
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            lo: if self.lo() <= other.lo() { self.lo } else { other.lo },
            hi: if self.hi() >= other.hi() { self.hi } else { other.hi },
            fraction: self.fraction || other.fraction,
            nan: self.nan || other.nan,
            negative_zero: self.negative_zero || other.negative_zero,
        }
    }

    pub fn meet(self, other: Self) -> Self {
        let lo = if self.lo() > other.lo() { self.lo() } else { other.lo() };
        let hi = if self.hi() < other.hi() { self.hi() } else { other.hi() };
        let negative_zero = self.negative_zero && other.negative_zero;
        Self::new(lo, hi, self.fraction && other.fraction, self.nan && other.nan, negative_zero)
    }

    /// A join whose bounds, where they grow, jump to the next of a few thresholds, so that repeating it ends soon.
    pub fn widen(self, other: Self) -> Self {
        const LOWER: [f64; 3] = [0.0, -1.0, -2_147_483_648.0];
        const UPPER: [f64; 3] = [65535.0, 2_147_483_647.0, 4_294_967_295.0];
        let mut joined = self.join(other);
        if self.has_interval() {
            if joined.lo != self.lo {
                joined.lo = Float::new(LOWER.into_iter().find(|&lo| lo <= joined.lo()).unwrap_or(-INF));
            }
            if joined.hi != self.hi {
                joined.hi = Float::new(UPPER.into_iter().find(|&hi| hi >= joined.hi()).unwrap_or(INF));
            }
        }
        joined
    }

    /// Applies `interval` if both have one; NaN in gives NaN out.
    fn combine(self, other: Self, interval: impl FnOnce() -> Self) -> Self {
        let mut result = if self.has_interval() && other.has_interval() { interval() } else { Self::empty() };
        result.nan |= self.nan && !other.is_empty() || other.nan && !self.is_empty();
        result
    }

    /// The least and greatest of `op` on the bounds, leaving out NaN.
    fn corners(self, other: Self, op: fn(f64, f64) -> f64) -> (f64, f64) {
        let all = [self.lo(), self.hi()].map(|a| [op(a, other.lo()), op(a, other.hi())]);
        all.as_flattened().iter().fold((INF, -INF), |(lo, hi), &corner| (lo.min(corner), hi.max(corner)))
    }

    pub fn negated(self) -> Self {
        Self::new(-self.hi(), -self.lo(), self.fraction, self.nan, true)
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, || {
            let nan = self.hi() == INF && other.lo() == -INF || self.lo() == -INF && other.hi() == INF;
            let (lo, hi) = (self.lo() + other.lo(), self.hi() + other.hi());
            Self::new(lo, hi, self.fraction || other.fraction, nan, self.negative_zero && other.negative_zero)
        })
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        self.combine(other, || {
            let (mut lo, mut hi) = self.corners(other, |a, b| a * b);
            let has_zero = self.has_zero() || other.has_zero();
            if has_zero {
                (lo, hi) = (lo.min(0.0), hi.max(0.0));
            }
            let fraction = self.fraction || other.fraction;
            let nan = self.has_zero() && other.has_infinity() || other.has_zero() && self.has_infinity();
            let underflows = self.fraction && other.fraction && (self.has_negative() || other.has_negative());
            let flips = |a: Self, b: Self| a.negative_zero || a.has_zero() && b.has_negative();
            Self::new(lo, hi, fraction, nan, underflows || flips(self, other) || flips(other, self))
        })
    }

    /// `x * x`, which is never negative.
    pub fn squared(self) -> Self {
        let abs = self.abs();
        Self { nan: self.nan, ..abs.times(abs) }
    }

    pub fn divided_by(self, other: Self) -> Self {
        self.combine(other, || {
            let signed = self.has_negative() || other.has_negative();
            let infinities = self.has_infinity() && other.has_infinity();
            let (lo, hi) = match other.has_zero() || infinities {
                true => (if signed { -INF } else { 0.0 }, INF),
                false => self.corners(other, |a, b| a / b),
            };
            Self::new(lo, hi, true, infinities || self.has_zero() && other.has_zero(), signed)
        })
    }

    /// JavaScript's `%`, which takes the sign of the dividend.
    pub fn remainder(self, other: Self) -> Self {
        self.combine(other, || {
            let fraction = self.fraction || other.fraction;
            let limit = if fraction { other.magnitude() } else { (other.magnitude() - 1.0).max(0.0) };
            let (lo, hi) = (self.lo().max(-limit).min(0.0), self.hi().min(limit).max(0.0));
            Self::new(lo, hi, fraction, self.has_infinity() || other.has_zero(), self.has_negative())
        })
    }

    pub fn abs(self) -> Self {
        self.combine(self, || {
            let lo = if self.has_zero() { 0.0 } else { self.lo().abs().min(self.hi().abs()) };
            Self::new(lo, self.magnitude(), self.fraction, false, false)
        })
    }

    pub fn sqrt(self) -> Self {
        self.combine(self, || {
            let hi = if self.hi() < 0.0 { -INF } else { self.hi().sqrt() };
            Self::new(self.lo().max(0.0).sqrt(), hi, true, self.lo() < 0.0, self.negative_zero)
        })
    }

    pub fn floor(self) -> Self {
        Self::new(self.lo().floor(), self.hi().floor(), false, self.nan, self.negative_zero)
    }

    pub fn ceil(self) -> Self {
        self.rounded(f64::ceil)
    }

    pub fn trunc(self) -> Self {
        self.rounded(f64::trunc)
    }

    pub fn nearest(self) -> Self {
        self.rounded(f64::round_ties_even)
    }

    pub fn round(self) -> Self {
        self.rounded(js_round)
    }

    /// For roundings that can take a small negative fraction up to `-0`.
    fn rounded(self, round: fn(f64) -> f64) -> Self {
        let negative_zero = self.negative_zero || self.fraction && self.lo() < 0.0;
        Self::new(round(self.lo()), round(self.hi()), false, self.nan, negative_zero)
    }

    /// Rounded to the nearest `f32`.
    pub fn fround(self) -> Self {
        let round = |bound: f64| f64::from(bound as f32);
        let negative_zero = self.negative_zero || self.fraction && self.lo() < 0.0;
        Self::new(round(self.lo()), round(self.hi()), self.fraction, self.nan, negative_zero)
    }

    pub fn minimum(self, other: Self) -> Self {
        self.extreme(other, f64::min)
    }

    pub fn maximum(self, other: Self) -> Self {
        let keeps_sign = |a: Self, b: Self| a.negative_zero && b.has_negative();
        self.extreme(other, f64::max).with_negative_zero(keeps_sign(self, other) || keeps_sign(other, self))
    }

    fn extreme(self, other: Self, pick: fn(f64, f64) -> f64) -> Self {
        let both = self.join(other);
        let (lo, hi) = (pick(self.lo(), other.lo()), pick(self.hi(), other.hi()));
        self.combine(other, || Self::new(lo, hi, both.fraction, false, both.negative_zero))
    }

    pub fn to_int32(self) -> Self {
        self.wrapped(Self::int32(), |value| crate::to_int32(value).into())
    }

    pub fn to_uint32(self) -> Self {
        self.wrapped(Self::uint32(), |value| (crate::to_int32(value) as u32).into())
    }

    fn wrapped(self, target: Self, wrap: fn(f64) -> f64) -> Self {
        if let Some(value) = self.constant() {
            return Self::of(wrap(value));
        }
        let whole = Self::integers(self.lo().trunc(), self.hi().trunc());
        let whole = if self.nan { whole.join(Self::of(0.0)) } else { whole };
        if whole.join(target) == target { whole } else { target }
    }

    /// Like the other bitwise operations, this takes ranges that are already of 32-bit integers.
    pub fn bit_and(self, other: Self) -> Self {
        self.bitwise(
            other,
            |a, b| a & b,
            || {
                let bound = |range: Self| if range.lo() >= 0.0 { range.hi() } else { INF };
                let hi = bound(self).min(bound(other));
                if hi == INF { Self::spanning_bits(self.join(other)) } else { Self::integers(0.0, hi) }
            },
        )
    }

    pub fn bit_or(self, other: Self) -> Self {
        self.bitwise(other, |a, b| a | b, || self.mixed_bits(other))
    }

    pub fn bit_xor(self, other: Self) -> Self {
        self.bitwise(other, |a, b| a ^ b, || self.mixed_bits(other))
    }

    fn mixed_bits(self, other: Self) -> Self {
        if other.constant() == Some(0.0) { self } else { Self::spanning_bits(self.join(other)) }
    }

    /// All integers that need no more bits than those in the range do.
    fn spanning_bits(range: Self) -> Self {
        let span = (range.hi().max(-range.lo() - 1.0) as u64 + 1).next_power_of_two() as f64;
        Self::integers(if range.lo() < 0.0 { -span } else { 0.0 }, span - 1.0)
    }

    fn bitwise(self, other: Self, exact: fn(i32, i32) -> i32, estimate: impl FnOnce() -> Self) -> Self {
        self.combine(other, || match (self.constant(), other.constant()) {
            (Some(a), Some(b)) => Self::of(exact(a as i32, b as i32).into()),
            _ => estimate(),
        })
    }

    /// The powers of two that a shift by this count stands for.
    fn shift_factors(self) -> Self {
        let count = if self.is_integer_in(0.0, 31.0) { self } else { self.bit_and(Self::of(31.0)) };
        let power = |count: f64| (1u64 << count as u32) as f64;
        self.combine(self, || Self::integers(power(count.lo()), power(count.hi())))
    }

    pub fn shift_left(self, count: Self) -> Self {
        self.times(count.shift_factors()).to_int32()
    }

    /// An arithmetic shift of a signed range, or a logical shift of an unsigned one.
    pub fn shift_right(self, count: Self) -> Self {
        Self { negative_zero: false, ..self.divided_by(count.shift_factors()).floor() }
    }

    /// Whether `self < other` (or `<=`) holds always, never, or either way.
    pub fn is_less(self, other: Self, or_equal: bool) -> Option<bool> {
        let less = |a: f64, b: f64| a < b || or_equal && a == b;
        if !self.has_interval() || !other.has_interval() || !less(self.lo(), other.hi()) {
            return Some(false);
        }
        (!self.nan && !other.nan && less(self.hi(), other.lo())).then_some(true)
    }

    /// Whether `self === other` holds always, never, or either way.
    pub fn is_equal(self, other: Self) -> Option<bool> {
        if !self.meet(other).has_interval() {
            return Some(false);
        }
        let both = self.join(other);
        (!both.nan && both.lo == both.hi).then_some(true)
    }
}
