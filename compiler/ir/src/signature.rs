//! The types that operations take and give.

use crate::{Const, Datum, INDIRECT_PARAMS, Op, Program, Ty};
use smallvec::SmallVec;

pub struct Signature {
    pub operands: SmallVec<[Ty; 9]>,
    /// The type of any number of further operands. `void` stands for every type.
    pub rest: Option<Ty>,
    pub result: Ty,
}

impl Const {
    /// Its narrowest type. A constant of type `ref` may also be an `any`.
    pub fn ty(self) -> Ty {
        match self {
            Self::Datum(Datum::Number(_) | Datum::Hole) => Ty::Any,
            Self::Datum(_) => Ty::Ref,
            Self::I32(_) => Ty::I32,
            Self::I64(_) => Ty::I64,
            Self::F32(_) => Ty::F32,
            Self::F64(_) => Ty::F64,
        }
    }
}

impl Op {
    /// `None` for a generic operation, and for those that come in several types.
    pub fn signature(self, program: &Program) -> Option<Signature> {
        use Ty::*;
        let fixed = |operands: &[Ty], result| Signature { operands: operands.into(), rest: None, result };
        let open = |operands: &[Ty], rest, result| Signature { rest: Some(rest), ..fixed(operands, result) };
        Some(match self {
            Op::Param | Op::Const(_) | Op::Select | Op::Assume(_) | Op::Generic(_) | Op::Intrinsic(_) => return None,
            Op::Vector(_) | Op::Raw(_) => return None,
            Op::LoadGlobal(global) => fixed(&[], program.globals[global].ty),
            Op::StoreGlobal(global) => fixed(&[program.globals[global].ty], Void),
            Op::Throw => fixed(&[Any], Void),
            Op::Catch => fixed(&[], Any),
            Op::Prim(prim) => fixed(prim.operands(), prim.result()),
            Op::Call(callee) => {
                let callee = &program.functions[callee];
                let operands = callee.params().iter().map(|&param| callee.ty(param)).collect();
                Signature { operands, rest: None, result: callee.result }
            }
            Op::CallIndirect => fixed(&INDIRECT_PARAMS, Any),
            Op::CallHost(_) => open(&[], F64, F64),
            Op::New(_) => open(&[Ref], Void, Ref),
            Op::LayoutIndex(_) => fixed(&[], I32),
            Op::NewEnv | Op::NewStorage => open(&[], Any, Ref),
            Op::Load(field) => fixed(&[Ref], field.ty()),
            Op::Store(field) => fixed(&[Ref, field.ty()], Void),
            Op::LoadKeyed(_) => fixed(&[Ref], Any),
            Op::StoreKeyed(_) => fixed(&[Ref, Any], Void),
            Op::LoadItem => fixed(&[Ref, I32], Any),
            Op::StoreItem => fixed(&[Ref, I32, Any], Void),
            Op::LoadElement(element) => fixed(&[Ref, I32, I32], element.ty()),
            Op::StoreElement(element) => fixed(&[Ref, I32, I32, element.ty()], Void),
            Op::CharCode => fixed(&[Ref, I32], I32),
            Op::Checkpoint(_) => open(&[], Void, Void),
            Op::Guard => fixed(&[I32], Void),
        })
    }
}
