//! Sets of the kinds of value that cross the boundary.

use std::ops::BitOr;

/// Bit `n` stands for the tag `n` of `runtime-js/interop/format.js`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds(pub u32);

impl Kinds {
    pub const UNDEFINED: Self = Self(1 << 0);
    pub const NULL: Self = Self(1 << 1);
    pub const BOOLEAN: Self = Self(1 << 2);
    pub const NUMBER: Self = Self(1 << 3);
    pub const STRING: Self = Self(1 << 4);
    pub const SYMBOL: Self = Self(1 << 5);
    pub const BIGINT: Self = Self(1 << 6);
    pub const NUMBER_ARRAY: Self = Self(1 << 7);
    /// Any object or function that passes by reference.
    pub const REFERENCE: Self = Self(1 << 8);
    /// An object of the module's.
    pub const HANDLE: Self = Self(1 << 9);
    pub const ARRAY: Self = Self(1 << 10);
    /// An array of numbers, or a typed array of any kind that the compiler indexes itself.
    pub const NUMBER_SEQUENCE: Self = Self(Self::NUMBER_ARRAY.0 | 0x1ff << 16);
    /// Those, a string, or an array of anything.
    pub const SEQUENCE: Self = Self(Self::NUMBER_SEQUENCE.0 | Self::STRING.0 | Self::ARRAY.0);
    pub const NULLISH: Self = Self(Self::UNDEFINED.0 | Self::NULL.0);
    pub const PRIMITIVE: Self = Self((1 << 7) - 1);
    pub const ANY: Self = Self((1 << 29) - 1);

    /// Each kind under its name in TypeScript.
    pub const NAMED: &[(&str, Self)] = &[
        ("number", Self::NUMBER),
        ("string", Self::STRING),
        ("boolean", Self::BOOLEAN),
        ("bigint", Self::BIGINT),
        ("symbol", Self::SYMBOL),
        ("number[]", Self::NUMBER_ARRAY),
        ("any[]", Self::ARRAY),
        ("Int8Array", Self(1 << 16)),
        ("Uint8Array", Self(1 << 17)),
        ("Uint8ClampedArray", Self(1 << 18)),
        ("Int16Array", Self(1 << 19)),
        ("Uint16Array", Self(1 << 20)),
        ("Int32Array", Self(1 << 21)),
        ("Uint32Array", Self(1 << 22)),
        ("Float32Array", Self(1 << 23)),
        ("Float64Array", Self(1 << 24)),
        ("Float16Array", Self(1 << 25)),
        ("BigInt64Array", Self(1 << 26)),
        ("BigUint64Array", Self(1 << 27)),
        ("DataView", Self(1 << 28)),
        ("ArrayBuffer", Self(1 << 11)),
        ("Map<any, any>", Self(1 << 12)),
        ("Set<any>", Self(1 << 13)),
        ("Date", Self(1 << 14)),
        ("object", Self::REFERENCE),
        ("null", Self::NULL),
        ("undefined", Self::UNDEFINED),
    ];

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether each of its values can be told by two numbers.
    pub fn is_scalar(self) -> bool {
        (Self::UNDEFINED | Self::NULL | Self::BOOLEAN | Self::NUMBER).contains(self)
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
