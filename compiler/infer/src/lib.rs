//! Whole-program inference and specialization: from generic SSA to typed SSA.
//!
//! 1. [`analysis`] interprets the program abstractly from its entries and its start-up heap. It finds what is
//!    reachable and what every value can be, in one fixpoint, cloning functions by their arguments as it goes.
//! 2. [`layouts`] decides which properties are stored at all, and where.
//! 3. [`emit`] turns each clone into a typed function.

mod analysis;
mod emit;
mod explain;
mod layouts;
mod prepare;
mod report;
mod sets;
mod types;

pub use explain::{Culprit, Finding, Hop, Problem, Start, Trail};

use jz_ir::{Module, Program, Settings};

/// Given `findings`, it also says there why operations stay generic.
pub fn specialize(program: Program, settings: &Settings, findings: Option<&mut Vec<Finding>>) -> Module {
    let mut analysis = analysis::Analysis::new(program);
    analysis.history = findings.is_some().then(Default::default);
    let roots = analysis.solve();
    findings.into_iter().for_each(|findings| *findings = explain::findings(&mut analysis, &roots));
    let layouts = layouts::Layouts::choose(&mut analysis, &roots, settings.level);
    emit::module(analysis, layouts, &roots, settings)
}

/// What inference finds for the program, as text.
pub fn report(program: Program) -> String {
    let mut analysis = analysis::Analysis::new(program);
    let roots = analysis.solve();
    let roots = analysis.root_instances(&roots);
    analysis.report(&roots)
}
