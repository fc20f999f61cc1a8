//! Seeded edge and random values, for checking rules and facts.

use super::facts::Facts;
use jz_ir::{Const, Datum, ObjectId, Ty};

/// SplitMix64.
pub struct Samples(pub u64);

impl Samples {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[(self.bits() % items.len() as u64) as usize]
    }

    /// Small, next to a power of two, or of a random width.
    fn integer(&mut self) -> i64 {
        let magnitude = match self.bits() % 5 {
            0 => self.bits() % 3,
            1 => self.bits() % 66,
            2 => (1u64 << self.pick(&[1, 4, 7, 8, 16, 24, 31, 32, 51, 53, 63])) + self.bits() % 3 - 1,
            3 => 1 << (self.bits() % 34),
            _ => self.bits() >> (self.bits() % 64),
        };
        (magnitude as i64).wrapping_mul(self.pick(&[1, 1, -1]))
    }

    pub fn double(&mut self) -> f64 {
        match self.bits() % 8 {
            0 => {
                self.pick(&[-0.0, 0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, 5e-324, 0.5, -0.5, 1e-310])
            }
            1 => f64::from_bits(self.bits()),
            2 => self.integer() as f64 / self.integer() as f64,
            3 => 1.0 / self.integer() as f64,
            _ => self.integer() as f64,
        }
    }

    pub fn constant(&mut self, ty: Ty) -> Const {
        let object = |index| Datum::Object(ObjectId::from_u32(index));
        let refs = [Datum::Undefined, Datum::Null, Datum::Bool(false), Datum::Bool(true), object(0), object(1)];
        match (ty, self.bits() % 4) {
            (Ty::I32, _) => Const::I32(self.integer() as i32),
            (Ty::I64, _) => Const::I64(self.integer()),
            (Ty::F32, _) => (self.double() as f32).into(),
            (Ty::F64, _) => self.double().into(),
            (Ty::Any, 0) => Const::Datum(Datum::Hole),
            (Ty::Any, 1) => Const::Datum(Datum::number(self.double())),
            _ => Const::Datum(self.pick(&refs)),
        }
    }

    /// Facts that cover the constant and up to two others.
    pub fn facts_around(&mut self, constant: Const, ty: Ty) -> Facts {
        (0..self.bits() % 3).fold(Facts::of(constant, ty), |facts, _| facts.join(&Facts::of(self.constant(ty), ty)))
    }
}
