//! The objects that exist at start-up, as abstract objects.
//!
//! Most stand for themselves alone, so that a type with one of them is a constant. The many like objects of a table or
//! tree that initialization built stand together, but for a few closures that the program picks out by name.

use super::Analysis;
use super::cells::Content;
use super::objects::{ENV, HOLEY, KeyClass, Obj, Object, Place, SPARSE, Source, TUPLE_LENGTH};
use crate::types::Type;
use jz_ir::{Body, Datum, EnvId, Flags, Heap, Key, Kind, ObjectId, OrderedMap, OrderedSet, Program, Property, Range};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

/// Up to this many like objects each stand alone.
const MAX_DISTINCT: usize = 8;
/// How many can be picked out of a group.
const MAX_PICKED: usize = 24;

pub struct Statics {
    groups: Vec<Group>,
    group_of: FxHashMap<Datum, usize>,
    /// What has been picked out of a group, with the environments and arrays that it holds.
    picked: FxHashSet<Datum>,
    is_revealing: bool,
    pub known: FxHashMap<Datum, Obj>,
}

struct Group {
    members: SmallVec<[Datum; 1]>,
    picked: usize,
}

impl Statics {
    pub fn new(program: &Program) -> Self {
        let heap = &program.heap;
        let held = program.globals.values().map(|global| global.value);
        let users = || heap.objects.iter().skip(program.runtime_objects);
        let protos = users().filter_map(|(_, object)| object.proto.map(Datum::Object));
        let distinct: FxHashSet<_> = held.chain(protos).collect();
        let mut alike = OrderedMap::<_, SmallVec<_>>::default();
        for (id, object) in users().filter(|&(id, _)| !distinct.contains(&Datum::Object(id))) {
            let code = match object.body {
                Body::Function { code, .. } => Some(code),
                _ => None,
            };
            let keys: Vec<_> = object.properties.keys().filter(|key| !matches!(key, Key::Number(_))).collect();
            alike.entry((object.site, object.kind, object.proto, code, keys)).or_default().push(Datum::Object(id));
        }
        let groups: Vec<_> = alike.into_values().filter(|group| group.len() > MAX_DISTINCT).collect();
        let numbered = groups.iter().enumerate();
        let group_of = numbered.flat_map(|(index, group)| group.iter().map(move |&member| (member, index))).collect();
        let groups = groups.into_iter().map(|members| Group { members, picked: 0 }).collect();
        Self { groups, group_of, picked: FxHashSet::default(), is_revealing: false, known: FxHashMap::default() }
    }

    /// Lets what a lone object holds stand alone too, if it is or holds a closure. Which closure a call reaches decides
    /// far more than which record a read does.
    fn pick(&mut self, heap: &Heap, holder: Datum, held: Datum) {
        let is_function =
            |value: &Datum| matches!(*value, Datum::Object(id) if heap.objects[id].kind == Kind::FUNCTION);
        let is_like_closure = |value: &Datum| is_function(value) && self.group_of.contains_key(value);
        let is_wanted = match held {
            Datum::Env(_) => self.picked.contains(&holder),
            Datum::Object(id) => match &heap.objects[id].body {
                Body::Function { .. } => true,
                Body::Array { items, .. } => self.picked.contains(&holder) && items.iter().take(2).any(is_function),
                _ => heap.objects[id].properties.values().any(|property| is_like_closure(&property.value)),
            },
            _ => false,
        };
        if !is_wanted || self.known.contains_key(&held) {
            return;
        }
        if let Some(group) = self.group_of.get(&held).map(|&group| &mut self.groups[group]) {
            if group.picked == MAX_PICKED {
                return;
            }
            group.picked += 1;
            group.members.retain(|member| *member != held);
            self.group_of.remove(&held);
        } else if !self.picked.contains(&holder) {
            return;
        }
        self.picked.insert(held);
    }
}

/// The cell that a property with this key is in.
pub fn place_of(key: Key) -> Place {
    match key {
        Key::Number(index) if !Range::integers(0.0, (TUPLE_LENGTH - 1).into()).contains(index.get()) => {
            Place::Written(KeyClass::Number)
        }
        _ => Place::Named(key),
    }
}

fn index_key(index: usize) -> Key {
    Key::Number(jz_ir::Float::new(index as f64))
}

/// The places that hold something in a start-up object or environment.
fn filled_places(heap: &Heap, cell: Datum) -> Vec<Place> {
    match cell {
        Datum::Env(env) => (0..heap.envs[env].len() as u32).map(Place::Var).collect(),
        Datum::Object(object) => {
            let object = &heap.objects[object];
            let items = match &object.body {
                Body::Array { items, .. } => items.len().min(TUPLE_LENGTH as usize),
                _ => 0,
            };
            (0..items).map(index_key).chain(object.properties.keys().copied()).map(place_of).collect()
        }
        _ => unreachable!("{cell:?} has no places"),
    }
}

impl Analysis {
    pub fn static_object(&mut self, id: ObjectId) -> Obj {
        let datum = Datum::Object(id);
        if let Some(&object) = self.objects.statics.known.get(&datum) {
            return object;
        }
        let statics = &self.objects.statics;
        let members =
            statics.group_of.get(&datum).map_or(smallvec![datum], |&group| statics.groups[group].members.clone());
        let concrete = &self.program.heap.objects[id];
        let code = match concrete.body {
            Body::Function { code, .. } => Some(code),
            _ => None,
        };
        // A built-in method has a name and a length; constructors have more.
        let is_method = code.is_some()
            && concrete.properties.len() <= 2
            && concrete.proto != Some(jz_ir::WellKnown::ObjectPrototype.id());
        let is_library = (id.as_u32() as usize) < self.program.runtime_objects && !is_method;
        self.add_static(Object { code, is_library, ..Object::new(concrete.kind, Source::Static(members)) })
    }

    pub fn static_env(&mut self, id: EnvId) -> Obj {
        let known = self.objects.statics.known.get(&Datum::Env(id)).copied();
        known.unwrap_or_else(|| self.add_static(Object::new(ENV, Source::Static(smallvec![Datum::Env(id)]))))
    }

    fn add_static(&mut self, object: Object) -> Obj {
        let id = self.objects.all.next_key();
        if let Source::Static(members) = &object.source {
            self.objects.statics.known.extend(members.iter().map(|&member| (member, id)));
        }
        self.objects.all.push(object)
    }

    /// Makes the cells of those of a start-up object's properties that `wanted` accepts.
    pub fn reveal_static_places(&mut self, object: Obj, wanted: impl Fn(&Self, Place) -> bool) {
        let Source::Static(members) = &self.objects[object].source else { return };
        let places = members.iter().flat_map(|&member| filled_places(&self.program.heap, member));
        let places: OrderedSet<_> = places.filter(|&place| wanted(self, place)).collect();
        // A key that can be any of them picks out none.
        let was_revealing = std::mem::replace(&mut self.objects.statics.is_revealing, true);
        places.into_iter().for_each(|place| _ = self.cell(object, place));
        self.objects.statics.is_revealing = was_revealing;
    }

    /// What the place holds at start-up.
    pub fn static_content(&mut self, members: &[Datum], place: Place) -> Content {
        let mut joined = Content::default();
        for &member in members {
            let (properties, content) = self.stored_at(member, place);
            joined = self.join_contents(joined, content, Self::join);
            let statics = &mut self.objects.statics;
            // A picked array is short, and a loop reaches all of it.
            if members.len() == 1
                && properties.len() == 1
                && (!statics.is_revealing
                    || statics.picked.contains(&member) && matches!(place, Place::Named(Key::Number(_))))
            {
                statics.pick(&self.program.heap, member, properties[0].value);
            }
            for property in properties {
                let content = self.property_content(property, matches!(place, Place::Named(_) | Place::Written(_)));
                joined = self.join_contents(joined, content, Self::join);
            }
        }
        joined
    }

    fn property_content(&mut self, property: Property, is_property: bool) -> Content {
        let value = self.datum_type(property.value);
        if !is_property {
            return Content { value, ..Content::default() };
        }
        if !property.flags.has(Flags::ACCESSOR) {
            return Content::data(value, property.flags);
        }
        Content::accessor(value, self.datum_type(property.setter), 1 << property.flags.0)
    }

    /// The values at a place of one object or environment, and what else is to be said of the place.
    fn stored_at(&self, cell: Datum, place: Place) -> (Vec<Property>, Content) {
        let plain = |value| Property { value, setter: Datum::Undefined, flags: Flags::PLAIN };
        let one = |value| (vec![plain(value)], Content::default());
        let heap = &self.program.heap;
        let object = match (cell, place) {
            (Datum::Object(object), _) => &heap.objects[object],
            (Datum::Env(env), Place::Var(index)) if let Some(&value) = heap.envs[env].get(index as usize) => {
                return one(value);
            }
            _ => return Default::default(),
        };
        let items = match &object.body {
            Body::Array { items, .. } => &items[..],
            _ => &[],
        };
        match (place, &object.body) {
            (Place::Named(key), _) => {
                let item = match key {
                    Key::Number(index) => items.get(index.get() as usize).filter(|&&item| item != Datum::Hole),
                    _ => None,
                };
                let found = item.map(|&item| plain(item)).or(object.properties.get(&key).copied());
                (found.into_iter().collect(), Content { absent: found.is_none(), ..Content::default() })
            }
            (Place::Written(KeyClass::Number), _) => {
                let items = items.iter().skip(TUPLE_LENGTH as usize).filter(|&&item| item != Datum::Hole);
                let others = object.properties.iter().filter(|&(&key, _)| place_of(key) == place);
                (items.map(|&item| plain(item)).chain(others.map(|(_, &other)| other)).collect(), Content::default())
            }
            (Place::Proto, _) => one(object.proto.map_or(Datum::Null, Datum::Object)),
            (Place::Marks, body) => {
                let mut marks = u16::from(object.intercepts);
                if let Body::Array { length, .. } = *body {
                    let has_others = object.properties.keys().any(|key| matches!(key, Key::Number(_)));
                    marks |= if has_others || length as usize > items.len() { SPARSE | HOLEY } else { 0 };
                    marks |= if items.contains(&Datum::Hole) { HOLEY } else { 0 };
                }
                (Vec::new(), Content { flags: marks, ..Content::default() })
            }
            (Place::Length, &(Body::Array { length, .. } | Body::Buffer { length, .. })) => {
                one(Datum::number(length.into()))
            }
            (Place::Length, &Body::View { length, .. }) => {
                let value = Type::numbers(length.map_or(Range::size(), |length| Range::of(length.into())));
                (Vec::new(), Content { value, ..Content::default() })
            }
            (Place::Inner, &Body::Function { env, .. }) => one(env),
            (Place::Inner, &Body::View { buffer, .. }) => one(Datum::Object(buffer)),
            _ => Default::default(),
        }
    }

    /// Whether some buffer's length can differ from what it was made with.
    pub fn buffers_resize(&mut self) -> bool {
        !self.peek(self.resizing).value.is_empty()
    }

    /// Initialization may already have resized one, or made a view that follows its buffer's length.
    pub fn note_resized_statics(&mut self) {
        let heap = &self.program.heap;
        let is_resized = |object: &jz_ir::Object| match object.body {
            Body::View { buffer, offset, length } => {
                let Body::Buffer { length: available, .. } = heap.objects[buffer].body else { return true };
                let end = |length: u32| u64::from(offset) + (u64::from(length) << object.kind.view_shift());
                length.is_none_or(|length| end(length) > available.into())
            }
            _ => false,
        };
        if heap.objects.values().filter(|object| object.kind >= Kind::FIRST_VIEW).any(is_resized) {
            self.allow_resizing();
        }
    }

    pub fn allow_resizing(&mut self) {
        self.write(self.resizing, Type::of(crate::types::UNDEFINED));
    }
}
