//! Strings and property keys.

use crate::store::{Failure, OUT_OF_MEMORY, Outcome, Store};
use jz_ir::{Datum, Float, Key, StrId, starts_like_number};

/// V8's limit, which no program is likely to depend on exceeding.
const MAX_STRING_LENGTH: usize = (1 << 29) - 24;
/// Garbage included.
const MAX_ARENA_SIZE: usize = 1 << 28;

impl Store<'_> {
    pub fn units(&self, string: StrId) -> &[u16] {
        self.program.heap.strings.get(string)
    }

    pub fn create_string(&mut self, units: &[u16]) -> Outcome<Datum> {
        self.grow(16 + units.len() as u64)?;
        if self.program.heap.strings.arena_size() > MAX_ARENA_SIZE {
            return Err(OUT_OF_MEMORY);
        }
        Ok(Datum::String(self.program.heap.strings.add(units)))
    }

    pub fn concat(&mut self, left: StrId, right: StrId) -> Outcome<Datum> {
        let (left_length, right_length) = (self.units(left).len(), self.units(right).len());
        if left_length == 0 || right_length == 0 {
            return Ok(Datum::String(if left_length == 0 { right } else { left }));
        }
        let (length, before) = (left_length + right_length, self.program.heap.strings.arena_size());
        if length > MAX_STRING_LENGTH {
            return Err(Failure::Exhausted("stringTooLongError"));
        }
        if before + length > MAX_ARENA_SIZE || length as u64 > self.max_weight.saturating_mul(4) {
            return Err(OUT_OF_MEMORY);
        }
        let joined = self.program.heap.strings.concat(left, right);
        self.charge(2 + (right_length + self.program.heap.strings.arena_size() - before) / 8);
        self.weight += 16 + length as u64;
        Ok(Datum::String(joined))
    }

    pub fn strings_equal(&mut self, left: StrId, right: StrId) -> bool {
        let (left_units, right_units) = (self.units(left), self.units(right));
        if left == right || left_units.len() != right_units.len() {
            return left == right;
        }
        let (equal, length) = (left_units == right_units, left_units.len());
        self.charge(length / 32);
        equal
    }

    /// `$stringHash` and `$isWide`.
    pub fn summary(&mut self, string: StrId) -> (u32, bool) {
        if let Some(&summary) = self.summaries.get(&string) {
            return summary;
        }
        let units = self.units(string);
        let hash = units.iter().fold(0x811c_9dc5_u32, |hash, &unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193));
        let summary = (hash & 0x3fff_ffff, units.iter().any(|&unit| unit > 0xff));
        self.charge(4 + units.len() / 4);
        self.summaries.insert(string, summary);
        summary
    }

    /// The key that a value is, unless it needs converting or might be a number in disguise.
    pub fn direct_key(&mut self, value: Datum) -> Option<Key> {
        match value {
            Datum::String(string) if could_be_number(self.units(string)) => None,
            _ => self.canonical_key(value),
        }
    }

    /// The key of a value that is known to be in canonical form.
    pub fn canonical_key(&mut self, value: Datum) -> Option<Key> {
        match value {
            Datum::Number(number) => Some(Key::Number(Float::new(number.get() + 0.0))),
            Datum::Symbol(symbol) => Some(Key::Symbol(symbol)),
            Datum::String(string) if self.initial.strings.covers(string) => Some(Key::String(string)),
            Datum::String(string) => Some(Key::String(self.interned[string].unwrap_or_else(|| {
                self.charge(8 + self.units(string).len() / 8);
                *self.interned[string].insert(self.program.heap.strings.canonical(string))
            }))),
            _ => None,
        }
    }
}

fn could_be_number(units: &[u16]) -> bool {
    // Most keys start with a lower-case letter.
    units.first().is_some_and(|&first| first <= u16::from(b'N')) && starts_like_number(units)
}
