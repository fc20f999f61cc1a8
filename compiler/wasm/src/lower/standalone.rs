//! What a module does in place of a JavaScript host: it calls WASI, and traces its own exceptions.

use super::Lowerer;
use crate::wasi::Import;
use jz_ir::Prim::{F64ConvertI32S, F64ConvertI32U, I32WrapI64, I64TruncSatF64S};
use jz_ir::{Const, Edge, Heat, Op, Terminator, Ty, Value, Values};

impl Lowerer<'_> {
    pub(super) fn call_wasi(&mut self, op: Op, import: Import, args: &[Value]) -> Value {
        let args: Values = args.iter().zip(import.params).map(|(&arg, &ty)| self.integer(arg, ty)).collect();
        let error = self.out.add(op, &args, import.result);
        let error = if import.result == Ty::Void { self.out.i32(0) } else { error };
        self.out.prim(F64ConvertI32S, &[error])
    }

    /// An address may come as a signed or an unsigned number, so an `i32` wraps.
    fn integer(&mut self, number: Value, ty: Ty) -> Value {
        let inst = &self.out.function.values[number];
        match (inst.op, ty) {
            (Op::Const(Const::F64(float)), Ty::I32) => self.out.i32(float.get() as i64 as u32),
            (Op::Const(Const::F64(float)), _) => self.out.i64(float.get() as u64),
            (Op::Prim(F64ConvertI32S | F64ConvertI32U), Ty::I32) => inst.args[0],
            _ => {
                let long = self.out.prim(I64TruncSatF64S, &[number]);
                if ty == Ty::I32 { self.out.prim(I32WrapI64, &[long]) } else { long }
            }
        }
    }

    /// Whether an exception from the current instruction has frames to note.
    pub(super) fn is_traced(&self) -> bool {
        self.plan.hooks().is_some() && self.traced != jz_ir::Pos::NONE
    }

    pub(super) fn note_throw(&mut self) {
        if let Some(hooks) = self.plan.hooks() {
            self.out.add(Op::Call(hooks.on_throw), &[], Ty::Void);
        }
    }

    /// A way to `edge` that notes the current instruction, and each call in whose place it was inlined.
    pub(super) fn noting_frames(&mut self, mut edge: Edge, is_throw: bool) -> Edge {
        let (Some(hooks), Some(trace)) = (self.plan.hooks(), &self.plan.module.program.trace) else { return edge };
        let (current, frames) = (self.out.block, Vec::from_iter(trace.frames(self.traced)));
        for frame in frames.into_iter().rev() {
            let site = frame.0 * 2 + u32::from(is_throw);
            let key = edge.args.is_empty().then_some((site, edge.block));
            if let Some(&known) = key.and_then(|key| self.noting.get(&key)) {
                edge = known.into();
                continue;
            }
            let block = self.out.add_block(Heat::Unexpected);
            self.noting.extend(key.map(|key| (key, block)));
            self.out.enter(block);
            let site = self.out.i32(site);
            self.out.add(Op::Call(hooks.on_frame), &[site], Ty::Void);
            self.out.end(Terminator::Jump(std::mem::replace(&mut edge, block.into())));
        }
        self.out.enter(current);
        edge
    }
}
