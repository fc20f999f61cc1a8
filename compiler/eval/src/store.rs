//! The program's state while it runs: the heap and globals, what is left of the budget, and the undo log.
//!
//! Every change to a global, or to a cell older than the current step, is logged before it is made.

use crate::Budget;
use crate::pending::PendingValues;
use cranelift_entity::SecondaryMap;
use jz_ir::{Body, Datum, EnvId, FuncId, GlobalId, Heap, Key, ObjectId, Program, Property, StrId, StringsMark};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Why an operation has no result.
pub enum Failure {
    /// Names the helper that holds the error which an engine throws for it.
    Exhausted(&'static str),
    Host,
    Fault(Box<str>),
}

pub const OUT_OF_MEMORY: Failure = Failure::Exhausted("outOfMemoryError");

pub type Outcome<T = ()> = Result<T, Failure>;

#[cold]
pub fn fault<T>(message: impl Into<Box<str>>) -> Outcome<T> {
    Err(Failure::Fault(message.into()))
}

/// What a change overwrote.
pub enum Undo {
    Global(GlobalId, Datum),
    Variable(EnvId, u32, Datum),
    Header {
        object: ObjectId,
        proto: Option<ObjectId>,
        intercepts: u8,
    },
    Added(ObjectId),
    Replaced(ObjectId, usize, Property),
    Removed(ObjectId, usize, Box<(Key, Property)>),
    Item(ObjectId, usize, Datum),
    /// The items that shrinking drops are logged before it.
    ArraySize {
        array: ObjectId,
        count: usize,
        length: u32,
    },
    Bytes(ObjectId, usize, SmallVec<[u8; 16]>),
    BufferLength(ObjectId, u32),
}

/// How many cells of each sort a heap had at some moment.
#[derive(Clone, Copy)]
pub struct Mark {
    pub strings: StringsMark,
    pub objects: usize,
    pub envs: usize,
    pub symbols: usize,
    pub bigints: usize,
}

impl Mark {
    fn of(heap: &Heap) -> Self {
        let Heap { strings, objects, envs, symbols, bigints } = heap;
        Self {
            strings: strings.mark(),
            objects: objects.len(),
            envs: envs.len(),
            symbols: symbols.len(),
            bigints: bigints.len(),
        }
    }
}

pub struct Store<'p> {
    pub program: &'p mut Program,
    /// The cells that code can name as constants, which keep their identifiers.
    pub initial: Mark,
    /// The heap at the start of the step, if the step can be undone.
    step: Option<Mark>,
    log: Vec<Undo>,
    pub steps: i64,
    /// The most that the heap may weigh, and an upper bound on what it does.
    pub max_weight: u64,
    pub weight: u64,
    pub buffer_bytes: u64,
    /// For each buffer, an upper bound on how many of its bytes are not zero.
    pub written: SecondaryMap<ObjectId, u32>,
    /// The interned twins of the strings that have served as keys.
    pub interned: SecondaryMap<StrId, Option<StrId>>,
    /// The hash of a string, and whether it is wide.
    pub summaries: FxHashMap<StrId, (u32, bool)>,
    pub length_key: Key,
    pub pending: PendingValues,
    pub max_pending: usize,
    /// How many of them there were at the start of the step.
    settled_pending: usize,
    /// The copies of the arrays that pending values index, by their items.
    pub tables: FxHashMap<Vec<Datum>, Datum>,
}

impl<'p> Store<'p> {
    pub fn new(program: &'p mut Program, budget: Budget) -> Self {
        let length_key = Key::String(program.heap.strings.intern("length"));
        let mut store = Self {
            initial: Mark::of(&program.heap),
            program,
            step: None,
            log: Vec::new(),
            steps: budget.steps as i64,
            max_weight: 0,
            weight: 0,
            buffer_bytes: budget.buffer_bytes,
            written: SecondaryMap::new(),
            interned: SecondaryMap::new(),
            summaries: FxHashMap::default(),
            length_key,
            pending: PendingValues::default(),
            max_pending: budget.pending,
            settled_pending: 0,
            tables: FxHashMap::default(),
        };
        store.weight = store.initial_cells_weight();
        store.max_weight = store.weight + budget.data_bytes;
        store
    }

    pub fn begin_step(&mut self, step: FuncId) {
        self.step = Some(Mark::of(&self.program.heap));
        self.log.clear();
        self.settled_pending = self.pending.len();
        // What a literal spells out is smaller as data than as the code that builds it.
        let size = if self.steps > 0 { self.program.functions[step].values.len() } else { 0 };
        self.steps += 4 * size as i64;
        self.max_weight += 8 * size as u64;
    }

    /// Counts work that one instruction does in bulk.
    pub fn charge(&mut self, steps: usize) {
        self.steps -= steps as i64;
    }

    /// Counts an allocation before it is made, and refuses one that the budget cannot pay for.
    pub fn grow(&mut self, bytes: u64) -> Outcome {
        self.weight += bytes;
        let cost = (bytes / 8) as i64;
        if bytes > 1 << 28 || (bytes > 1 << 16 && cost > self.steps) {
            return Err(OUT_OF_MEMORY);
        }
        self.steps -= cost;
        Ok(())
    }

    /// Whether changes to the object have to be logged.
    pub fn is_old(&self, object: ObjectId) -> bool {
        self.step.is_some_and(|step| (object.as_u32() as usize) < step.objects)
    }

    pub fn log(&mut self, object: ObjectId, undo: Undo) {
        if self.is_old(object) {
            self.log.push(undo);
        }
    }

    pub fn set_global(&mut self, global: GlobalId, value: Datum) {
        let old = std::mem::replace(&mut self.program.globals[global].value, value);
        if self.step.is_some() {
            self.log.push(Undo::Global(global, old));
        }
    }

    pub fn set_variable(&mut self, env: EnvId, index: u32, value: Datum) {
        let old = std::mem::replace(&mut self.program.heap.envs[env][index as usize], value);
        if self.step.is_some_and(|step| (env.as_u32() as usize) < step.envs) {
            self.log.push(Undo::Variable(env, index, old));
        }
    }

    /// Undoes the current step. The cells that it made become garbage.
    pub fn roll_back(&mut self) {
        self.pending.truncate(self.settled_pending);
        let Program { heap, globals, .. } = &mut *self.program;
        while let Some(undo) = self.log.pop() {
            match undo {
                Undo::Global(global, old) => globals[global].value = old,
                Undo::Variable(env, index, old) => heap.envs[env][index as usize] = old,
                Undo::Header { object, proto, intercepts } => {
                    heap.objects[object].proto = proto;
                    heap.objects[object].intercepts = intercepts;
                }
                Undo::Added(object) => drop(heap.objects[object].properties.pop()),
                Undo::Replaced(object, index, old) => heap.objects[object].properties[index] = old,
                Undo::Removed(object, index, old) => {
                    heap.objects[object].properties.shift_insert(index, old.0, old.1);
                }
                Undo::Item(array, index, old) => items_of(&mut heap.objects[array].body).0[index] = old,
                Undo::ArraySize { array, count, length } => {
                    let (items, current) = items_of(&mut heap.objects[array].body);
                    items.resize(count, Datum::Hole);
                    *current = length;
                }
                Undo::Bytes(buffer, start, old) => {
                    bytes_of(&mut heap.objects[buffer].body).0[start..start + old.len()].copy_from_slice(&old);
                }
                Undo::BufferLength(buffer, old) => *bytes_of(&mut heap.objects[buffer].body).1 = old,
            }
        }
    }
}

/// The items and length of what is known to be an array.
pub fn items_of(body: &mut Body) -> (&mut Vec<Datum>, &mut u32) {
    let Body::Array { items, length } = body else { unreachable!("not an array") };
    (items, length)
}

/// The bytes and length of what is known to be a buffer.
pub fn bytes_of(body: &mut Body) -> (&mut [u8], &mut u32) {
    let Body::Buffer { bytes, length } = body else { unreachable!("not a buffer") };
    (bytes, length)
}
