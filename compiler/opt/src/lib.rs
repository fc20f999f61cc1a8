//! The optimizer of typed SSA.

use jz_ir::{Diagnostic, Module, Settings};

pub fn optimize(_module: &mut Module, _settings: &Settings, _diagnostics: &mut Vec<Diagnostic>) {}
