//! How a directly handled property access is performed on one receiver, now that layouts are known.

use super::builder::Builder;
use super::operand::Operand;
use crate::analysis::objects::{INTERCEPTS_READS, INTERCEPTS_WRITES, Obj, Place, SPARSE};
use crate::analysis::own::KeyCase;
use crate::analysis::properties::Receiver;
use crate::prepare::Step;
use crate::types::*;
use jz_ir::{Body, Datum, Element, EnvId, Field, Flags, Float, Key, Kind, Level, ObjectId, Program, Range};

#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    /// The answer; for a write, nothing to do.
    Constant(Datum),
    /// Looks at a location. Finding something there gives `hit`, or else what was found.
    Read {
        from: Location,
        hit: Option<Datum>,
        miss: Miss,
    },
    /// Writes a location, or calls core if it is missing.
    Write {
        to: Location,
        may_miss: bool,
    },
    Length(Kind),
    /// Leaves it to core, starting from the receiver or from a primitive's prototype.
    Core(Option<ObjectId>),
    Getter(Obj),
    Helper,
    /// The helper, unless the receiver has the property itself.
    OwnOrHelper,
    /// The helper, unless a write just replaces an element.
    ElementOrHelper(Location),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Location {
    Slot(Field),
    /// A slot of a prototype.
    Inherited(ObjectId, Field),
    /// Whichever slot the receiver's layout has for the key.
    Keyed(Key),
    Item,
    /// An item of an ordinary object.
    Indexed,
    /// A copy of the elements of a frozen array, which are no items, since those can be written.
    Frozen(EnvId),
    Element(Element),
    Character,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Miss {
    Never,
    Gives(Datum),
    Core,
    Helper,
}

/// What a read asks about a property.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Value,
    Presence,
    OwnValue,
    OwnFlags,
}

impl Question {
    pub fn core_function(self) -> &'static str {
        match self {
            Self::Value => "__dyn_get",
            Self::Presence => "__dyn_has",
            Self::OwnValue => "ownValue",
            Self::OwnFlags => "ownFlags",
        }
    }

    fn is_own(self) -> bool {
        matches!(self, Self::OwnValue | Self::OwnFlags)
    }

    /// The answer where there is no such property.
    fn nothing(self) -> Datum {
        match self {
            Self::Value | Self::OwnValue => Datum::Undefined,
            Self::Presence => Datum::Bool(false),
            Self::OwnFlags => Datum::number(-1.0),
        }
    }
}

impl Builder<'_> {
    /// The key of a type that is one name, or any numbers.
    pub fn only_case(&self, key: Type) -> Option<KeyCase> {
        match self.emitter.analysis.key_cases(key)[..] {
            [case @ (KeyCase::Name(_) | KeyCase::Numbers(_))] => Some(case),
            _ => None,
        }
    }

    pub fn plan_read(&mut self, question: Question, receiver: Receiver, key: Option<KeyCase>) -> Plan {
        let is_length = !question.is_own() && key == Some(KeyCase::Name(self.emitter.analysis.length));
        let object = match (receiver, key) {
            (Receiver::Object(object), _) => object,
            (Receiver::Primitive(Kind::STRING), _) if is_length => return Plan::Length(Kind::STRING),
            (_, Some(KeyCase::Numbers(_))) => {
                return Plan::Read { from: Location::Character, hit: None, miss: Miss::Gives(Datum::Undefined) };
            }
            (Receiver::Primitive(kind), _) => {
                let prototype = self.emitter.analysis.prototype_of_primitive(kind);
                return Plan::Core(self.static_id(prototype));
            }
        };
        let Some(key) = key else { return Plan::Core(None) };
        let is_for_speed = self.inlines_fast_paths();
        if let (Question::Value, KeyCase::Numbers(indices)) = (question, key)
            && is_for_speed
            && indices.constant().is_none()
            && let Some(copy) = self.frozen_elements(object)
        {
            return Plan::Read { from: Location::Frozen(copy), hit: None, miss: Miss::Core };
        }
        let analysis = &mut self.emitter.analysis;
        let kind = analysis.objects[object].kind;
        let own = analysis.own(object, key, false);
        let hit = match (question, own.only_flags()) {
            (Question::Value | Question::OwnValue, _) => None,
            (Question::Presence, _) => Some(Datum::Bool(true)),
            (Question::OwnFlags, Some(flags)) if !flags.has(Flags::ACCESSOR) => Some(Datum::number(flags.0.into())),
            (Question::OwnFlags, _) if !own.exists() => return Plan::Constant(question.nothing()),
            (Question::OwnFlags, _) => return Plan::Core(None),
        };
        let name = match (key, kind.element()) {
            _ if is_length && kind == Kind::ARRAY => return Plan::Length(kind),
            (KeyCase::Numbers(indices), Some(element)) if !question.is_own() => {
                let miss = if analysis.is_below_length(object, indices) {
                    Miss::Never
                } else {
                    Miss::Gives(question.nothing())
                };
                return Plan::Read { from: Location::Element(element), hit, miss };
            }
            (KeyCase::Numbers(_), _) if kind == Kind::ARRAY => {
                let is_sparse = analysis.marks(object) & SPARSE != 0 && own.absent;
                let miss = if is_sparse { Miss::Core } else { self.plan_miss(question, object, key, own.absent) };
                return Plan::Read { from: Location::Item, hit, miss };
            }
            (KeyCase::Numbers(_), _) if kind == Kind::OBJECT && own.exists() && is_for_speed => {
                return Plan::Read { from: Location::Indexed, hit, miss: Miss::Core };
            }
            (KeyCase::Name(name), _) => name,
            _ => return Plan::Core(None),
        };
        if analysis.objects[object].members().is_some() {
            let is_found_there = question != Question::OwnFlags && own.exists();
            return if is_found_there { keyed_read(name, hit) } else { Plan::Core(None) };
        }
        let miss = self.plan_miss(question, object, key, own.absent);
        match (self.slot_field(object, name), miss) {
            (Some(field), _) => Plan::Read { from: Location::Slot(field), hit, miss },
            (None, Miss::Gives(answer)) if !own.exists() => Plan::Constant(answer),
            (None, _) if !own.exists() => self.plan_inherited(object, name, hit).unwrap_or(Plan::Core(None)),
            (None, _) => Plan::Core(None),
        }
    }

    /// The elements of the object, if it is an array from start-up and none is missing or can ever change.
    fn frozen_elements(&mut self, object: Obj) -> Option<EnvId> {
        let id = self.static_id(object)?;
        let Program { heap, unfinished_objects, .. } = &mut self.emitter.analysis.program;
        let Body::Array { length, .. } = heap.objects[id].body else { return None };
        *self.emitter.frozen.entry(id).or_insert_with(|| {
            let element = |index: u32| {
                let property = heap.objects[id].properties.get(&Key::Number(Float::new(index.into())))?;
                (property.flags == Flags(Flags::ENUMERABLE)).then_some(property.value)
            };
            let elements = (0..length).map(element).collect::<Option<Vec<_>>>()?;
            (length > 0 && !unfinished_objects.contains(&id)).then(|| heap.envs.push(elements))
        })
    }

    pub fn plan_owned(&self, object: Obj, key: Option<KeyCase>) -> Plan {
        let slot = if let Some(KeyCase::Name(name)) = key { self.slot_field(object, name) } else { None };
        slot.map_or(Plan::Core(None), |slot| Plan::Read { from: Location::Slot(slot), hit: None, miss: Miss::Core })
    }

    /// An unknown key can always be `__proto__`, which must not slow every use of an object as a dictionary.
    pub fn plan_helper(&mut self, object: Obj, key: Type, written: Option<Operand>) -> Plan {
        if let Some(plan) = self.plan_likely(object, key, written).filter(|_| self.inlines_fast_paths()) {
            return plan;
        }
        if self.emitter.analysis.has_collapsed {
            return Plan::Helper;
        }
        let analysis = &mut self.emitter.analysis;
        let is_named = matches!(analysis.key_cases(key)[..], [KeyCase::Name(_)]);
        if is_named && analysis.objects[object].members().is_some() {
            return Plan::OwnOrHelper;
        }
        if !key.has(ANY_NAME) || matches!(self.emitter.level, Level::O0 | Level::Os) {
            return Plan::Helper;
        }
        let has_accessor = analysis.key_cases(key).into_iter().any(|case| analysis.holds_accessor(object, case));
        let is_exotic = analysis.marks(object) & (INTERCEPTS_READS | INTERCEPTS_WRITES) != 0;
        if has_accessor || is_exotic { Plan::Helper } else { Plan::OwnOrHelper }
    }

    /// An item, an element or a slot that holds a value is the property, whatever else can happen.
    fn plan_likely(&mut self, object: Obj, key: Type, written: Option<Operand>) -> Option<Plan> {
        let (kind, has_collapsed) = (self.emitter.analysis.objects[object].kind, self.emitter.analysis.has_collapsed);
        let read = |from| Plan::Read { from, hit: None, miss: Miss::Helper };
        match (self.only_case(key)?, kind.element(), written) {
            (KeyCase::Numbers(_), Some(element), Some(value)) if value.ty.has_number() => {
                Some(Plan::ElementOrHelper(Location::Element(element)))
            }
            (KeyCase::Numbers(_), _, Some(_)) if kind == Kind::ARRAY => Some(Plan::ElementOrHelper(Location::Item)),
            (KeyCase::Numbers(_), _, None) if kind == Kind::ARRAY && has_collapsed => Some(read(Location::Item)),
            (KeyCase::Name(name), _, None) if has_collapsed => {
                Some(read(Location::Slot(self.slot_field(object, name)?)))
            }
            _ => None,
        }
    }

    /// A literal fills its slots in their order, whatever can happen to it later.
    pub fn plan_initializer(&self, object: Obj, key: Option<KeyCase>) -> Option<Plan> {
        let (analysis, layouts) = (&self.emitter.analysis, &self.emitter.layouts);
        let Some(KeyCase::Name(name)) = key else { return None };
        let site = analysis.current();
        let body = &analysis.instances[site.instance].body;
        let Step::Inst(store) = body.steps[site.position as usize] else { return None };
        let initial = &body.initial_keys[body.initializers.get(&store)?];
        let suits = |(&key, &flags): (&Key, &Option<Flags>)| match layouts.slot(object, key) {
            Some((_, slot)) => flags == Some(slot.flags),
            None => flags.is_some() && !layouts.is_needed(analysis, object, Place::Named(key)),
        };
        let to = Location::Slot(self.slot_field(object, name)?);
        let fits =
            !initial.may_come_late(name) && initial.keys.iter().zip(&initial.flags).take(initial.ordered).all(suits);
        fits.then_some(Plan::Write { to, may_miss: false })
    }

    fn plan_miss(&mut self, question: Question, object: Obj, key: KeyCase, can_miss: bool) -> Miss {
        if !can_miss {
            return Miss::Never;
        }
        if question.is_own() {
            return Miss::Gives(question.nothing());
        }
        let found = self.emitter.analysis.inherited(object, key, INTERCEPTS_READS, false).found;
        let answer = match question {
            Question::Value => found.value.with(if found.absent { UNDEFINED } else { 0 }),
            _ => Type::booleans(found.exists(), found.absent),
        };
        self.emitter.analysis.constant(answer).map_or(Miss::Core, Miss::Gives)
    }

    /// Finds a property that a fixed chain of prototypes always has in one slot.
    fn plan_inherited(&mut self, mut object: Obj, name: Key, hit: Option<Datum>) -> Option<Plan> {
        // The chain that inference sees can have a cycle; real ones are seldom this long.
        for _ in 0..16 {
            let analysis = &mut self.emitter.analysis;
            let protos = analysis.peek_place(object, Place::Proto).value;
            object = analysis.only_object(protos)?;
            let own = analysis.own(object, KeyCase::Name(name), false);
            if own.exists() {
                let from = Location::Inherited(self.static_id(object)?, self.slot_field(object, name)?);
                return Some(Plan::Read { from, hit, miss: if own.absent { Miss::Core } else { Miss::Never } });
            }
        }
        None
    }

    /// `flags` are those of a definition; without them it is an assignment.
    pub fn plan_write(
        &mut self,
        object: Obj,
        key: Option<KeyCase>,
        flags: Option<Option<Flags>>,
        is_own: bool,
    ) -> Plan {
        let is_for_speed = self.inlines_fast_paths();
        let (analysis, layouts) = (&mut self.emitter.analysis, &self.emitter.layouts);
        let kind = analysis.objects[object].kind;
        let name = match (key, kind.element()) {
            (Some(KeyCase::Numbers(indices)), Some(element)) if !is_own => {
                return Plan::Write {
                    to: Location::Element(element),
                    may_miss: !analysis.is_below_length(object, indices),
                };
            }
            (Some(KeyCase::Numbers(indices)), _)
                if kind == Kind::ARRAY && flags.is_none_or(|flags| flags == Some(Flags::PLAIN)) =>
            {
                let is_dense = analysis.is_below_length(object, indices) && analysis.marks(object) & SPARSE == 0;
                return Plan::Write { to: Location::Item, may_miss: !is_dense };
            }
            (Some(KeyCase::Numbers(_)), _)
                if kind == Kind::OBJECT
                    && is_for_speed
                    && analysis.own(object, KeyCase::Numbers(Range::any()), false).is_plain() =>
            {
                return Plan::Write { to: Location::Indexed, may_miss: true };
            }
            (Some(KeyCase::Name(name)), _) => name,
            _ => return Plan::Core(None),
        };
        if !layouts.is_needed(analysis, object, Place::Named(name)) {
            return Plan::Constant(Datum::Undefined);
        }
        if analysis.objects[object].members().is_some() {
            return if flags.is_none() {
                Plan::Write { to: Location::Keyed(name), may_miss: true }
            } else {
                Plan::Core(None)
            };
        }
        let Some((index, slot)) = layouts.slot(object, name) else { return Plan::Core(None) };
        let own = analysis.own(object, KeyCase::Name(name), false);
        let initial = &analysis.objects[object].initial;
        let keeps_order = !layouts.is_enumerated(analysis, object) || !own.absent && !initial.may_come_late(name);
        let to = Location::Slot(Field::Slot { index, key: name });
        match flags {
            Some(flags) if flags.is_none() || flags != own.only_flags() => Plan::Core(None),
            Some(_) => Plan::Write { to, may_miss: !keeps_order },
            None => Plan::Write { to, may_miss: !keeps_order || own.absent && slot.flags != Flags::PLAIN },
        }
    }

    pub fn slot_field(&self, object: Obj, key: Key) -> Option<Field> {
        self.emitter.layouts.slot(object, key).map(|(index, _)| Field::Slot { index, key })
    }

    fn static_id(&self, object: Obj) -> Option<ObjectId> {
        match self.emitter.analysis.objects[object].identity() {
            Some(Datum::Object(id)) => Some(id),
            _ => None,
        }
    }
}

pub fn keyed_read(name: Key, hit: Option<Datum>) -> Plan {
    Plan::Read { from: Location::Keyed(name), hit, miss: Miss::Core }
}
