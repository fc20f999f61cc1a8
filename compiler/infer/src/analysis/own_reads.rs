//! Reads whose key the receiver is known to have, as in `for (const key of Object.keys(object)) object[key]`.
//!
//! Types alone pair every such key with every such object, which finds `constructor` in a prototype, and from there
//! the whole library. If nothing can remove the property, only the receiver's own storage matters.

use super::Analysis;
use super::objects::{INTERCEPTS_READS, Obj, Place, SHRINKS};
use super::own::KeyCase;
use super::properties::{Handling, Receiver};
use crate::prepare::{Body, Witness, constant_key};
use crate::types::*;
use jz_ir::{Datum, Flags, Generic, Intrinsic, Key, Kind, Op, OrderedSet, Range, Value, WellKnown};

/// What is known of the key.
#[derive(Clone, Copy, PartialEq)]
pub enum Ownership {
    Own,
    /// It is own, or else the text of undefined, from past the end of a list.
    OwnOrUndefined,
    /// It is enumerable, but can be a prototype's.
    Enumerable,
}

impl Analysis {
    pub fn ownership(&mut self, read: Value) -> Option<Ownership> {
        let body = self.instances[self.current().instance].body.clone();
        let own_read = body.own_reads.get(&read)?;
        // An object can convert to another key each time.
        if self.type_here(body.function.values[read].args[1]).has_object() {
            return None;
        }
        own_read.witnesses.iter().find_map(|(witness, operands)| {
            let (subject, ownership) = match witness {
                Witness::Checked { .. } => (self.checked_subject(operands)?, Ownership::Own),
                Witness::Listed { call, uses, others } => {
                    let is_only_source = others.iter().all(|&other| self.type_here(other).is_empty());
                    let ownership = self.listing(&body, *call, operands[0], uses).filter(|_| is_only_source)?;
                    (operands[3], ownership)
                }
            };
            let [listed, read] = [subject, own_read.object].map(|value| self.constant(self.type_here(value)));
            (subject == own_read.object || listed.is_some() && listed == read).then_some(ownership)
        })
    }

    fn type_here(&self, value: Value) -> Type {
        self.instances[self.current().instance].types[value]
    }

    fn is_helper(&self, value: Value, name: &str) -> bool {
        self.constant(self.type_here(value)) == Some(self.helper_value(name))
    }

    /// The object that a call asks about, if it asks whether its last argument is an own key.
    fn checked_subject(&self, operands: &[Value]) -> Option<Value> {
        match *operands {
            [callee, this, _, _] => self.is_helper(callee, "hasOwnPropertyMethod").then_some(this),
            [callee, this, _, subject, _] => {
                let is_borrowed = self.is_helper(callee, "callMethod") && self.is_helper(this, "hasOwnPropertyMethod");
                let asks = ["objectHasOwn", "isOwnEnumerable"].iter().any(|name| self.is_helper(callee, name));
                (is_borrowed || asks).then_some(subject)
            }
            _ => None,
        }
    }

    /// What the items of a call's result are, if it lists keys and nothing changes the list.
    fn listing(&mut self, body: &Body, list: Value, callee: Value, uses: &[Value]) -> Option<Ownership> {
        if self.is_helper(callee, "enumerableKeys") {
            return Some(Ownership::Enumerable);
        }
        if !self.is_helper(callee, "objectKeys") {
            return None;
        }
        let arrays = self.static_object(WellKnown::ArrayPrototype.id());
        let inherited = self.lookup(arrays, KeyCase::Numbers(Range::any()), INTERCEPTS_READS, false);
        let mut only_reads = |&user: &Value| {
            let inst = &body.function.values[user];
            match inst.op {
                Op::Generic(Generic::Test(_)) | Op::Intrinsic(Intrinsic::ArrayLength) => true,
                Op::Generic(Generic::Get) if inst.args[1] != list => {
                    let key = self.type_here(inst.args[1]);
                    match self.constant(key) {
                        Some(Datum::Symbol(symbol)) => {
                            let own = self.own(arrays, KeyCase::Name(Key::Symbol(symbol)), false);
                            !own.absent && !own.has_accessor()
                        }
                        _ => key.is_number() || constant_key(&body.function, inst) == Some(self.length),
                    }
                }
                Op::Generic(Generic::Call) => {
                    self.type_here(inst.args[0]).is_empty()
                        || ["isPlainIteration", "plainLength"].iter().any(|name| self.is_helper(inst.args[0], name))
                }
                _ => false,
            }
        };
        let is_constant = uses.iter().all(&mut only_reads);
        (is_constant && !inherited.found.exists() && !inherited.is_intercepted).then_some(Ownership::OwnOrUndefined)
    }

    pub fn read_all_owned(&mut self, ownership: Ownership, receiver: Receiver, keys: &[KeyCase]) -> Option<Type> {
        keys.iter().try_fold(Type::default(), |joined, &key| {
            let found = self.read_owned(ownership, receiver, key)?;
            Some(self.join(joined, found))
        })
    }

    /// What the read finds by the key, unless it can go beyond the receiver's storage after all.
    pub fn read_owned(&mut self, ownership: Ownership, receiver: Receiver, key: KeyCase) -> Option<Type> {
        let undefined = KeyCase::Name(Key::String(self.oddball_names[0]));
        let (start, kind) = match receiver {
            Receiver::Object(object) => (object, self.objects[object].kind),
            Receiver::Primitive(kind) => (self.prototype_of_primitive(kind), kind),
        };
        let is_object = matches!(receiver, Receiver::Object(_));
        if let KeyCase::Numbers(_) = key {
            return match self.read_handling(false, receiver, key) {
                Handling::Direct(found) => Some(found),
                _ => (!is_object && kind != Kind::STRING).then(Type::default),
            };
        }
        // It is own, but no list has it.
        let can_be_length =
            ownership == Ownership::Own && (key == KeyCase::AnyString || key == KeyCase::Name(self.length));
        let has_length = can_be_length && matches!(kind, Kind::STRING | Kind::ARRAY);
        if ownership == Ownership::Enumerable {
            let protos = if is_object { self.peek_place(start, Place::Proto).value } else { self.object_type(start) };
            if self.can_list(protos, key) {
                return None;
            }
        }
        let past_end =
            match ownership == Ownership::OwnOrUndefined && (key == undefined || !matches!(key, KeyCase::Name(_))) {
                true => self.lookup(start, undefined, INTERCEPTS_READS, true),
                false => Default::default(),
            };
        if past_end.is_intercepted || past_end.found.exists() && (!is_object || past_end.found.has_accessor()) {
            return None;
        }
        let past_end = past_end.found.value.with(if past_end.found.absent { UNDEFINED } else { 0 });
        let virtual_value = Type {
            numbers: if has_length { past_end.numbers.join(Range::uint32()) } else { past_end.numbers },
            gaps: 0,
            ..past_end
        };
        if !is_object {
            return Some(virtual_value);
        }
        let own = self.own(start, key, true);
        let is_plain = self.marks(start) & INTERCEPTS_READS == 0
            && !(own.removed && self.marks(start) & SHRINKS != 0)
            && !own.has_accessor();
        if is_plain {
            return Some(self.join(own.value, virtual_value));
        }
        if let Handling::Direct(found) = self.read_handling(false, receiver, key) { Some(found) } else { None }
    }

    /// The keys without the names that none of the objects can list.
    pub fn enumerable_keys(&mut self, objects: Type, keys: Type) -> Type {
        let is_exotic = self.objects_of(objects).any(|object| {
            self.marks(object) & INTERCEPTS_READS != 0 && self.objects[object].kind != Kind::STRING_OBJECT
        });
        if is_exotic || self.is_vast(objects) {
            return keys;
        }
        let names = self.sets.members(keys.strings);
        let is_listed = |&name: &u32| {
            let name = jz_ir::StrId::from_u32(name);
            self.objects_of(objects).any(|object| self.is_enumerable(object, KeyCase::Name(Key::String(name))))
        };
        let listed = names.filter(is_listed).collect();
        Type { strings: self.sets.collect(listed), ..keys }
    }

    fn is_enumerable(&mut self, object: Obj, key: KeyCase) -> bool {
        self.own(object, key, false).possible_flags().any(|flags| flags.has(Flags::ENUMERABLE))
    }

    /// Whether one of the objects or of their prototypes can list the key.
    fn can_list(&mut self, objects: Type, key: KeyCase) -> bool {
        let mut chain: OrderedSet<_> = self.objects_of(objects).collect();
        let mut next = 0;
        while let Some(&object) = chain.get_index(next) {
            if self.marks(object) & INTERCEPTS_READS != 0 || self.is_enumerable(object, key) {
                return true;
            }
            let protos = self.peek_place(object, Place::Proto).value;
            chain.extend(self.objects_of(protos));
            next += 1;
        }
        false
    }
}
