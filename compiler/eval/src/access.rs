//! The direct cases of `Get`, `Has` and `Set`.

use crate::objects::{array_index, own_property};
use crate::store::{Outcome, Store};
use jz_ir::{Body, Datum, Flags, INTERCEPT_READS, INTERCEPT_WRITES, Key, Kind, ObjectId, WellKnown};

pub enum Lookup {
    Value(Datum),
    Absent,
    Getter(Datum),
    /// The helper has to decide.
    Indirect,
}

impl Store<'_> {
    pub fn look_up(&mut self, receiver: Datum, key: Datum) -> Outcome<Lookup> {
        let Some(key) = self.direct_key(key) else { return Ok(Lookup::Indirect) };
        let first = match receiver {
            Datum::Object(object) => object,
            Datum::String(string) => {
                let units = self.units(string);
                if key == self.length_key {
                    return Ok(Lookup::Value(Datum::number(units.len() as f64)));
                }
                if let Some(&unit) = array_index(key).and_then(|index| units.get(index)) {
                    return self.create_string(&[unit]).map(Lookup::Value);
                }
                WellKnown::StringPrototype.id()
            }
            Datum::Number(_) => WellKnown::NumberPrototype.id(),
            Datum::Bool(_) => WellKnown::BooleanPrototype.id(),
            Datum::Symbol(_) => WellKnown::SymbolPrototype.id(),
            Datum::BigInt(_) => WellKnown::BigIntPrototype.id(),
            _ => return Ok(Lookup::Indirect),
        };
        let mut next = Some(first);
        while let Some(holder) = next {
            self.charge(1);
            let object = self.object(holder);
            if object.intercepts & INTERCEPT_READS != 0 {
                return Ok(Lookup::Indirect);
            }
            match (&object.body, key) {
                (Body::Array { length, .. }, _) if key == self.length_key => {
                    return Ok(Lookup::Value(Datum::number(f64::from(*length))));
                }
                (Body::View { .. }, Key::Number(index)) if object.kind != Kind::DATA_VIEW => {
                    let Some(element) = object.kind.element() else { return Ok(Lookup::Indirect) };
                    let window = self.window(holder)?;
                    let Some(position) = window.position(index.get()) else { return Ok(Lookup::Absent) };
                    return self.load(window.buffer, position, element).map(Lookup::Value);
                }
                _ => {}
            }
            match own_property(object, key) {
                Some(found) if found.flags.has(Flags::ACCESSOR) && found.value != Datum::Undefined => {
                    return Ok(Lookup::Getter(found.value));
                }
                Some(found) => return Ok(Lookup::Value(found.value)),
                None => next = object.proto,
            }
        }
        Ok(Lookup::Absent)
    }

    /// Whether the write was direct, and so is done.
    pub fn set(&mut self, receiver: ObjectId, key: Datum, value: Datum) -> Outcome<bool> {
        let Some(key) = self.direct_key(key) else { return Ok(false) };
        let mut next = Some(receiver);
        while let Some(holder) = next {
            self.charge(1);
            let object = self.object(holder);
            if object.intercepts & INTERCEPT_WRITES != 0 {
                return Ok(false);
            }
            match (&object.body, key) {
                (Body::Array { .. }, _) if key == self.length_key => return Ok(false),
                (Body::View { .. }, Key::Number(index)) if object.kind != Kind::DATA_VIEW => {
                    let (Some(element), Datum::Number(number), true) =
                        (object.kind.element(), value, holder == receiver)
                    else {
                        return Ok(false);
                    };
                    let window = self.window(holder)?;
                    if let Some(position) = window.position(index.get()) {
                        self.store(window.buffer, position, element, number.get())?;
                    }
                    return Ok(true);
                }
                _ => {}
            }
            match own_property(object, key) {
                Some(found) if found.flags.has(Flags::WRITABLE) => break,
                Some(_) => return Ok(false),
                None => next = object.proto,
            }
        }
        self.put(receiver, key, value).map(|()| true)
    }
}
