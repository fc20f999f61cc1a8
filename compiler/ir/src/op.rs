//! Representations and instructions.

use crate::{
    Datum, Element, Float, FuncId, Generic, GlobalId, Intrinsic, Key, LayoutId, Prim, Range, Raw, StrId, named_enum,
};
use serde::{Deserialize, Serialize};

named_enum! {
    /// How a value is represented.
    Ty {
        /// Any JavaScript value, an environment, or the hole.
        Any = "any",
        /// Anything but a number or the hole; also the storage of an array. The collector traces it.
        Ref = "ref",
        I32 = "i32",
        I64 = "i64",
        F32 = "f32",
        F64 = "f64",
        V128 = "v128",
        /// The instruction has no result.
        Void = "void",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Const {
    /// Of type `any`, or `ref` if it is neither a number nor the hole.
    Datum(Datum),
    I32(i32),
    I64(i64),
    /// By its bits.
    F32(u32),
    F64(Float),
}

/// What an instruction does. The comments give its operands.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(clippy::derived_hash_with_manual_eq, reason = "equality agrees with the derived order")]
pub enum Op {
    /// A block parameter. It is in its block's `params`, not among the instructions.
    Param,
    Const(Const),
    LoadGlobal(GlobalId),
    /// `(value)`
    StoreGlobal(GlobalId),
    /// `(value: any)`. It always throws, so it is the last instruction of its block.
    Throw,
    /// `() -> any`: takes the pending exception. It opens the `thrown` successor of a `Check`.
    Catch,

    // Generic functions only.
    Generic(Generic),
    Intrinsic(Intrinsic),

    // Typed and core functions.
    Prim(Prim),
    /// `(condition: i32, if_true, if_false)`
    Select,
    /// `(number)`: the same `f64` or `i32`, which from here on is known to lie in the range. It stays in its block.
    Assume(Range),
    /// `(arguments…)`
    Call(FuncId),
    /// Calls the [`Layout::entry`](crate::Layout::entry) of its first operand. See [`INDIRECT_PARAMS`].
    CallIndirect,
    /// `(numbers: f64…) -> f64`: calls the host's import of that name.
    CallHost(StrId),
    /// `(proto: ref, natives…, slots: any…) -> ref`: a new object, with a value for each of its layout's
    /// [`Field::natives`] and slots. The hole stands for an absent property.
    New(LayoutId),
    /// `() -> i32`: the layout's index, for core functions that make an object with it.
    LayoutIndex(LayoutId),
    /// `(variables: any…) -> ref`
    NewEnv,
    /// `(items: any…) -> ref`: storage for an array, whose capacity is the number of operands.
    NewStorage,
    /// `(cell: ref)`
    Load(Field),
    /// `(cell: ref, value)`
    Store(Field),
    /// `(value: ref) -> any`: the [`Slot::direct`](crate::Slot::direct) slot that the value's layout has for the key,
    /// or the hole if it has none.
    LoadKeyed(Key),
    /// `(object: ref, value: any)`: writes the slot that `LoadKeyed` reads, which the layout must have.
    StoreKeyed(Key),
    /// `(storage: ref, index: i32) -> any`. The index is below the capacity.
    LoadItem,
    /// `(storage: ref, index: i32, value: any)`
    StoreItem,
    /// `(owner: ref, data: i32, index: i32)`: element `index` from the address `data`, as [`Element::ty`]. The owner
    /// is there to be kept alive. `data` need not be aligned.
    LoadElement(Element),
    /// `(owner: ref, data: i32, index: i32, value)`
    StoreElement(Element),
    /// `(string: ref, index: i32) -> i32`. The index is below the length.
    CharCode,
    /// See [`Vector`](crate::vector::Vector).
    Vector(crate::vector::Vector),

    // Inside the optimizer only.
    /// `(live values…)`: a place where the hot track can resume in the cold one.
    Checkpoint(u32),
    /// `(condition: i32)`: leaves for the latest checkpoint unless the condition holds.
    Guard,

    // Core functions only.
    Raw(Raw),
}

/// Most comparisons are with a constant, and come to a test of the tag once this is inlined. A derived one is too large.
impl PartialEq for Op {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        #[inline(never)]
        fn are_same(a: &Op, b: &Op) -> bool {
            a.cmp(b).is_eq()
        }
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && match (self, other) {
                (_, Self::Param | Self::Select | Self::Guard | Self::Catch | Self::Throw) => true,
                (Self::Prim(a), Self::Prim(b)) => a == b,
                _ => are_same(self, other),
            }
    }
}

/// The signature of every indirect call, which returns `any`: callee, `this`, `new.target`, the argument count, the
/// first [`DIRECT_ARGUMENTS`] arguments padded with undefined, and an array of all of them if there are more.
pub const INDIRECT_PARAMS: [Ty; 9] = [Ty::Ref, Ty::Any, Ty::Ref, Ty::I32, Ty::Any, Ty::Any, Ty::Any, Ty::Any, Ty::Ref];
pub const DIRECT_ARGUMENTS: usize = 4;

/// A field of a heap cell. Accesses to different fields never alias.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Field {
    /// Slot `index` of an object's layout, which holds the property `key`, or the hole.
    Slot {
        index: u32,
        key: Key,
    },
    /// A variable of an environment.
    Var(u32),
    /// The [`Kind`](crate::Kind) of any `ref`, oddballs included.
    Kind,
    /// The index of an object's [`LayoutId`]. For any other `ref` it is 0, which is no object's.
    Layout,
    /// An object or null.
    Proto,
    /// Undefined while all of an object's properties are in its slots and items; otherwise core's own table.
    Table,
    /// The storage of the elements that a table has for an ordinary object. Both may be undefined, whose capacity is 0.
    Indexed,
    /// A function's environment.
    Env,
    /// Where an array's items are.
    Storage,
    /// How many items an array has in its storage. It is at most the length, and at most the capacity.
    Count,
    /// An array's `length`, unsigned.
    Length,
    /// How many items a storage has room for.
    Capacity,
    /// The address of a storage's first item, for vectors of items.
    Items,
    /// The address of the first byte of a buffer or view.
    Data,
    /// A view's buffer.
    Buffer,
    /// A view's length in elements or a buffer's in bytes, in a program that never resizes or detaches a buffer.
    Size,
    StringLength,
}

impl Field {
    pub fn ty(self) -> Ty {
        match self {
            Self::Slot { .. } | Self::Var(_) => Ty::Any,
            Self::Proto | Self::Table | Self::Indexed | Self::Env | Self::Storage | Self::Buffer => Ty::Ref,
            _ => Ty::I32,
        }
    }

    /// Whether it keeps its first value for as long as the cell lives.
    pub fn is_immutable(self) -> bool {
        use Field::*;
        matches!(self, Kind | Layout | Env | Capacity | Items | Data | Buffer | Size | StringLength)
    }

    /// The fields that [`Op::New`] takes between the prototype and the slots. Core makes buffers and views.
    pub fn natives(kind: crate::Kind) -> &'static [Field] {
        match kind {
            crate::Kind::FUNCTION => &[Self::Env],
            crate::Kind::ARRAY => &[Self::Storage, Self::Count, Self::Length],
            _ => &[],
        }
    }
}

impl Element {
    /// The representation in which it is loaded and stored. Integers are extended to 32 bits and stored truncated.
    pub fn ty(self) -> Ty {
        match self {
            Self::F32 => Ty::F32,
            Self::F64 => Ty::F64,
            _ => Ty::I32,
        }
    }
}
