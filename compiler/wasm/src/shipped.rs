//! What a function of the finished module is there for.

use crate::code::Body;
use crate::link::Plan;
use jz_ir::{FuncId, Origin, Pos};
use std::ops::Range;

/// How many callers are followed in search of the user's code.
const MAX_CHAIN: usize = 64;

pub struct Shipped {
    pub name: String,
    /// None for code that several functions had in common.
    pub origin: Option<Origin>,
    /// Its offsets in the module.
    pub bytes: Range<u32>,
    /// With [`jz_ir::Settings::positions`], for a function of the runtime: what first led to it, from the nearest on.
    pub callers: Vec<String>,
    /// Where in the sources that chain starts, unless it starts at one of jz's own exports.
    pub cause: Pos,
}

impl Shipped {
    pub(crate) fn new(plan: &Plan, id: FuncId, body: Body, bytes: Range<u32>) -> Self {
        let origin = (!body.is_outlined).then_some(body.origin);
        let mut shipped = Self { name: body.name, origin, bytes, callers: Vec::new(), cause: Pos::NONE };
        if plan.settings.positions && body.origin != Origin::User {
            let cause = |id: FuncId| plan.reach.causes[plan.reach.functions.get_index_of(&id)?];
            for (caller, pos) in std::iter::successors(cause(id), |&(caller, _)| cause(caller)).take(MAX_CHAIN) {
                let caller = &plan.module.program.functions[caller];
                shipped.cause = if pos == Pos::NONE { caller.pos } else { pos };
                if shipped.cause != Pos::NONE {
                    break;
                }
                shipped.callers.push(caller.name.clone());
            }
        }
        shipped
    }
}
