//! Whole-program inference and specialization.

use jz_ir::{Diagnostic, Module, Program, Settings};

pub fn specialize(_program: Program, _settings: &Settings, _diagnostics: &mut Vec<Diagnostic>) -> Module {
    unimplemented!()
}
