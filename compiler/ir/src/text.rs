//! The text form of a function.

use crate::cfg::Cfg;
use crate::{Function, Program};
use std::fmt::Write;

pub fn print(_program: &Program, function: &Function) -> String {
    let mut out = format!("func {} -> {}\n", function.name, function.result.name());
    for block in Cfg::new(function).order {
        let data = &function.blocks[block];
        let params: Vec<_> = data.params.iter().map(|&param| (param, function.ty(param))).collect();
        let _ = writeln!(out, "{block}{params:?}: {:?}", data.heat);
        for &value in &data.insts {
            let inst = &function.values[value];
            let _ = writeln!(out, "  {value}: {} = {:?} {:?}", inst.ty.name(), inst.op, inst.args);
        }
        let _ = writeln!(out, "  {:?}", data.terminator);
    }
    out
}
