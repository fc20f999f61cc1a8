//! What an instruction may do, apart from what it calls.

use crate::{Generic, Intrinsic, Op, Unary};

impl Op {
    /// Whether its result depends on its operands alone, so that it can be merged, moved or dropped.
    #[inline]
    pub fn is_pure(self) -> bool {
        match self {
            Op::Const(_) | Op::Prim(_) | Op::Select | Op::LayoutIndex(_) => true,
            Op::Vector(vector) => vector.is_pure(),
            _ => false,
        }
    }

    /// Whether it may be dropped when nothing uses its result.
    #[inline]
    pub fn is_removable(self) -> bool {
        use Op::*;
        match self {
            Assume(_) | LoadGlobal(_) | Load(_) | LoadKeyed(_) | LoadItem | LoadElement(_) | CharCode => true,
            Vector(vector) => vector.is_removable(),
            Raw(raw) => raw.is_removable(),
            _ => self.is_pure() || self.allocates(),
        }
    }

    pub fn allocates(self) -> bool {
        matches!(self, Op::New(_) | Op::NewEnv | Op::NewStorage)
    }

    /// Whether it needs a `Check` inside a `try`. Allocating operations throw when memory runs out.
    pub fn may_throw(self) -> bool {
        use Generic::*;
        match self {
            Op::Throw | Op::Call(_) | Op::CallIndirect | Op::CallHost(_) => true,
            Op::Generic(Unary(self::Unary::Not) | Binary(crate::Binary::StrictEqual) | Test(_)) => false,
            Op::Generic(GetSlot { .. } | SetSlot { .. } | ArgumentCount | ClosureEnv | LoadVar(_) | StoreVar(_)) => {
                false
            }
            Op::Generic(_) => true,
            Op::Intrinsic(intrinsic) => intrinsic != Intrinsic::Kind,
            _ => self.allocates(),
        }
    }
}
