//! Operations on linear memory. Only `runtime-js/core` and the back end use them.

use crate::vector::{Simd, Vector};
use crate::{Const, Datum, Element, Op, Prim, Ty, named_enum};
use serde::{Deserialize, Serialize};

/// An address operand is an `i32`, or a `ref`, which the access then keeps alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Raw {
    /// `(address)`, with a constant offset. The result of a 32-bit or 64-bit load may be a `ref` or an `any`.
    Load(Width, u32),
    /// `(address, value)`
    Store(Width, u32),
    /// `() -> i32`, in pages.
    MemorySize,
    /// `(pages) -> i32`: the old size, or -1.
    MemoryGrow,
    /// `(to, from, count)`
    MemoryCopy,
    /// `(to, byte, count)`
    MemoryFill,
    /// `() -> i32`
    Link(Link),
    /// `() -> i32`: puts the globals on the shadow stack and returns its end. Calls that reach this may collect.
    GatherRoots,
    /// `(ref)`: keeps the cell alive up to here.
    Keep,
    /// `(address, operands…)`, as the WebAssembly instruction of that name takes them.
    Atomic(Atomic, Width),

    // Inside the back end only.
    /// `(i64) -> i32`: the upper half.
    HighWord,
    /// `() -> i32`: an estimate of the bytes that a call of this function takes on the engine's stack.
    FrameSize,
    /// `(address, operands…)`: a vector load or store, with a constant offset.
    VectorAccess(Vector, u32),
    /// `(arguments…, table index)`
    CallTable,
}

named_enum! {
    /// What one access moves. Narrow integers are extended to 32 bits.
    Width {
        I8 = "I8", U8 = "U8", I16 = "I16", U16 = "U16", U32 = "U32", U64 = "U64", F32 = "F32", F64 = "F64",
    }
}

named_enum! {
    /// Those up to `CompareExchange` are in the order of their opcodes.
    Atomic {
        Load = "Load", Store = "Store", Add = "Add", Sub = "Sub", And = "And", Or = "Or", Xor = "Xor",
        Exchange = "Exchange", CompareExchange = "CompareExchange", Wait = "Wait", Notify = "Notify",
    }
}

impl Atomic {
    /// The types of its operands and of its result.
    pub fn signature(self, width: Width) -> (Vec<Ty>, Ty) {
        let (address, value) = (Ty::I32, width.ty());
        match self {
            Self::Load => (vec![address], value),
            Self::Store => (vec![address, value], Ty::Void),
            Self::CompareExchange => (vec![address, value, value], value),
            Self::Wait => (vec![address, value, Ty::I64], Ty::I32),
            _ => (vec![address, value], value),
        }
    }

    /// The operation that core spells `name`, such as `$atomicAddU32`.
    fn from_core_name(name: &str) -> Option<Raw> {
        let name = name.strip_prefix("$atomic")?;
        let (operation, width) = name.split_at(name.rfind('U')?);
        Some(Raw::Atomic(Self::from_name(operation)?, Width::from_name(width)?))
    }
}

named_enum! {
    /// A number that is known once the module is laid out. `runtime-js/core/raw.d.ts` describes each.
    Link {
        LayoutHeaders = "$layoutHeaders",
        LayoutKeys = "$layoutKeys",
        CharStrings = "$charStrings",
        NarrowCharStrings = "$narrowCharStrings",
        HasSimd = "$hasSimd",
        FreeLists = "$freeLists",
        EmptyStorage = "$emptyStorage",
        TracedStart = "$tracedStart",
        TracedEnd = "$tracedEnd",
        StackStart = "$stackStart",
        HeapStart = "$heapStart",
        Base = "$base",
        Relocations = "$relocations",
        IsRelocatable = "$isRelocatable",
        IsShared = "$isShared",
        HasHeaders = "$hasHeaders",
        GcStress = "$gcStress",
        HasEphemerons = "$hasEphemerons",
 HasIndexed = "$hasIndexed",
    }
}

impl Width {
    pub fn ty(self) -> Ty {
        match self {
            Self::U64 => Ty::I64,
            Self::F32 => Ty::F32,
            Self::F64 => Ty::F64,
            _ => Ty::I32,
        }
    }
}

impl Raw {
    /// The operation that core spells `name`, such as `$loadU8`.
    pub fn from_name(name: &str) -> Option<Self> {
        let width = |prefix| Width::from_name(name.strip_prefix(prefix)?);
        let plain = [Self::MemorySize, Self::MemoryGrow, Self::MemoryCopy, Self::MemoryFill, Self::GatherRoots];
        let plain = plain.into_iter().chain([Self::Keep]).find(|raw| raw.name() == name);
        plain
            .or_else(|| width("$load").map(|width| Self::Load(width, 0)))
            .or_else(|| width("$store").map(|width| Self::Store(width, 0)))
            .or_else(|| Link::from_name(name).map(Self::Link))
            .or_else(|| Atomic::from_core_name(name))
    }

    /// Leaves out widths and offsets, which `Debug` shows.
    pub fn name(self) -> &'static str {
        match self {
            Self::Load(..) => "$load",
            Self::Store(..) => "$store",
            Self::MemorySize => "$memorySize",
            Self::MemoryGrow => "$memoryGrow",
            Self::MemoryCopy => "$memoryCopy",
            Self::MemoryFill => "$memoryFill",
            Self::Link(link) => link.name(),
            Self::GatherRoots => "$gatherRoots",
            Self::Keep => "$keep",
            Self::Atomic(..) => "$atomic",
            Self::HighWord => "$upperHalf",
            Self::FrameSize => "$frameSize",
            Self::VectorAccess(..) => "$vectorAccess",
            Self::CallTable => "$callTable",
        }
    }

    /// Whether it changes nothing, so that it clobbers no field and may be dropped when unused.
    pub fn is_removable(self) -> bool {
        match self {
            Self::Load(..) | Self::MemorySize | Self::Link(_) | Self::HighWord | Self::FrameSize => true,
            Self::VectorAccess(vector, _) => vector.is_removable(),
            _ => false,
        }
    }
}

impl Op {
    /// What a call of `$name` is in core. A primitive is spelled with `_` for `.`.
    pub fn from_core_name(name: &str) -> Option<Self> {
        let is_named = |text: &str| Some(&*text.replace('.', "_")) == name.strip_prefix('$');
        let prim = || Prim::ALL.iter().find(|prim| is_named(prim.name())).map(|&prim| Self::Prim(prim));
        let simd = || Simd::ALL.iter().find(|simd| is_named(simd.name())).map(|&simd| Self::Vector(Vector::Simd(simd)));
        match name {
            "$hole" => Some(Self::Const(Const::Datum(Datum::Hole))),
            "$item" => Some(Self::LoadItem),
            "$setItem" => Some(Self::StoreItem),
            "$loadWord" => Some(Self::LoadElement(Element::U32)),
            "$storeWord" => Some(Self::StoreElement(Element::U32)),
            "$charCode" => Some(Self::CharCode),
            "$loadVector" => Some(Self::Vector(Vector::Load(Element::U8, 16))),
            "$storeVector" => Some(Self::Vector(Vector::Store(Element::U8, 16))),
            _ => Raw::from_name(name).map(Self::Raw).or_else(prim).or_else(simd),
        }
    }
}
