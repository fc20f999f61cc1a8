//! A search: a loop that can end early, stores nothing and carries only counters.
//!
//! The iterations before the one that ends it have no effect. So a group in which some lane would leave moves the counters
//! on to the first such lane, and the scalar loop does that iteration.

use super::body::{Body, Pack};
use super::packs::{Fit, integer_lane};
use super::plan::{Declined, Role, Shape};
use crate::loops::linear::Linear;
use crate::loops::reduction::Condition;
use jz_ir::vector::{Lane, Simd};
use jz_ir::{Block, Edge, Prim, Terminator, Value, Values};

/// A way out of the loop, taken from the block where the test has that truth.
#[derive(Clone, Copy)]
pub struct Stop {
    pub block: Block,
    pub test: Value,
    pub truth: bool,
}

impl Body<'_, '_> {
    /// Whether the way out is better found by a mask than ruled out by a check.
    pub fn is_sought(&self, stop: Stop) -> bool {
        let plan = self.plan;
        let is_on_data = plan.shape(stop.test) == Shape::Varying && !plan.index_like.contains(&stop.test);
        plan.is_search && (is_on_data || plan.is_masked(stop.block))
    }

    /// The terminator of the tail, which goes round by `again` unless a lane stops.
    pub fn end_group(&mut self, again: Edge) -> Result<Terminator, Declined> {
        let narrowest = integer_lane(16 / self.lanes);
        let Some(widest) = self.stops.iter().map(|stop| self.compared_lane(stop.test)).max() else {
            return Ok(Terminator::Jump(again));
        };
        let lane = widest.max(narrowest);
        self.at.block = self.tail;
        let stopping = self.stopping_lanes(lane)?;
        let any = self.any(&stopping);

        let found = self.at.function.add_block();
        self.at.block = found;
        let stopping = self.resize(stopping, lane, narrowest, Fit::Signed);
        let bytes = self.simd(Simd::I8x16Bitmask, &stopping);
        let first_byte = self.at.prim(Prim::I32Ctz, &[bytes]);
        let passed = self.at.with(Prim::I32ShrU, first_byte, narrowest.bytes().ilog2().into());
        let mut args = Values::new();
        for (&param, (role, _)) in &self.plan.roles {
            let Role::Stepped(step) = role else { unreachable!("a search carries only counters") };
            let moved = step.times(&Linear::atom(passed)).plus(&Linear::atom(self.scalars[&(param, 0)]));
            args.push(moved.emit(&mut self.at));
        }
        self.at.function.blocks[found].terminator = Terminator::Jump(Edge { block: self.plan.induction.header, args });
        Ok(Terminator::branch(any, found, again))
    }

    fn stopping_lanes(&mut self, lane: Lane) -> Result<Pack, Declined> {
        let mut all: Option<Pack> = None;
        for Stop { block, test, truth } in self.stops.clone() {
            let mut mask = self.mask(Condition::Value(test, truth), lane)?;
            if let Some(reached) = self.block_mask(block, lane)? {
                mask = self.zip(Simd::V128And, &reached, &mask);
            }
            all = Some(all.map_or(mask.clone(), |all| self.zip(Simd::V128Or, &all, &mask)));
        }
        Ok(all.expect("there is a stop"))
    }
}
