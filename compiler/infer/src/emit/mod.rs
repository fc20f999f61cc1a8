//! Turns each reachable instance into a typed function.
//!
//! A value gets the cheapest representation that its type allows, and one with a single possible value gets none: it
//! is neither computed, stored nor passed. Conversions are emitted where they are needed and left for the optimizer
//! to cancel. Methods that return `None` have ended the current block, because the operation never completes.

mod access;
mod attempts;
mod body;
mod builder;
mod calls;
mod dispatch;
mod elements;
mod hints;
mod intrinsics;
mod listing;
mod objects;
mod operand;
mod operators;
mod plans;

use crate::analysis::objects::Obj;
use crate::analysis::{Analysis, InstanceId, PREALLOCATED_ERRORS, Roots};
use crate::layouts::Layouts;
use crate::types::Type;
use builder::Builder;
use jz_ir::{Datum, EnvId, Export, FuncId, IMPLICIT_PARAMS, Level, Module, ObjectId, Settings, Terminator, Ty};
use operand::{Operand, Repr};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    Instance(InstanceId),
    /// Takes the arguments of an indirect call to the instance.
    Adapter(InstanceId),
    Stub(attempts::Stub),
}

struct Emitter {
    analysis: Analysis,
    layouts: Layouts,
    level: Level,
    functions: FxHashMap<Wanted, FuncId>,
    pending: Vec<(Wanted, FuncId)>,
    pools_with_entries: FxHashSet<Obj>,
    frozen: FxHashMap<ObjectId, Option<EnvId>>,
}

pub fn module(analysis: Analysis, layouts: Layouts, roots: &Roots, settings: &Settings) -> Module {
    let (functions, pending, pools_with_entries, frozen) = Default::default();
    let mut emitter =
        Emitter { analysis, layouts, level: settings.level, functions, pending, pools_with_entries, frozen };
    emitter.type_globals();
    let entries = emitter.analysis.program.entries.clone();
    let export = |(entry, &instance): (jz_ir::Entry, _)| {
        let function = emitter.export(&entry.name, instance);
        Export { name: entry.name, function, only_if_throwing: entry.only_if_throwing }
    };
    let exports = entries.into_iter().zip(&roots.entries).map(export).collect();
    let start = (!roots.init.is_empty()).then(|| emitter.start(&roots.init));
    while let Some((wanted, id)) = emitter.pending.pop() {
        let function = match wanted {
            Wanted::Instance(instance) => body::instance(&mut emitter, instance),
            Wanted::Adapter(instance) => calls::adapter(&mut emitter, instance),
            Wanted::Stub(stub) => attempts::stub(&mut emitter, stub),
        };
        emitter.analysis.program.functions[id] = function;
    }
    let Emitter { mut analysis, layouts, .. } = emitter;
    let layout_of = layouts.prune_heap(&mut analysis);
    Module { program: analysis.program, layouts: layouts.table, layout_of, exports, start }
}

impl Emitter {
    fn function(&mut self, wanted: Wanted) -> FuncId {
        *self.functions.entry(wanted).or_insert_with(|| {
            let id = self.analysis.program.functions.reserve();
            self.pending.push((wanted, id));
            id
        })
    }

    /// None if the type has at most one value.
    fn repr(&self, ty: Type) -> Option<Repr> {
        (!ty.is_empty() && self.analysis.constant(ty).is_none()).then(|| Repr::of(ty, self.level))
    }

    fn global_type(&self, global: jz_ir::GlobalId) -> Type {
        self.analysis.globals[global].map_or(Type::default(), |cell| self.analysis.cells[cell].content.value)
    }

    fn type_globals(&mut self) {
        for global in self.analysis.program.globals.keys() {
            let Some(repr) = self.repr(self.global_type(global)) else { continue };
            let global = &mut self.analysis.program.globals[global];
            global.ty = repr.ty();
            if let (Repr::Bool, Datum::Bool(value)) = (repr, global.value) {
                global.value = Datum::number(u8::from(value).into());
            }
        }
        let program = &mut self.analysis.program;
        for name in PREALLOCATED_ERRORS {
            let error = program.globals[program.helper(name)].value;
            program.globals[program.core_globals[name]].value = error;
        }
    }

    fn export(&mut self, name: &str, instance: InstanceId) -> FuncId {
        let count = self.analysis.instances[instance].body.function.params().len() - IMPLICIT_PARAMS;
        let mut builder = Builder::new(self, name, &vec![Ty::F64; count], Ty::F64);
        let arguments: Vec<_> = builder.function.params().iter().map(|&param| Operand::float(param)).collect();
        if let Some(result) = builder.call_plain(instance, &arguments) {
            let result = builder.number_of(result);
            builder.terminate(Terminator::Return(Some(result)));
        }
        let function = builder.function;
        self.analysis.program.functions.push(function)
    }

    fn start(&mut self, steps: &[InstanceId]) -> FuncId {
        let mut builder = Builder::new(self, "start", &[], Ty::Void);
        if steps.iter().all(|&step| builder.call_plain(step, &[]).is_some()) {
            builder.terminate(Terminator::Return(None));
        }
        let function = builder.function;
        self.analysis.program.functions.push(function)
    }
}
