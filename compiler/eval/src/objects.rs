//! The own storage of objects and arrays.
//!
//! An element of an array is among its properties only if the dense part has a hole for it, or ends before it.

use crate::store::{Outcome, Store, Undo, items_of};
use jz_ir::{Body, Datum, Flags, Float, FuncId, Key, Kind, Object, ObjectId, Property, Value, WellKnown};

/// The operation that is running.
pub type Site = (FuncId, Value);

/// How many holes a write past the dense part may add to it.
const MAX_GAP: usize = 1024;

pub const OBJECT_BYTES: u64 = 16;
pub const VALUE_BYTES: u64 = 8;

pub fn array_index(key: Key) -> Option<usize> {
    let Key::Number(number) = key else { return None };
    let index = number.get() as u32;
    (f64::from(index) == number.get() && index != u32::MAX).then_some(index as usize)
}

pub fn index_key(index: usize) -> Key {
    Key::Number(Float::new(index as f64))
}

pub fn data_property(value: Datum, flags: Flags) -> Property {
    Property { value, setter: Datum::Undefined, flags }
}

/// The index in the dense part that holds the key.
fn dense_index(object: &Object, key: Key) -> Option<usize> {
    let Body::Array { items, .. } = &object.body else { return None };
    array_index(key).filter(|&index| items.get(index).is_some_and(|item| !matches!(item, Datum::Hole)))
}

pub fn own_property(object: &Object, key: Key) -> Option<Property> {
    match (dense_index(object, key), &object.body) {
        (Some(index), Body::Array { items, .. }) => Some(data_property(items[index], Flags::PLAIN)),
        _ => object.properties.get(&key).copied(),
    }
}

impl Store<'_> {
    pub fn object(&self, object: ObjectId) -> &Object {
        &self.program.heap.objects[object]
    }

    pub fn create(&mut self, kind: Kind, proto: Option<ObjectId>, body: Body, site: Site) -> Outcome<Datum> {
        self.grow(OBJECT_BYTES)?;
        self.charge(16);
        let object = Object { kind, proto, intercepts: 0, properties: Default::default(), body, site: Some(site) };
        Ok(Datum::Object(self.program.heap.objects.push(object)))
    }

    pub fn create_array(&mut self, items: Vec<Datum>, site: Site) -> Outcome<Datum> {
        self.grow(VALUE_BYTES * items.len() as u64)?;
        let body = Body::Array { length: items.len() as u32, items };
        self.create(Kind::ARRAY, Some(WellKnown::ArrayPrototype.id()), body, site)
    }

    pub fn set_header(&mut self, id: ObjectId, proto: Option<ObjectId>, intercepts: u8) {
        let object = self.object(id);
        self.log(id, Undo::Header { object: id, proto: object.proto, intercepts: object.intercepts });
        let object = &mut self.program.heap.objects[id];
        (object.proto, object.intercepts) = (proto, intercepts);
    }

    /// `$put`.
    pub fn put(&mut self, object: ObjectId, key: Key, value: Datum) -> Outcome {
        if let Some(index) = dense_index(self.object(object), key) {
            self.set_item(object, index, value);
            return Ok(());
        }
        let Some((index, _, property)) = self.program.heap.objects[object].properties.get_full_mut(&key) else {
            return self.define(object, key, data_property(value, Flags::PLAIN));
        };
        let old = *property;
        property.value = value;
        self.log(object, Undo::Replaced(object, index, old));
        Ok(())
    }

    /// `$define` and `$defineAccessor`.
    pub fn define(&mut self, object: ObjectId, key: Key, property: Property) -> Outcome {
        if let (Body::Array { items, length }, Some(index)) = (&self.object(object).body, array_index(key)) {
            let (count, length) = (items.len(), (*length).max(index as u32 + 1));
            if property.flags == Flags::PLAIN && index <= count + MAX_GAP {
                self.resize_array(object, count.max(index + 1), length)?;
                self.remove_property(object, key);
                self.set_item(object, index, property.value);
                return Ok(());
            }
            self.resize_array(object, count, length)?;
            if index < count {
                self.set_item(object, index, Datum::Hole);
            }
        }
        match self.program.heap.objects[object].properties.insert_full(key, property) {
            (index, Some(old)) => self.log(object, Undo::Replaced(object, index, old)),
            (_, None) => {
                self.log(object, Undo::Added(object));
                self.charge(6);
                self.grow(VALUE_BYTES)?;
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, object: ObjectId, key: Key) {
        match dense_index(self.object(object), key) {
            Some(index) => self.set_item(object, index, Datum::Hole),
            None => self.remove_property(object, key),
        }
    }

    fn remove_property(&mut self, object: ObjectId, key: Key) {
        let properties = &mut self.program.heap.objects[object].properties;
        if let Some((index, key, old)) = properties.shift_remove_full(&key) {
            let moved = properties.len() - index;
            self.charge(moved);
            self.log(object, Undo::Removed(object, index, Box::new((key, old))));
        }
    }

    pub fn set_item(&mut self, array: ObjectId, index: usize, value: Datum) {
        let old = std::mem::replace(&mut items_of(&mut self.program.heap.objects[array].body).0[index], value);
        self.log(array, Undo::Item(array, index, old));
    }

    /// Sets the size of the dense part and the length.
    pub fn resize_array(&mut self, array: ObjectId, count: usize, length: u32) -> Outcome {
        let (items, old_length) = items_of(&mut self.program.heap.objects[array].body);
        let (old_count, old_length) = (items.len(), *old_length);
        self.grow(VALUE_BYTES * count.saturating_sub(old_count) as u64)?;
        if self.is_old(array) {
            (count..old_count).for_each(|index| self.set_item(array, index, Datum::Hole));
            self.log(array, Undo::ArraySize { array, count: old_count, length: old_length });
        }
        let (items, current) = items_of(&mut self.program.heap.objects[array].body);
        items.resize(count, Datum::Hole);
        *current = length;
        Ok(())
    }

    /// `$setArrayLength`.
    pub fn set_array_length(&mut self, array: ObjectId, length: u32) -> Outcome {
        let properties = &self.object(array).properties;
        let is_past = |key: &Key| array_index(*key).is_some_and(|index| index >= length as usize);
        let (past, scanned): (Vec<_>, _) =
            (properties.keys().rev().copied().filter(is_past).collect(), properties.len());
        self.charge(scanned);
        past.into_iter().for_each(|key| self.remove_property(array, key));
        let count = items_of(&mut self.program.heap.objects[array].body).0.len();
        self.resize_array(array, count.min(length as usize), length)
    }

    /// `$ownKeys`.
    pub fn own_keys(&self, object: ObjectId) -> Vec<Datum> {
        let object = self.object(object);
        let items = if let Body::Array { items, .. } = &object.body { &items[..] } else { &[] };
        let indices = (0..items.len()).filter(|&index| items[index] != Datum::Hole).map(index_key);
        let as_value = |key| match key {
            Key::Number(number) => Some(Datum::Number(number)),
            Key::String(string) => Some(Datum::String(string)),
            Key::Symbol(symbol) => Some(Datum::Symbol(symbol)),
            Key::Internal(_) => None,
        };
        indices.chain(object.properties.keys().copied()).filter_map(as_value).collect()
    }
}
