//! Machine form to the bytes of a function body.

mod emit;
mod locals;
mod reducible;
mod schedule;
mod structure;

pub use emit::{Body, Indices, constant};

use crate::link::Plan;
use crate::lower::Lowered;
use jz_ir::Ty;
use jz_ir::cfg::Cfg;
use wasm_encoder::ValType;

pub fn body(plan: &Plan, indices: &mut Indices, lowered: Lowered) -> Body {
    let mut function = lowered.function;
    let cfg = Cfg::new(&function);
    let mut steps = schedule::schedule(&function, &cfg);
    let mut locals = locals::Locals::assign(&function, &cfg, &steps);
    let cold_edges = structure::cold_edges(&function);
    // From here on values are in locals, so the graph may change in ways that break dominance.
    locals.drop_idle_moves(&mut function, &steps);
    reducible::make_reducible(&mut function, &mut locals, &mut steps);
    let items = structure::structure(&mut function, &steps, cold_edges);
    emit::emit(plan, indices, &function, &steps, &locals, &items, lowered.tail_calls)
}

pub fn value_type(ty: Ty) -> ValType {
    match ty {
        Ty::Ref | Ty::I32 => ValType::I32,
        Ty::Any | Ty::I64 => ValType::I64,
        Ty::F32 => ValType::F32,
        Ty::F64 => ValType::F64,
        Ty::V128 => ValType::V128,
        Ty::Void => unreachable!("no value is void"),
    }
}
