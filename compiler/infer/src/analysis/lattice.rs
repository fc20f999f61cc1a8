//! Making, joining and inspecting types, where that takes the table of sets.

use super::Analysis;
use super::objects::{MAX_DENSE_LENGTH, Obj};
use crate::sets::SetId;
use crate::types::*;
use jz_ir::{Datum, Key, Kind, Range, StrId, SymbolId};

/// A type that would have more constant strings has any string.
const MAX_STRINGS: usize = 120;

impl Analysis {
    pub fn datum_type(&mut self, datum: Datum) -> Type {
        match datum {
            Datum::Undefined => Type::of(UNDEFINED),
            Datum::Null => Type::of(NULL),
            Datum::Hole => Type::of(HOLE),
            Datum::Bool(value) => Type::boolean(Some(value)),
            Datum::Number(value) => Type::number(value.get()),
            Datum::String(string) => Type { strings: self.sets.intern(&[string.as_u32()]), ..Type::default() },
            Datum::Symbol(symbol) => Type { symbols: self.sets.intern(&[symbol.as_u32()]), ..Type::default() },
            Datum::BigInt(_) => Type::of(BIGINT),
            Datum::Object(object) => {
                let object = self.static_object(object);
                self.object_type(object)
            }
            Datum::Env(env) => {
                let env = self.static_env(env);
                self.object_type(env)
            }
        }
    }

    pub fn key_type(&mut self, key: Key) -> Type {
        key.datum().map_or(Type::default(), |datum| self.datum_type(datum))
    }

    pub fn object_type(&mut self, object: Obj) -> Type {
        Type::objects(self.sets.intern(&[object.as_u32()]))
    }

    pub fn objects_of(&self, ty: Type) -> impl Iterator<Item = Obj> + use<> {
        self.sets.members(ty.objects).map(Obj::from_u32)
    }

    pub fn only_object(&self, ty: Type) -> Option<Obj> {
        self.sets.only(ty.objects).filter(|_| ty.without_objects().is_empty()).map(Obj::from_u32)
    }

    /// The objects of the type whose kind passes the test.
    pub fn objects_where(&mut self, ty: Type, keep: impl Fn(Kind) -> bool) -> SetId {
        self.sets.filter(ty.objects, |object| keep(self.objects[Obj::from_u32(object)].kind))
    }

    /// The one value that the type has.
    pub fn constant(&self, ty: Type) -> Option<Datum> {
        let sets = [ty.strings, ty.symbols, ty.objects].iter().filter(|set| !set.is_empty()).count();
        if ty.bits.count_ones() as usize + usize::from(ty.has_number()) + sets != 1 {
            return None;
        }
        match ty.bits {
            UNDEFINED => Some(Datum::Undefined),
            NULL => Some(Datum::Null),
            HOLE => Some(Datum::Hole),
            FALSE | TRUE => Some(Datum::Bool(ty.bits == TRUE)),
            0 if ty.has_number() => ty.numbers.constant().map(Datum::number),
            0 if ty.has_string() => self.sets.only(ty.strings).map(StrId::from_u32).map(Datum::String),
            0 if ty.has_symbol() => self.sets.only(ty.symbols).map(SymbolId::from_u32).map(Datum::Symbol),
            0 => self.objects[self.only_object(ty)?].identity(),
            _ => None,
        }
    }

    pub fn join(&mut self, a: Type, b: Type) -> Type {
        if a == b {
            return a;
        }
        let mut joined = Type {
            bits: a.bits | b.bits,
            numbers: a.numbers.join(b.numbers),
            gaps: 0,
            strings: SetId::EMPTY,
            symbols: self.sets.union(a.symbols, b.symbols),
            objects: self.join_objects(a.objects, b.objects),
        };
        if joined.numbers.lo() < joined.numbers.hi()
            && let (Some(first), Some(second)) = (a.small_integers(), b.small_integers())
        {
            joined = joined.with_small_integers(first | second);
        }
        if joined.bits & ANY_STRING == ANY_STRING {
            return joined;
        }
        joined.strings = self.sets.union(a.strings, b.strings);
        let count = self.sets.get(joined.strings).len();
        if count > if joined.has(ANY_NAME) { 0 } else { MAX_STRINGS } { self.blur_strings(joined) } else { joined }
    }

    /// Whether the strings are sure to be canonical keys.
    pub fn are_names(&self, strings: SetId) -> bool {
        let units = |&string: &u32| self.program.heap.strings.get(StrId::from_u32(string));
        !self.sets.get(strings).iter().map(units).any(jz_ir::starts_like_number)
    }

    /// A join for places that a cycle can pass through. Numbers grow a bounded number of times.
    pub fn widen(&mut self, old: Type, new: Type) -> Type {
        let joined = self.join(old, new);
        if joined != old && self.is_saturated(joined) {
            return self.saturate(joined);
        }
        // Flags are a few of the first sixteen integers, and a counter is soon all of them.
        let is_flags = joined.gaps != 0 && joined.numbers.hi() < 16.0;
        if is_flags || joined.numbers == old.numbers || !old.has_number() || old.numbers.lo() >= old.numbers.hi() {
            return joined;
        }
        let Range { fraction, nan, negative_zero, .. } = joined.numbers;
        let (mut lo, mut hi) = (joined.numbers.lo(), joined.numbers.hi());
        if lo < old.numbers.lo() {
            lo = [0.0, -1.0, i32::MIN.into()].into_iter().find(|&bound| bound <= lo).unwrap_or(f64::NEG_INFINITY);
        }
        if hi > old.numbers.hi() {
            hi = [MAX_DENSE_LENGTH, i32::MAX.into(), u32::MAX.into()]
                .into_iter()
                .find(|&bound| bound >= hi)
                .unwrap_or(f64::INFINITY);
        }
        Type { numbers: Range::new(lo, hi, fraction, nan, negative_zero), gaps: 0, ..joined }
    }

    /// The kinds of the type's values, in order.
    pub fn kinds(&self, ty: Type) -> Vec<Kind> {
        let primitives = [
            (ty.has(UNDEFINED), Kind::UNDEFINED),
            (ty.has(NULL), Kind::NULL),
            (ty.has(BOOLEAN), Kind::BOOLEAN),
            (ty.has_number(), Kind::NUMBER),
            (ty.has_string(), Kind::STRING),
            (ty.has_symbol(), Kind::SYMBOL),
            (ty.has(BIGINT), Kind::BIGINT),
        ];
        let primitives = primitives.into_iter().filter_map(|(present, kind)| present.then_some(kind));
        let mut kinds: Vec<_> = primitives.chain(self.objects_of(ty).map(|object| self.objects[object].kind)).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    /// The part of the type whose kind passes the test.
    pub fn of_kinds(&mut self, mut ty: Type, keep: impl Fn(Kind) -> bool) -> Type {
        let by_bits =
            [(Kind::UNDEFINED, UNDEFINED), (Kind::NULL, NULL), (Kind::BOOLEAN, BOOLEAN), (Kind::BIGINT, BIGINT)];
        by_bits.into_iter().filter(|&(kind, _)| !keep(kind)).for_each(|(_, bits)| ty = ty.without(bits));
        if !keep(Kind::NUMBER) {
            ty = ty.without_numbers();
        }
        if !keep(Kind::STRING) {
            ty = ty.without_strings();
        }
        if !keep(Kind::SYMBOL) {
            ty = ty.without_symbols();
        }
        Type { objects: self.objects_where(ty, keep), ..ty.without(HOLE) }
    }
}
