//! Calls with their hidden parameters, and exceptions. `link/calls.rs` decides which function needs what.

use super::{Handler, Lowerer};
use crate::cells::VALUE;
use crate::link::Callee;
use jz_ir::Prim::*;
use jz_ir::{Block, Const, Edge, FuncId, Function, GlobalId, Heat, Op, Raw, Terminator, Ty, Value, Values, Width};

/// The bytes of the engine's stack that recursion under a `try` may take, by estimate. V8 has 984 KiB in all.
const STACK_BUDGET: u32 = 800 << 10;
/// How many tail calls in a row are taken to be endless recursion.
const TAIL_CALL_BUDGET: u32 = 1 << 25;

impl Lowerer<'_> {
    /// Adds the hidden parameters and checks them. Returns the block that checks the shadow stack, if any does.
    pub(super) fn prologue(&mut self, id: FuncId) -> Option<Block> {
        let (plan, convention) = (self.plan, self.convention);
        let (has_budget, has_top) = plan.calls.hidden_params(&plan.reach, Callee::Direct(id));
        self.budget = has_budget.then(|| self.out.function.add_param(Function::ENTRY, Ty::I32));
        self.top = has_top.then(|| self.out.function.add_param(Function::ENTRY, Ty::I32));
        self.base = plan.base.map(|base| self.load_global(base));
        if convention.is_root && convention.collects {
            let base = self.static_address(plan.statics.end);
            self.top = Some(if plan.calls.host_collects { self.load_global(plan.host_top) } else { base });
        }
        if convention.counts_calls {
            self.count_call(id);
        }
        if !convention.debits_budget() && !convention.may_check_stack() {
            return None;
        }
        let overflow = self.out.add_block(Heat::Unexpected);
        if let Some(budget) = self.budget.filter(|_| convention.debits_budget()) {
            let (frame, zero) = (self.out.add(Op::Raw(Raw::FrameSize), &[], Ty::I32), self.out.i32(0));
            let left = self.out.prim(I32Sub, &[budget, frame]);
            let is_spent = self.out.prim(I32LtS, &[left, zero]);
            self.out.leave_if(is_spent, overflow.into());
            self.budget = Some(left);
        }
        let check = self.top.filter(|_| convention.may_check_stack()).map(|top| {
            let (block, limit) = (self.out.block, self.static_address(plan.stack_limit()));
            let is_full = self.out.prim(I32LtU, &[limit, top]);
            self.out.leave_if(is_full, overflow.into());
            block
        });
        let body = self.out.block;
        self.out.enter(overflow);
        let error = &plan.module.program.globals[plan.module.program.core_globals["stackOverflowError"]];
        let error = self.datum(error.value, Ty::Any);
        self.throw(error);
        self.out.enter(body);
        check
    }

    /// Once the count is spent the function calls itself for good, and the engine reports its own stack overflow.
    fn count_call(&mut self, id: FuncId) {
        let (count, one) = (self.budget.expect("it takes a count"), self.out.i32(1));
        let (endless, is_spent) = (self.out.add_block(Heat::Unexpected), self.out.prim(I32Eqz, &[count]));
        self.out.leave_if(is_spent, endless.into());
        self.budget = Some(self.out.prim(I32Sub, &[count, one]));
        let (body, params) = (self.out.block, self.out.function.params().to_vec());
        self.out.enter(endless);
        self.out.add(Op::Call(id), &params, self.source.result);
        self.out.end(Terminator::Unreachable);
        self.out.enter(body);
    }

    fn load_global(&mut self, global: GlobalId) -> Value {
        self.out.add(Op::LoadGlobal(global), &[], self.plan.module.program.globals[global].ty)
    }

    fn store_global(&mut self, global: GlobalId, value: Value) -> Value {
        self.out.add(Op::StoreGlobal(global), &[value], Ty::Void)
    }

    fn set_flag(&mut self, thrown: bool) {
        let flag = self.out.i32(thrown.into());
        self.store_global(self.plan.thrown, flag);
    }

    pub(super) fn call(&mut self, callee: Callee, args: &[Value], ty: Ty) -> Value {
        let (plan, convention) = (self.plan, self.plan.calls.of(callee));
        let (has_budget, has_top) = plan.calls.hidden_params(&plan.reach, callee);
        let mut args = Values::from(args);
        if has_budget {
            let own = self.budget.filter(|_| self.convention.counts_calls == convention.counts_calls);
            let fresh = if convention.counts_calls { TAIL_CALL_BUDGET } else { STACK_BUDGET };
            args.push(own.unwrap_or_else(|| self.out.i32(fresh)));
        }
        if has_top {
            // A function in the table takes it even if it has no use for it.
            args.push(self.top.unwrap_or_else(|| self.out.i32(0)));
        }
        let op = match callee {
            Callee::Direct(id) => Op::Call(id),
            Callee::Table => {
                let entry = self.out.load(Width::U32, args[0], plan.cells.entry, Ty::I32);
                args.push(self.out.with(I32ShrU, entry, 1));
                Op::Raw(Raw::CallTable)
            }
        };
        let result = self.out.add(op, &args, ty);
        if convention.collects {
            self.safepoints.push(result);
        }
        if matches!(callee, Callee::Direct(id) if plan.module.program.functions[id].traits.cold)
            && self.out.block != Function::ENTRY
        {
            let heat = &mut self.out.function.blocks[self.out.block].heat;
            *heat = Heat::Cold.max(*heat);
        }
        if convention.sets_flag() {
            let edge = match &self.handler {
                Handler::Returned if self.convention.under_try && !self.is_traced() => return result,
                Handler::Catch(edge) => edge.clone(),
                _ => self.unwind_block().into(),
            };
            let heat = &mut self.out.function.blocks[edge.block].heat;
            *heat = Heat::Cold.max(*heat);
            let edge = self.noting_frames(edge, false);
            let flag = self.load_global(plan.thrown);
            self.out.leave_if(flag, edge);
        }
        result
    }

    /// An export that the host calls meanwhile starts its frames above this function's.
    pub(super) fn call_host(&mut self, op: Op, args: &[Value]) -> Value {
        let Some(top) = self.top.filter(|_| self.plan.calls.host_collects) else {
            return self.out.add(op, args, Ty::F64);
        };
        let outer = self.load_global(self.plan.host_top);
        let safepoint = self.store_global(self.plan.host_top, top);
        self.safepoints.push(safepoint);
        let result = self.out.add(op, args, Ty::F64);
        self.store_global(self.plan.host_top, outer);
        result
    }

    fn unwind_block(&mut self) -> Block {
        if self.unwind.is_none() {
            let (current, block) = (self.out.block, self.out.add_block(Heat::Unexpected));
            self.out.enter(block);
            if self.convention.under_try {
                let ty = self.source.result;
                let nothing = (ty != Ty::Void).then(|| self.out.constant(Const::I32(0), ty));
                self.out.end(Terminator::Return(nothing));
            } else {
                self.set_flag(false);
            }
            self.out.enter(current);
            self.unwind = Some(block);
        }
        self.unwind.expect("just made")
    }

    /// Goes on in a block that nothing reaches.
    pub(super) fn throw(&mut self, value: Value) {
        let exception = self.plan.module.program.core_globals["exception"];
        if self.plan.reach.loaded.contains(&exception) {
            self.store_global(exception, value);
        }
        self.note_throw();
        let onward = match &self.handler {
            Handler::Catch(edge) => Some(edge.clone()),
            _ if self.convention.under_try => {
                self.set_flag(true);
                Some(Edge::from(self.unwind_block()))
            }
            _ => None,
        };
        let onward = onward.map(|edge| self.noting_frames(edge, true));
        self.out.end(onward.map_or(Terminator::Unreachable, Terminator::Jump));
        if self.out.block != Function::ENTRY {
            self.out.function.blocks[self.out.block].heat = Heat::Unexpected;
        }
        let after = self.out.add_block(Heat::Unexpected);
        self.out.enter(after);
    }

    pub(super) fn catch(&mut self) -> Value {
        let exception = self.plan.module.program.core_globals["exception"];
        let (value, nothing) = (self.load_global(exception), self.out.i64(self.plan.cells.boxed(0)));
        self.store_global(exception, nothing);
        self.set_flag(false);
        value
    }

    pub(super) fn gather_roots(&mut self) -> Value {
        let (plan, top) = (self.plan, self.top.expect("it collects"));
        let mut size = 0;
        for global in plan.traced_globals() {
            let value = self.load_global(global);
            let (function, block) = (&mut self.out.function, self.out.block);
            let store = super::roots::spill(function, plan, top, size, Some(value));
            function.blocks[block].insts.extend(store);
            size += VALUE;
        }
        self.out.with(I32Add, top, size)
    }
}
