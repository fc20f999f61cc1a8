//! Pure operations of typed SSA: the language of the rewrite rules.

use crate::Ty;
use serde::{Deserialize, Serialize};

/// Calls `$with!` on the primitives that are WebAssembly instructions, each named as in `wasm_encoder::Instruction`.
#[macro_export]
macro_rules! with_wasm_prims {
    ($with:ident $($rest:tt)*) => { $with! {
        I32Eqz "i32.eqz" (I32) I32, I32Eq "i32.eq" (I32 I32) I32, I32Ne "i32.ne" (I32 I32) I32,
        I32LtS "i32.lt_s" (I32 I32) I32, I32LtU "i32.lt_u" (I32 I32) I32,
        I32LeS "i32.le_s" (I32 I32) I32, I32LeU "i32.le_u" (I32 I32) I32,
        I32Add "i32.add" (I32 I32) I32, I32Sub "i32.sub" (I32 I32) I32, I32Mul "i32.mul" (I32 I32) I32,
        I32DivS "i32.div_s" (I32 I32) I32, I32DivU "i32.div_u" (I32 I32) I32,
        I32RemS "i32.rem_s" (I32 I32) I32, I32RemU "i32.rem_u" (I32 I32) I32,
        I32And "i32.and" (I32 I32) I32, I32Or "i32.or" (I32 I32) I32, I32Xor "i32.xor" (I32 I32) I32,
        I32Shl "i32.shl" (I32 I32) I32, I32ShrS "i32.shr_s" (I32 I32) I32, I32ShrU "i32.shr_u" (I32 I32) I32,
        I32Rotl "i32.rotl" (I32 I32) I32, I32Rotr "i32.rotr" (I32 I32) I32,
        I32Clz "i32.clz" (I32) I32, I32Ctz "i32.ctz" (I32) I32, I32Popcnt "i32.popcnt" (I32) I32,
        I32Extend8S "i32.extend8_s" (I32) I32, I32Extend16S "i32.extend16_s" (I32) I32,

        I64Eqz "i64.eqz" (I64) I32, I64Eq "i64.eq" (I64 I64) I32, I64Ne "i64.ne" (I64 I64) I32,
        I64LtS "i64.lt_s" (I64 I64) I32, I64LtU "i64.lt_u" (I64 I64) I32,
        I64LeS "i64.le_s" (I64 I64) I32, I64LeU "i64.le_u" (I64 I64) I32,
        I64Add "i64.add" (I64 I64) I64, I64Sub "i64.sub" (I64 I64) I64, I64Mul "i64.mul" (I64 I64) I64,
        I64DivS "i64.div_s" (I64 I64) I64, I64DivU "i64.div_u" (I64 I64) I64,
        I64RemS "i64.rem_s" (I64 I64) I64, I64RemU "i64.rem_u" (I64 I64) I64,
        I64And "i64.and" (I64 I64) I64, I64Or "i64.or" (I64 I64) I64, I64Xor "i64.xor" (I64 I64) I64,
        I64Shl "i64.shl" (I64 I64) I64, I64ShrS "i64.shr_s" (I64 I64) I64, I64ShrU "i64.shr_u" (I64 I64) I64,
        I64Rotl "i64.rotl" (I64 I64) I64, I64Clz "i64.clz" (I64) I64, I64Ctz "i64.ctz" (I64) I64,

        F32Eq "f32.eq" (F32 F32) I32, F32Ne "f32.ne" (F32 F32) I32,
        F32Lt "f32.lt" (F32 F32) I32, F32Le "f32.le" (F32 F32) I32,
        F32Add "f32.add" (F32 F32) F32, F32Sub "f32.sub" (F32 F32) F32,
        F32Mul "f32.mul" (F32 F32) F32, F32Div "f32.div" (F32 F32) F32,
        F32Min "f32.min" (F32 F32) F32, F32Max "f32.max" (F32 F32) F32,
        F32Abs "f32.abs" (F32) F32, F32Neg "f32.neg" (F32) F32, F32Sqrt "f32.sqrt" (F32) F32,

        F64Eq "f64.eq" (F64 F64) I32, F64Ne "f64.ne" (F64 F64) I32,
        F64Lt "f64.lt" (F64 F64) I32, F64Le "f64.le" (F64 F64) I32,
        F64Add "f64.add" (F64 F64) F64, F64Sub "f64.sub" (F64 F64) F64,
        F64Mul "f64.mul" (F64 F64) F64, F64Div "f64.div" (F64 F64) F64,
        F64Min "f64.min" (F64 F64) F64, F64Max "f64.max" (F64 F64) F64, F64Copysign "f64.copysign" (F64 F64) F64,
        F64Abs "f64.abs" (F64) F64, F64Neg "f64.neg" (F64) F64, F64Sqrt "f64.sqrt" (F64) F64,
        F64Floor "f64.floor" (F64) F64, F64Ceil "f64.ceil" (F64) F64,
        F64Trunc "f64.trunc" (F64) F64, F64Nearest "f64.nearest" (F64) F64,

        I32WrapI64 "i32.wrap_i64" (I64) I32,
        I64ExtendI32S "i64.extend_i32_s" (I32) I64, I64ExtendI32U "i64.extend_i32_u" (I32) I64,
        I32TruncSatF64S "i32.trunc_sat_f64_s" (F64) I32, I32TruncSatF64U "i32.trunc_sat_f64_u" (F64) I32,
        I64TruncSatF64S "i64.trunc_sat_f64_s" (F64) I64,
        F64ConvertI32S "f64.convert_i32_s" (I32) F64, F64ConvertI32U "f64.convert_i32_u" (I32) F64,
        F64ConvertI64S "f64.convert_i64_s" (I64) F64, F32ConvertI32S "f32.convert_i32_s" (I32) F32,
        F64PromoteF32 "f64.promote_f32" (F32) F64, F32DemoteF64 "f32.demote_f64" (F64) F32,
        I64ReinterpretF64 "i64.reinterpret_f64" (F64) I64, F64ReinterpretI64 "f64.reinterpret_i64" (I64) F64,
        I32ReinterpretF32 "i32.reinterpret_f32" (F32) I32, F32ReinterpretI32 "f32.reinterpret_i32" (I32) F32,
        $($rest)*
    } };
}

macro_rules! prims {
    ($($(#[$doc:meta])* $variant:ident $text:literal ($($operand:ident)*) $result:ident,)*) => {
        /// A pure operation with a fixed signature. Booleans are the `i32` values 0 and 1.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Prim { $($(#[$doc])* $variant,)* }

        impl Prim {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }

            pub fn operands(self) -> &'static [Ty] {
                match self { $(Self::$variant => &[$(Ty::$operand),*],)* }
            }

            pub fn result(self) -> Ty {
                match self { $(Self::$variant => Ty::$result,)* }
            }
        }
    };
}

with_wasm_prims! { prims
    /// JavaScript's `ToInt32`, for every double.
    ToInt32 "to_int32" (F64) I32,
    /// `ToInt32` of an integer or zero below 2^51 in magnitude. Any other operand gives some `i32`, and no trap.
    WrapInteger "wrap_integer" (F64) I32,
    /// What a `Uint8ClampedArray` stores.
    ClampU8 "clamp_u8" (F64) I32,
    /// JavaScript's `%`.
    F64Rem "f64.rem" (F64 F64) F64,
    /// `Math.round`.
    F64Round "f64.round" (F64) F64,
    /// Neither a zero nor NaN.
    F64Truthy "f64.truthy" (F64) I32,
    /// `(index, length)`: the index is an integer, or `-0`, with `0 <= index < length`. The length is not negative.
    IndexInBounds "index_in_bounds" (F64 I32) I32,

    BoxF64 "box.f64" (F64) Any,
    /// `box.f64` of a double that is not a signalling NaN: any result of arithmetic. It needs no check.
    BoxQuiet "box.quiet" (F64) Any,
    BoxRef "box.ref" (Ref) Any,
    /// The operand must be a number.
    UnboxF64 "unbox.f64" (Any) F64,
    /// A number as it is; NaN for any other value, as `ToNumber` gives for undefined.
    NumberOrNan "number_or_nan" (Any) F64,
    /// The operand must not be a number. The hole gives undefined.
    UnboxRef "unbox.ref" (Any) Ref,
    /// Undefined for the hole, and any other value as it is.
    FillHole "fill_hole" (Any) Any,
    IsNumber "is_number" (Any) I32,
    IsHole "is_hole" (Any) I32,
    /// The same reference or oddball. Two numbers give either answer.
    AnyEq "any.eq" (Any Any) I32,
    RefEq "ref.eq" (Ref Ref) I32,
    RefFromBool "ref.from_bool" (I32) Ref,
    RefIsNullish "ref.is_nullish" (Ref) I32,
    /// Not undefined, null or false. An empty string and `0n` need a test of their own.
    RefIsTruthy "ref.is_truthy" (Ref) I32,

    /// For core only, which knows the representation: the bits of a value, and back.
    AnyBits "any.bits" (Any) I64,
    AnyFromBits "any.from_bits" (I64) Any,
    /// For core only: a cell's address. It does not keep the cell alive.
    RefAddress "ref.address" (Ref) I32,
    RefAt "ref.at" (I32) Ref,
}

impl Prim {
    pub fn is_commutative(self) -> bool {
        use Prim::*;
        matches!(self, I32Eq | I32Ne | I32Add | I32Mul | I32And | I32Or | I32Xor | AnyEq | RefEq)
            || matches!(self, I64Eq | I64Ne | I64Add | I64Mul | I64And | I64Or | I64Xor)
            || matches!(self, F32Eq | F32Ne | F32Add | F32Mul | F32Min | F32Max)
            || matches!(self, F64Eq | F64Ne | F64Add | F64Mul | F64Min | F64Max)
    }

    /// Whether it turns a reference into bits or back. Moving one across a collection would hide a root or forge one.
    pub fn exposes_address(self) -> bool {
        matches!(self, Self::AnyBits | Self::AnyFromBits | Self::RefAddress | Self::RefAt)
    }

    /// Whether it may run where the program would not have run it. The others can trap, or forge a reference that
    /// the collector would follow.
    pub fn is_speculatable(self) -> bool {
        use Prim::*;
        !matches!(
            self,
            I32DivS
                | I32DivU
                | I32RemS
                | I32RemU
                | I64DivS
                | I64DivU
                | I64RemS
                | I64RemU
                | UnboxRef
                | AnyFromBits
                | RefAt
        )
    }
}
