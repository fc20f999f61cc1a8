//! Elements of arrays, typed arrays and strings.

use super::access::Access;
use super::builder::{Builder, Join};
use super::hints::Hint;
use super::operand::{Operand, Repr};
use super::plans::{Location, Miss};
use crate::analysis::objects::{HOLEY, INTERCEPTS_READS, SIZED, SPARSE};
use crate::analysis::own::KeyCase;
use crate::types::*;
use jz_ir::{Block, Datum, Element, Field, Heat, Kind, Level, Op, Prim, Range, Ty, Value};

impl Builder<'_> {
    pub fn read_element(&mut self, access: &Access, from: Location, hit: Option<Datum>, miss: Miss, join: &mut Join) {
        // Merging a reference with undefined costs nothing, so there is no reason to bet against it.
        let is_numeric = join.ty.has_number() && !join.ty.has_object();
        let heat = match (from, access.hint) {
            (Location::Indexed | Location::Character, _) => Heat::Cold,
            (_, Hint::MayMiss) | (Location::Item, Hint::MayMissItem) => Heat::Cold,
            _ if is_numeric => Heat::Unexpected,
            _ => Heat::Cold,
        };
        let object = self.get(access.object, Repr::Ref);
        let (index, outside) = self.check_bounds(access, from, miss != Miss::Never, heat);
        let on_hole = match from {
            Location::Item => self.miss_on_hole(access, Kind::ARRAY, miss),
            Location::Indexed => self.miss_on_hole(access, Kind::OBJECT, miss),
            Location::Frozen(_) => Miss::Never,
            _ => miss,
        };
        if let Some(outside) = outside {
            self.aside(outside, |this| {
                // An array that inference cannot prove dense nearly always is.
                if let (Miss::Core, Miss::Gives(_), Location::Item) = (miss, on_hole, from)
                    && this.inlines_fast_paths()
                {
                    let table = Operand::new(this.load(Field::Table, object), Repr::Ref, Type::default());
                    let is_dense = this.is_same(table, Datum::Undefined);
                    let is_signed = access.hint == Hint::MayMiss && access.key.ty.numbers.lo() < 0.0;
                    let sparse = this.require(is_dense, if is_signed { Heat::Cold } else { Heat::Unexpected });
                    this.use_miss(access, on_hole, join);
                    this.block = sparse;
                }
                this.use_miss(access, miss, join);
            });
        }
        let result = match (from, hit) {
            (Location::Item | Location::Indexed | Location::Frozen(_), _) => {
                let storage = self.storage(from, object);
                let item = self.emit(Op::LoadItem, &[storage, index], Ty::Any);
                return self.use_found(access, item, hit, on_hole, join);
            }
            (_, Some(answer)) => self.operand(answer),
            (Location::Element(element), _) => {
                let data = self.load(Field::Data, object);
                self.load_element(element, [object, data, index])
            }
            _ => {
                let unit = self.emit(Op::CharCode, &[object, index], Ty::I32);
                self.call_core("charString", &[Operand::int(unit)], Type::of(ANY_STRING))
            }
        };
        self.arrive(join, Some(result));
    }

    fn storage(&mut self, location: Location, object: Value) -> Value {
        match location {
            Location::Indexed => {
                let table = self.load(Field::Table, object);
                self.load(Field::Indexed, table)
            }
            Location::Frozen(copy) => self.constant(Datum::Env(copy), Repr::Ref),
            _ => self.load(Field::Storage, object),
        }
    }

    /// What finding a hole among the items of an object of that kind means. A plain element is never in both places.
    fn miss_on_hole(&mut self, access: &Access, kind: Kind, miss: Miss) -> Miss {
        if miss == Miss::Helper {
            return miss;
        }
        let analysis = &mut self.emitter.analysis;
        let holders = Type::objects(analysis.objects_where(access.object.ty, |other| other == kind));
        if kind == Kind::ARRAY && analysis.objects_of(holders).all(|holder| analysis.marks(holder) & HOLEY == 0) {
            return Miss::Never;
        }
        let key = KeyCase::Numbers(Range::any());
        let is_plain = analysis.objects_of(holders).all(|holder| {
            let own = analysis.own(holder, key, false);
            let inherited = analysis.inherited(holder, key, INTERCEPTS_READS, false);
            own.is_plain() && !inherited.found.exists() && !inherited.is_intercepted
        });
        match access.core_function {
            "__dyn_get" if is_plain => Miss::Gives(Datum::Undefined),
            "__dyn_has" if is_plain => Miss::Gives(Datum::Bool(false)),
            _ => miss,
        }
    }

    pub fn write_element(&mut self, access: &Access, to: Location, may_miss: bool, join: &mut Join) {
        let is_item = matches!(to, Location::Item | Location::Indexed);
        let heat = if to == Location::Indexed
            || is_item && (access.hint == Hint::MayMissItem || self.may_grow(access.object))
        {
            Heat::Cold
        } else {
            Heat::Unexpected
        };
        let (index, outside) = self.check_bounds(access, to, may_miss, heat);
        let miss = if is_item { Miss::Core } else { Miss::Gives(Datum::Undefined) };
        let object = self.get(access.object, Repr::Ref);
        outside.into_iter().for_each(|outside| self.aside(outside, |this| this.use_miss(access, miss, join)));
        match to {
            Location::Element(element) => {
                let data = self.load(Field::Data, object);
                self.store_element(element, [object, data, index], access.written[0]);
            }
            _ => {
                let operands = [self.storage(to, object), index, self.get(access.written[0], Repr::Any)];
                self.emit(Op::StoreItem, &operands, Ty::Void);
            }
        }
        self.arrive(join, Some(Operand::undefined()));
    }

    /// Replaces an item that is there, or stores a number in a typed array. The rest is left to the helper.
    pub fn try_element(&mut self, access: &Access, to: Location, join: &mut Join) {
        let assigned = access.written[0];
        let mut others = Vec::new();
        if to == Location::Item {
            let (index, outside) = self.check_bounds(access, to, true, Heat::Cold);
            let array = self.get(access.object, Repr::Ref);
            let storage = self.load(Field::Storage, array);
            let old = self.emit(Op::LoadItem, &[storage, index], Ty::Any);
            let is_hole = self.prim(Prim::IsHole, &[old]);
            others.extend(outside.into_iter().chain([self.exclude(is_hole, Heat::Cold)]));
            self.store_item(array, index, assigned);
            self.arrive(join, Some(Operand::undefined()));
        } else {
            let is_number = self.test(assigned, jz_ir::Test::Number);
            others.push(self.require(is_number, Heat::Unexpected));
            let written = [assigned.known(Type::numbers(assigned.ty.numbers))].into_iter().collect();
            self.write_element(&Access { written, ..*access }, to, true, join);
        }
        self.merge(&others);
    }

    /// Whether the array is likely filled by assigning past its end, since nothing else gives it a length.
    fn may_grow(&mut self, array: Operand) -> bool {
        let analysis = &mut self.emitter.analysis;
        let arrays = Type::objects(analysis.objects_where(array.ty, |kind| kind == Kind::ARRAY));
        analysis.objects_of(arrays).any(|array| analysis.marks(array) & SIZED == 0)
    }

    /// Goes on with the key as an index in bounds, and returns the block where it is not one.
    fn check_bounds(
        &mut self,
        access: &Access,
        location: Location,
        may_miss: bool,
        heat: Heat,
    ) -> (Value, Option<Block>) {
        let key = access.key;
        let outside = may_miss.then(|| {
            let object = self.get(access.object, Repr::Ref);
            let length = match location {
                Location::Item => self.load(Field::Count, object),
                Location::Indexed => {
                    let storage = self.storage(location, object);
                    self.load(Field::Capacity, storage)
                }
                Location::Frozen(copy) => self.i32(self.emitter.analysis.program.heap.envs[copy].len() as i32),
                Location::Character => self.load(Field::StringLength, object),
                _ => self.view_length(access.object),
            };
            self.require_index(key, length, heat)
        });
        (self.get(key, Repr::Int), outside)
    }

    /// Goes on where the number is an index below the length, and returns the block where it is not.
    pub fn require_index(&mut self, key: Operand, length: Value, otherwise: Heat) -> Block {
        let (repr, test) = if key.is_int() { (Repr::Int, Prim::I32LtU) } else { (Repr::Float, Prim::IndexInBounds) };
        let index = self.get(key, repr);
        let is_inside = self.prim(test, &[index, length]);
        self.require(is_inside, otherwise)
    }

    pub fn view_length(&mut self, view: Operand) -> Value {
        let analysis = &mut self.emitter.analysis;
        if analysis.buffers_resize() {
            let length = self.call_core("viewLength", &[view], Type::numbers(Range::size()));
            return self.get(length, Repr::Int);
        }
        let views = Type::objects(analysis.objects_where(view.ty, Kind::is_view));
        let lengths = analysis.objects_of(views).map(|view| analysis.length_of(view, false));
        match lengths.fold(Range::empty(), Range::join).constant() {
            Some(length) => self.i32(length as i32),
            None => {
                let view = self.get(view, Repr::Ref);
                self.load(Field::Size, view)
            }
        }
    }

    /// `place` is the owner, the address of the data, and the index.
    pub fn load_element(&mut self, element: Element, place: [Value; 3]) -> Operand {
        let ty = Type::numbers(Range::of_element(element));
        let value = self.emit(Op::LoadElement(element), &place, element.ty());
        match element {
            Element::F32 => Operand::new(self.prim(Prim::F64PromoteF32, &[value]), Repr::Float, ty),
            Element::F64 => Operand::new(value, Repr::Float, ty),
            _ => self.word(value, ty),
        }
    }

    pub fn store_element(&mut self, element: Element, [owner, data, index]: [Value; 3], operand: Operand) {
        let value = match element {
            Element::F64 => self.number_of(operand),
            Element::U8Clamped if operand.ty.to_numbers().is_integer_in(0.0, 255.0) => self.int32_of(operand),
            Element::F32 | Element::U8Clamped => {
                let number = self.number_of(operand);
                self.prim(if element == Element::F32 { Prim::F32DemoteF64 } else { Prim::ClampU8 }, &[number])
            }
            _ => self.int32_of(operand),
        };
        self.emit(Op::StoreElement(element), &[owner, data, index, value], Ty::Void);
    }

    pub fn store_item(&mut self, array: Value, index: Value, item: Operand) {
        let operands = [self.load(Field::Storage, array), index, self.get(item, Repr::Any)];
        self.emit(Op::StoreItem, &operands, Ty::Void);
    }

    pub fn inlines_fast_paths(&self) -> bool {
        !matches!(self.emitter.level, Level::O0 | Level::Os) && !self.function.traits.cold
    }

    /// Most often it is `pop`, of an array that is all dense.
    pub fn shorten(&mut self, operands: &[Operand]) -> Option<Operand> {
        let mut join = self.join(Type::of(UNDEFINED));
        if self.inlines_fast_paths() {
            let (array, shorter) = (self.get(operands[0], Repr::Ref), self.int32_of(operands[1]));
            let [count, length] = [Field::Count, Field::Length].map(|field| self.load(field, array));
            let next = self.prim_with(Prim::I32Add, shorter, 1);
            let conditions = [self.prim(Prim::I32Eq, &[count, length]), self.prim(Prim::I32Eq, &[next, length])];
            let drops_last = self.prim(Prim::I32And, &conditions);
            let other = self.require(drops_last, Heat::Cold);
            let hole = self.operand(Datum::Hole);
            self.store_item(array, shorter, hole);
            [Field::Count, Field::Length].into_iter().for_each(|field| self.store(field, array, shorter));
            self.arrive(&mut join, Some(Operand::undefined()));
            self.block = other;
        }
        let done = self.call_core("setArrayLength", operands, join.ty);
        self.arrive(&mut join, Some(done));
        self.finish(join)
    }

    pub fn append(&mut self, operands: &[Operand]) -> Option<Operand> {
        let analysis = &mut self.emitter.analysis;
        let is_dense = analysis.objects_of(operands[0].ty).all(|array| analysis.marks(array) & SPARSE == 0);
        let mut join = self.join(Type::of(UNDEFINED));
        if !is_dense && !self.inlines_fast_paths() {
            return Some(self.call_core("append", operands, join.ty));
        }
        let array = self.get(operands[0], Repr::Ref);
        let count = self.load(Field::Count, array);
        if !is_dense {
            let length = self.load(Field::Length, array);
            let ends_densely = self.prim(Prim::I32Eq, &[count, length]);
            let sparse = self.require(ends_densely, Heat::Unexpected);
            self.aside(sparse, |this| {
                let done = this.call_core("append", operands, join.ty);
                this.arrive(&mut join, Some(done));
            });
        }
        self.make_room(operands[0], count);
        self.store_item(array, count, operands[1]);
        let longer = self.prim_with(Prim::I32Add, count, 1);
        [Field::Count, Field::Length].into_iter().for_each(|field| self.store(field, array, longer));
        self.arrive(&mut join, Some(Operand::undefined()));
        self.finish(join)
    }

    /// Grows the array's storage if `count` items fill it.
    fn make_room(&mut self, array: Operand, count: Value) {
        let mut join = self.join(Type::of(UNDEFINED));
        let cell = self.get(array, Repr::Ref);
        let storage = self.load(Field::Storage, cell);
        let capacity = self.load(Field::Capacity, storage);
        let has_room = self.prim(Prim::I32LtU, &[count, capacity]);
        let full = self.require(has_room, Heat::Cold);
        self.arrive(&mut join, Some(Operand::undefined()));
        self.block = full;
        let by_default = self.operand(Datum::number(0.0));
        let done = self.call_core("growStorage", &[array, by_default], join.ty);
        self.arrive(&mut join, Some(done));
        self.finish(join);
    }
}
