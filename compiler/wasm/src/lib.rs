//! The linear-memory WebAssembly back end. docs/runtime-core.md describes what it produces.
//!
//! - [`link`] looks at the whole module: what ships, how functions call each other, and where static cells lie.
//! - [`lower`] turns one typed function into *machine* form: the same SSA, with one instruction for each operation.
//! - [`propagate`] passes constants from callers to callees.
//! - [`code`] schedules each function on the operand stack, and gives it locals and structured control flow.
//! - [`shrink`] shortens the resulting instructions, within and across functions, and [`sections`] encodes them.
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
mod propagate;
mod relocation;
mod sections;
mod shipped;
mod shrink;
mod vector;
mod wasi;

pub use shipped::Shipped;

use jz_ir::{Diagnostic, Module, Pos, Settings, Severity};

pub struct Encoded {
    pub bytes: Vec<u8>,
    /// The bytes in each section but the code.
    pub sections: Vec<(String, usize)>,
    pub functions: Vec<Shipped>,
    /// With [`Settings::positions`]: where the code from each offset of the module on comes from, in order.
    pub positions: Vec<(u32, Pos)>,
}

pub fn encode(module: Module, settings: &Settings) -> Result<Encoded, Box<Diagnostic>> {
    let mut plan = link::Plan::new(module, settings)?;
    let mut functions: Vec<_> = plan.reach.functions.iter().map(|&id| lower::lower(&plan, id)).collect();
    plan.place_heap(&functions)?;
    propagate::propagate(&plan, &mut functions);
    let listed = plan.reach.functions.iter().zip(functions).map(|(&id, lowered)| (id, code::body(&plan, id, lowered)));
    let mut bodies = listed.collect();
    let pooled = shrink::shrink(&mut plan, &mut bodies);
    sections::assemble(&plan, bodies, pooled)
}

/// The program is past a limit of the heap's layout or of WebAssembly engines.
fn too_large(pos: Pos, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(Severity::Error, "too-large", pos, pos, message))
}
