//! Puts the module together. A section with nothing in it is left out.

use crate::code::{self, Indices, value_type};
use crate::link::{Plan, initial_value};
use crate::lower::Lowered;
use crate::{Encoded, relocation, too_large};
use jz_ir::{Const, Diagnostic, FuncId, Ty};
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, DataCountSection, DataSection, ElementSection, Elements, EntityType,
    ExportKind, ExportSection, FunctionSection, GlobalSection, GlobalType, ImportSection, MemorySection, MemoryType,
    NameMap, NameSection, RefType, Section, StartSection, TableSection, TableType, TypeSection,
};

/// What the WebAssembly JavaScript interface lets engines refuse.
const MAX_LOCALS: u32 = 50_000;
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
            self.sizes.push((format!("({name})"), self.module.len() - before));
        }
    }
}

pub fn assemble(plan: &Plan, functions: Vec<Lowered>) -> Result<Encoded, Box<Diagnostic>> {
    let (reach, program) = (&plan.reach, &plan.module.program);
    let index_of = |id: FuncId| (reach.imports.len() + reach.functions.get_index_of(&id).expect("reached")) as u32;
    let (mut indices, mut out, mut names) = (Indices::default(), Output::default(), NameMap::new());

    let mut imports = ImportSection::new();
    for &(name, arity) in &reach.imports {
        let name = program.heap.strings.text(name);
        names.append(imports.len(), &name);
        let (module, name, signature) = match crate::wasi::import(&name) {
            Some(wasi) => (crate::wasi::MODULE, wasi.name, indices.signature(wasi.params.iter().copied(), wasi.result)),
            None => ("jz", name.as_str(), indices.signature((0..arity).map(|_| Ty::F64), Ty::F64)),
        };
        imports.import(module, name, EntityType::Function(signature));
    }

    let (mut signatures, mut code, mut hints) = (FunctionSection::new(), CodeSection::new(), BranchHints::new());
    let mut positions = Vec::new();
    for (lowered, &id) in functions.into_iter().zip(&reach.functions) {
        let function = &lowered.function;
        let (name, pos, params) = (function.name.clone(), function.pos, function.params().len());
        signatures.function(indices.signature(function.params().iter().map(|&p| function.ty(p)), function.result));
        let body = code::body(plan, &mut indices, lowered);
        if body.locals > MAX_LOCALS || params > MAX_PARAMS || body.code.byte_len() > MAX_BODY {
            return Err(too_large(pos, format!("the function `{name}` is too large for WebAssembly engines")));
        }
        code.function(&body.code);
        let start = (code.byte_len() - body.code.byte_len()) as u32;
        positions.extend(body.positions.iter().map(|&(offset, pos)| (start + offset, pos)));
        if !body.hints.is_empty() {
            hints.function_hints(index_of(id), body.hints);
        }
        names.append(index_of(id), &name);
        out.sizes.push((name, body.code.byte_len()));
    }

    let (mut data, mut start) = (DataSection::new(), plan.module.start.map(index_of));
    if plan.base.is_some() {
        imports.import("env", "memory", relocation::memory_type(plan.settings));
        start = Some((reach.imports.len() + reach.functions.len()) as u32);
        signatures.function(indices.signature(std::iter::empty(), Ty::Void));
        code.function(&relocation::start(plan, &mut indices, &mut data, index_of));
    }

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
        exports.export("jz:top", ExportKind::Global, index as u32);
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
    }
    out.add("data", &data, data.is_empty());
    out.add("names", &name_section, !plan.settings.names || names.is_empty());
    Ok(Encoded { bytes: out.module.finish(), sizes: out.sizes, positions })
}

fn globals(plan: &Plan, indices: &Indices) -> (GlobalSection, NameMap) {
    let (mut section, mut names) = (GlobalSection::new(), NameMap::new());
    for &id in &indices.globals {
        let global = &plan.module.program.globals[id];
        let value = match initial_value(global) {
            Const::Datum(datum) if global.ty == Ty::Any => Const::I64(plan.statics.bits(&plan.cells, datum) as i64),
            Const::Datum(datum) => Const::I32(plan.statics.address(&plan.cells, datum) as i32),
            value => value,
        };
        names.append(section.len(), &global.name);
        let ty = GlobalType {
            val_type: value_type(global.ty),
            mutable: id != plan.undefined && id != plan.hole,
            shared: false,
        };
        section.global(ty, &ConstExpr::extended([code::constant(value, global.ty)]));
    }
    (section, names)
}
