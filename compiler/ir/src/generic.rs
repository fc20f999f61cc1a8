//! The operations of generic SSA: JavaScript's own, on values of any kind.
//!
//! Each has a *direct* case, which the evaluator and specialization perform themselves, and for everything else a
//! *helper*: a function exported by `runtime-js/builtins/helpers.js` that takes the same operands and holds the full
//! semantics. "Number-like" below means a number, a boolean, null or undefined.

use crate::{Flags, FuncId, Kind, StrId, named_enum};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Generic {
    Unary(Unary),
    Binary(Binary),
    /// `(value) -> boolean`
    Test(Test),
    /// `(object, key)`. Any value may be the key. Direct: a canonical key, and a lookup that meets no accessor and no
    /// intercepting object; this covers elements, and `length` of arrays and strings. Helper: `getValue`.
    Get,
    /// `(object, key, value)`. Direct: a canonical key, and a write that creates or updates an own data property or
    /// stores a number in a typed array. `length` of an array is not direct. Helper: `setValue`, which also takes
    /// `strict`.
    Set {
        strict: bool,
    },
    /// `(object, key) -> boolean`: the `in` operator. Direct as for `Get`. Helper: `hasValue`.
    Has,
    /// `(object, key, value)`: `$define` with constant flags, for a canonical key and an object known to accept it.
    Define(Flags),
    /// `(object)`: `object.$name`, which must have been set. With `optional`, `value?.$name`: undefined for a
    /// primitive or an unset slot.
    GetSlot {
        name: StrId,
        optional: bool,
    },
    /// `(object, value)`
    SetSlot {
        name: StrId,
    },
    /// `(callee, this, new_target, arguments…)`. `new` is a call with a `new_target`; the callee makes the object.
    /// Direct: a function, which must be a constructor if `new_target` is not undefined. Helper: `throwNotCallable`,
    /// which takes `(callee, new_target)`.
    Call,
    /// `(callee, this, new_target, list)`: `Call` with the arguments in an array without holes.
    CallList,
    /// `() -> number`: how many arguments this call received.
    ArgumentCount,
    /// `(items…)`: an array literal. An item may be the hole.
    NewArray,
    /// `(env)`: a function object with no properties and `Function.prototype` as its prototype.
    NewClosure(FuncId),
    /// `(function)`: what `NewClosure` was given.
    ClosureEnv,
    /// `()`: that many variables. Each must be stored before it is loaded, if only with the hole.
    NewEnv(u32),
    /// `(env)`
    LoadVar(u32),
    /// `(env, value)`
    StoreVar(u32),
}

named_enum! {
    /// Each is named after its helper. All are direct on a number-like operand, except as noted.
    Unary {
        Negate = "negate",
        BitNot = "bitNot",
        Increment = "increment",
        Decrement = "decrement",
        ToNumber = "toNumber",
        ToNumeric = "toNumeric",
        /// Always direct.
        Not = "not",
        /// Direct on a string only.
        ToString = "toString",
        /// To a canonical [`Key`](crate::Key). Direct on numbers, symbols, and constant strings that do not start
        /// like a number.
        ToKey = "toKey",
        /// Never direct. Comparing the result with a literal lowers to a [`Test`].
        TypeOf = "typeOf",
    }
}

named_enum! {
    /// Each is named after its helper. All are direct on two number-like operands, except as noted.
    Binary {
        /// Also direct on two strings.
        Add = "add",
        Subtract = "subtract",
        Multiply = "multiply",
        Divide = "divide",
        Remainder = "remainder",
        /// Never direct.
        Power = "power",
        BitAnd = "bitAnd",
        BitOr = "bitOr",
        BitXor = "bitXor",
        ShiftLeft = "shiftLeft",
        ShiftRight = "shiftRight",
        ShiftRightUnsigned = "shiftRightUnsigned",
        Less = "less",
        LessOrEqual = "lessOrEqual",
        Greater = "greater",
        GreaterOrEqual = "greaterOrEqual",
        /// Always direct.
        StrictEqual = "strictEqual",
        /// Direct on two values of one type. `x == null` lowers to a [`Test`].
        LooseEqual = "looseEqual",
        /// Never direct.
        InstanceOf = "instanceOf",
    }
}

named_enum! {
    /// A question about a value's type. Inference narrows the value on each side of a branch on one.
    Test {
        Undefined = "undefined",
        Null = "null",
        Nullish = "nullish",
        Hole = "hole",
        Boolean = "boolean",
        Number = "number",
        String = "string",
        Symbol = "symbol",
        BigInt = "bigint",
        Function = "function",
        /// Any object, functions included.
        Object = "object",
        /// `typeof x === 'object'`: null, or an object that is not a function.
        TypeofObject = "typeof_object",
    }
}

/// Whether a string could be the `ToString` of a number, and so has to go through the `toKey` helper.
pub fn starts_like_number(units: &[u16]) -> bool {
    let is = |text: &str| units.iter().copied().eq(text.encode_utf16());
    let digit_at = |index: usize| units.get(index).is_some_and(|unit| (0x30..=0x39).contains(unit));
    digit_at(0) || (units.first() == Some(&0x2d) && digit_at(1)) || is("NaN") || is("Infinity") || is("-Infinity")
}

impl Test {
    pub fn passes(self, kind: Kind) -> bool {
        match self {
            Self::Undefined => kind == Kind::UNDEFINED,
            Self::Null => kind == Kind::NULL,
            Self::Nullish => kind <= Kind::NULL,
            Self::Hole => false,
            Self::Boolean => kind == Kind::BOOLEAN,
            Self::Number => kind == Kind::NUMBER,
            Self::String => kind == Kind::STRING,
            Self::Symbol => kind == Kind::SYMBOL,
            Self::BigInt => kind == Kind::BIGINT,
            Self::Function => kind == Kind::FUNCTION,
            Self::Object => kind >= Kind::OBJECT,
            Self::TypeofObject => kind == Kind::NULL || kind >= Kind::OBJECT && kind != Kind::FUNCTION,
        }
    }
}
