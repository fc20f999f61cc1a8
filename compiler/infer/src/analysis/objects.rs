//! Abstract objects and their cells.
//!
//! A write by an unknown key goes to a `Written` cell, which flows into every named cell of that class of key; a read
//! by one looks at an `All` cell, into which every named cell flows. Cells are made on demand, so an unread method of a
//! prototype costs nothing.

use super::cells::{Cell, CellId, Content};
use super::instances::{Context, InstanceId};
use super::{Analysis, statics};
use crate::prepare::InitialKeys;
use crate::types::*;
use cranelift_entity::PrimaryMap;
use jz_ir::{Datum, FuncId, Key, Kind, OrderedMap, OrderedSet, Program, Range, Value, entity};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

entity!(Obj, "obj");

/// How many items an array can have in its dense part. Core refuses to grow one further.
pub const MAX_DENSE_LENGTH: f64 = jz_ir::MAX_DENSE_LENGTH as f64;
/// Indices below this have a cell each, which keeps apart the parts of a tuple and the arguments in a rest array.
pub const TUPLE_LENGTH: u32 = 8;

/// Environments share the machinery of objects, under a kind that no value has.
pub const ENV: Kind = Kind(7);

// Marks: facts about an object, kept in the flags of its `Place::Marks`. The first two are `Object::intercepts`.
pub const INTERCEPTS_READS: u16 = jz_ir::INTERCEPT_READS as u16;
pub const INTERCEPTS_WRITES: u16 = jz_ir::INTERCEPT_WRITES as u16;
/// An array that can lack an index below its length.
pub const HOLEY: u16 = 4;
/// An array that can have elements outside its dense part.
pub const SPARSE: u16 = 8;
/// An array that is made with a length or pushed to. It only guides predictions.
pub const SIZED: u16 = 16;
/// An object that a property can be deleted from.
pub const SHRINKS: u16 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyClass {
    Number,
    String,
    /// The strings that are not in the vocabulary.
    Foreign,
    /// Symbols made at run time.
    Symbol,
}

impl KeyClass {
    pub const ALL: [Self; 4] = [Self::Number, Self::String, Self::Foreign, Self::Symbol];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Named(Key),
    /// What is written by unknown keys.
    Written(KeyClass),
    /// What reading an unknown key finds.
    All(KeyClass),
    /// The keys that exist.
    Keys,
    Proto,
    Marks,
    /// Of an array, a buffer or a view.
    Length,
    /// A function's environment, or a view's buffer.
    Inner,
    Var(u32),
}

/// What tells apart the objects that are made at run time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Allocation {
    Inst {
        function: FuncId,
        inst: Value,
        context: Context,
        kind: Kind,
        proto: Option<Obj>,
    },
    /// The user's object literals with the same keys, by the first that has them. They are likely to meet.
    Literal(usize),
    Rest(InstanceId),
    /// The callee of an entry or of a step of initialization.
    Root(FuncId),
}

pub enum Source {
    Static(SmallVec<[Datum; 1]>),
    Runtime,
    /// See [`super::completed`].
    Completed {
        base: Obj,
        keys: Vec<Key>,
    },
    Pool {
        members: Vec<Obj>,
    },
    /// Collects what is written through a pool. No value is this.
    PoolWrites,
}

pub struct Object {
    pub kind: Kind,
    pub source: Source,
    pub code: Option<FuncId>,
    pub cells: OrderedMap<Place, CellId>,
    /// The properties that it has from the moment it can be seen.
    pub initial: InitialKeys,
    /// The names that it is likely to be given.
    pub assigned: OrderedSet<Key>,
    /// The pool that it belongs to.
    pub pool: Option<Obj>,
    /// The [`Source::PoolWrites`] that reaches it.
    pub writes: Option<Obj>,
    /// A built-in prototype, constructor or namespace. Writes to a pool of the user's objects must not reach these.
    pub is_library: bool,
}

impl Object {
    pub fn new(kind: Kind, source: Source) -> Self {
        let (cells, initial, assigned) = Default::default();
        Self { kind, source, code: None, cells, initial, assigned, pool: None, writes: None, is_library: false }
    }

    pub fn family(&self) -> Family {
        (self.kind, self.is_library)
    }

    /// The one value that it stands for.
    pub fn identity(&self) -> Option<Datum> {
        match &self.source {
            Source::Static(members) if members.len() == 1 => Some(members[0]),
            _ => None,
        }
    }

    pub fn completed_keys(&self) -> &[Key] {
        match &self.source {
            Source::Completed { keys, .. } => keys,
            _ => &[],
        }
    }

    pub fn members(&self) -> Option<&[Obj]> {
        match &self.source {
            Source::Pool { members } => Some(members),
            _ => None,
        }
    }
}

/// The objects that can share a pool: their kind, and whether they are the library's.
pub type Family = (Kind, bool);

pub struct Objects {
    pub all: PrimaryMap<Obj, Object>,
    pub statics: statics::Statics,
    pub allocations: OrderedMap<Allocation, Obj>,
    pub pools: FxHashMap<Family, Obj>,
    pub literals: OrderedSet<Vec<Key>>,
    pub completed: FxHashMap<(Obj, Vec<Key>), Obj>,
}

impl Objects {
    pub fn new(program: &Program) -> Self {
        let (all, allocations, pools, literals, completed) = Default::default();
        Self { all, statics: statics::Statics::new(program), allocations, pools, literals, completed }
    }

    /// The object that has the cells and the layout.
    pub fn base(&self, object: Obj) -> Obj {
        match self.all[object].source {
            Source::Completed { base, .. } => base,
            _ => object,
        }
    }

    pub fn allocated(&self, allocation: Allocation) -> Option<Obj> {
        self.allocations.get(&allocation).copied()
    }
}

impl std::ops::Index<Obj> for Objects {
    type Output = Object;

    fn index(&self, object: Obj) -> &Object {
        &self.all[object]
    }
}

impl Analysis {
    pub fn allocate(&mut self, allocation: Allocation, make: impl FnOnce() -> Object) -> Obj {
        *self.objects.allocations.entry(allocation).or_insert_with(|| self.objects.all.push(make()))
    }

    pub fn read_place(&mut self, object: Obj, place: Place) -> Content {
        let cell = self.cell(object, place);
        self.read(cell)
    }

    pub fn peek_place(&mut self, object: Obj, place: Place) -> Content {
        let cell = self.cell(object, place);
        self.peek(cell)
    }

    /// The join of one place over all objects of a type.
    pub fn read_all(&mut self, objects: Type, place: Place) -> Type {
        self.objects_of(objects).fold(Type::default(), |joined, object| {
            let value = self.read_place(object, place).value;
            self.join(joined, value)
        })
    }

    /// The cell that takes writes to the place.
    pub fn sink(&mut self, object: Obj, place: Place) -> CellId {
        let data = &self.objects[object];
        self.cell(data.writes.filter(|_| data.members().is_some()).unwrap_or(object), place)
    }

    pub fn store(&mut self, object: Obj, place: Place, content: Content) {
        let cell = self.sink(object, place);
        self.raise(cell, content);
    }

    pub fn store_value(&mut self, object: Obj, place: Place, value: Type) {
        self.store(object, place, Content { value, ..Content::default() });
    }

    pub fn marks(&mut self, object: Obj) -> u16 {
        self.peek_place(object, Place::Marks).flags
    }

    pub fn mark(&mut self, object: Obj, marks: u16) {
        self.store(object, Place::Marks, Content { flags: marks, ..Content::default() });
    }

    pub fn cell(&mut self, object: Obj, place: Place) -> CellId {
        let object = self.objects.base(object);
        if let Some(&cell) = self.objects[object].cells.get(&place) {
            return cell;
        }
        let cell = self.cells.push(Cell { place: Some((object, place)), ..Cell::default() });
        self.objects.all[object].cells.insert(place, cell);
        let initial = match (&self.objects[object].source, place) {
            (Source::Static(members), _) => self.static_content(&members.clone(), place),
            (Source::Runtime | Source::Pool { .. }, Place::Named(key)) => {
                Content { absent: !self.objects[object].initial.keys.contains(&key), ..Content::default() }
            }
            _ => Content::default(),
        };
        self.raise(cell, initial);
        match place {
            Place::All(class) => self.gather_class(object, class, cell),
            Place::Keys => self.gather_keys(object),
            _ => {}
        }
        for &class in self.classes_of(place) {
            let written = self.cell(object, Place::Written(class));
            self.link(written, cell);
            if let Some(&all) = self.objects[object].cells.get(&Place::All(class)) {
                self.link(cell, all);
            }
        }
        self.link_to_pool(object, place, cell);
        cell
    }

    fn gather_class(&mut self, object: Obj, class: KeyClass, all: CellId) {
        let overlapping = match class {
            KeyClass::String | KeyClass::Foreign => &[KeyClass::String, KeyClass::Foreign],
            _ => &[class][..],
        };
        let mut cells: Vec<_> = overlapping.iter().map(|&class| self.cell(object, Place::Written(class))).collect();
        let named = self.objects[object].cells.iter().filter(|&(&place, _)| self.classes_of(place).contains(&class));
        cells.extend(named.map(|(_, &cell)| cell));
        cells.into_iter().for_each(|cell| self.link(cell, all));
        self.reveal_static_places(object, |this, place| this.classes_of(place).contains(&class));
    }

    /// The classes of unknown key that can be this one.
    fn classes_of(&self, place: Place) -> &'static [KeyClass] {
        match place {
            Place::Named(Key::Number(_)) => &[KeyClass::Number],
            Place::Named(Key::String(name)) if self.vocabulary.has(name) => &[KeyClass::String],
            Place::Named(Key::String(_)) => &[KeyClass::String, KeyClass::Foreign],
            _ => &[],
        }
    }

    fn gather_keys(&mut self, object: Obj) {
        KeyClass::ALL.into_iter().for_each(|class| _ = self.cell(object, Place::Written(class)));
        self.reveal_static_places(object, |_, place| !matches!(place, Place::Named(Key::Internal(_))));
        for (place, cell) in self.objects[object].cells.clone() {
            if self.cells[cell].content.exists() {
                self.list_key(object, place);
            }
        }
    }

    /// Notes that a property has come to exist, if anything lists the object's keys.
    pub fn list_key(&mut self, object: Obj, place: Place) {
        let Some(&keys) = self.objects[object].cells.get(&Place::Keys) else { return };
        let key = match place {
            Place::Named(Key::Number(_)) | Place::Written(KeyClass::Number) => Type::numbers(Range::any()),
            Place::Named(key) => self.key_type(key),
            Place::Written(KeyClass::String) => Type::of(ANY_NAME | FRAGMENT | INHERITED),
            Place::Written(KeyClass::Foreign) => Type::of(ANY_NAME | FRAGMENT),
            Place::Written(KeyClass::Symbol) => Type::of(FRESH_SYMBOL),
            _ => return,
        };
        self.write(keys, key);
    }

    pub fn link_to_pool(&mut self, object: Obj, place: Place, cell: CellId) {
        if let Some(writes) = self.objects[object].writes {
            let written = self.cell(writes, place);
            self.link(written, cell);
        }
        if let Some(pool) = self.objects[object].pool.filter(|_| !matches!(place, Place::All(_) | Place::Keys)) {
            let pooled = self.cell(pool, place);
            self.link(cell, pooled);
        }
    }
}
