//! Makes the listed instructions of a whole module shorter, without changing what they do.
//!
//! Above `-O0` and outside `-Os`, nothing here adds a call or a load to code that may run often.

mod constants;
mod inline;
mod outline;
mod repeats;
mod similar;
mod spill;
mod tidy;

use crate::code::Bodies;
use crate::link::Plan;
use jz_ir::{Const, FuncId, Level, OrderedSet};

/// A later round finds the repeats that contain calls of the earlier ones.
const ROUNDS_FOR_SIZE: usize = 3;

/// Returns the constants that need a global.
pub fn shrink(plan: &mut Plan, bodies: &mut Bodies) -> OrderedSet<Const> {
    let (level, mut next_id) = (plan.settings.level, plan.module.program.functions.keys().len() as u32);
    let is_for_size = level == Level::Os;
    bodies.values_mut().for_each(|body| tidy::tidy(body, is_for_size));
    if level != Level::O0 {
        similar::merge(bodies, is_for_size);
        for _ in 0..if is_for_size { ROUNDS_FOR_SIZE } else { 1 } {
            let mut fresh_id = || {
                next_id += 1;
                FuncId::from_u32(next_id - 1)
            };
            if !outline::outline(bodies, is_for_size, &mut fresh_id) {
                break;
            }
        }
        inline::inline_single_calls(bodies, is_for_size);
    }
    spill::spill(plan, bodies);
    constants::pool(bodies, is_for_size)
}
