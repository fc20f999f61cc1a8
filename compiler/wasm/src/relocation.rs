//! What a module that imports its memory has beside the rest: passive data, and a start function that places it.

use crate::code::Indices;
use crate::link::{FIRST_CELL, Plan, Statics, initial_value};
use jz_ir::{Const, FuncId, Module, Settings, Ty};
use wasm_encoder::{ConstExpr, DataSection, Function, MemoryType};

const MAX_PAGES: u64 = 1 << 16;

/// The functions of core that the start function calls, in order.
pub fn roots(module: &Module, settings: &Settings) -> Vec<FuncId> {
    let names = ["claimStatics", "relocate"].into_iter().filter(|_| settings.is_relocatable());
    names.map(|name| module.program.core_function(name)).collect()
}

/// The export with which the host ends an instance.
pub fn export(module: &Module, settings: &Settings) -> Option<(String, FuncId)> {
    settings.is_relocatable().then(|| ("jz:vacate".to_owned(), module.program.core_function("vacate")))
}

/// It admits a memory of any size.
pub fn memory_type(settings: &Settings) -> MemoryType {
    let (shared, memory64) = (settings.shared_memory, false);
    MemoryType { minimum: 1, maximum: shared.then_some(MAX_PAGES), memory64, shared, page_size_log2: None }
}

/// Adds the data, and returns the body of the start function. The code must be encoded already.
pub fn start(plan: &Plan, indices: &mut Indices, data: &mut DataSection) -> Function {
    let base = indices.global(plan.base.expect("it is relocatable"));
    let [claim, relocate] = roots(&plan.module, plan.settings)[..] else { unreachable!("it is relocatable") };
    let index_of = |id| indices.function(id);
    let mut function = Function::new([]);
    let mut code = function.instructions();
    code.i32_const(plan.static_pages() as i32).call(index_of(claim)).global_set(base);
    for (address, bytes) in plan.statics.image.segments() {
        // The oddballs are the same for all instances.
        if address < FIRST_CELL {
            data.active(0, &ConstExpr::i32_const(address as i32), bytes.iter().copied());
            continue;
        }
        code.global_get(base).i32_const(address as i32).i32_add().i32_const(0).i32_const(bytes.len() as i32);
        code.memory_init(0, data.len());
        data.passive(bytes.iter().copied());
    }
    code.call(index_of(relocate));
    for (&id, index) in indices.globals.iter().zip(indices.pooled.len() as u32..) {
        let global = &plan.module.program.globals[id];
        let is_cell = matches!(initial_value(global), Const::Datum(datum) if Statics::is_relocated(datum));
        if is_cell && global.ty == Ty::Any {
            code.global_get(index).global_get(base).i64_extend_i32_u().i64_add().global_set(index);
        } else if is_cell || id == plan.host_top {
            code.global_get(index).global_get(base).i32_add().global_set(index);
        }
    }
    plan.module.start.into_iter().for_each(|start| _ = code.call(index_of(start)));
    code.end();
    function
}
