//! Operations on 128-bit vectors. Each is one WebAssembly instruction, and none is of the relaxed kind.

use crate::{Element, Ty, named_enum};
use serde::{Deserialize, Serialize};

/// Calls `$with!` on the operations that have no immediates, each with its method of `InstructionSink`.
#[macro_export]
macro_rules! with_simd_ops {
    ($with:ident) => {
        $with! {
            V128Not "v128.not" v128_not UNARY, V128And "v128.and" v128_and BINARY, V128Or "v128.or" v128_or BINARY,
            V128Xor "v128.xor" v128_xor BINARY, V128AndNot "v128.andnot" v128_andnot BINARY,
            V128Bitselect "v128.bitselect" v128_bitselect TERNARY, V128AnyTrue "v128.any_true" v128_any_true TEST,

            I8x16Splat "i8x16.splat" i8x16_splat FROM_I32, I8x16Add "i8x16.add" i8x16_add BINARY,
            I8x16Sub "i8x16.sub" i8x16_sub BINARY, I8x16Eq "i8x16.eq" i8x16_eq BINARY,
            I8x16LtS "i8x16.lt_s" i8x16_lt_s BINARY, I8x16LtU "i8x16.lt_u" i8x16_lt_u BINARY,
            I8x16MinS "i8x16.min_s" i8x16_min_s BINARY, I8x16MinU "i8x16.min_u" i8x16_min_u BINARY,
            I8x16MaxS "i8x16.max_s" i8x16_max_s BINARY, I8x16MaxU "i8x16.max_u" i8x16_max_u BINARY,
            I8x16NarrowI16x8S "i8x16.narrow_i16x8_s" i8x16_narrow_i16x8_s BINARY,
            I8x16NarrowI16x8U "i8x16.narrow_i16x8_u" i8x16_narrow_i16x8_u BINARY,
            I8x16Swizzle "i8x16.swizzle" i8x16_swizzle BINARY, I8x16Bitmask "i8x16.bitmask" i8x16_bitmask TEST,

            I16x8Splat "i16x8.splat" i16x8_splat FROM_I32, I16x8Add "i16x8.add" i16x8_add BINARY,
            I16x8Sub "i16x8.sub" i16x8_sub BINARY, I16x8Mul "i16x8.mul" i16x8_mul BINARY,
            I16x8Shl "i16x8.shl" i16x8_shl SHIFT, I16x8ShrS "i16x8.shr_s" i16x8_shr_s SHIFT,
            I16x8ShrU "i16x8.shr_u" i16x8_shr_u SHIFT, I16x8Eq "i16x8.eq" i16x8_eq BINARY,
            I16x8LtS "i16x8.lt_s" i16x8_lt_s BINARY, I16x8LtU "i16x8.lt_u" i16x8_lt_u BINARY,
            I16x8MinS "i16x8.min_s" i16x8_min_s BINARY, I16x8MinU "i16x8.min_u" i16x8_min_u BINARY,
            I16x8MaxS "i16x8.max_s" i16x8_max_s BINARY, I16x8MaxU "i16x8.max_u" i16x8_max_u BINARY,
            I16x8NarrowI32x4S "i16x8.narrow_i32x4_s" i16x8_narrow_i32x4_s BINARY,
            I16x8NarrowI32x4U "i16x8.narrow_i32x4_u" i16x8_narrow_i32x4_u BINARY,
            I16x8ExtendLowI8x16S "i16x8.extend_low_i8x16_s" i16x8_extend_low_i8x16_s UNARY,
            I16x8ExtendHighI8x16S "i16x8.extend_high_i8x16_s" i16x8_extend_high_i8x16_s UNARY,
            I16x8ExtendLowI8x16U "i16x8.extend_low_i8x16_u" i16x8_extend_low_i8x16_u UNARY,
            I16x8ExtendHighI8x16U "i16x8.extend_high_i8x16_u" i16x8_extend_high_i8x16_u UNARY,

            I32x4Splat "i32x4.splat" i32x4_splat FROM_I32, I32x4Add "i32x4.add" i32x4_add BINARY,
            I32x4Sub "i32x4.sub" i32x4_sub BINARY, I32x4Mul "i32x4.mul" i32x4_mul BINARY,
            I32x4DotI16x8S "i32x4.dot_i16x8_s" i32x4_dot_i16x8_s BINARY, I32x4Shl "i32x4.shl" i32x4_shl SHIFT,
            I32x4ShrS "i32x4.shr_s" i32x4_shr_s SHIFT, I32x4ShrU "i32x4.shr_u" i32x4_shr_u SHIFT,
            I32x4Eq "i32x4.eq" i32x4_eq BINARY, I32x4LtS "i32x4.lt_s" i32x4_lt_s BINARY,
            I32x4LtU "i32x4.lt_u" i32x4_lt_u BINARY, I32x4MinS "i32x4.min_s" i32x4_min_s BINARY,
            I32x4MinU "i32x4.min_u" i32x4_min_u BINARY, I32x4MaxS "i32x4.max_s" i32x4_max_s BINARY,
            I32x4MaxU "i32x4.max_u" i32x4_max_u BINARY,
            I32x4ExtendLowI16x8S "i32x4.extend_low_i16x8_s" i32x4_extend_low_i16x8_s UNARY,
            I32x4ExtendHighI16x8S "i32x4.extend_high_i16x8_s" i32x4_extend_high_i16x8_s UNARY,
            I32x4ExtendLowI16x8U "i32x4.extend_low_i16x8_u" i32x4_extend_low_i16x8_u UNARY,
            I32x4ExtendHighI16x8U "i32x4.extend_high_i16x8_u" i32x4_extend_high_i16x8_u UNARY,

            I64x2Splat "i64x2.splat" i64x2_splat FROM_I64, I64x2Add "i64x2.add" i64x2_add BINARY,
            I64x2Sub "i64x2.sub" i64x2_sub BINARY,
            I64x2ExtendLowI32x4S "i64x2.extend_low_i32x4_s" i64x2_extend_low_i32x4_s UNARY,
            I64x2ExtendHighI32x4S "i64x2.extend_high_i32x4_s" i64x2_extend_high_i32x4_s UNARY,
            I64x2ExtendLowI32x4U "i64x2.extend_low_i32x4_u" i64x2_extend_low_i32x4_u UNARY,
            I64x2ExtendHighI32x4U "i64x2.extend_high_i32x4_u" i64x2_extend_high_i32x4_u UNARY,

            F32x4Splat "f32x4.splat" f32x4_splat FROM_F32, F32x4Add "f32x4.add" f32x4_add BINARY,
            F32x4Sub "f32x4.sub" f32x4_sub BINARY, F32x4Mul "f32x4.mul" f32x4_mul BINARY,
            F32x4Div "f32x4.div" f32x4_div BINARY, F32x4Sqrt "f32x4.sqrt" f32x4_sqrt UNARY,
            F32x4Abs "f32x4.abs" f32x4_abs UNARY, F32x4Neg "f32x4.neg" f32x4_neg UNARY,
            F32x4Min "f32x4.min" f32x4_min BINARY, F32x4Max "f32x4.max" f32x4_max BINARY,
            F32x4Eq "f32x4.eq" f32x4_eq BINARY, F32x4Ne "f32x4.ne" f32x4_ne BINARY, F32x4Lt "f32x4.lt" f32x4_lt BINARY,
            F32x4Le "f32x4.le" f32x4_le BINARY, F32x4ConvertI32x4S "f32x4.convert_i32x4_s" f32x4_convert_i32x4_s UNARY,
            F32x4DemoteF64x2Zero "f32x4.demote_f64x2_zero" f32x4_demote_f64x2_zero UNARY,

            F64x2Splat "f64x2.splat" f64x2_splat FROM_F64, F64x2Add "f64x2.add" f64x2_add BINARY,
            F64x2Sub "f64x2.sub" f64x2_sub BINARY, F64x2Mul "f64x2.mul" f64x2_mul BINARY,
            F64x2Div "f64x2.div" f64x2_div BINARY, F64x2Sqrt "f64x2.sqrt" f64x2_sqrt UNARY,
            F64x2Abs "f64x2.abs" f64x2_abs UNARY, F64x2Neg "f64x2.neg" f64x2_neg UNARY,
            F64x2Min "f64x2.min" f64x2_min BINARY, F64x2Max "f64x2.max" f64x2_max BINARY,
            F64x2PMin "f64x2.pmin" f64x2_pmin BINARY, F64x2PMax "f64x2.pmax" f64x2_pmax BINARY,
            F64x2Floor "f64x2.floor" f64x2_floor UNARY, F64x2Ceil "f64x2.ceil" f64x2_ceil UNARY,
            F64x2Trunc "f64x2.trunc" f64x2_trunc UNARY, F64x2Nearest "f64x2.nearest" f64x2_nearest UNARY,
            F64x2Eq "f64x2.eq" f64x2_eq BINARY, F64x2Ne "f64x2.ne" f64x2_ne BINARY, F64x2Lt "f64x2.lt" f64x2_lt BINARY,
            F64x2Le "f64x2.le" f64x2_le BINARY,
            F64x2ConvertLowI32x4S "f64x2.convert_low_i32x4_s" f64x2_convert_low_i32x4_s UNARY,
            F64x2ConvertLowI32x4U "f64x2.convert_low_i32x4_u" f64x2_convert_low_i32x4_u UNARY,
            F64x2PromoteLowF32x4 "f64x2.promote_low_f32x4" f64x2_promote_low_f32x4 UNARY,
        }
    };
}

type Signature = (&'static [Ty], Ty);

const UNARY: Signature = (&[Ty::V128], Ty::V128);
const BINARY: Signature = (&[Ty::V128; 2], Ty::V128);
const TERNARY: Signature = (&[Ty::V128; 3], Ty::V128);
const TEST: Signature = (&[Ty::V128], Ty::I32);
const SHIFT: Signature = (&[Ty::V128, Ty::I32], Ty::V128);
const FROM_I32: Signature = (&[Ty::I32], Ty::V128);
const FROM_I64: Signature = (&[Ty::I64], Ty::V128);
const FROM_F32: Signature = (&[Ty::F32], Ty::V128);
const FROM_F64: Signature = (&[Ty::F64], Ty::V128);

macro_rules! simd {
    ($($variant:ident $text:literal $method:ident $signature:ident,)*) => {
        named_enum! { Simd { $($variant = $text,)* } }

        impl Simd {
            fn signature(self) -> Signature {
                match self { $(Self::$variant => $signature,)* }
            }
        }
    };
}
with_simd_ops!(simd);

named_enum! {
    /// The type of a vector's lanes.
    Lane { I8 = "i8x16", I16 = "i16x8", I32 = "i32x4", I64 = "i64x2", F32 = "f32x4", F64 = "f64x2", }
}

impl Lane {
    pub fn bytes(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }

    /// How many a vector holds.
    pub fn count(self) -> usize {
        16 / self.bytes()
    }

    pub fn of_element(element: Element) -> Self {
        match element {
            Element::F32 => Self::F32,
            Element::F64 => Self::F64,
            _ => [Self::I8, Self::I16, Self::I32][element.shift() as usize],
        }
    }

    fn ty(self) -> Ty {
        match self {
            Self::I64 => Ty::I64,
            Self::F32 => Ty::F32,
            Self::F64 => Ty::F64,
            _ => Ty::I32,
        }
    }
}

/// An access has the operands of [`Op::LoadElement`](crate::Op::LoadElement), and starts at that element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Vector {
    Simd(Simd),
    /// `(vector)`. A narrow integer comes out zero-extended.
    Extract(Lane, u8),
    /// `(vector, scalar)`
    Replace(Lane, u8),
    /// `(low, high)`: four of their eight 32-bit lanes.
    Shuffle([u8; 4]),
    /// 4, 8 or 16 bytes, and zeros after them.
    Load(Element, u8),
    /// 8 bytes of integers, each extended to twice its width.
    LoadExtended(Element),
    /// `(…, vector)`: the vector, with one element loaded into that lane.
    LoadLane(Element, u8),
    /// `(…, vector)`: its first 4, 8 or 16 bytes.
    Store(Element, u8),
    /// `(…, vector)`: that lane, as one element.
    StoreLane(Element, u8),
}

impl Vector {
    pub fn is_pure(self) -> bool {
        self.element().is_none()
    }

    pub fn is_removable(self) -> bool {
        !matches!(self, Self::Store(..) | Self::StoreLane(..))
    }

    /// For an access, the element that its index counts.
    pub fn element(self) -> Option<Element> {
        match self {
            Self::Load(element, _) | Self::LoadExtended(element) | Self::LoadLane(element, _) => Some(element),
            Self::Store(element, _) | Self::StoreLane(element, _) => Some(element),
            _ => None,
        }
    }

    pub fn operands(self) -> &'static [Ty] {
        match self {
            Self::Simd(simd) => simd.signature().0,
            Self::Extract(..) => UNARY.0,
            Self::Replace(Lane::I64, _) => &[Ty::V128, Ty::I64],
            Self::Replace(Lane::F32, _) => &[Ty::V128, Ty::F32],
            Self::Replace(Lane::F64, _) => &[Ty::V128, Ty::F64],
            Self::Replace(..) => &[Ty::V128, Ty::I32],
            Self::Shuffle(_) => BINARY.0,
            Self::Load(..) | Self::LoadExtended(_) => &[Ty::Ref, Ty::I32, Ty::I32],
            Self::LoadLane(..) | Self::Store(..) | Self::StoreLane(..) => &[Ty::Ref, Ty::I32, Ty::I32, Ty::V128],
        }
    }

    pub fn result(self) -> Ty {
        match self {
            Self::Simd(simd) => simd.signature().1,
            Self::Extract(lane, _) => lane.ty(),
            Self::Store(..) | Self::StoreLane(..) => Ty::Void,
            _ => Ty::V128,
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Simd(simd) => simd.name().into(),
            Self::Extract(lane, index) => format!("{}.extract_lane.{index}", lane.name()),
            Self::Replace(lane, index) => format!("{}.replace_lane.{index}", lane.name()),
            Self::Shuffle([a, b, c, d]) => format!("i32x4.shuffle.{a}{b}{c}{d}"),
            Self::Load(element, bytes) => format!("{}.load_bytes.{bytes}", element.name()),
            Self::LoadExtended(element) => format!("{}.load_extended.8", element.name()),
            Self::LoadLane(element, index) => format!("{}.load_lane.{index}", element.name()),
            Self::Store(element, bytes) => format!("{}.store_bytes.{bytes}", element.name()),
            Self::StoreLane(element, index) => format!("{}.store_lane.{index}", element.name()),
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let [prefix, operation, digits] = name.split('.').collect::<Vec<_>>()[..] else {
            return Simd::from_name(name).map(Self::Simd);
        };
        let (lane, element, number) = (Lane::from_name(prefix), Element::from_name(prefix), digits.parse().ok());
        Some(match operation {
            "extract_lane" => Self::Extract(lane?, number?),
            "replace_lane" => Self::Replace(lane?, number?),
            "shuffle" => Self::Shuffle(<[u8; 4]>::try_from(digits.as_bytes()).ok()?.map(|digit| digit & 7)),
            "load_bytes" => Self::Load(element?, number?),
            "load_extended" => Self::LoadExtended(element?),
            "load_lane" => Self::LoadLane(element?, number?),
            "store_bytes" => Self::Store(element?, number?),
            "store_lane" => Self::StoreLane(element?, number?),
            _ => return None,
        })
    }
}
