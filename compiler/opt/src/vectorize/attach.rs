//! Puts a vector loop in front of the scalar one, which takes whatever it leaves.

use super::plan::Plan;
use crate::loops::edit::Cursor;
use crate::loops::linear::Linear;
use jz_ir::{Block, Edge, Function, Heat, Op, Prim, Terminator, Value, Values};

/// A vector loop that nothing leads to yet.
pub struct Built {
    pub lanes: usize,
    pub setup: Block,
    /// Each block of the body with the block that it copies; then the tail.
    pub blocks: Vec<(Block, Block)>,
    pub head: Block,
    pub leave: Block,
    /// The first arguments for the parameters that `head` has beyond the header's.
    pub identities: Values,
    pub conditions: Vec<Value>,
    /// It is also tried after each scalar iteration.
    pub retries: bool,
}

impl Built {
    pub fn attach(mut self, function: &mut Function, plan: &Plan) {
        let (counter, induction) = (&plan.counter, &plan.induction);
        let mut at = Cursor::new(function, self.setup);
        if counter.order != Prim::I32Ne {
            self.conditions.push(counter.has_room(&mut at, -counter.step * (self.lanes as i32 - 1)));
        }
        if !plan.sum_guards.is_empty() {
            if counter.overshoot() != 0 {
                self.conditions.push(counter.has_room(&mut at, counter.overshoot()));
            }
            let last = counter.last_iteration(&mut at);
            self.conditions.extend(plan.sum_guards.values().map(|sum| sum.holds_throughout(&mut at, last)));
        }
        let always = at.i32(1);
        let is_allowed = self.conditions.iter().fold(always, |all, &each| at.prim(Prim::I32And, &[all, each]));
        let into_head =
            |edge: &Edge| Edge { block: self.head, args: edge.args.iter().chain(&self.identities).copied().collect() };
        let entry = function.blocks[induction.preheader].terminator.edges()[0].clone();
        let params = function.blocks[self.head].params.clone();
        let mut at = Cursor::new(function, self.head);
        let mut goes_on = self.has_group(&mut at, plan, &params);
        if self.retries {
            goes_on = at.prim(Prim::I32And, &[goes_on, is_allowed]);
            let again = into_head(&function.blocks[induction.latch].terminator.edges()[0]);
            function.blocks[induction.latch].terminator = Terminator::Jump(again);
            function.blocks[self.setup].terminator = Terminator::Jump(into_head(&entry));
            function.blocks[induction.preheader].terminator = Terminator::Jump(self.setup.into());
        } else {
            let is_long = self.has_group(&mut Cursor::new(function, induction.preheader), plan, &entry.args);
            function.blocks[self.setup].terminator = Terminator::branch(is_allowed, into_head(&entry), entry.clone());
            function.blocks[induction.preheader].terminator = Terminator::branch(is_long, self.setup, entry);
        }
        function.blocks[self.head].terminator = Terminator::branch(goes_on, self.blocks[0].0, self.leave);
        self.blocks.iter().for_each(|&(block, _)| branch_on_checks(function, block, self.leave));
    }

    /// Whether an iteration for every lane remains, when the header's parameters are `args`.
    fn has_group(&self, at: &mut Cursor, plan: &Plan, args: &[Value]) -> Value {
        let (counter, reach) = (&plan.counter, plan.counter.step * (self.lanes as i32 - 1));
        let position = counter
            .form
            .substitute(|atom| Linear::atom(plan.roles.get_index_of(&atom).map_or(atom, |index| args[index])));
        if counter.order == Prim::I32Ne {
            let (remaining, reach) =
                (counter.bound.clone().minus(&position).scaled(counter.step).emit(at), at.i32(reach.abs()));
            return at.prim(Prim::I32LtU, &[reach, remaining]);
        }
        let (position, limit) = (position.emit(at), counter.bound.clone().minus(&Linear::constant(reach)).emit(at));
        at.prim(counter.order, &if reach > 0 { [position, limit] } else { [limit, position] })
    }
}

/// While a body is built, its checks are written as guards.
fn branch_on_checks(function: &mut Function, mut block: Block, leave: Block) {
    let terminator = std::mem::take(&mut function.blocks[block].terminator);
    for value in std::mem::take(&mut function.blocks[block].insts) {
        if function.values[value].op == Op::Guard {
            let (next, failed) = (function.add_block(), function.add_block());
            function.blocks[failed].heat = Heat::Cold;
            function.blocks[failed].terminator = Terminator::Jump(leave.into());
            function.blocks[block].terminator = Terminator::branch(function.values[value].args[0], next, failed);
            block = next;
        } else {
            function.blocks[block].insts.push(value);
        }
    }
    function.blocks[block].terminator = terminator;
}
