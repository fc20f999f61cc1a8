//! What inference is told of, as it happens outside the program: the host's checks, and the collector's writes.

use super::Analysis;
use super::objects::Place;
use super::own::KeyCase;
use crate::types::*;
use jz_ir::{Datum, Key, Kind};

impl Analysis {
    /// The objects whose slot can be `expected`, where true stands for any value but undefined.
    pub fn assume_slot(&mut self, objects: Type, name: Type, expected: Type) -> Type {
        let Some(Datum::String(name)) = self.constant(name) else { return objects };
        let mut kept = Vec::new();
        for object in self.objects_of(objects) {
            let content = self.peek_place(object, Place::Named(Key::Internal(name)));
            let slot = content.value.with(if content.absent { UNDEFINED } else { 0 });
            let is_set = expected.has(TRUE) && !slot.without(UNDEFINED).is_empty();
            if is_set || !slot.is_empty() && self.strictly_equal(slot, expected).has(TRUE) {
                kept.push(object.as_u32());
            }
        }
        Type::objects(self.sets.collect(kept))
    }

    /// The collector sets both slots of an ephemeron to undefined once its key is dead.
    pub fn expect_clearing(&mut self, objects: Type) {
        let ephemerons = Type::objects(self.objects_where(objects, |kind| kind == Kind::EPHEMERON));
        for name in ["key", "value"].into_iter().filter(|_| ephemerons.has_object()) {
            let name = self.program.heap.strings.intern(name);
            self.set_slot(ephemerons, name, Type::of(UNDEFINED));
        }
    }

    /// Each named property may get the part of `value` that is of a kind that it holds already.
    pub fn replace(&mut self, objects: Type, value: Type) -> Type {
        for object in self.objects_of(objects) {
            let keys = self.read_place(object, Place::Keys).value;
            for key in self.key_cases(keys.without_symbols()) {
                let old = self.own(object, key, true).value;
                let kinds = self.kinds(old.without_objects());
                let new = self.of_kinds(value, |kind| kinds.contains(&kind));
                if !new.is_empty() && !matches!(key, KeyCase::Numbers(_)) {
                    self.store_own(object, key, super::cells::Content { value: new, ..Default::default() });
                }
            }
        }
        Type::of(UNDEFINED)
    }
}
