//! Passes over loads, stores and allocations.

pub mod alias;
mod dead_fields;
mod dead_stores;
pub mod escape;
mod forward;
pub mod hoist;
pub mod promote;
mod scalars;
mod short_arrays;

use crate::Context;
use jz_ir::{Function, Origin};

/// Core mixes raw accesses with typed ones and allocates behind the optimizer's back, so it is left as written.
fn is_managed(function: &Function) -> bool {
    function.traits.origin != Origin::Core
}

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    is_managed(function)
        && short_arrays::run(function, cx) | forward::run(function, cx) | dead_stores::run(function, cx)
}
