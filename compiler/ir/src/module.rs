//! A program after specialization: typed functions over an abstract heap.

use crate::{Body, Const, Datum, Flags, FuncId, GlobalId, Key, Kind, ObjectId, Op, OrderedSet, Program, stored_entity};
use cranelift_entity::{PrimaryMap, SecondaryMap};

stored_entity!(LayoutId, "layout");

/// Parts the module from the name in an [`Op::CallHost`] that is not from the module `jz`.
pub const IMPORT_SEPARATOR: char = '\0';

/// What the objects from one allocation site have in common. An object keeps its layout for life.
///
/// A property is in its slot, if the layout has one for its key, and otherwise in the object's table. While there is
/// no table, the slots that do not hold the hole are the properties, in the layout's order and with its flags.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub kind: Kind,
    /// An ephemeron's first two are `$key` and `$value`.
    pub slots: Vec<Slot>,
    /// For functions that are called indirectly: the code, with the signature [`INDIRECT_PARAMS`](crate::INDIRECT_PARAMS).
    pub entry: Option<FuncId>,
    pub is_constructor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub key: Key,
    pub flags: Flags,
}

pub struct Module {
    /// Typed functions are added to its table, and its globals have their types. What the code cannot read has been
    /// cleared from its heap, so all that constants and globals reach there is needed.
    pub program: Program,
    /// The first is no object's.
    pub layouts: PrimaryMap<LayoutId, Layout>,
    /// The layouts of the objects that exist at start-up.
    pub layout_of: SecondaryMap<ObjectId, Option<LayoutId>>,
    pub exports: Vec<Export>,
    /// The rest of module initialization. It takes and returns nothing.
    pub start: Option<FuncId>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub name: String,
    pub function: FuncId,
    /// Export it only if an exception can leave the module.
    pub only_if_throwing: bool,
}

/// What some functions can reach. Each set is in order of discovery.
#[derive(Default)]
pub struct Reachable {
    pub functions: OrderedSet<FuncId>,
    pub globals: OrderedSet<GlobalId>,
    pub layouts: OrderedSet<LayoutId>,
    /// Strings, symbols, BigInts, objects and environments.
    pub cells: OrderedSet<Datum>,
    /// How much of `functions` and of `cells` has been scanned.
    scanned: (usize, usize),
}

impl Reachable {
    /// Adds `roots` and all that they reach.
    pub fn extend(&mut self, module: &Module, roots: impl IntoIterator<Item = FuncId>) {
        self.functions.extend(roots);
        loop {
            if let Some(&function) = self.functions.get_index(self.scanned.0) {
                self.scanned.0 += 1;
                self.scan_function(module, function);
            } else if let Some(&cell) = self.cells.get_index(self.scanned.1) {
                self.scanned.1 += 1;
                self.scan_cell(module, cell);
            } else {
                return;
            }
        }
    }

    fn scan_function(&mut self, module: &Module, function: FuncId) {
        for (_, inst) in module.program.functions[function].insts() {
            match inst.op {
                Op::Call(callee) => drop(self.functions.insert(callee)),
                Op::Const(Const::Datum(datum)) => self.add_datum(datum),
                Op::New(layout) | Op::LayoutIndex(layout) => self.add_layout(module, layout),
                Op::LoadGlobal(global) if self.globals.insert(global) => {
                    self.add_datum(module.program.globals[global].value);
                }
                _ => {}
            }
        }
    }

    fn scan_cell(&mut self, module: &Module, cell: Datum) {
        let heap = &module.program.heap;
        match cell {
            Datum::Symbol(symbol) => self.add_datum(heap.symbols[symbol].description),
            Datum::Env(env) => heap.envs[env].iter().for_each(|&variable| self.add_datum(variable)),
            Datum::Object(id) => {
                let object = &heap.objects[id];
                self.add_layout(module, module.layout_of[id].expect("every reachable object has a layout"));
                self.add_datum(object.proto.map_or(Datum::Null, Datum::Object));
                for (&key, property) in &object.properties {
                    self.add_key(key);
                    self.add_datum(property.value);
                    self.add_datum(property.setter);
                }
                match &object.body {
                    Body::Function { env, .. } => self.add_datum(*env),
                    Body::Array { items, .. } => items.iter().for_each(|&item| self.add_datum(item)),
                    Body::View { buffer, .. } => self.add_datum(Datum::Object(*buffer)),
                    Body::Ordinary | Body::Buffer { .. } => {}
                }
            }
            _ => {}
        }
    }

    fn add_layout(&mut self, module: &Module, layout: LayoutId) {
        if self.layouts.insert(layout) {
            self.functions.extend(module.layouts[layout].entry);
            module.layouts[layout].slots.iter().for_each(|slot| self.add_key(slot.key));
        }
    }

    fn add_key(&mut self, key: Key) {
        match key {
            Key::String(string) => self.add_datum(Datum::String(string)),
            Key::Symbol(symbol) => self.add_datum(Datum::Symbol(symbol)),
            Key::Number(_) | Key::Internal(_) => {}
        }
    }

    fn add_datum(&mut self, datum: Datum) {
        if !matches!(datum, Datum::Undefined | Datum::Null | Datum::Hole | Datum::Bool(_) | Datum::Number(_)) {
            self.cells.insert(datum);
        }
    }
}
