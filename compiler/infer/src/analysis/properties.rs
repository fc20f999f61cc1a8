//! `Get`, `Set` and `Has`: lookups along prototype chains, and the plan for each receiver.
//!
//! An access has up to two *routes*, one for a key that is a number and one for any other. On each, every receiver is
//! either handled directly or left to the operation's helper, so that one exotic receiver does not slow the rest.

use super::calls::Arguments;
use super::cells::Content;
use super::objects::{INTERCEPTS_READS, INTERCEPTS_WRITES, Obj, Place};
use super::own::KeyCase;
use super::own_reads::Ownership;
use super::{Analysis, Role};
use crate::sets::SetId;
use crate::types::*;
use jz_ir::{Generic, Kind, OrderedSet, Range, Value, WellKnown};
use smallvec::{SmallVec, smallvec};

/// A part of a receiver's type that emitted code can test for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Receiver {
    Primitive(Kind),
    Object(Obj),
}

/// What lookups by some keys can find, from an object up through its prototypes.
#[derive(Clone, Copy, Default)]
pub struct Lookup {
    /// `absent` says that they can find nothing.
    pub found: Content,
    pub is_intercepted: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Handling {
    /// Directly, with a result of this type.
    Direct(Type),
    /// Likewise, but the property is known to be own. If the type is empty, the read never meets this receiver.
    Own(Type),
    /// By calling this getter.
    Getter(Obj),
    Helper,
}

#[derive(Clone, Copy)]
pub struct Route {
    pub index: u8,
    /// Canonical.
    pub key: Type,
    ownership: Option<Ownership>,
}

pub const NUMBER_ROUTE: u8 = 0;
pub const OTHER_ROUTE: u8 = 1;

pub fn helper_name(op: Generic) -> &'static str {
    match op {
        Generic::Get => "getValue",
        Generic::Has => "hasValue",
        _ => "setValue",
    }
}

impl Analysis {
    pub fn receivers(&self, ty: Type) -> Vec<Receiver> {
        let primitives = self.kinds(ty.without_objects()).into_iter().map(Receiver::Primitive);
        primitives.chain(self.objects_of(ty).map(Receiver::Object)).collect()
    }

    /// The part of `ty` that the receivers are.
    pub fn part(&mut self, ty: Type, receivers: &[Receiver]) -> Type {
        let primitives = self.of_kinds(ty.without_objects(), |kind| receivers.contains(&Receiver::Primitive(kind)));
        let objects = receivers.iter().filter_map(|receiver| match receiver {
            Receiver::Object(object) => Some(object.as_u32()),
            Receiver::Primitive(_) => None,
        });
        Type { objects: self.sets.collect(objects.collect()), ..primitives }
    }

    /// The receivers for which the operation throws before it looks at the key.
    pub fn refused_receivers(op: Generic, ty: Type) -> Type {
        if op == Generic::Has { ty.without_objects() } else { Type::of(ty.bits & NULLISH) }
    }

    pub fn accepted_receivers(op: Generic, ty: Type) -> Type {
        if op == Generic::Has { Type::objects(ty.objects) } else { ty.without(NULLISH) }
    }

    /// The canonical form of a key that is not a number, if finding it takes no call.
    pub fn key_without_call(&mut self, key: Type) -> Option<Type> {
        if self.is_canonical_key(key) { Some(key) } else { self.oddball_key(key) }
    }

    pub fn call_to_key(&mut self, role: Role, value: Type) -> Type {
        self.call_helper(role, "toKey", &[value]).without(NUMERAL)
    }

    pub fn access(&mut self, op: Generic, inst: Value, args: &[Type]) -> Type {
        let helper_arguments = |object: Type, key: Type| -> SmallVec<[Type; 4]> {
            match op {
                Generic::Set { strict } => smallvec![object, key, args[2], Type::boolean(Some(strict))],
                _ => smallvec![object, key],
            }
        };
        if self.is_saturated(args[0]) {
            self.collapse();
            let key = self.believed_key(args[1]);
            return self.call_helper(Role::Anything, helper_name(op), &helper_arguments(args[0], key));
        }
        let refused = Self::refused_receivers(op, args[0]);
        if !refused.is_empty() {
            self.call_helper(Role::Failure, helper_name(op), &failure_arguments(op));
        }
        let objects = Self::accepted_receivers(op, args[0]);
        if objects.is_empty() {
            return objects;
        }
        self.note_indexed(inst, objects, args[1]);
        let other = args[1].without_numbers();
        let other = self.key_without_call(other).unwrap_or_else(|| self.call_to_key(Role::ToKey, other));
        let other = self.believed_key(other);
        if let Generic::Set { .. } = op {
            self.note_assignment(objects, args[1]);
        }
        let routes = [(NUMBER_ROUTE, Type::numbers(args[1].numbers)), (OTHER_ROUTE, other)];
        let mut result = Type::default();
        for (index, key) in routes.into_iter().filter(|(_, key)| !key.is_empty()) {
            let key = self.coarsened(objects, key);
            let route = self.route(inst, index, key);
            let (mut helped, mut getters) = (Vec::new(), jz_ir::OrderedMap::<Obj, Vec<Receiver>>::default());
            for receiver in self.receivers(objects) {
                match self.handling(op, inst, receiver, route, args.get(2).copied()) {
                    Handling::Direct(found) | Handling::Own(found) => {
                        result = self.join(result, found);
                        if let (Generic::Set { .. }, Receiver::Object(object)) = (op, receiver) {
                            self.assign_directly(object, key, args[2]);
                        }
                    }
                    Handling::Getter(getter) => getters.entry(getter).or_default().push(receiver),
                    Handling::Helper => helped.push(receiver),
                }
            }
            for (getter, receivers) in getters {
                let arguments = Arguments::new(self.part(objects, &receivers), Type::of(UNDEFINED), &[]);
                let returned = self.call_function(Role::Getter(getter, index), getter, &arguments, false);
                result = self.join(result, returned);
            }
            if !helped.is_empty() {
                let helped = self.part(objects, &helped);
                if self.instances[self.current().instance].body.completions.stores.contains(&inst) {
                    // A setter may take the assignment.
                    self.remove(Type::objects(helped.objects), key);
                }
                if self.is_initializer(inst) {
                    self.objects_of(helped).for_each(|object| self.forget_initial_keys(object));
                }
                let returned = self.call_helper(Role::Helper(index), helper_name(op), &helper_arguments(helped, key));
                result = self.join(result, returned);
            }
        }
        result
    }

    /// What the current instruction stores under one of its keys. A loop that copies properties keeps them apart.
    pub fn stored_value(&mut self, key: KeyCase, value: Type) -> Type {
        let site = self.current();
        let instance = &self.instances[site.instance];
        let crate::prepare::Step::Inst(store) = instance.body.steps[site.position as usize] else { return value };
        let Some(&read) = instance.body.copies.get(&store) else { return value };
        let [source, original_key] =
            [0, 1].map(|index| instance.types[instance.body.function.values[read].args[index]]);
        // An object can convert to another key each time.
        if original_key.has_object() {
            return value;
        }
        let ownership = self.ownership(read).filter(|_| !matches!(key, KeyCase::Numbers(_)));
        let mut copied = Type::default();
        for receiver in self.receivers(source.without(NULLISH)) {
            let owned = ownership.and_then(|ownership| self.read_owned(ownership, receiver, key)).map(Handling::Direct);
            let Handling::Direct(found) = owned.unwrap_or_else(|| self.read_handling(false, receiver, key)) else {
                return value;
            };
            copied = self.join(copied, found);
        }
        copied
    }

    fn is_initializer(&self, inst: Value) -> bool {
        self.instances[self.current().instance].body.initializers.contains_key(&inst)
    }

    /// A setter may take an initializing assignment, and see the object.
    fn forget_initial_keys(&mut self, object: Obj) {
        for key in self.objects[self.objects.base(object)].initial.keys.clone() {
            self.store(object, Place::Named(key), Content::removal());
        }
    }

    fn assign_directly(&mut self, object: Obj, key: Type, value: Type) {
        for case in self.key_cases(key) {
            if !(self.objects[object].kind.element().is_some() && matches!(case, KeyCase::Numbers(_))) {
                self.put_own(object, case, value);
            }
        }
    }

    pub fn route(&mut self, inst: Value, index: u8, key: Type) -> Route {
        Route { index, key, ownership: if index == OTHER_ROUTE { self.ownership(inst) } else { None } }
    }

    pub fn handling(
        &mut self,
        op: Generic,
        inst: Value,
        receiver: Receiver,
        route: Route,
        value: Option<Type>,
    ) -> Handling {
        let cases = self.key_cases(route.key);
        if let Some(found) = route.ownership.and_then(|ownership| self.read_all_owned(ownership, receiver, &cases)) {
            return Handling::Own(found);
        }
        let mut result = Type::default();
        for &case in &cases {
            let handling = match (value, receiver) {
                (Some(value), Receiver::Object(object)) => self.write_handling(inst, object, case, value, route),
                (Some(_), Receiver::Primitive(_)) => Handling::Helper,
                // Only a key that is constant finds a primitive's property without its wrapper.
                (None, Receiver::Primitive(_)) if cases.len() > 1 => Handling::Helper,
                (None, _) => self.read_handling(op == Generic::Has, receiver, case),
            };
            match handling {
                Handling::Direct(found) => result = self.join(result, found),
                Handling::Getter(_) if cases.len() == 1 => return handling,
                _ => return Handling::Helper,
            }
        }
        Handling::Direct(result)
    }

    pub fn read_handling(&mut self, is_has: bool, receiver: Receiver, key: KeyCase) -> Handling {
        let direct = |value: Type, is_present: bool, may_be_absent: bool| match is_has {
            true => Handling::Direct(Type::booleans(is_present, may_be_absent)),
            false => Handling::Direct(value.with(if may_be_absent { UNDEFINED } else { 0 })),
        };
        let is_length = key == KeyCase::Name(self.length);
        let start = match (receiver, key) {
            (Receiver::Primitive(Kind::STRING), _) if is_length => {
                return direct(Type::numbers(Range::size()), true, false);
            }
            (Receiver::Primitive(kind), KeyCase::Numbers(_)) => {
                let start = self.prototype_of_primitive(kind);
                let inherited = self.lookup(start, key, INTERCEPTS_READS, false);
                let is_plain = kind == Kind::STRING && !inherited.found.exists() && !inherited.is_intercepted;
                return if is_plain { direct(Type::of(CHARACTER), true, true) } else { Handling::Helper };
            }
            (Receiver::Primitive(kind), KeyCase::Name(_)) => self.prototype_of_primitive(kind),
            (Receiver::Primitive(_), _) => return Handling::Helper,
            (Receiver::Object(object), _) => object,
        };
        let kind = self.objects[start].kind;
        match (key, kind.element()) {
            (KeyCase::Numbers(indices), Some(element)) => {
                let may_miss = !self.is_below_length(start, indices);
                return direct(Type::numbers(Range::of_element(element)), true, may_miss);
            }
            _ if is_length && kind == Kind::ARRAY => {
                return direct(Type::numbers(self.length_of(start, true)), true, false);
            }
            _ => {}
        }
        let Lookup { found, is_intercepted } = self.lookup(start, key, INTERCEPTS_READS, true);
        if is_intercepted {
            return Handling::Helper;
        }
        if !found.has_accessor() {
            return direct(found.value, found.exists(), found.absent);
        }
        let is_only_accessor = !found.absent && found.possible_flags().all(|flags| flags.has(jz_ir::Flags::ACCESSOR));
        match self.only_object(Type::objects(found.getters)) {
            Some(getter)
                if !is_has
                    && is_only_accessor
                    && found.value.is_empty()
                    && self.objects[getter].identity().is_some() =>
            {
                Handling::Getter(getter)
            }
            _ => Handling::Helper,
        }
    }

    /// What reading the name gives, if that runs no code.
    pub fn peek_value(&mut self, receiver: Receiver, name: jz_ir::Key) -> Option<Type> {
        let start = match receiver {
            Receiver::Object(object) => object,
            Receiver::Primitive(kind) => self.prototype_of_primitive(kind),
        };
        let Lookup { found, is_intercepted } = self.lookup(start, KeyCase::Name(name), INTERCEPTS_READS, false);
        (!is_intercepted && !found.has_accessor()).then_some(found.value)
    }

    fn write_handling(&mut self, inst: Value, object: Obj, key: KeyCase, value: Type, route: Route) -> Handling {
        let done = Handling::Direct(Type::of(UNDEFINED));
        if self.objects[object].kind.element().is_some() && matches!(key, KeyCase::Numbers(_)) {
            let is_storable = if route.index == NUMBER_ROUTE { value.is_number_like() } else { value.is_number() };
            return if is_storable { done } else { Handling::Helper };
        }
        let mut lookup = self.lookup(object, key, INTERCEPTS_WRITES, false);
        if self.is_initializer(inst) {
            // The property counts as present, but this is the write that adds it.
            let inherited = self.inherited(object, key, INTERCEPTS_WRITES, false);
            lookup.found.flags |= inherited.found.flags;
            lookup.is_intercepted |= inherited.is_intercepted;
        }
        if lookup.is_intercepted || lookup.found.resists_writes() { Handling::Helper } else { done }
    }

    pub fn prototype_of_primitive(&mut self, kind: Kind) -> Obj {
        let prototype = match kind {
            Kind::BOOLEAN => WellKnown::BooleanPrototype,
            Kind::NUMBER => WellKnown::NumberPrototype,
            Kind::STRING => WellKnown::StringPrototype,
            Kind::SYMBOL => WellKnown::SymbolPrototype,
            _ => WellKnown::BigIntPrototype,
        };
        self.static_object(prototype.id())
    }

    pub fn lookup(&mut self, object: Obj, key: KeyCase, intercepts: u16, at_run_time: bool) -> Lookup {
        let (own, protos) = self.look_at(object, key, intercepts, at_run_time);
        let inherited = self.lookup_in(protos, key, intercepts, at_run_time);
        self.join_lookups(own, inherited)
    }

    /// The lookup that follows a miss on the object itself.
    pub fn inherited(&mut self, object: Obj, key: KeyCase, intercepts: u16, at_run_time: bool) -> Lookup {
        let protos = self.peek_place(object, Place::Proto).value;
        let mut lookup = self.lookup_in(protos.objects, key, intercepts, at_run_time);
        lookup.found.absent |= protos.has(NULL);
        lookup
    }

    /// One step of a lookup: what it finds, and the prototypes that it goes on to.
    fn look_at(&mut self, object: Obj, key: KeyCase, intercepts: u16, at_run_time: bool) -> (Lookup, SetId) {
        if self.marks(object) & intercepts != 0 || self.is_virtual(object, key) {
            return (Lookup { is_intercepted: true, ..Lookup::default() }, SetId::EMPTY);
        }
        let own = self.own(object, key, at_run_time);
        let protos = match own.absent {
            true if at_run_time => self.read_place(object, Place::Proto).value,
            true => self.peek_place(object, Place::Proto).value,
            false => Type::default(),
        };
        (Lookup { found: Content { absent: protos.has(NULL), ..own }, is_intercepted: false }, protos.objects)
    }

    fn lookup_in(&mut self, objects: SetId, key: KeyCase, intercepts: u16, at_run_time: bool) -> Lookup {
        if objects.is_empty() {
            return Lookup::default();
        }
        if let Some(&known) = self.lookups.get(&(objects, key, intercepts, at_run_time)) {
            return known;
        }
        let mut lookup = Lookup::default();
        let mut chain: OrderedSet<Obj> = self.objects_of(Type::objects(objects)).collect();
        let (mut next, mut last_protos) = (0, objects);
        while let Some(&object) = chain.get_index(next).filter(|_| !lookup.is_intercepted) {
            next += 1;
            let (own, protos) = self.look_at(object, key, intercepts, at_run_time);
            lookup = self.join_lookups(lookup, own);
            if std::mem::replace(&mut last_protos, protos) != protos {
                chain.extend(self.objects_of(Type::objects(protos)));
            }
        }
        self.lookups.insert((objects, key, intercepts, at_run_time), lookup);
        lookup
    }

    fn join_lookups(&mut self, a: Lookup, b: Lookup) -> Lookup {
        let found = self.join_contents(a.found, b.found, Self::join);
        Lookup { found, is_intercepted: a.is_intercepted || b.is_intercepted }
    }

    /// Whether the key can be one that the object has outside its storage: a length, or an element of a typed array.
    fn is_virtual(&self, object: Obj, key: KeyCase) -> bool {
        let kind = self.objects[object].kind;
        match key {
            KeyCase::Numbers(_) => kind.element().is_some(),
            KeyCase::AnyString => kind == Kind::ARRAY || kind.is_view(),
            KeyCase::ForeignString => kind.is_view(),
            KeyCase::Name(name) => match name {
                jz_ir::Key::String(string) if kind.is_view() => self.program.heap.strings.get(string) == [0x2d, 0x30],
                _ => kind == Kind::ARRAY && name == self.length,
            },
            KeyCase::FreshSymbol => false,
        }
    }
}

/// What a helper is called with to make it throw. The operands stay out of it, so that one clone serves all.
pub fn failure_arguments(op: Generic) -> SmallVec<[Type; 4]> {
    smallvec![Type::of(UNDEFINED); if matches!(op, Generic::Set { .. }) { 4 } else { 2 }]
}
