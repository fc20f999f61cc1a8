//! What inference knows of a value: the set of things that it can be. The empty type means that none is produced.

use crate::sets::SetId;
use jz_ir::Range;

pub const UNDEFINED: u16 = 1;
pub const NULL: u16 = 1 << 1;
pub const FALSE: u16 = 1 << 2;
pub const TRUE: u16 = 1 << 3;
pub const HOLE: u16 = 1 << 4;
/// An unknown string. By itself, it is a canonical key and no part of an inherited name; two more bits widen it.
pub const ANY_NAME: u16 = 1 << 5;
/// A symbol made at run time, which is none of those in [`Type::symbols`].
pub const FRESH_SYMBOL: u16 = 1 << 6;
pub const BIGINT: u16 = 1 << 7;
/// The `ToString` of any number.
pub const NUMERAL: u16 = 1 << 8;
/// It can be a part of a name in the [vocabulary](crate::analysis::vocabulary).
pub const FRAGMENT: u16 = 1 << 9;
/// It can be a whole such name. This is never set without [`FRAGMENT`].
pub const INHERITED: u16 = 1 << 10;

pub const FIRST_SMALL: f64 = -1.0;

pub const CHARACTER: u16 = ANY_NAME | NUMERAL | FRAGMENT;
pub const ANY_STRING: u16 = CHARACTER | INHERITED;
pub const NULLISH: u16 = UNDEFINED | NULL;
pub const BOOLEAN: u16 = FALSE | TRUE;
pub const ODDBALL: u16 = NULLISH | BOOLEAN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub bits: u16,
    pub numbers: Range,
    /// A bit for each integer from [`FIRST_SMALL`] on that is inside the range and yet impossible. It keeps property
    /// flags exact. Only a range of small integers has any.
    pub gaps: u32,
    /// Interned strings, each of which is its one cell in the data segment. Beside [`ANY_NAME`] there are
    /// only names of the vocabulary, and none beside [`INHERITED`].
    pub strings: SetId,
    pub symbols: SetId,
    /// Abstract objects, environments included.
    pub objects: SetId,
}

impl Default for Type {
    fn default() -> Self {
        Self::of(0)
    }
}

impl Type {
    pub fn of(bits: u16) -> Self {
        let (strings, symbols, objects) = Default::default();
        Self { bits, numbers: Range::empty(), gaps: 0, strings, symbols, objects }
    }

    pub fn numbers(numbers: Range) -> Self {
        Self { numbers, ..Self::default() }
    }

    pub fn number(value: impl Into<f64>) -> Self {
        Self::numbers(Range::of(value.into()))
    }

    pub fn objects(objects: SetId) -> Self {
        Self { objects, ..Self::default() }
    }

    /// True, false or either.
    pub fn boolean(known: Option<bool>) -> Self {
        Self::of(known.map_or(BOOLEAN, |value| if value { TRUE } else { FALSE }))
    }

    pub fn booleans(can_be_true: bool, can_be_false: bool) -> Self {
        Self::of(if can_be_true { TRUE } else { 0 } | if can_be_false { FALSE } else { 0 })
    }

    pub fn is_empty(self) -> bool {
        self.bits == 0 && !self.has_number() && !self.has_cell()
    }

    pub fn has(self, bits: u16) -> bool {
        self.bits & bits != 0
    }

    pub fn has_number(self) -> bool {
        !self.numbers.is_empty()
    }

    pub fn has_string(self) -> bool {
        self.has(ANY_STRING) || !self.strings.is_empty()
    }

    pub fn has_symbol(self) -> bool {
        self.has(FRESH_SYMBOL) || !self.symbols.is_empty()
    }

    pub fn has_object(self) -> bool {
        !self.objects.is_empty()
    }

    /// Whether it can be a string, a symbol, a BigInt or an object.
    pub fn has_cell(self) -> bool {
        self.has_string() || self.has_symbol() || self.has(BIGINT) || self.has_object()
    }

    pub fn with(self, bits: u16) -> Self {
        Self { bits: self.bits | bits, ..self }
    }

    pub fn without(self, bits: u16) -> Self {
        Self { bits: self.bits & !bits, ..self }
    }

    pub fn without_numbers(self) -> Self {
        Self { numbers: Range::empty(), gaps: 0, ..self }
    }

    pub fn without_objects(self) -> Self {
        Self { objects: SetId::EMPTY, ..self }
    }

    pub fn without_strings(self) -> Self {
        Self { strings: SetId::EMPTY, ..self.without(ANY_STRING) }
    }

    pub fn without_symbols(self) -> Self {
        Self { symbols: SetId::EMPTY, ..self.without(FRESH_SYMBOL) }
    }

    pub fn only_strings(self) -> Self {
        Self { strings: self.strings, ..Self::of(self.bits & ANY_STRING) }
    }

    pub fn is_number(self) -> bool {
        self.without_numbers().is_empty()
    }

    pub fn is_string(self) -> bool {
        self.without_strings().is_empty()
    }

    /// Whether it is only what `bits` covers.
    pub fn is_only(self, bits: u16) -> bool {
        self.without(bits).is_empty()
    }

    /// Whether converting it to a number runs no code.
    pub fn is_number_like(self) -> bool {
        !self.has_cell()
    }

    /// Its numbers as a bit set from [`FIRST_SMALL`] on, if they are all that small.
    pub fn small_integers(self) -> Option<u32> {
        let range = self.numbers;
        if range.is_empty() {
            return Some(0);
        }
        let bit = |bound: f64| 1u64 << (bound - FIRST_SMALL) as u32;
        let is_small = !range.negative_zero && range.is_integer_in(FIRST_SMALL, FIRST_SMALL + 31.0);
        is_small.then(|| (2 * bit(range.hi()) - bit(range.lo())) as u32 & !self.gaps)
    }

    pub fn with_small_integers(self, set: u32) -> Self {
        if set == 0 {
            return self.without_numbers();
        }
        let bound = |bit: u32| f64::from(bit) + FIRST_SMALL;
        let whole = Self { numbers: Range::integers(bound(set.trailing_zeros()), bound(set.ilog2())), gaps: 0, ..self };
        Self { gaps: whole.small_integers().unwrap_or(set) & !set, ..whole }
    }

    /// The same type with only those of its numbers that are in the range.
    pub fn within(self, numbers: Range) -> Self {
        let narrowed = Self { numbers, ..self };
        narrowed.small_integers().map_or(Self { gaps: 0, ..narrowed }, |set| self.with_small_integers(set))
    }

    /// `ToNumber` of its number-like part.
    pub fn to_numbers(self) -> Range {
        [(UNDEFINED, f64::NAN), (NULL | FALSE, 0.0), (TRUE, 1.0)]
            .into_iter()
            .filter(|&(bits, _)| self.has(bits))
            .fold(self.numbers, |range, (_, value)| range.join(Range::of(value)))
    }
}
