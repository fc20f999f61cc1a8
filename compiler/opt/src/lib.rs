//! The optimizer of typed SSA. `docs/optimizer.md` describes the passes and their order.
//!
//! - Every pass keeps the function's meaning and the verifier's invariants, whatever ran before it.
//! - Every budget is counted in steps, and running out of one costs speed only.

mod effects;
mod pipeline;

pub use effects::Effects;
pub use pipeline::optimize;

use jz_ir::{Diagnostic, Function, Module, Settings, verify};

/// A transformation of one function.
#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    /// Returns whether it changed anything.
    pub run: fn(&mut Function, &mut Context) -> bool,
}

/// Rewrite rules, value numbering, control-flow simplification and removal of dead code.
pub const CLEANUP: Pass = Pass { name: "cleanup", run: |_, _| false };
/// Load elimination, store forwarding and removal of dead stores.
pub const MEMORY: Pass = Pass { name: "memory", run: |_, _| false };
/// Moves invariant operations and loads out of loops.
pub const HOIST: Pass = Pass { name: "hoist", run: |_, _| false };
/// Keeps globals and fields in values for the length of a loop.
pub const PROMOTE: Pass = Pass { name: "promote", run: |_, _| false };

/// Every pass, for tests to name.
pub fn passes() -> impl Iterator<Item = Pass> {
    [CLEANUP, MEMORY, HOIST, PROMOTE].into_iter()
}

/// What a pass may use beside its function, of which the module holds only the signature meanwhile.
pub struct Context<'a> {
    pub module: &'a mut Module,
    pub settings: &'a Settings,
    pub effects: Effects,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a mut Module, settings: &'a Settings, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        Self { module, settings, effects: Effects::default(), diagnostics }
    }

    /// Runs a pass, and the verifier if the settings ask for it. Returns whether anything changed.
    pub fn run(&mut self, pass: Pass, function: &mut Function) -> bool {
        let changed = (pass.run)(function, self);
        if self.settings.verify
            && let Err(error) = verify::verify_typed(self.module, function)
        {
            panic!("invalid IR after `{}`: {error}", pass.name);
        }
        changed
    }

    /// Takes a function out of the module for `transform` to work on, and puts it back.
    pub fn with_function<T>(&mut self, id: jz_ir::FuncId, transform: impl FnOnce(&mut Function, &mut Self) -> T) -> T {
        let slot = &mut self.module.program.functions[id];
        let params: Vec<_> = slot.params().iter().map(|&param| slot.ty(param)).collect();
        let signature = Function { traits: slot.traits, ..Function::new(&slot.name, &params, slot.result) };
        let mut function = std::mem::replace(slot, signature);
        let result = transform(&mut function, self);
        self.module.program.functions[id] = function;
        result
    }
}
