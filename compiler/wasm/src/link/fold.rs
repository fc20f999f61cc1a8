//! Replaces what is constant in the finished module, so that the code and cells behind it are not reached.

use super::Reach;
use crate::clean;
use jz_ir::{Const, Datum, Float, Global, Kind, Link, Module, Op, Raw, Settings, Ty};

pub fn fold(module: &mut Module, reach: &Reach, settings: &Settings) {
    let has_ephemerons = reach.layouts.iter().any(|&layout| module.layouts[layout].kind == Kind::EPHEMERON);
    let globals = &module.program.globals;
    for &id in &reach.functions {
        let function = &mut module.program.functions[id];
        let values = &mut function.values;
        for block in function.blocks.values_mut() {
            block.insts.retain(|&inst| {
                let inst = &mut values[inst];
                inst.op = Op::Const(match inst.op {
                    Op::StoreGlobal(global) => return reach.loaded.contains(&global),
                    Op::LoadGlobal(global) if !reach.stored.contains(&global) => initial_value(&globals[global]),
                    Op::Raw(Raw::Link(Link::GcStress)) => Const::I32(settings.gc_stress.into()),
                    Op::Raw(Raw::Link(Link::IsRelocatable)) => Const::I32(settings.is_relocatable().into()),
                    Op::Raw(Raw::Link(Link::IsShared)) => Const::I32(settings.shared_memory.into()),
                    Op::Raw(Raw::Link(Link::HasEphemerons)) => Const::I32(has_ephemerons.into()),
                    Op::Raw(Raw::Link(Link::HasIndexed)) => reach.reads_indexed.into(),
                    Op::Raw(Raw::Link(Link::HasSimd)) => (settings.simd && settings.level != jz_ir::Level::Os).into(),
                    _ => return true,
                });
                true
            });
        }
        clean::merge_blocks(function);
        clean::remove_dead(function);
    }
}

/// A numeric global may start as the hole or undefined, if it is always stored before it is loaded.
pub fn initial_value(global: &Global) -> Const {
    let number = match global.value {
        Datum::Number(number) => number.get(),
        Datum::Bool(flag) => u8::from(flag).into(),
        _ => 0.0,
    };
    match global.ty {
        Ty::I32 => Const::I32(number as i64 as i32),
        Ty::I64 => Const::I64(number as i64),
        Ty::F32 => Const::F32((number as f32).to_bits()),
        Ty::F64 => Const::F64(Float::new(number)),
        _ => Const::Datum(global.value),
    }
}
