//! The optimizer of typed SSA. `docs/optimizer.md` describes the passes and their order.
//!
//! - Every pass keeps the function's meaning and the verifier's invariants, whatever ran before it.
//! - Every budget is counted in steps, and running out of one costs speed only.

mod bigints;
mod branchless;
mod calls;
mod cleanup;
mod edit;
mod effects;
mod egraph;
mod interpreters;
mod loops;
mod makers;
mod memo;
mod memory;
mod pipeline;
mod rules;
mod singles;
mod sink;
mod tracks;
mod vectorize;
pub mod workbench;

pub use edit::heats;
pub use effects::{Effect, Effects, Location, Locations};
pub use pipeline::optimize;

use calls::inline::{self, Inliner, Stage};
use jz_ir::{Diagnostic, FuncId, Function, Module, Settings, verify};
use rules::Rules;
use std::sync::Arc;

/// A transformation of one function.
#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    /// Returns whether it changed anything.
    pub run: fn(&mut Function, &mut Context) -> bool,
}

/// Rewrite rules, value numbering, control-flow simplification and removal of dead code.
pub const CLEANUP: Pass = Pass { name: "cleanup", run: cleanup::run };
/// The same, with the rules that must wait for the loop passes.
pub const LATE_CLEANUP: Pass = Pass { name: "late-cleanup", run: cleanup::run_late };
pub const IDLE_LOOPS: Pass = Pass { name: "idle-loops", run: cleanup::idle_loops::run };
pub const INLINE: Pass = Pass { name: "inline", run: |function, cx| inline::run(function, cx, Stage::Early) };
pub const UNROLL_RECURSION: Pass = Pass { name: "unroll-recursion", run: inline::unroll_recursion };
/// Load elimination, store forwarding and removal of dead stores.
pub const MEMORY: Pass = Pass { name: "memory", run: memory::run };
/// Scalar replacement and allocation sinking.
pub const ESCAPE: Pass = Pass { name: "escape", run: memory::escape::run };
/// Moves invariant operations and loads out of loops.
pub const HOIST: Pass = Pass { name: "hoist", run: memory::hoist::run };
/// Keeps globals and fields in values for the length of a loop.
pub const PROMOTE: Pass = Pass { name: "promote", run: memory::promote::run };
pub const SELECTS: Pass = Pass { name: "selects", run: cleanup::selects::run };
pub const SWITCHES: Pass = Pass { name: "switches", run: cleanup::switches::run };
/// Choices between doubles without jumps.
pub const BRANCHLESS: Pass = Pass { name: "branchless", run: branchless::run };
pub const EGRAPH: Pass = Pass { name: "egraph", run: egraph::run };
/// Moves pure operations down to the blocks that need them.
pub const SINK: Pass = Pass { name: "sink", run: sink::run };

/// Every pass, for tests to name.
pub fn passes() -> impl Iterator<Item = Pass> {
    let cleanups = [CLEANUP, LATE_CLEANUP, IDLE_LOOPS, SELECTS, SWITCHES, BRANCHLESS, EGRAPH, SINK];
    cleanups.into_iter().chain([INLINE, UNROLL_RECURSION, MEMORY, ESCAPE, HOIST, PROMOTE]).chain(tracks::PASSES)
}

/// What a pass may use beside its function, of which the module holds only the signature meanwhile.
pub struct Context<'a> {
    pub module: &'a mut Module,
    pub settings: &'a Settings,
    pub effects: Effects,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    rules: Arc<Rules>,
    inliner: Inliner,
    vector_forms: vectorize::functions::VectorForms,
    /// The function that is out of the module.
    current: Option<FuncId>,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a mut Module, settings: &'a Settings, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let (effects, inliner, current) = (Effects::new(module), Inliner::default(), None);
        let (rules, vector_forms) = (Rules::new(settings), Default::default());
        Self { module, settings, effects, diagnostics, rules, inliner, vector_forms, current }
    }

    /// Records the function's effects, for its callers.
    pub fn summarize(&mut self, id: FuncId) {
        self.effects.update(id, &self.module.program.functions[id]);
    }

    /// Lets callers inline a function that is not recursive.
    pub fn offer(&mut self, id: FuncId) {
        edit::compact(&mut self.module.program.functions[id]);
        let function = &self.module.program.functions[id];
        // Later passes look for calls of these.
        if bigints::operation(function).is_none() && !interpreters::is_marker(function) {
            self.inliner.offer(id, function);
        }
    }

    /// Runs a pass, and the verifier if the settings ask for it. Returns whether anything changed.
    pub fn run(&mut self, pass: Pass, function: &mut Function) -> bool {
        self.verify(function, "before", pass);
        let changed = (pass.run)(function, self);
        if changed {
            self.verify(function, "after", pass);
        }
        changed
    }

    fn verify(&self, function: &Function, when: &str, pass: Pass) {
        if self.settings.verify
            && let Err(error) = verify::verify_typed(self.module, function)
        {
            panic!("invalid IR {when} `{}`: {error}", pass.name);
        }
    }

    /// Takes a function out of the module for `transform` to work on, and puts it back.
    pub fn with_function<T>(&mut self, id: FuncId, transform: impl FnOnce(&mut Function, &mut Self) -> T) -> T {
        let slot = &mut self.module.program.functions[id];
        let params: Vec<_> = slot.params().iter().map(|&param| slot.ty(param)).collect();
        let signature = Function { traits: slot.traits, ..Function::new(&slot.name, &params, slot.result) };
        let mut function = std::mem::replace(slot, signature);
        let outer = self.current.replace(id);
        let result = transform(&mut function, self);
        self.current = outer;
        self.module.program.functions[id] = function;
        result
    }
}
