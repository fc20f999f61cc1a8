//! Values as packs of vectors, and the operations on floats, each of which gives the scalar one's bits in every lane.

use super::body::{Body, Pack};
use super::plan::{Declined, Shape};
use crate::loops::reduction::Condition;
use jz_ir::vector::{Lane, Simd, Vector};
use jz_ir::{Const, Element, Op, Prim, Ty, Value};

/// Adding it to a double below 2^51 rounds to an integer, half to even, whose low bits are then the low word.
pub const ROUNDING_BIAS: f64 = 6_755_399_441_055_744.0;

/// How the integers in narrow lanes stand for whole ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Signed,
    Unsigned,
    /// Only their low bits are wanted.
    Wrapped,
}

pub fn lane_of(ty: Ty) -> Result<Lane, Declined> {
    match ty {
        Ty::I32 => Ok(Lane::I32),
        Ty::I64 => Ok(Lane::I64),
        Ty::F32 => Ok(Lane::F32),
        Ty::F64 => Ok(Lane::F64),
        _ => Err("it chooses between values that are not numbers"),
    }
}

pub fn integer_lane(bytes: usize) -> Lane {
    [Lane::I8, Lane::I16, Lane::I32, Lane::I64][bytes.trailing_zeros() as usize]
}

pub fn is_comparison(prim: Prim) -> bool {
    use Prim::*;
    matches!(
        prim,
        I32Eq
            | I32Ne
            | I32LtS
            | I32LtU
            | I32LeS
            | I32LeU
            | F32Eq
            | F32Ne
            | F32Lt
            | F32Le
            | F64Eq
            | F64Ne
            | F64Lt
            | F64Le
    )
}

/// The instruction that does the same to each lane, for operands other than `i32`s. WebAssembly names the two alike.
pub fn lanewise(prim: Prim) -> Option<Simd> {
    let (ty, (prefix, operation)) = (prim.operands()[0], prim.name().split_once('.')?);
    let shape = lane_of(ty).ok().filter(|_| ty != Ty::I32 && prefix == ty.name())?;
    Simd::from_name(&format!("{}.{operation}", shape.name()))
}

impl Body<'_, '_> {
    /// How many vectors a pack has.
    pub fn width(&self, lane: Lane) -> usize {
        self.lanes.div_ceil(lane.count())
    }

    pub fn map(&mut self, simd: Simd, pack: &Pack) -> Pack {
        pack.iter().map(|&vector| self.simd(simd, &[vector])).collect()
    }

    pub fn zip(&mut self, simd: Simd, a: &Pack, b: &Pack) -> Pack {
        a.iter().zip(b).map(|(&a, &b)| self.simd(simd, &[a, b])).collect()
    }

    pub fn blend(&mut self, mask: &Pack, set: &Pack, clear: &Pack) -> Pack {
        (0..mask.len()).map(|index| self.simd(Simd::V128Bitselect, &[set[index], clear[index], mask[index]])).collect()
    }

    pub fn splat(&mut self, scalar: Value, lane: Lane) -> Pack {
        use Simd::*;
        let splat = [I8x16Splat, I16x8Splat, I32x4Splat, I64x2Splat, F32x4Splat, F64x2Splat][lane as usize];
        Pack::from_elem(self.simd(splat, &[scalar]), self.width(lane))
    }

    pub fn integer_constant(&mut self, number: i64, lane: Lane) -> Pack {
        self.within(self.setup, |body| {
            let scalar = if lane == Lane::I64 { body.at.i64(number) } else { body.at.i32(number as i32) };
            body.splat(scalar, lane)
        })
    }

    fn double_constant(&mut self, number: f64) -> Pack {
        self.within(self.setup, |body| {
            let scalar = body.at.f64(number);
            body.splat(scalar, Lane::F64)
        })
    }

    pub fn assemble(&mut self, scalars: &[Value], lane: Lane) -> Pack {
        let vector = |scalars: &[Value]| {
            let first = self.splat(scalars[0], lane)[0];
            (1..scalars.len())
                .fold(first, |vector, index| self.vector(Vector::Replace(lane, index as u8), &[vector, scalars[index]]))
        };
        scalars.chunks(lane.count()).map(vector).collect()
    }

    /// Whether vector instructions compute it, rather than scalar ones for each lane.
    pub fn has_vector_form(&self, value: Value) -> bool {
        use Prim::*;
        let inst = &self.at.function.values[value];
        match inst.op {
            Op::Select => lane_of(inst.ty).is_ok(),
            Op::Prim(F64ConvertI32S | F64ConvertI32U | F32ConvertI32S | F64PromoteF32 | F32DemoteF64 | F64Round) => {
                true
            }
            Op::Prim(I64ExtendI32S | I64ExtendI32U) | Op::Call(_) => true,
            Op::Prim(prim) => is_comparison(prim) || self.has_integer_form(value) || lanewise(prim).is_some(),
            _ => false,
        }
    }

    /// All lanes of a value. An `i32` may be asked for in narrower lanes, and then gives its low bits.
    pub fn pack(&mut self, value: Value, lane: Lane) -> Result<Pack, Declined> {
        if let Some(known) = self.packs.get(&(value, lane)) {
            return Ok(known.clone());
        }
        let built = self.within(self.home(value), |body| body.build_pack(value, lane))?;
        self.packs.insert((value, lane), built.clone());
        Ok(built)
    }

    fn build_pack(&mut self, value: Value, lane: Lane) -> Result<Pack, Declined> {
        let (plan, inst) = (self.plan, self.inst(value));
        if let Shape::Strided(stride) = plan.shape(value) {
            let first = self.lane(value, 0)?;
            let first = self.splat(first, lane);
            if stride == 0 {
                return Ok(first);
            }
            let offsets = self.within(self.setup, |body| {
                let offsets: Vec<_> = (0..body.lanes as i32).map(|index| body.at.i32(index * stride)).collect();
                body.assemble(&offsets, lane)
            });
            return Ok(self.zip(super::integers::adding(lane), &first, &offsets));
        }
        match inst.op {
            _ if plan.cyclic.contains(&value) || plan.roles.contains_key(&value) => {}
            Op::Assume(_) => return self.pack(inst.args[0], lane),
            Op::LoadElement(element) => return self.load(value, element, lane),
            Op::Param if plan.is_merge(plan.homes[&value]) => return self.merge(value, lane),
            Op::Param => {
                let whole = lane_of(inst.ty)?;
                if lane != whole {
                    let pack = self.pack(value, whole)?;
                    return Ok(self.refit(value, pack, whole, lane));
                }
                self.unfilled.push_back((value, Some(lane)));
                return Ok((0..self.width(lane))
                    .map(|_| self.at.function.add_param(self.at.block, Ty::V128))
                    .collect());
            }
            _ if !self.has_vector_form(value) => {}
            _ if inst.ty == Ty::I32 => return self.integers(value, lane),
            Op::Select => return self.choose(value, lane),
            Op::Call(callee) => {
                let form = plan.vector_form(callee).expect("no other call is planned").function;
                let args: Vec<_> = inst.args.iter().map(|&arg| self.pack(arg, lane)).collect::<Result<_, _>>()?;
                let operands = |index: usize| args.iter().map(|pack| pack[index]).collect::<Pack>();
                let calls = (0..self.width(lane)).map(|index| self.at.op(Op::Call(form), &operands(index), Ty::V128));
                return Ok(calls.collect());
            }
            Op::Prim(prim) => return self.compute(prim, &inst.args, lane),
            _ => {}
        }
        let scalars: Vec<_> = (0..self.lanes).map(|index| self.lane(value, index)).collect::<Result<_, _>>()?;
        Ok(self.assemble(&scalars, lane))
    }

    pub fn choose(&mut self, select: Value, lane: Lane) -> Result<Pack, Declined> {
        let [condition, if_true, if_false] = self.inst(select).args[..] else { unreachable!("it has three operands") };
        let (a, b) = (self.pack(if_true, lane)?, self.pack(if_false, lane)?);
        // `pmin(b, a)` is by definition `a < b ? a : b`, and `pmax(b, a)` is `b < a ? a : b`.
        let test = self.inst(condition);
        if test.op == Op::Prim(Prim::F64Lt)
            && (test.args[..] == [if_true, if_false] || test.args[..] == [if_false, if_true])
        {
            return Ok(self.zip(if test.args[0] == if_true { Simd::F64x2PMin } else { Simd::F64x2PMax }, &b, &a));
        }
        let mask = self.mask(Condition::Value(condition, true), integer_lane(lane.bytes()))?;
        Ok(self.blend(&mask, &a, &b))
    }

    fn merge(&mut self, param: Value, lane: Lane) -> Result<Pack, Declined> {
        let incoming = self.plan.incoming(self.at.function, param);
        let (&(.., otherwise), rest) = incoming.split_last().expect("a block of a loop has a predecessor");
        let mut merged = self.pack(otherwise, lane)?;
        for &(from, edge, arg) in rest.iter().filter(|&&(.., arg)| arg != otherwise) {
            let (mask, pack) =
                (self.mask(Condition::Edge(from, edge), integer_lane(lane.bytes()))?, self.pack(arg, lane)?);
            merged = self.blend(&mask, &pack, &merged);
        }
        Ok(merged)
    }

    /// Applies an operation on the low half of a vector of 32-bit lanes to both halves.
    fn by_halves(&mut self, simd: Simd, pack: &Pack) -> Pack {
        let halves =
            pack.iter().flat_map(|&vector| [vector, self.vector(Vector::Shuffle([2, 3, 2, 3]), &[vector, vector])]);
        let halves = halves.collect();
        self.map(simd, &halves)
    }

    pub fn pairwise(&mut self, vector: Vector, pack: &Pack) -> Pack {
        pack.chunks(2).map(|pair| self.vector(vector, &[pair[0], pair[pair.len() - 1]])).collect()
    }

    /// The operations whose result is not an `i32`.
    fn compute(&mut self, prim: Prim, args: &[Value], lane: Lane) -> Result<Pack, Declined> {
        use Prim::*;
        if prim == F64PromoteF32
            && self.inst(args[0]).op == Op::LoadElement(Element::F32)
            && self.plan.shape(args[0]) == Shape::Varying
        {
            let pairs = self.within(self.home(args[0]), |body| {
                (0..body.lanes)
                    .step_by(2)
                    .map(|first| body.load_lanes(args[0], Element::F32, first, 2))
                    .collect::<Result<_, _>>()
            })?;
            return Ok(self.map(Simd::F64x2PromoteLowF32x4, &pairs));
        }
        let a = self.pack(args[0], lane_of(prim.operands()[0])?)?;
        let bound = args.get(1).and_then(|&arg| self.at.function.constant(arg));
        Ok(match (prim, bound) {
            (F64ConvertI32S, _) => self.by_halves(Simd::F64x2ConvertLowI32x4S, &a),
            (F64ConvertI32U, _) => self.by_halves(Simd::F64x2ConvertLowI32x4U, &a),
            (F64PromoteF32, _) => self.by_halves(Simd::F64x2PromoteLowF32x4, &a),
            (F32ConvertI32S, _) => self.map(Simd::F32x4ConvertI32x4S, &a),
            (F32DemoteF64, _) => {
                let halves = self.map(Simd::F32x4DemoteF64x2Zero, &a);
                self.pairwise(Vector::Shuffle([0, 1, 4, 5]), &halves)
            }
            (I64ExtendI32S, _) => self.resize(a, Lane::I32, lane, Fit::Signed),
            (I64ExtendI32U, _) => self.resize(a, Lane::I32, lane, Fit::Unsigned),
            (F64Round, _) => {
                let (up, half, one) =
                    (self.map(Simd::F64x2Ceil, &a), self.double_constant(0.5), self.double_constant(1.0));
                let midway = self.zip(Simd::F64x2Sub, &up, &half);
                let is_too_far = self.zip(Simd::F64x2Lt, &a, &midway);
                let excess = self.zip(Simd::V128And, &is_too_far, &one);
                self.zip(Simd::F64x2Sub, &up, &excess)
            }
            // The quick forms keep their first operand if it is NaN or if the two are equal, as 0 and -0 are.
            (F64Min | F64Max, Some(Const::F64(bound)))
                if !bound.get().is_nan() && bound.get().to_bits() != (-0f64).to_bits() =>
            {
                let b = self.pack(args[1], lane)?;
                let extreme = self.zip(if prim == F64Min { Simd::F64x2PMin } else { Simd::F64x2PMax }, &a, &b);
                // Adding 0 turns -0 into 0, and adding -0 changes nothing. Either quiets a NaN, as `min` and `max` do.
                let zero = self.double_constant(if prim == F64Max && bound.get() == 0.0 { 0.0 } else { -0.0 });
                let is_raw = matches!(
                    self.inst(args[0]).op,
                    Op::LoadElement(_)
                        | Op::Param
                        | Op::Select
                        | Op::Assume(_)
                        | Op::Prim(F64Neg | F64Abs | NumberOrNan)
                );
                if is_raw || bound.get() == 0.0 { self.zip(Simd::F64x2Add, &extreme, &zero) } else { extreme }
            }
            _ => {
                let simd = lanewise(prim).expect("it has a vector form");
                match args.get(1) {
                    Some(&second) => self.pack(second, lane).map(|b| self.zip(simd, &a, &b))?,
                    None => self.map(simd, &a),
                }
            }
        })
    }

    /// `ToInt32`, `wrap_integer` or `clamp_u8` of each lane.
    pub fn truncate(&mut self, value: Value, prim: Prim, operand: Value) -> Result<Pack, Declined> {
        let mut doubles = self.pack(operand, Lane::F64)?;
        if prim == Prim::ClampU8 {
            let (least, most) = (self.double_constant(0.0), self.double_constant(255.0));
            let raised = self.zip(Simd::F64x2PMax, &least, &doubles);
            doubles = self.zip(Simd::F64x2PMin, &raised, &most);
        } else if prim == Prim::ToInt32 {
            let (magnitudes, limit) = (self.map(Simd::F64x2Abs, &doubles), self.double_constant(ROUNDING_BIAS / 3.0));
            let is_small = self.zip(Simd::F64x2Lt, &magnitudes, &limit);
            let failures = match self.block_mask(self.plan.homes[&value], Lane::I64)? {
                Some(active) => self.zip(Simd::V128AndNot, &active, &is_small),
                None => self.map(Simd::V128Not, &is_small),
            };
            self.expect_none(&failures);
            doubles = self.map(Simd::F64x2Trunc, &doubles);
        }
        let bias = self.double_constant(ROUNDING_BIAS);
        let biased = self.zip(Simd::F64x2Add, &doubles, &bias);
        Ok(self.resize(biased, Lane::I64, Lane::I32, Fit::Wrapped))
    }
}
