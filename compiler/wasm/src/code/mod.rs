//! Machine form to lists of instructions, and those to bytes.

mod body;
mod emit;
mod encode;
mod locals;
mod reducible;
mod schedule;
mod structure;

pub use body::{Aim, Bodies, Body, Code, Instr, Variable, literal_bytes, negate};
pub use encode::{Indices, SHORT_INDICES, encode, literal};

use crate::link::Plan;
use crate::lower::Lowered;
use jz_ir::cfg::Cfg;
use jz_ir::{FuncId, Ty};
use wasm_encoder::ValType;

pub fn body(plan: &Plan, id: FuncId, lowered: Lowered) -> Body {
    let mut function = lowered.function;
    let cfg = Cfg::new(&function);
    let mut steps = schedule::schedule(&function, &cfg);
    let mut locals = locals::Locals::assign(&function, &cfg, &steps);
    let cold_edges = structure::cold_edges(&function);
    // From here on values are in locals, so the graph may change in ways that break dominance.
    locals.drop_idle_moves(&mut function, &steps);
    reducible::make_reducible(&mut function, &mut locals, &mut steps);
    let items = structure::structure(&mut function, &steps, cold_edges);
    let body = emit::emit(plan, id, &function, &steps, &locals, &items, lowered.tail_calls);
    Body { is_recursive: lowered.is_recursive, is_pinned: plan.is_pinned(id), ..body }
}

pub fn machine_type(ty: Ty) -> Ty {
    match ty {
        Ty::Ref => Ty::I32,
        Ty::Any => Ty::I64,
        _ => ty,
    }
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
