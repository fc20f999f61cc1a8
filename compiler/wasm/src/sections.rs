//! Puts the module together. A section with nothing in it is left out.

use crate::code::{self, Bodies, Body, Indices, SHORT_INDICES, value_type};
use crate::link::{Plan, initial_value};
use crate::{Encoded, Shipped, relocation, too_large};
use jz_ir::{Const, Diagnostic, FuncId, OrderedSet, Ty};
use rustc_hash::FxHashMap;
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, DataCountSection, DataSection, ElementSection, Elements, EntityType,
    ExportKind, ExportSection, FunctionSection, GlobalSection, GlobalType, ImportSection, MemorySection, MemoryType,
    NameMap, NameSection, RefType, Section, StartSection, TableSection, TableType, TypeSection,
};

/// What the WebAssembly JavaScript interface lets engines refuse.
const MAX_LOCALS: usize = 50_000;
const MAX_PARAMS: usize = 1_000;
const MAX_BODY: usize = 7_654_321;

#[derive(Default)]
struct Output {
    module: wasm_encoder::Module,
    sizes: Vec<(String, usize)>,
}

impl Output {
    fn add(&mut self, name: &str, section: &impl Section, is_empty: bool) {
        if !is_empty {
            let before = self.module.len();
            self.module.section(section);
            self.sizes.push((name.to_owned(), self.module.len() - before));
        }
    }
}

pub fn assemble(plan: &Plan, mut bodies: Bodies, pooled: OrderedSet<Const>) -> Result<Encoded, Box<Diagnostic>> {
    let (reach, program) = (&plan.reach, &plan.module.program);
    if reach.imports.len() + bodies.len() > SHORT_INDICES {
        let mut calls = FxHashMap::<FuncId, u32>::default();
        bodies.values().flat_map(Body::callees).for_each(|callee| *calls.entry(callee).or_default() += 1);
        bodies.sort_by_cached_key(|id, _| std::cmp::Reverse(calls.get(id).copied()));
    }
    let (imports, functions) = (reach.imports.len() as u32, bodies.keys().copied().collect());
    let mut indices = Indices { imports, functions, pooled, ..Indices::default() };
    let (mut out, mut names) = (Output::default(), NameMap::new());

    let mut imports = ImportSection::new();
    for &(name, arity) in &reach.imports {
        let name = program.heap.strings.text(name);
        names.append(imports.len(), &name);
        let (module, name, signature) = match crate::wasi::import(&name) {
            Some(wasi) => (crate::wasi::MODULE, wasi.name, indices.signature(wasi.params.iter().copied(), wasi.result)),
            None => {
                let (module, name) = name.split_once(jz_ir::IMPORT_SEPARATOR).unwrap_or(("jz", &name));
                (module, name, indices.signature((0..arity).map(|_| Ty::F64), Ty::F64))
            }
        };
        imports.import(module, name, EntityType::Function(signature));
    }

    let (mut signatures, mut code, mut hints) = (FunctionSection::new(), CodeSection::new(), BranchHints::new());
    let (mut positions, mut shipped) = (Vec::new(), Vec::new());
    for (id, body) in bodies {
        let params = body.params.iter().map(|&param| body.variables[param as usize].ty);
        signatures.function(indices.signature(params, body.result.unwrap_or(Ty::Void)));
        let bytes = code::encode(plan, &mut indices, &body);
        if bytes.locals > MAX_LOCALS || body.params.len() > MAX_PARAMS || bytes.code.byte_len() > MAX_BODY {
            return Err(too_large(
                body.pos,
                format!("the function `{}` is too large for WebAssembly engines", body.name),
            ));
        }
        let before = code.byte_len() as u32;
        code.function(&bytes.code);
        let start = (code.byte_len() - bytes.code.byte_len()) as u32;
        positions.extend(bytes.positions.iter().map(|&(offset, pos)| (start + offset, pos)));
        if !bytes.hints.is_empty() {
            hints.function_hints(indices.function(id), bytes.hints);
        }
        names.append(indices.function(id), &body.name);
        shipped.push(Shipped::new(plan, id, body, before..code.byte_len() as u32));
    }

    let (mut data, mut start) = (DataSection::new(), plan.module.start.map(|id| indices.function(id)));
    if plan.base.is_some() {
        imports.import("env", "memory", relocation::memory_type(plan.settings));
        start = Some(indices.imports + signatures.len());
        signatures.function(indices.signature(std::iter::empty(), Ty::Void));
        code.function(&relocation::start(plan, &mut indices, &mut data));
    }

    let index_of = |id| indices.function(id);
    let mut types = TypeSection::new();
    indices.types.iter().for_each(|(params, result)| types.ty().function(params.iter().copied(), *result));

    let (mut tables, mut elements) = (TableSection::new(), ElementSection::new());
    if indices.uses_table {
        let entries: Vec<_> = reach.entries.iter().map(|&entry| index_of(entry)).collect();
        let (minimum, element_type) = (entries.len() as u64, RefType::FUNCREF);
        tables.table(TableType { element_type, table64: false, minimum, maximum: Some(minimum), shared: false });
        elements.active(None, &ConstExpr::i32_const(0), Elements::Functions(entries.into()));
    }

    let mut exports = ExportSection::new();
    plan.exports.iter().for_each(|(name, id)| _ = exports.export(name, ExportKind::Func, index_of(*id)));

    // An import that the engine's stack overflow has cut short leaves it raised.
    if let Some(index) = indices.globals.get_index_of(&plan.host_top).filter(|_| plan.calls.host_collects) {
        exports.export("jz:top", ExportKind::Global, (indices.pooled.len() + index) as u32);
    }

    let mut memories = MemorySection::new();
    // The host may read a buffer whose address is all that the code uses.
    let needs_memory = indices.uses_memory || !reach.buffers.is_empty();
    // WASI asks every module for one.
    if plan.base.is_none() && (needs_memory || plan.settings.host == jz_ir::Host::Wasi) {
        let (minimum, maximum) = (plan.pages().into(), plan.settings.max_memory.map(u64::from));
        memories.memory(MemoryType { minimum, maximum, memory64: false, shared: false, page_size_log2: None });
        let is_taken = plan.exports.iter().any(|export| export.0 == "memory");
        exports.export(if is_taken { "jz:memory" } else { "memory" }, ExportKind::Memory, 0);
        for (address, bytes) in plan.statics.image.segments() {
            data.active(0, &ConstExpr::i32_const(address as i32), bytes.iter().copied());
        }
    }

    let (globals, global_names) = globals(plan, &indices);
    let mut name_section = NameSection::new();
    name_section.functions(&names);
    name_section.globals(&global_names);

    out.add("types", &types, types.is_empty());
    out.add("imports", &imports, imports.is_empty());
    out.add("signatures", &signatures, signatures.is_empty());
    out.add("table", &tables, tables.is_empty());
    out.add("memory", &memories, memories.is_empty());
    out.add("globals", &globals, globals.is_empty());
    out.add("exports", &exports, exports.is_empty());
    out.add("start", &StartSection { function_index: start.unwrap_or(0) }, start.is_none());
    out.add("elements", &elements, elements.is_empty());
    out.add("data count", &DataCountSection { count: data.len() }, plan.base.is_none());
    out.add("branch hints", &hints, hints.is_empty());
    if !code.is_empty() {
        out.module.section(&code);
        let first_body = (out.module.len() - code.byte_len()) as u32;
        positions.iter_mut().for_each(|(offset, _)| *offset += first_body);
        shipped.iter_mut().for_each(|it| it.bytes = it.bytes.start + first_body..it.bytes.end + first_body);
    }
    out.add("data", &data, data.is_empty());
    out.add("names", &name_section, !plan.settings.names || names.is_empty());
    Ok(Encoded { bytes: out.module.finish(), sections: out.sizes, functions: shipped, positions })
}

fn globals(plan: &Plan, indices: &Indices) -> (GlobalSection, NameMap) {
    let (mut section, mut names) = (GlobalSection::new(), NameMap::new());
    for &constant in &indices.pooled {
        let ty = GlobalType { val_type: value_type(constant.ty()), mutable: false, shared: false };
        section.global(ty, &ConstExpr::extended([code::literal(constant)]));
    }
    for &id in &indices.globals {
        let global = &plan.module.program.globals[id];
        let value = match initial_value(global) {
            Const::Datum(datum) if global.ty == Ty::Any => Const::I64(plan.statics.bits(&plan.cells, datum) as i64),
            Const::Datum(datum) => Const::I32(plan.statics.address(&plan.cells, datum) as i32),
            value => value,
        };
        names.append(section.len(), &global.name);
        let ty = GlobalType { val_type: value_type(global.ty), mutable: true, shared: false };
        section.global(ty, &ConstExpr::extended([code::literal(value)]));
    }
    (section, names)
}
