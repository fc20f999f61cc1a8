//! What the encoded module needs. Unlike [`jz_ir::Reachable`], this follows the calls that lowering adds, and leaves
//! out the parts of cells that no shipped instruction can read.

use super::{helper, is_compact};
use jz_ir::{
    Body, Const, Datum, Field, FuncId, Function, GlobalId, Inst, Key, LayoutId, Link, Module, ObjectId, Op, OrderedSet,
    Pos, Raw, Settings, StrId, Value,
};

/// What code may do, as far as that decides how much of the heap ships.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Features {
    pub reads_protos: bool,
    /// Core looks up or lists properties.
    pub reads_keys: bool,
    pub calls_indirectly: bool,
    /// A function checks the depth of its recursion.
    pub overflow: bool,
}

impl Features {
    pub const ASSUMED: Self = Self { reads_protos: true, reads_keys: true, calls_indirectly: true, overflow: false };
}

pub type Cause = Option<(FuncId, Pos)>;

/// Each set is in order of discovery.
#[derive(Default)]
pub struct Reach {
    pub functions: OrderedSet<FuncId>,
    /// Those that a call or the function table names.
    pub called: OrderedSet<FuncId>,
    /// The function table.
    pub entries: OrderedSet<FuncId>,
    pub imports: OrderedSet<(StrId, usize)>,
    pub loaded: OrderedSet<GlobalId>,
    pub stored: OrderedSet<GlobalId>,
    pub layouts: OrderedSet<LayoutId>,
    /// The layouts that core may make objects with.
    pub indexed_layouts: OrderedSet<LayoutId>,
    pub keyed: OrderedSet<Key>,
    pub cells: OrderedSet<Datum>,
    /// The buffers whose bytes ship, even if their cells do not.
    pub buffers: OrderedSet<ObjectId>,
    pub links: OrderedSet<Link>,
    pub reads_kinds: bool,
    pub reads_indexed: bool,
    /// For each function and each cell, the function that first led to it, and the place there.
    pub causes: Vec<Cause>,
    cell_causes: Vec<Cause>,
    cause: Cause,
    /// The features that this was computed for, and those that its code has.
    pub assumed: Features,
    pub found: Features,
}

impl Reach {
    pub fn new(module: &Module, settings: &Settings, roots: &[FuncId], assumed: Features) -> Self {
        let found = Features { overflow: assumed.overflow, ..Features::default() };
        let mut reach = Self { functions: roots.iter().copied().collect(), assumed, found, ..Self::default() };
        reach.causes.resize(reach.functions.len(), None);
        if assumed.overflow {
            reach.load(module, module.program.core_globals["stackOverflowError"]);
            reach.stored.insert(module.program.core_globals["exception"]);
        }
        if let Some(hooks) = module.program.trace.as_ref().and_then(|trace| trace.hooks) {
            [hooks.on_throw, hooks.on_frame].into_iter().for_each(|hook| reach.call(hook));
        }
        let (mut functions, mut cells) = (0, 0);
        loop {
            if let Some(&id) = reach.functions.get_index(functions) {
                functions += 1;
                reach.scan_function(module, settings, id);
            } else if let Some(&cell) = reach.cells.get_index(cells) {
                reach.cause = reach.cell_causes[cells];
                cells += 1;
                reach.scan_cell(module, cell);
            } else {
                return reach;
            }
        }
    }

    /// How many of the instruction's first operands lowering ignores if they are constant cells.
    pub fn ignored_operands(&self, op: Op) -> usize {
        usize::from(match op {
            Op::New(_) => !self.assumed.reads_protos,
            Op::Load(Field::Data) | Op::LoadElement(_) | Op::StoreElement(_) | Op::Raw(Raw::Keep) => true,
            Op::Vector(vector) => crate::vector::index_shift(vector).is_some(),
            _ => false,
        })
    }

    fn scan_function(&mut self, module: &Module, settings: &Settings, id: FuncId) {
        let function = &module.program.functions[id];
        for block in function.blocks.values() {
            let compact = is_compact(settings, function, block.heat);
            let insts = block.insts.iter().map(|&inst| &function.values[inst]);
            for inst in insts {
                self.cause = Some((id, inst.pos));
                self.scan_inst(module, function, inst);
                helper(&module.program, inst.op, inst.args.len(), compact).into_iter().for_each(|id| self.call(id));
                inst.args[self.ignored_operands(inst.op)..].iter().for_each(|&arg| self.add_operand(function, arg));
            }
            block.terminator.uses().for_each(|value| self.add_operand(function, value));
        }
    }

    fn add_operand(&mut self, function: &Function, value: Value) {
        if let Some(Const::Datum(datum)) = function.constant(value) {
            self.add(datum);
        }
    }

    /// Only the functions that make buffers and views know how to do without.
    pub fn needs_headers(&self, module: &Module) -> bool {
        let makers = ["newObject", "createBuffer", "createView"].map(|name| module.program.core_functions.get(name));
        let reads = |id: &FuncId| {
            module.program.functions[*id].insts().any(|(_, inst)| match inst.op {
                Op::Load(Field::Kind | Field::Layout | Field::Proto | Field::Table | Field::Capacity) => true,
                Op::Raw(Raw::Load(..)) => !makers.contains(&Some(id)),
                _ => false,
            })
        };
        !self.keyed.is_empty()
            || self.indexed_layouts.iter().any(|&layout| !module.layouts[layout].slots.is_empty())
            || self.functions.iter().any(reads)
    }

    fn scan_inst(&mut self, module: &Module, function: &Function, inst: &Inst) {
        match inst.op {
            Op::Call(callee) => self.call(callee),
            Op::CallIndirect => self.found.calls_indirectly = true,
            Op::CallHost(name) => _ = self.imports.insert((name, inst.args.len())),
            Op::New(layout) => self.add_layout(module, layout),
            Op::LayoutIndex(layout) => {
                self.indexed_layouts.insert(layout);
                self.add_layout(module, layout);
            }
            Op::NewEnv | Op::NewStorage if inst.args.is_empty() => _ = self.links.insert(Link::EmptyStorage),
            Op::LoadGlobal(global) => self.load(module, global),
            Op::StoreGlobal(global) => _ = self.stored.insert(global),
            Op::Throw => _ = self.stored.insert(module.program.core_globals["exception"]),
            Op::Catch => self.load(module, module.program.core_globals["exception"]),
            Op::LoadKeyed(key) | Op::StoreKeyed(key) => _ = self.keyed.insert(key),
            Op::Load(Field::Kind) => self.reads_kinds = true,
            Op::Load(Field::Indexed) => self.reads_indexed = true,
            Op::Load(Field::Proto) => self.found.reads_protos = true,
            Op::Load(Field::Data) => {
                if let Some(Const::Datum(Datum::Object(id))) = function.constant(inst.args[0]) {
                    self.add_bytes(module, id);
                }
            }
            Op::Raw(Raw::Link(link)) => {
                self.links.insert(link);
                self.found.reads_keys |= link == Link::LayoutKeys;
            }
            _ => {}
        }
    }

    fn scan_cell(&mut self, module: &Module, cell: Datum) {
        let heap = &module.program.heap;
        match cell {
            Datum::Symbol(symbol) => self.add(heap.symbols[symbol].description),
            Datum::Env(env) => heap.envs[env].iter().for_each(|&variable| self.add(variable)),
            Datum::Object(id) => self.scan_object(module, id),
            _ => {}
        }
    }

    fn scan_object(&mut self, module: &Module, id: ObjectId) {
        let object = &module.program.heap.objects[id];
        let layout = module.layout_of[id].expect("every reachable object has a layout");
        self.add_layout(module, layout);
        if let Some(proto) = object.proto.filter(|_| self.assumed.reads_protos) {
            self.add(Datum::Object(proto));
        }
        for property in module.layouts[layout].slots.iter().filter_map(|slot| object.properties.get(&slot.key)) {
            self.add(property.value);
        }
        for (&key, property) in &object.properties {
            if let Some(key) = key_datum(key).filter(|_| self.assumed.reads_keys) {
                [key, property.value, property.setter].into_iter().for_each(|datum| self.add(datum));
            }
        }
        match &object.body {
            Body::Function { env, .. } => self.add(*env),
            Body::Array { items, .. } => items.iter().for_each(|&item| self.add(item)),
            Body::View { buffer, .. } => self.add(Datum::Object(*buffer)),
            Body::Buffer { .. } => self.add_bytes(module, id),
            Body::Ordinary => {}
        }
    }

    fn add_bytes(&mut self, module: &Module, id: ObjectId) {
        match module.program.heap.objects[id].body {
            Body::View { buffer, .. } => _ = self.buffers.insert(buffer),
            Body::Buffer { .. } => _ = self.buffers.insert(id),
            _ => {}
        }
    }

    fn add_layout(&mut self, module: &Module, id: LayoutId) {
        if !self.layouts.insert(id) {
            return;
        }
        let layout = &module.layouts[id];
        if let Some(entry) = layout.entry.filter(|_| self.assumed.calls_indirectly) {
            self.entries.insert(entry);
            self.call(entry);
        }
        if self.assumed.reads_keys {
            layout.slots.iter().filter_map(|slot| key_datum(slot.key)).for_each(|key| self.add(key));
        }
    }

    fn call(&mut self, callee: FuncId) {
        self.called.insert(callee);
        self.causes.extend(self.functions.insert(callee).then_some(self.cause));
    }

    fn load(&mut self, module: &Module, global: GlobalId) {
        self.loaded.insert(global);
        if let Const::Datum(datum) = super::initial_value(&module.program.globals[global]) {
            self.add(datum);
        }
    }

    fn add(&mut self, datum: Datum) {
        if !matches!(datum, Datum::Undefined | Datum::Null | Datum::Hole | Datum::Bool(_) | Datum::Number(_)) {
            self.cell_causes.extend(self.cells.insert(datum).then_some(self.cause));
        }
    }

    /// What a function of this layout holds in its `ENTRY` field.
    pub fn entry_field(&self, layout: &jz_ir::Layout) -> u32 {
        let index = layout.entry.and_then(|entry| self.entries.get_index_of(&entry)).unwrap_or(0);
        (index as u32) << 1 | u32::from(layout.is_constructor)
    }
}

/// The key as a value. An internal slot's is none.
pub fn key_datum(key: Key) -> Option<Datum> {
    match key {
        Key::Number(number) => Some(Datum::Number(number)),
        Key::String(string) => Some(Datum::String(string)),
        Key::Symbol(symbol) => Some(Datum::Symbol(symbol)),
        Key::Internal(_) => None,
    }
}
