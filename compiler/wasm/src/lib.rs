//! The linear-memory WebAssembly back end. docs/runtime-core.md describes what it produces.
//!
//! - [`link`] looks at the whole module: what ships, how functions call each other, and where static cells lie.
//! - [`lower`] turns one typed function into *machine* form: the same SSA, with one instruction for each operation.
//! - [`code`] schedules that on the operand stack, gives it locals and structured control flow, and encodes it.
//!
//! No stage recurses to a depth that grows with the program.

mod atomics;
mod cells;
mod clean;
mod code;
mod components;
mod link;
mod lives;
mod lower;
mod relocation;
mod sections;
mod vector;
mod wasi;

use jz_ir::{Diagnostic, Module, Pos, Settings, Severity};

pub struct Encoded {
    pub bytes: Vec<u8>,
    /// The bytes that each function and section takes.
    pub sizes: Vec<(String, usize)>,
    /// With [`Settings::positions`]: where the code from each offset of the module on comes from, in order.
    pub positions: Vec<(u32, Pos)>,
}

pub fn encode(module: Module, settings: &Settings) -> Result<Encoded, Box<Diagnostic>> {
    let mut plan = link::Plan::new(module, settings)?;
    let functions: Vec<_> = plan.reach.functions.iter().map(|&id| lower::lower(&plan, id)).collect();
    plan.place_heap(&functions)?;
    sections::assemble(&plan, functions)
}

/// The program is past a limit of the heap's layout or of WebAssembly engines.
fn too_large(pos: Pos, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(Severity::Error, "too-large", pos, pos, message))
}
