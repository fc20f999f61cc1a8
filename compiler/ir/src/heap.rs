//! The heap at compile time: what the evaluator works on, where inference starts, and what becomes the data segment.

use crate::{BigIntId, Datum, EnvId, FuncId, Key, ObjectId, OrderedMap, Strings, SymbolId, named_enum};
use cranelift_entity::PrimaryMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Heap {
    pub strings: Strings,
    pub objects: PrimaryMap<ObjectId, Object>,
    pub symbols: PrimaryMap<SymbolId, Symbol>,
    pub bigints: PrimaryMap<BigIntId, BigInt>,
    pub envs: PrimaryMap<EnvId, Vec<Datum>>,
}

/// The most items that the dense part of an array holds.
pub const MAX_DENSE_LENGTH: u32 = 1 << 27;

/// What `$kind` returns. It never changes during a value's life.
///
/// The compiler gives meaning to the kinds named here. Those from [`Kind::FIRST_BRAND`] up are ordinary objects that
/// the built-ins tell apart; `runtime-js/builtins/kinds.js` lists all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kind(pub u8);

impl Kind {
    pub const UNDEFINED: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const NUMBER: Self = Self(3);
    pub const STRING: Self = Self(4);
    pub const SYMBOL: Self = Self(5);
    pub const BIGINT: Self = Self(6);
    /// The first kind of object: all below are primitives.
    pub const OBJECT: Self = Self(8);
    pub const FUNCTION: Self = Self(9);
    pub const ARRAY: Self = Self(10);
    /// An `ArrayBuffer` or `SharedArrayBuffer`.
    pub const BUFFER: Self = Self(11);
    /// Holds its slot `$key` weakly, and `$value` for as long as the key lives.
    pub const EPHEMERON: Self = Self(12);
    /// Typed arrays: one kind for each [`Element`] in order, then Float16, BigInt64 and BigUint64.
    pub const FIRST_VIEW: Self = Self(16);
    pub const DATA_VIEW: Self = Self(28);
    pub const FIRST_BRAND: Self = Self(32);
    pub const BOOLEAN_OBJECT: Self = Self(32);
    pub const NUMBER_OBJECT: Self = Self(33);
    pub const STRING_OBJECT: Self = Self(34);

    /// The element type of a typed array whose indices the compiler handles itself.
    pub fn element(self) -> Option<Element> {
        Element::ALL.get(usize::from(self.0.checked_sub(Self::FIRST_VIEW.0)?)).copied()
    }

    /// Whether this is any typed array or a `DataView`.
    pub fn is_view(self) -> bool {
        (Self::FIRST_VIEW..=Self::DATA_VIEW).contains(&self)
    }

    /// The base-2 logarithm of the unit in which a view counts its length.
    pub fn view_shift(self) -> u32 {
        match (self.element(), self.0 - Self::FIRST_VIEW.0) {
            (Some(element), _) => element.shift(),
            (_, 9) => 1,
            (_, 10 | 11) => 3,
            _ => 0,
        }
    }
}

named_enum! {
    /// How a number is stored in a buffer.
    Element {
        I8 = "i8", U8 = "u8", U8Clamped = "u8c", I16 = "i16", U16 = "u16", I32 = "i32", U32 = "u32", F32 = "f32",
        F64 = "f64",
    }
}

impl Element {
    /// The base-2 logarithm of its size in bytes.
    pub fn shift(self) -> u32 {
        match self {
            Self::I8 | Self::U8 | Self::U8Clamped => 0,
            Self::I16 | Self::U16 => 1,
            Self::I32 | Self::U32 | Self::F32 => 2,
            Self::F64 => 3,
        }
    }

    pub fn kind(self) -> Kind {
        Kind(Kind::FIRST_VIEW.0 + self as u8)
    }
}

/// Property attributes, as `$ownFlags` returns them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Flags(pub u8);

impl Flags {
    pub const WRITABLE: u8 = 1;
    pub const ENUMERABLE: u8 = 2;
    pub const CONFIGURABLE: u8 = 4;
    pub const ACCESSOR: u8 = 8;
    /// What an assignment creates.
    pub const PLAIN: Self = Self(Self::WRITABLE | Self::ENUMERABLE | Self::CONFIGURABLE);

    pub fn has(self, bit: u8) -> bool {
        self.0 & bit != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Property {
    /// The value, or the getter of an accessor.
    pub value: Datum,
    /// Undefined unless this is an accessor.
    pub setter: Datum,
    pub flags: Flags,
}

/// Bits of [`Object::intercepts`]: `Get` and `Has` that reach the object take the runtime's path.
pub const INTERCEPT_READS: u8 = 1;
/// Bits of [`Object::intercepts`]: `Set` that reaches the object takes the runtime's path.
pub const INTERCEPT_WRITES: u8 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    pub kind: Kind,
    pub proto: Option<ObjectId>,
    pub intercepts: u8,
    /// In insertion order, internal slots included.
    pub properties: OrderedMap<Key, Property>,
    pub body: Body,
    /// The operation that made it. Inference may treat objects from one site as one.
    pub site: Option<(FuncId, crate::Value)>,
}

/// The state that the object's kind gives it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Body {
    Ordinary,
    /// `env` is a [`Datum::Env`] or undefined.
    Function {
        code: FuncId,
        env: Datum,
    },
    /// `items` are the plain elements from index 0, with holes. Any others are among the properties.
    Array {
        items: Vec<Datum>,
        length: u32,
    },
    /// `bytes` spans the whole capacity, of which `length` bytes are in use.
    Buffer {
        bytes: Vec<u8>,
        length: u32,
    },
    /// `offset` is in bytes and `length` in elements. Without a length the view follows its buffer's.
    View {
        buffer: ObjectId,
        offset: u32,
        length: Option<u32>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symbol {
    /// A string or undefined.
    pub description: Datum,
    /// Chosen by the runtime, to mark private names and registered symbols.
    pub tag: u8,
}

/// Sign and magnitude. The digits are little-endian, with no zero at the top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BigInt {
    pub negative: bool,
    pub digits: Vec<u32>,
}

impl BigInt {
    /// The lowest 64 bits in two's complement.
    pub fn low_word(&self) -> u64 {
        let magnitude = self.digits.iter().take(2).rfold(0, |word, &digit| word << 32 | u64::from(digit));
        if self.negative { magnitude.wrapping_neg() } else { magnitude }
    }
}

named_enum! {
    /// Objects that exist before any code runs. The runtime names them as globals and fills them.
    WellKnown {
        Global = "$Global",
        ObjectPrototype = "$ObjectPrototype",
        FunctionPrototype = "$FunctionPrototype",
        ArrayPrototype = "$ArrayPrototype",
        StringPrototype = "$StringPrototype",
        NumberPrototype = "$NumberPrototype",
        BooleanPrototype = "$BooleanPrototype",
        SymbolPrototype = "$SymbolPrototype",
        BigIntPrototype = "$BigIntPrototype",
    }
}

impl WellKnown {
    /// These are the first objects of every heap.
    pub fn id(self) -> ObjectId {
        ObjectId::from_u32(self as u32)
    }
}
