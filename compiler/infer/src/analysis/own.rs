//! An object's own properties, by keys that are known only as types.

use super::Analysis;
use super::cells::Content;
use super::objects::{HOLEY, KeyClass, Obj, Place, SPARSE};
use super::statics::place_of;
use crate::sets::SetId;
use crate::types::*;
use jz_ir::{Datum, Flags, Float, Key, Kind, Range, StrId, SymbolId};
use smallvec::SmallVec;

/// One of the things that a canonical key can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum KeyCase {
    /// A string, a symbol or an internal slot.
    Name(Key),
    Numbers(Range),
    AnyString,
    /// Any string that is not in the vocabulary.
    ForeignString,
    FreshSymbol,
}

impl KeyCase {
    fn places(self) -> (Place, Place) {
        let class = match self {
            Self::Name(key) => return (Place::Named(key), Place::Named(key)),
            Self::Numbers(range) => match range.constant().map(|index| place_of(Key::Number(Float::new(index)))) {
                Some(named @ Place::Named(_)) => return (named, named),
                _ => KeyClass::Number,
            },
            Self::AnyString => KeyClass::String,
            Self::ForeignString => KeyClass::Foreign,
            Self::FreshSymbol => KeyClass::Symbol,
        };
        (Place::All(class), Place::Written(class))
    }

    pub fn read_place(self) -> Place {
        self.places().0
    }

    pub fn write_place(self) -> Place {
        self.places().1
    }
}

const MAX_LOOKUPS: usize = 1500;

pub type KeyCases = SmallVec<[KeyCase; 2]>;

impl Analysis {
    /// Whether every value of the type is a canonical key that is not a number.
    pub fn is_canonical_key(&self, ty: Type) -> bool {
        Type { strings: SetId::EMPTY, ..ty.without_symbols() }.is_only(ANY_STRING & !NUMERAL)
            && self.are_names(ty.strings)
    }

    /// The key that a lone oddball converts to.
    pub fn oddball_key(&mut self, ty: Type) -> Option<Type> {
        let is_lone = ty.is_only(ODDBALL) && ty.bits.is_power_of_two();
        is_lone.then(|| self.datum_type(Datum::String(self.oddball_names[ty.bits.trailing_zeros() as usize])))
    }

    pub fn key_cases(&self, key: Type) -> KeyCases {
        let strings = self.sets.members(key.strings).map(|string| Key::String(StrId::from_u32(string)));
        let symbols = self.sets.members(key.symbols).map(|symbol| Key::Symbol(SymbolId::from_u32(symbol)));
        let classes = [
            (key.has_number(), KeyCase::Numbers(key.numbers.plus(Range::of(0.0)))),
            (key.has(ANY_NAME), if key.has(INHERITED) { KeyCase::AnyString } else { KeyCase::ForeignString }),
            (key.has(FRESH_SYMBOL), KeyCase::FreshSymbol),
        ];
        let classes = classes.into_iter().filter_map(|(present, case)| present.then_some(case));
        strings.chain(symbols).map(KeyCase::Name).chain(classes).collect()
    }

    /// The key to look up on the objects: any name, if trying each of its names on each of them would take too long.
    pub fn coarsened(&mut self, objects: Type, key: Type) -> Type {
        let names = self.sets.get(key.strings).len();
        let is_costly = names > 4 && names * self.sets.get(objects.objects).len() > MAX_LOOKUPS;
        if is_costly { self.blur_strings(key) } else { key }
    }

    /// What the object's storage has for the key, with `absent` exact for it.
    pub fn own(&mut self, object: Obj, key: KeyCase, at_run_time: bool) -> Content {
        let place = key.read_place();
        let mut content = if at_run_time { self.read_place(object, place) } else { self.peek_place(object, place) };
        content.absent = match key {
            KeyCase::Name(name) if self.objects[object].completed_keys().contains(&name) => {
                content.absent && content.removed
            }
            KeyCase::Name(_) => content.absent,
            KeyCase::Numbers(indices) => !self.has_items(object, indices),
            KeyCase::AnyString | KeyCase::ForeignString | KeyCase::FreshSymbol => true,
        };
        content
    }

    /// Looks only at cells that exist, since it is asked after the fixpoint. It errs on the side of true.
    pub fn holds_accessor(&self, object: Obj, key: KeyCase) -> bool {
        let cell = self.objects[self.objects.base(object)].cells.get(&key.read_place());
        cell.is_none_or(|&cell| self.cells[cell].content.has_accessor())
    }

    /// Whether it is an array that has an item at each of the indices.
    pub fn has_items(&mut self, object: Obj, indices: Range) -> bool {
        self.objects[object].kind == Kind::ARRAY
            && self.is_below_length(object, indices)
            && self.marks(object) & HOLEY == 0
    }

    /// Whether each of the numbers is an index below the length of the array or view.
    pub fn is_below_length(&mut self, object: Obj, indices: Range) -> bool {
        // The cheap test comes first, so that most accesses do not depend on a length.
        indices.is_integer_in(0.0, 1e6) && indices.hi() < self.length_of(object, false).lo()
    }

    pub fn length_of(&mut self, object: Obj, at_run_time: bool) -> Range {
        if self.objects[object].kind != Kind::ARRAY && self.buffers_resize() {
            return Range::size();
        }
        let cell = self.cell(object, Place::Length);
        if at_run_time { self.read(cell) } else { self.peek(cell) }.value.numbers
    }

    /// The join of [`Self::own`] over the objects and keys.
    pub fn own_of_all(&mut self, objects: Type, key: Type) -> Content {
        let mut joined = Content::default();
        let key = self.coarsened(objects, key);
        for case in self.key_cases(key) {
            for object in self.objects_of(objects) {
                let content = self.own(object, case, true);
                joined = self.join_contents(joined, content, Self::join);
            }
        }
        joined
    }

    /// Adds to a property, and to what that implies for an array.
    pub fn store_own(&mut self, object: Obj, key: KeyCase, content: Content) {
        self.store(object, key.write_place(), content);
        let KeyCase::Numbers(indices) = key else { return };
        if self.objects[object].kind != Kind::ARRAY {
            return;
        }
        if !content.is_plain() || !self.is_below_length(object, indices) {
            self.mark(object, HOLEY | SPARSE);
            let lengths = indices.plus(Range::of(1.0)).meet(Range::uint32());
            let shortest = self.length_of(object, false).lo();
            self.store_value(
                object,
                Place::Length,
                Type::numbers(lengths.maximum(Range::of(shortest)).meet(Range::uint32())),
            );
        }
    }

    /// Updates a data property or adds a plain one.
    pub fn put_own(&mut self, object: Obj, key: KeyCase, value: Type) {
        let value = self.stored_value(key, value);
        let may_add = self.own(object, key, false).absent;
        let flags = if may_add || !self.own(object, key, false).exists() { 1 << Flags::PLAIN.0 } else { 0 };
        self.store_own(object, key, Content { value, flags, ..Content::default() });
    }

    pub fn for_each_own(&mut self, objects: Type, key: Type, mut act: impl FnMut(&mut Self, Obj, KeyCase)) -> Type {
        let key = self.coarsened(objects, key);
        for case in self.key_cases(key) {
            self.objects_of(objects).for_each(|object| act(self, object, case));
        }
        Type::of(UNDEFINED)
    }

    pub fn define(&mut self, objects: Type, key: Type, value: Type, flags: Type) -> Type {
        self.note_assignment(objects, key);
        self.for_each_own(objects, key, |this, object, case| {
            let value = this.stored_value(case, value);
            this.store_own(object, case, Content { value, flags: flag_set(flags, 0), ..Content::default() });
        })
    }

    pub fn define_accessor(&mut self, objects: Type, key: Type, [getter, setter]: [Type; 2], flags: Type) -> Type {
        let content = Content::accessor(getter, setter, flag_set(flags, Flags::ACCESSOR));
        self.for_each_own(objects, key, |this, object, case| this.store_own(object, case, content))
    }

    pub fn remove(&mut self, objects: Type, key: Type) -> Type {
        self.for_each_own(objects, key, |this, object, case| {
            this.store(object, case.write_place(), Content::removal());
            if matches!(case, KeyCase::Numbers(_)) {
                this.mark(object, HOLEY);
            }
        })
    }

    pub fn get_slot(&mut self, value: Type, name: StrId, optional: bool) -> Type {
        let mut result = Type::default();
        let mut may_lack = !value.without_objects().is_empty();
        for object in self.objects_of(value) {
            let content = self.read_place(object, Place::Named(Key::Internal(name)));
            result = self.join(result, content.value);
            may_lack |= content.absent;
        }
        result.with(if optional && may_lack { UNDEFINED } else { 0 })
    }

    pub fn set_slot(&mut self, objects: Type, name: StrId, value: Type) -> Type {
        for object in self.objects_of(objects) {
            self.store(object, Place::Named(Key::Internal(name)), Content::data(value, Flags::PLAIN));
        }
        Type::of(UNDEFINED)
    }
}

/// The bits of [`Content::flags`] for the given attributes of a data property, or with `accessor` of an accessor.
fn flag_set(attributes: Type, accessor: u8) -> u16 {
    let known = attributes.small_integers().filter(|_| attributes.numbers.is_integer_in(0.0, 7.0));
    let possible =
        (0..8).filter(|&bits: &u8| known.is_none_or(|set| set >> (f64::from(bits) - FIRST_SMALL) as u32 & 1 != 0));
    possible.fold(0, |set, bits| set | 1 << (bits | accessor))
}
