//! Runs a whole program in the compile-time evaluator, which tests the front end and the built-ins without the rest.

use crate::console::Console;
use jz::{Loader, Severity};
use jz_eval::Stop;
use jz_frontend::{Graph, LoadOptions, lower};
use jz_ir::{Body, Datum, Diagnostic, Program};

/// Lowers the program, with a last step that runs its jobs, or gives the first error.
pub fn lower(entry: &str, loader: &dyn Loader, script: bool, image: &'static [u8]) -> Result<Program, Box<Diagnostic>> {
    let mut diagnostics = Vec::new();
    let options = LoadOptions { script, ..LoadOptions::default() };
    let program = Graph::load(entry, loader, &options, &mut Vec::new(), &mut diagnostics).and_then(|graph| {
        let mut program = Program::from_image(image);
        lower::lower(&mut program, &graph, &mut diagnostics).ok().map(|_| program)
    });
    if let Some(error) = diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(error.into());
    }
    let mut program = program.expect("a failure is reported");
    if let Some(&global) = program.helpers.get("runJobs")
        && let Datum::Object(function) = program.globals[global].value
        && let Body::Function { code, .. } = program.heap.objects[function].body
    {
        program.init.push(code);
    }
    Ok(program)
}

/// What the program prints, and how it failed if it did.
pub fn run(program: Program, steps: u64) -> (String, Result<(), String>) {
    let mut console = Console::default();
    let outcome = jz_eval::run(program, steps, &mut console).map_err(|stop| match (stop, &console.unserved) {
        (Stop::Host, Some(name)) => format!("the host has no `{name}`"),
        (stop, _) => stop.to_string(),
    });
    (String::from_utf8_lossy(&console.output).into(), outcome)
}
