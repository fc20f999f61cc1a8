//! Abstract interpretation of the whole program.
//!
//! - Types only grow, and cover every execution. Running out of a budget merges things, which only costs speed.
//! - Values are flow-sensitive and kept per [`Instance`]; the heap is flow-insensitive and kept in [`Cell`]s.
//! - An instruction is evaluated again when an operand or a cell that it read changes, and code after an instruction
//!   whose type is still empty is not reached yet.
//! - What an instruction does is decided by a *plan*, a function of the current state. Emission asks for the same
//!   plans at the fixpoint, so the two cannot disagree.

mod assumptions;
pub mod calls;
pub mod cells;
mod classes;
mod completed;
mod instances;
pub mod intrinsics;
mod lattice;
#[cfg(test)]
mod laws;
pub mod narrow;
pub mod objects;
pub mod operators;
pub mod own;
mod own_reads;
mod pools;
mod predictions;
pub mod properties;
mod solver;
pub mod statics;
pub mod vocabulary;

pub use instances::{Instance, InstanceId, Role};

use crate::prepare::{Body, Position};
use crate::sets::{SetId, Sets};
use crate::types::{ANY_STRING, ODDBALL, Type};
use cells::{Cell, CellId};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use jz_ir::{FuncId, GlobalId, Key, Program, StrId};
use objects::{Obj, Objects};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// An instruction in an instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub instance: InstanceId,
    pub position: Position,
}

pub struct Roots {
    /// One for each of the program's entries.
    pub entries: Vec<InstanceId>,
    /// One for each step of initialization that is left for start-up.
    pub init: Vec<InstanceId>,
}

/// The errors that core throws. Making one would take the memory or stack that just ran out.
pub const PREALLOCATED_ERRORS: [&str; 3] = ["outOfMemoryError", "stackOverflowError", "stringTooLongError"];

pub struct Analysis {
    pub program: Program,
    pub sets: Sets,
    pub cells: PrimaryMap<CellId, Cell>,
    pub objects: Objects,
    pub instances: PrimaryMap<InstanceId, Instance>,
    pub globals: SecondaryMap<GlobalId, Option<CellId>>,
    /// Every value that is thrown anywhere.
    thrown: CellId,
    /// Undefined once a buffer can change its length, and empty until then.
    resizing: CellId,
    bodies: FxHashMap<FuncId, Rc<Body>>,
    clones: instances::Clones,
    pooled_calls: calls::PooledCalls,
    /// The instruction being evaluated, which comes to depend on each cell that it reads.
    pub site: Option<Site>,
    is_solved: bool,
    /// The cells that it has already.
    dependencies: cells::Dependencies,
    /// Lookups from sets of prototypes, which are shared by the receivers of one evaluation.
    lookups: FxHashMap<(SetId, own::KeyCase, u16, bool), properties::Lookup>,
    queue: VecDeque<InstanceId>,
    /// Object sets as [`Self::join_objects`] last left them.
    settled_sets: FxHashMap<SetId, SetId>,
    newly_pooled: VecDeque<Obj>,
    /// See [`Self::saturate`].
    saturated: Type,
    /// Whether some value can be nearly anything.
    pub has_collapsed: bool,
    predictions: predictions::Predictions,
    vocabulary: vocabulary::Vocabulary,
    /// How many instructions have been evaluated.
    steps: usize,
    /// Kept only to explain the result.
    pub history: Option<crate::explain::History>,
    pub length: Key,
    /// The keys that undefined, null, false and true convert to, in the order of their bits.
    oddball_names: [StrId; 4],
    empty_string: StrId,
}

impl Analysis {
    pub fn new(mut program: Program) -> Self {
        let mut intern = |text| program.heap.strings.intern(text);
        let (length, empty_string) = (Key::String(intern("length")), intern(""));
        let oddball_names = ["undefined", "null", "false", "true"].map(intern);
        let mut cells = PrimaryMap::new();
        let mut analysis = Self {
            objects: Objects::new(&program),
            vocabulary: vocabulary::Vocabulary::new(&program),
            predictions: predictions::Predictions::new(cells.push(Cell::default())),
            has_collapsed: false,
            program,
            sets: Sets::default(),
            thrown: cells.push(Cell::default()),
            resizing: cells.push(Cell::default()),
            cells,
            instances: PrimaryMap::new(),
            globals: SecondaryMap::new(),
            bodies: FxHashMap::default(),
            clones: Default::default(),
            pooled_calls: Default::default(),
            site: None,
            is_solved: false,
            dependencies: Default::default(),
            lookups: FxHashMap::default(),
            queue: VecDeque::new(),
            settled_sets: FxHashMap::default(),
            length,
            oddball_names,
            empty_string,
            newly_pooled: VecDeque::new(),
            steps: 0,
            history: None,
            saturated: Type::numbers(jz_ir::Range::any()).with(ODDBALL | ANY_STRING),
        };
        for name in PREALLOCATED_ERRORS {
            let error = analysis.helper(name);
            let error = analysis.object_type(error);
            analysis.write(analysis.thrown, error);
        }
        analysis
    }

    pub fn helper_value(&self, name: &str) -> jz_ir::Datum {
        self.program.globals[self.program.helper(name)].value
    }

    /// The object that the runtime exports to the compiler under this name.
    pub fn helper(&mut self, name: &str) -> Obj {
        match self.helper_value(name) {
            jz_ir::Datum::Object(object) => self.static_object(object),
            other => panic!("the helper `{name}` is {other:?}"),
        }
    }

    /// The instances that no recorded call leads to.
    pub fn root_instances(&mut self, roots: &Roots) -> Vec<InstanceId> {
        [&roots.entries[..], &roots.init, &self.pooled_instances(None)].concat()
    }

    fn body(&mut self, function: FuncId) -> Rc<Body> {
        let program = &self.program;
        self.bodies.entry(function).or_insert_with(|| Body::of(function, program)).clone()
    }
}
