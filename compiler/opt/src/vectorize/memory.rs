//! Loads and stores of all lanes.
//!
//! Neighbouring elements move as whole vectors. Narrow elements a word apart, like the channels of a pixel, move as
//! vectors of words. Any others move lane by lane. A store under a mask writes back what the other lanes held.

use super::body::{Body, Pack};
use super::items::is_item;
use super::packs::{Fit, integer_lane};
use super::plan::{Declined, Shape, UNIFORM};
use crate::loops::addresses::{accessed_element, address};
use crate::loops::linear::Linear;
use jz_ir::vector::{Lane, Simd, Vector};
use jz_ir::{Element, Field, Op, OrderedMap, Prim, Ty, Value, Values};

const WORD: i32 = 4;

fn size(element: Element) -> i32 {
    1 << element.shift()
}

fn is_signed(element: Element) -> bool {
    matches!(element, Element::I8 | Element::I16 | Element::I32)
}

impl Body<'_, '_> {
    /// In elements, if its lanes are evenly spaced in one view.
    fn stride(&self, access: Value) -> Option<i32> {
        let args = &self.at.function.values[access].args;
        match (self.plan.shape(args[0]), self.plan.shape(args[1]), self.plan.shape(args[2])) {
            (UNIFORM, UNIFORM, Shape::Strided(stride)) => Some(stride),
            _ => None,
        }
    }

    fn address(&self, access: Value) -> Linear {
        address(self.at.function, &self.plan.induction, access).expect("it is an access")
    }

    /// The accesses that the vector loop makes along with this one, itself included, with their distances in bytes.
    fn neighbours(&self, access: Value) -> Vec<(Value, i32)> {
        let (own, plan) = (self.address(access), self.plan);
        let is_alike = |other: &&Value| {
            let [a, b] = [access, **other].map(|each| &self.at.function.values[each]);
            let is_near = self.home(access) == self.home(**other);
            is_near && a.args[..2] == b.args[..2] && accessed_element(a.op) == accessed_element(b.op)
        };
        let distance = |&other: &Value| Some((other, self.address(other).minus(&own).as_constant()?));
        plan.accesses
            .iter()
            .filter(is_alike)
            .filter_map(distance)
            .filter(|(_, bytes)| bytes.unsigned_abs() < 1 << 16)
            .collect()
    }

    /// The owner, the data and the index of one lane.
    fn place(&mut self, access: Value, lane: usize) -> Result<Values, Declined> {
        self.inst(access).args[..3].iter().map(|&arg| self.lane(arg, lane)).collect()
    }

    /// What makes an access valid that not all lanes make may be a branch that is now a mask, so it is checked anew.
    pub fn check_if_speculated(&mut self, access: Value) -> Result<(), Declined> {
        let (plan, inst, own, block) = (self.plan, self.inst(access), self.address(access), self.at.block);
        let neighbours = self.neighbours(access);
        let span = |only_sure: bool| {
            let offsets = neighbours
                .iter()
                .filter(|&&(other, _)| !only_sure || !plan.is_speculated(other))
                .map(|&(_, bytes)| bytes);
            [offsets.clone().min(), offsets.max()]
        };
        if span(true) == span(false) || self.bounded.contains(&(own.clone(), block)) {
            return Ok(());
        }
        let element = accessed_element(inst.op).expect("it is an access");
        let data = self.inst(inst.args[1]);
        let size = if data.op == Op::Load(Field::Items) { Field::Capacity } else { Field::Size };
        if !matches!(data.op, Op::Load(Field::Data | Field::Items)) || data.args[0] != inst.args[0] {
            return Err("it uses a DataView under a condition");
        }
        self.bounded.extend(neighbours.iter().map(|&(_, bytes)| (own.clone().plus(&Linear::constant(bytes)), block)));
        let (ends, last) = (span(false).map(|end| end.unwrap_or(0) >> element.shift()), self.lanes - 1);
        let probes = match self.stride(access) {
            Some(0..) => vec![(0, ends[0]), (last, ends[1])],
            Some(_) => vec![(last, ends[0]), (0, ends[1])],
            None => (0..self.lanes).flat_map(|lane| ends.map(|end| (lane, end))).collect(),
        };
        self.retries |= neighbours
            .iter()
            .any(|(other, _)| plan.is_masked(plan.homes[other]) && self.is_edge_test(plan.homes[other]));
        for (lane, offset) in probes {
            let place = self.place(access, lane)?;
            let length = self.within(self.home(inst.args[0]), |body| body.at.op(Op::Load(size), &place[..1], Ty::I32));
            let index = self.at.with(Prim::I32Add, place[2], offset.into());
            let is_inside = self.at.prim(Prim::I32LtU, &[index, length]);
            self.at.guard(is_inside);
        }
        Ok(())
    }

    /// Some lanes of an access, in the lowest lanes of one vector of its own element type.
    pub fn load_lanes(
        &mut self,
        access: Value,
        element: Element,
        first: usize,
        count: usize,
    ) -> Result<Value, Declined> {
        let is_contiguous = self.stride(access) == Some(1);
        let bytes = size(element) * if is_contiguous { count as i32 } else { 1 };
        let place = self.place(access, first)?;
        let mut vector = match bytes {
            WORD.. => self.vector(Vector::Load(element, bytes as u8), &place),
            _ => self.integer_constant(0, Lane::I32)[0],
        };
        for lane in (usize::from(bytes >= WORD)..count).filter(|_| !is_contiguous) {
            let mut args = self.place(access, first + lane)?;
            args.push(vector);
            vector = self.vector(Vector::LoadLane(element, lane as u8), &args);
        }
        Ok(vector)
    }

    fn load_all(&mut self, access: Value, element: Element) -> Result<Pack, Declined> {
        let count = Lane::of_element(element).count().min(self.lanes);
        (0..self.lanes).step_by(count).map(|first| self.load_lanes(access, element, first, count)).collect()
    }

    /// For narrow elements a word apart: how many bytes into its word the access lies. Words end where the highest
    /// neighbour does, so that they never reach past the view, though the first may start just before it.
    fn word_offset(&self, access: Value, element: Element) -> Option<i32> {
        if size(element) >= WORD || self.stride(access) != Some(WORD / size(element)) {
            return None;
        }
        let highest = self.neighbours(access).into_iter().map(|(_, bytes)| bytes).max()?;
        Some(WORD - size(element) - highest % WORD)
    }

    fn word_places(&mut self, access: Value, element: Element, offset: i32) -> Result<Vec<Values>, Declined> {
        let firsts = (0..self.lanes).step_by(Lane::I32.count());
        let place = |first| {
            let mut place = self.place(access, first)?;
            place[2] = self.at.with(Prim::I32Add, place[2], (-offset >> element.shift()).into());
            Ok(place)
        };
        firsts.map(place).collect()
    }

    fn load_words(&mut self, places: &[Values], element: Element) -> Pack {
        places.iter().map(|place| self.vector(Vector::Load(element, 16), place)).collect()
    }

    pub fn load(&mut self, access: Value, element: Element, lane: Lane) -> Result<Pack, Declined> {
        let natural = Lane::of_element(element);
        let fit = if is_signed(element) { Fit::Signed } else { Fit::Unsigned };
        if let Some(offset) = self.word_offset(access, element) {
            let key = (self.address(access).minus(&Linear::constant(offset)), self.at.block);
            if !self.words.contains_key(&key) {
                let places = self.word_places(access, element, offset)?;
                let words = self.load_words(&places, element);
                self.words.insert(key.clone(), words);
            }
            let (words, spare) = (self.words[&key].clone(), 8 * (WORD - size(element)));
            let whole = if is_signed(element) {
                let raised = self.shift(Simd::I32x4Shl, &words, spare - 8 * offset);
                self.shift(Simd::I32x4ShrS, &raised, spare)
            } else {
                let lowered = self.shift(Simd::I32x4ShrU, &words, 8 * offset);
                let bits = self.integer_constant((u32::MAX >> spare).into(), Lane::I32);
                if 8 * offset == spare { lowered } else { self.zip(Simd::V128And, &lowered, &bits) }
            };
            return Ok(self.refit(access, whole, Lane::I32, lane));
        }
        if lane == natural {
            return self.load_all(access, element);
        }
        let doubled = integer_lane(2 * natural.bytes());
        if lane > natural && self.stride(access) == Some(1) && self.lanes >= doubled.count() {
            let firsts = (0..self.lanes).step_by(doubled.count());
            let load =
                |first| self.place(access, first).map(|place| self.vector(Vector::LoadExtended(element), &place));
            let pack = firsts.map(load).collect::<Result<_, _>>()?;
            return Ok(self.resize(pack, doubled, lane, fit));
        }
        let pack = self.pack(access, natural)?;
        Ok(self.resize(pack, natural, lane, if lane > natural { fit } else { Fit::Wrapped }))
    }

    pub fn store_all(&mut self) -> Result<(), Declined> {
        let mut words = OrderedMap::<Linear, Vec<(Value, Element, i32)>>::default();
        self.at.block = self.tail;
        for &access in &self.plan.accesses {
            let Op::StoreElement(element) = self.at.function.values[access].op else { continue };
            match self.word_offset(access, element) {
                Some(offset) => words
                    .entry(self.address(access).minus(&Linear::constant(offset)))
                    .or_default()
                    .push((access, element, offset)),
                None => self.store(access, element)?,
            }
        }
        words.values().try_for_each(|stores| self.store_words(stores))
    }

    fn store(&mut self, access: Value, element: Element) -> Result<(), Declined> {
        let lane = Lane::of_element(element);
        let mut pack = self.pack(self.at.function.values[access].args[3], lane)?;
        if is_item(self.at.function, access) {
            pack = self.quiet(pack);
        }
        if let Some(mask) = self.block_mask(self.plan.homes[&access], integer_lane(lane.bytes()))? {
            if self.stride(access).is_none_or(|stride| stride == 0) {
                return Err("it stores under a condition, at an index that does not move steadily");
            }
            self.may_write_back()?;
            let old = self.load_all(access, element)?;
            pack = self.blend(&mask, &pack, &old);
        }
        let is_contiguous = self.stride(access) == Some(1);
        let count = if is_contiguous { lane.count().min(self.lanes) } else { 1 };
        for first in (0..self.lanes).step_by(count) {
            let mut args = self.place(access, first)?;
            args.push(pack[first / lane.count()]);
            let whole = Vector::Store(element, (count * lane.bytes()) as u8);
            self.vector(
                if is_contiguous { whole } else { Vector::StoreLane(element, (first % lane.count()) as u8) },
                &args,
            );
        }
        Ok(())
    }

    /// As an item, a signalling NaN would be a reference. Subtracting 0 changes no other number.
    fn quiet(&mut self, pack: Pack) -> Pack {
        use Simd::*;
        let is_arithmetic = |&vector: &Value| {
            matches!(self.inst(vector).op, Op::Vector(Vector::Simd(F64x2Add | F64x2Sub | F64x2Mul | F64x2Div)))
        };
        if pack.iter().all(is_arithmetic) {
            return pack;
        }
        let zero = self.integer_constant(0, Lane::I64);
        self.zip(F64x2Sub, &pack, &zero)
    }

    /// Storing what was just loaded would undo another thread's store.
    fn may_write_back(&self) -> Result<(), Declined> {
        if self.plan.settings.shared_memory { Err("it skips elements that other threads may write") } else { Ok(()) }
    }

    /// Stores to the parts of the same words, in order.
    fn store_words(&mut self, stores: &[(Value, Element, i32)]) -> Result<(), Declined> {
        let (plan, (first, element, offset)) = (self.plan, stores[0]);
        let places = self.word_places(first, element, offset)?;
        let bits = u32::MAX >> (8 * (WORD - size(element)));
        let mut words = None;
        for run in stores.chunk_by(|a, b| plan.homes[&a.0] == plan.homes[&b.0]) {
            let (mut parts, mut covered) = (Pack::new(), 0u32);
            // Of two stores to one part, the later counts.
            for &(access, _, offset) in run.iter().rev() {
                if covered & bits << (8 * offset) == 0 {
                    let part = self.low_bits(self.at.function.values[access].args[3], bits)?;
                    let part = self.shift(Simd::I32x4Shl, &part, 8 * offset);
                    parts = if covered == 0 { part } else { self.zip(Simd::V128Or, &parts, &part) };
                    covered |= bits << (8 * offset);
                }
            }
            let mut mask = self.block_mask(plan.homes[&run[0].0], Lane::I32)?;
            if covered != u32::MAX {
                let covered = self.integer_constant(covered.into(), Lane::I32);
                mask = Some(mask.map_or(covered.clone(), |mask| self.zip(Simd::V128And, &mask, &covered)));
            }
            if let Some(mask) = mask {
                self.may_write_back()?;
                let old = words.unwrap_or_else(|| self.load_words(&places, element));
                parts = self.blend(&mask, &parts, &old);
            }
            words = Some(parts);
        }
        for (mut args, vector) in places.into_iter().zip(words.expect("there is a store")) {
            args.push(vector);
            self.vector(Vector::Store(element, 16), &args);
        }
        Ok(())
    }

    /// A value in 32-bit lanes, without the bits that its element has no room for.
    fn low_bits(&mut self, value: Value, bits: u32) -> Result<Pack, Declined> {
        let pack = self.pack(value, Lane::I32)?;
        if self.plan.ranges.of(value).is_integer_in(0.0, bits.into()) {
            return Ok(pack);
        }
        let bits = self.integer_constant(bits.into(), Lane::I32);
        Ok(self.zip(Simd::V128And, &pack, &bits))
    }
}
