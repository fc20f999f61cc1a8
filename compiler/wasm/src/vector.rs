//! The encoding of vector operations.

use jz_ir::Element;
use jz_ir::vector::{Lane, Simd, Vector};
use wasm_encoder::{InstructionSink, MemArg};

/// For an access, the base-2 logarithm of the bytes that one step of its index moves.
pub(crate) fn index_shift(op: Vector) -> Option<u32> {
    op.element().map(Element::shift)
}

/// The operands are on the stack; for an access, its address and then the rest.
pub(crate) fn emit(op: Vector, offset: u32, sink: &mut InstructionSink) {
    let memory = MemArg { offset: offset.into(), align: 0, target: Default::default(), ordering: None };
    match op {
        Vector::Simd(simd) => emit_simd(simd, sink),
        Vector::Extract(Lane::I8, index) => sink.i8x16_extract_lane_u(index),
        Vector::Extract(Lane::I16, index) => sink.i16x8_extract_lane_u(index),
        Vector::Extract(Lane::I32, index) => sink.i32x4_extract_lane(index),
        Vector::Extract(Lane::I64, index) => sink.i64x2_extract_lane(index),
        Vector::Extract(Lane::F32, index) => sink.f32x4_extract_lane(index),
        Vector::Extract(Lane::F64, index) => sink.f64x2_extract_lane(index),
        Vector::Replace(Lane::I8, index) => sink.i8x16_replace_lane(index),
        Vector::Replace(Lane::I16, index) => sink.i16x8_replace_lane(index),
        Vector::Replace(Lane::I32, index) => sink.i32x4_replace_lane(index),
        Vector::Replace(Lane::I64, index) => sink.i64x2_replace_lane(index),
        Vector::Replace(Lane::F32, index) => sink.f32x4_replace_lane(index),
        Vector::Replace(Lane::F64, index) => sink.f64x2_replace_lane(index),
        Vector::Shuffle(lanes) => sink.i8x16_shuffle(std::array::from_fn(|byte| lanes[byte / 4] * 4 + byte as u8 % 4)),
        Vector::Load(_, 4) => sink.v128_load32_zero(memory),
        Vector::Load(_, 8) => sink.v128_load64_zero(memory),
        Vector::Load(..) => sink.v128_load(memory),
        Vector::LoadExtended(Element::I8) => sink.v128_load8x8_s(memory),
        Vector::LoadExtended(Element::U8 | Element::U8Clamped) => sink.v128_load8x8_u(memory),
        Vector::LoadExtended(Element::I16) => sink.v128_load16x4_s(memory),
        Vector::LoadExtended(Element::U16) => sink.v128_load16x4_u(memory),
        Vector::LoadExtended(Element::I32) => sink.v128_load32x2_s(memory),
        Vector::LoadExtended(_) => sink.v128_load32x2_u(memory),
        Vector::LoadLane(element, index) => match element.shift() {
            0 => sink.v128_load8_lane(memory, index),
            1 => sink.v128_load16_lane(memory, index),
            2 => sink.v128_load32_lane(memory, index),
            _ => sink.v128_load64_lane(memory, index),
        },
        Vector::Store(_, 4) => sink.v128_store32_lane(memory, 0),
        Vector::Store(_, 8) => sink.v128_store64_lane(memory, 0),
        Vector::Store(..) => sink.v128_store(memory),
        Vector::StoreLane(element, index) => match element.shift() {
            0 => sink.v128_store8_lane(memory, index),
            1 => sink.v128_store16_lane(memory, index),
            2 => sink.v128_store32_lane(memory, index),
            _ => sink.v128_store64_lane(memory, index),
        },
    };
}

macro_rules! encode_simd {
    ($($variant:ident $text:literal $method:ident $signature:ident,)*) => {
        fn emit_simd<'a, 'b>(simd: Simd, sink: &'a mut InstructionSink<'b>) -> &'a mut InstructionSink<'b> {
            match simd { $(Simd::$variant => sink.$method(),)* }
        }
    };
}
jz_ir::with_simd_ops!(encode_simd);
