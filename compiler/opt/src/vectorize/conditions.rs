//! Conditions across lanes: masks, and checks that a condition is the same in all of them.

use super::body::{Body, Pack};
use super::packs::{Fit, integer_lane, is_comparison, lane_of, lanewise};
use super::plan::{Declined, Shape, UNIFORM};
use crate::loops::reduction::Condition;
use jz_ir::vector::{Lane, Simd};
use jz_ir::{Block, Op, Prim, Terminator, Ty, Value};

const EQUAL: [Simd; 3] = [Simd::I8x16Eq, Simd::I16x8Eq, Simd::I32x4Eq];
const LESS_SIGNED: [Simd; 3] = [Simd::I8x16LtS, Simd::I16x8LtS, Simd::I32x4LtS];
const LESS_UNSIGNED: [Simd; 3] = [Simd::I8x16LtU, Simd::I16x8LtU, Simd::I32x4LtU];

/// Picks the operation for 8, 16 or 32 bits.
pub fn by_width(lane: Lane, choices: [Simd; 3]) -> Simd {
    choices[lane.bytes().trailing_zeros() as usize]
}

impl Body<'_, '_> {
    fn is_boolean(&self, value: Value) -> bool {
        self.plan.ranges.of(value).is_integer_in(0.0, 1.0)
    }

    /// If the test orders a strided value and a uniform one: checks that the value does not wrap from lane to lane.
    /// The test then changes at most once, and this returns the lane in which it is least likely to hold.
    fn hardest_lane(&mut self, test: Value) -> Result<Option<usize>, Declined> {
        use Prim::*;
        let inst = self.inst(test);
        let Op::Prim(order @ (I32LtS | I32LeS | I32LtU | I32LeU)) = inst.op else { return Ok(None) };
        let (side, stride) = match (self.plan.shape(inst.args[0]), self.plan.shape(inst.args[1])) {
            (Shape::Strided(stride), UNIFORM) => (0, stride),
            (UNIFORM, Shape::Strided(stride)) => (1, stride),
            _ => return Ok(None),
        };
        let (value, is_signed) = (inst.args[side], matches!(order, I32LtS | I32LeS));
        let range = self.plan.ranges.of(value);
        let is_narrow = range.hi() - range.lo() + f64::from(stride.abs()) < f64::from(u32::MAX);
        if self.plan.is_speculated(value) || !is_narrow || !is_signed && range.lo() < 0.0 {
            let (first, last) = (self.lane(value, 0)?, self.lane(value, self.lanes - 1)?);
            let is_ordered = self
                .at
                .prim(if is_signed { I32LtS } else { I32LtU }, &if stride > 0 { [first, last] } else { [last, first] });
            self.at.guard(is_ordered);
        }
        Ok(Some(if (stride > 0) == (side == 0) { self.lanes - 1 } else { 0 }))
    }

    /// Checks that the test is non-zero in all lanes, or zero in all.
    pub fn expect(&mut self, test: Value, holds: bool) -> Result<(), Declined> {
        let inst = self.inst(test);
        let lanes = match inst.op {
            _ if self.plan.shape(test) == UNIFORM => 0..1,
            Op::Prim(Prim::I32Eqz) => return self.expect(inst.args[0], !holds),
            Op::Prim(prim @ (Prim::I32And | Prim::I32Or))
                if (prim == Prim::I32And) == holds && inst.args.iter().all(|&arg| self.is_boolean(arg)) =>
            {
                return inst.args.iter().try_for_each(|&arg| self.expect(arg, holds));
            }
            _ => match self.hardest_lane(test)?.map(|lane| if holds { lane } else { self.lanes - 1 - lane }) {
                Some(lane) => lane..lane + 1,
                None if self.plan.index_like.contains(&test) || !self.has_vector_form(test) => 0..self.lanes,
                None => {
                    let lane = self.compared_lane(test).max(integer_lane(16 / self.lanes));
                    let failures = self.mask(Condition::Value(test, !holds), lane)?;
                    self.expect_none(&failures);
                    return Ok(());
                }
            },
        };
        for lane in lanes {
            let truth = self.lane(test, lane)?;
            let truth = if holds { truth } else { self.at.prim(Prim::I32Eqz, &[truth]) };
            self.at.guard(truth);
        }
        Ok(())
    }

    /// Whether some lane of a mask is set. Its vectors must have no lanes to spare.
    pub fn any(&mut self, mask: &Pack) -> Value {
        let any = mask[1..].iter().fold(mask[0], |any, &next| self.simd(Simd::V128Or, &[any, next]));
        self.simd(Simd::V128AnyTrue, &[any])
    }

    pub fn expect_none(&mut self, mask: &Pack) {
        let any = self.any(mask);
        let none = self.at.prim(Prim::I32Eqz, &[any]);
        self.at.guard(none);
    }

    /// Checks that a test made of counters is the same in all lanes.
    pub fn agree(&mut self, test: Value) -> Result<(), Declined> {
        let inst = self.inst(test);
        let is_logic = matches!(inst.op, Op::Prim(Prim::I32Eqz | Prim::I32And | Prim::I32Or));
        if self.plan.shape(test) == UNIFORM {
            return Ok(());
        } else if is_logic && inst.args.iter().all(|&arg| self.is_boolean(arg)) {
            return inst.args.iter().try_for_each(|&arg| self.agree(arg));
        }
        let first = if self.hardest_lane(test)?.is_some() { self.lanes - 1 } else { 1 };
        for lane in first..self.lanes {
            let truths =
                [self.lane(test, 0)?, self.lane(test, lane)?].map(|truth| self.at.prim(Prim::I32Eqz, &[truth]));
            let same = self.at.prim(Prim::I32Eq, &truths);
            self.at.guard(same);
        }
        Ok(())
    }

    /// The width in which a test is cheapest to make.
    pub fn compared_lane(&self, test: Value) -> Lane {
        let inst = &self.at.function.values[test];
        match inst.op {
            _ if self.plan.shape(test) != Shape::Varying || self.plan.cyclic.contains(&test) => Lane::I32,
            Op::Prim(prim) if is_comparison(prim) => match prim.operands()[0] {
                Ty::F64 => Lane::I64,
                Ty::F32 => Lane::I32,
                _ => self.narrowest(&inst.args).0,
            },
            _ => self.narrowest(&[test]).0,
        }
    }

    /// The lanes that run a block, unless all do.
    pub fn block_mask(&mut self, block: Block, lane: Lane) -> Result<Option<Pack>, Declined> {
        if !self.plan.is_masked(block) {
            return Ok(None);
        }
        let mut mask: Option<Pack> = None;
        for (from, edge) in self.plan.graph.edges_to(self.at.function, block) {
            let more = self.mask(Condition::Edge(from, edge), lane)?;
            mask = Some(mask.map_or(more.clone(), |mask| self.zip(Simd::V128Or, &mask, &more)));
        }
        Ok(mask)
    }

    /// All ones in the lanes where the condition holds. `lane` is an integer type.
    pub fn mask(&mut self, condition: Condition, lane: Lane) -> Result<Pack, Declined> {
        if let Some(known) = self.masks.get(&(condition, lane)) {
            return Ok(known.clone());
        }
        let built = match condition {
            Condition::Value(test, true) => self.within(self.home(test), |body| body.build_mask(test, lane))?,
            Condition::Value(test, false) => {
                let mask = self.mask(Condition::Value(test, true), lane)?;
                self.within(self.home(test), |body| body.map(Simd::V128Not, &mask))
            }
            Condition::Edge(from, edge) => self.within(self.copies[&from], |body| body.edge_mask(from, edge, lane))?,
        };
        self.masks.insert((condition, lane), built.clone());
        Ok(built)
    }

    fn edge_mask(&mut self, from: Block, edge: usize, lane: Lane) -> Result<Pack, Declined> {
        let taken = match &self.at.function.blocks[from].terminator {
            Terminator::Branch(test, edges) if edges.iter().all(|edge| self.plan.is_inside(edge.block)) => {
                Some(self.mask(Condition::Value(*test, edge == 0), lane)?)
            }
            _ => None,
        };
        Ok(match (self.block_mask(from, lane)?, taken) {
            (Some(reached), Some(taken)) => self.zip(Simd::V128And, &reached, &taken),
            (reached, taken) => reached.or(taken).unwrap_or_else(|| self.integer_constant(-1, lane)),
        })
    }

    fn build_mask(&mut self, test: Value, lane: Lane) -> Result<Pack, Declined> {
        use Prim::*;
        let inst = self.inst(test);
        let is_varying = self.plan.shape(test) == Shape::Varying && !self.plan.cyclic.contains(&test);
        let truth = |index: usize| Condition::Value(inst.args[index], true);
        match inst.op {
            Op::Prim(I32Eqz) if is_varying => return self.mask(Condition::Value(inst.args[0], false), lane),
            Op::Prim(prim @ (I32And | I32Or)) if is_varying && inst.args.iter().all(|&arg| self.is_boolean(arg)) => {
                let (a, b) = (self.mask(truth(0), lane)?, self.mask(truth(1), lane)?);
                return Ok(self.zip(if prim == I32And { Simd::V128And } else { Simd::V128Or }, &a, &b));
            }
            _ => {}
        }
        let compared = self.compared_lane(test);
        if compared != lane {
            let mask = self.mask(Condition::Value(test, true), compared)?;
            return Ok(self.resize(mask, compared, lane, Fit::Signed));
        }
        let prim = match inst.op {
            Op::Prim(prim) if is_varying && is_comparison(prim) => prim,
            _ => {
                let (value, zero) = (self.pack(test, lane)?, self.integer_constant(0, lane));
                let is_zero = self.zip(by_width(lane, EQUAL), &value, &zero);
                return Ok(self.map(Simd::V128Not, &is_zero));
            }
        };
        let kind = if prim.operands()[0] == Ty::I32 { lane } else { lane_of(prim.operands()[0])? };
        let (a, b) = (self.pack(inst.args[0], kind)?, self.pack(inst.args[1], kind)?);
        let is_unsigned = || matches!(prim, I32LtU | I32LeU) || self.narrowest(&inst.args).1 == Fit::Unsigned;
        let less = || by_width(lane, if is_unsigned() { LESS_UNSIGNED } else { LESS_SIGNED });
        let (compare, operands, is_negated) = match prim {
            I32Eq | I32Ne => (by_width(lane, EQUAL), [a, b], prim == I32Ne),
            I32LtS | I32LtU => (less(), [a, b], false),
            I32LeS | I32LeU => (less(), [b, a], true),
            _ => (lanewise(prim).expect("it compares floats"), [a, b], false),
        };
        let mask = self.zip(compare, &operands[0], &operands[1]);
        Ok(if is_negated { self.map(Simd::V128Not, &mask) } else { mask })
    }
}
