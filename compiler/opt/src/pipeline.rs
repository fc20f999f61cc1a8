//! The order in which passes run.

use crate::{CLEANUP, Context};
use jz_ir::{Diagnostic, Function, Level, Module, Reachable, Settings};

pub fn optimize(module: &mut Module, settings: &Settings, diagnostics: &mut Vec<Diagnostic>) {
    if settings.level == Level::O0 {
        return;
    }
    let mut reachable = Reachable::default();
    reachable.extend(module, module.exports.iter().map(|export| export.function).chain(module.start));
    let mut cx = Context::new(module, settings, diagnostics);
    for id in reachable.functions {
        cx.with_function(id, finish);
    }
}

/// The passes for a function that will not be inlined any further.
fn finish(function: &mut Function, cx: &mut Context) {
    cx.run(CLEANUP, function);
}
