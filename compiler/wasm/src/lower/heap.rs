//! The abstract heap as loads and stores.

use super::Lowerer;
use crate::cells::{VALUE, VALUE_SHIFT};
use crate::link::{Callee, FIRST_CELL, KEY_SHIFT, helper};
use jz_ir::Prim::*;
use jz_ir::{Const, Datum, Element, Field, Heat, Inst, Key, Kind, Level, Link, Op, Raw, Ty, Value, Width};

fn field_width(field: Field) -> Width {
    match field {
        Field::Kind => Width::U8,
        _ if field.ty() == Ty::Any => Width::U64,
        _ => Width::U32,
    }
}

fn element_width(element: Element) -> Width {
    match element {
        Element::I8 => Width::I8,
        Element::U8 | Element::U8Clamped => Width::U8,
        Element::I16 => Width::I16,
        Element::U16 => Width::U16,
        Element::I32 | Element::U32 => Width::U32,
        Element::F32 => Width::F32,
        Element::F64 => Width::F64,
    }
}

impl Lowerer<'_> {
    pub(super) fn load_field(&mut self, field: Field, cell: Value) -> Value {
        let plan = self.plan;
        match (field, self.source.constant(cell)) {
            (Field::Data, Some(Const::Datum(Datum::Object(id)))) => {
                self.static_address(plan.statics.data(&plan.module, id))
            }
            (Field::Data, Some(_)) => self.out.i32(0),
            _ => {
                let cell = self.value(cell);
                if field == Field::Items {
                    let address = self.out.cast(cell, Ty::I32);
                    return self.out.with(I32Add, address, plan.cells.items);
                }
                self.out.load(field_width(field), cell, plan.cells.offset(field), field.ty())
            }
        }
    }

    pub(super) fn store_field(&mut self, field: Field, cell: Value, value: Value) -> Value {
        self.out.store(field_width(field), cell, self.plan.cells.offset(field), value)
    }

    pub(super) fn keep(&mut self, owner: Value) -> Option<Value> {
        if self.source.constant(owner).is_none() && self.convention.collects {
            let owner = self.value(owner);
            self.out.add(Op::Raw(Raw::Keep), &[owner], Ty::Void);
        }
        None
    }

    /// An access to an item, an element or a vector of elements.
    pub(super) fn indexed(&mut self, inst: &Inst) -> Value {
        let (shift, start, operands) = match inst.op {
            Op::LoadElement(element) | Op::StoreElement(element) => (element.shift(), 0, &inst.args[1..]),
            Op::Vector(vector) => (crate::vector::index_shift(vector).expect("an access"), 0, &inst.args[1..]),
            _ => (VALUE_SHIFT, self.plan.cells.items, &inst.args[..]),
        };
        let mut args = self.all(operands);
        let (address, offset) = self.address(args[0], args[1], shift, start);
        args.remove(0);
        args[0] = address;
        let raw = match inst.op {
            Op::LoadElement(element) => Raw::Load(element_width(element), offset),
            Op::StoreElement(element) => Raw::Store(element_width(element), offset),
            Op::Vector(vector) => Raw::VectorAccess(vector, offset),
            Op::LoadItem => Raw::Load(Width::U64, offset),
            _ => Raw::Store(Width::U64, offset),
        };
        if operands.len() < inst.args.len() {
            self.keep(inst.args[0]);
        }
        self.out.add(Op::Raw(raw), &args, inst.ty)
    }

    /// Splits `base + start + (index << shift)` into an operand and an offset.
    ///
    /// An engine adds the two without wrapping, so the operand must not be negative. That holds if the offset is no
    /// more than the lowest address of any element, or if it is a constant base and the index is not negative.
    fn address(&mut self, base: Value, index: Value, shift: u32, start: u32) -> (Value, u32) {
        let (base_term, base_step) = self.split(base);
        let (index_term, index_step) = self.split(index);
        let step = i64::from(start) + (index_step << shift);
        let small = |offset: i64| (0..=i64::from(FIRST_CELL)).contains(&offset);
        let (base, index, offset) = match (base_term, index_term) {
            (None, None) => return (self.out.i32((base_step + step) as u32), 0),
            (None, _) if index_step <= 0 && base_step + step >= 0 => (None, index_term, base_step + step),
            (None, _) if base_step >= 0 => (None, Some(index), base_step + i64::from(start)),
            (Some(_), _) if small(base_step + step) => (base_term, index_term, base_step + step),
            (_, None) if index_step >= 0 && step <= u32::MAX.into() => (Some(base), None, step),
            _ if small(step) => (Some(base), index_term, step),
            _ => (Some(base), Some(index), start.into()),
        };
        let scaled = index.map(|index| self.out.with(I32Shl, index, shift));
        let address = base.into_iter().chain(scaled).reduce(|a, b| self.out.prim(I32Add, &[a, b]));
        (address.expect("a term is not constant"), offset as u32)
    }

    /// An `i32` as a term plus a constant.
    fn split(&self, value: Value) -> (Option<Value>, i64) {
        let known = |value: Value| self.out.known(value).map(|bits| i64::from(bits as i32));
        let inst = &self.out.function.values[value];
        match (inst.op, &inst.args[..]) {
            _ if let Some(constant) = known(value) => (None, constant),
            (Op::Prim(I32Add), &[term, step]) if let Some(step) = known(step) => (Some(term), step),
            (Op::Prim(I32Add), &[step, term]) if let Some(step) = known(step) => (Some(term), step),
            (Op::Prim(I32Sub), &[term, step]) if let Some(step) = known(step) => (Some(term), -step),
            _ => (Some(value), 0),
        }
    }

    /// A narrow string is read two bytes at a time too, and masked.
    pub(super) fn char_code(&mut self, string: Value, index: Value) -> Value {
        let (cells, constant) = (&self.plan.cells, self.source.constant(string));
        let (string, index) = (self.value(string), self.value(index));
        if let Some(Const::Datum(Datum::String(id))) = constant {
            let is_wide = cells.is_wide(self.plan.module.program.heap.strings.get(id));
            let (address, offset) = self.address(string, index, is_wide.into(), cells.own_units);
            return self.out.load(if is_wide { Width::U16 } else { Width::U8 }, address, offset, Ty::I32);
        }
        let mask = self.out.load(Width::U16, string, cells.detail, Ty::I32);
        let shift = self.out.with(I32ShrU, mask, cells.wide.ilog2());
        let units = self.out.load(Width::U32, string, cells.units, Ty::I32);
        let scaled = self.out.prim(I32Shl, &[index, shift]);
        let address = self.out.prim(I32Add, &[units, scaled]);
        let unit = self.out.load(Width::U16, address, 0, Ty::I32);
        self.out.prim(I32And, &[unit, mask])
    }

    /// The entry of the key's row for the object's layout, and the key's mark in it.
    fn keyed_entry(&mut self, key: Key, object: Value, width: Width) -> (Value, u32) {
        let row = self.plan.reach.keyed.get_index_of(&key).expect("the key was reached");
        let layout = self.out.load(Width::U32, object, self.plan.cells.layout, Ty::I32);
        let scaled = self.out.with(I32Shl, layout, 2);
        let scaled = self.relocated(scaled);
        (self.out.load(width, scaled, self.plan.statics.keyed_rows[row], Ty::I32), (row as u32 + 1) << KEY_SHIFT)
    }

    fn slot_address(&mut self, object: Value, slot: Value) -> Value {
        let scaled = self.out.with(I32Shl, slot, VALUE_SHIFT);
        self.out.prim(I32Add, &[object, scaled])
    }

    pub(super) fn load_keyed(&mut self, key: Key, object: Value) -> Value {
        let (entry, mark) = self.keyed_entry(key, object, Width::U32);
        let slot = self.out.with(I32Xor, entry, mark);
        let (found, address) = (self.out.with(I32LtU, slot, 1 << KEY_SHIFT), self.slot_address(object, slot));
        let undefined = self.out.i32(0);
        let address = self.out.select(found, address, undefined, Ty::I32);
        self.out.load(Width::U64, address, self.plan.cells.slots, Ty::Any)
    }

    pub(super) fn store_keyed(&mut self, key: Key, object: Value, value: Value) -> Value {
        let (slot, _) = self.keyed_entry(key, object, Width::U16);
        let address = self.slot_address(object, slot);
        self.out.store(Width::U64, address, self.plan.cells.slots, value)
    }

    pub(super) fn new_cell(&mut self, inst: &Inst) -> Value {
        let (plan, cells) = (self.plan, &self.plan.cells);
        let Op::New(id) = inst.op else {
            if inst.args.is_empty() {
                return self.static_address(plan.link(Link::EmptyStorage));
            }
            let cell = self.allocate(inst, cells.items - cells.header + inst.args.len() as u32 * VALUE);
            self.initialize(cell, cells.storage_header(inst.args.len()), cells.items, &inst.args);
            return self.out.cast(cell, Ty::Ref);
        };
        let layout = &plan.module.layouts[id];
        let natives = Field::natives(layout.kind);
        let prefix = natives.iter().map(|&field| cells.header - cells.offset(field)).max().unwrap_or(0);
        let start = self.allocate(inst, prefix + cells.slots - cells.header + layout.slots.len() as u32 * VALUE);
        let cell = self.out.with(I32Add, start, prefix);
        for (&field, &value) in natives.iter().zip(&inst.args[1..]) {
            let value = self.value(value);
            self.store_field(field, cell, value);
        }
        if layout.kind == Kind::FUNCTION {
            let entry = self.out.i32(plan.reach.entry_field(layout));
            self.out.store(Width::U32, cell, cells.entry, entry);
        }
        if plan.statics.has_headers {
            // The table follows the prototype, so one store sets both.
            let proto = if plan.reach.assumed.reads_protos { self.value(inst.args[0]) } else { self.out.i32(0) };
            let both = self.out.prim(I64ExtendI32U, &[proto]);
            self.out.store(Width::U64, cell, cells.proto, both);
        }
        self.initialize(cell, cells.object_header(id.as_u32(), layout), cells.slots, &inst.args[1 + natives.len()..]);
        self.out.cast(cell, Ty::Ref)
    }

    fn initialize(&mut self, cell: Value, header: u64, start: u32, values: &[Value]) {
        let (cells, has_headers) = (&self.plan.cells, self.plan.statics.has_headers);
        if has_headers && self.plan.settings.level == Level::Os {
            // Cells that differ only in their layout can then share the rest of their code.
            for (offset, half) in [(cells.detail, header >> 32), (cells.header, header)] {
                let half = self.out.i32(half as u32);
                self.out.store(Width::U32, cell, offset, half);
            }
        } else if has_headers {
            let header = self.out.i64(header);
            self.out.store(Width::U64, cell, cells.header, header);
        }
        for (&value, index) in values.iter().zip(0..) {
            let value = self.value(value);
            self.out.store(Width::U64, cell, start + index * VALUE, value);
        }
    }

    fn allocate(&mut self, inst: &Inst, size: u32) -> Value {
        let program = &self.plan.module.program;
        let helper = Callee::Direct(helper(program, inst.op, inst.args.len(), self.compact).expect("it allocates"));
        let size = self.out.i32(size);
        // Stores follow the call, so it cannot leave the flag to the caller.
        if matches!(self.handler, super::Handler::Returned) {
            self.handler = super::Handler::Caller;
        }
        if self.compact {
            return self.call(helper, &[size], Ty::I32);
        }
        let (bump, limit) = (program.core_globals["bump"], program.core_globals["limit"]);
        let (slow, done) = (self.out.add_block(Heat::Cold), self.out.add_block(self.out.heat()));
        let cell = self.out.add(Op::LoadGlobal(bump), &[], Ty::I32);
        let end = self.out.prim(I32Add, &[cell, size]);
        let limit = self.out.add(Op::LoadGlobal(limit), &[], Ty::I32);
        let is_full = self.out.prim(I32LtU, &[limit, end]);
        self.out.leave_if(is_full, slow.into());
        self.out.add(Op::StoreGlobal(bump), &[end], Ty::Void);
        self.out.jump(done, &[cell]);
        self.out.enter(slow);
        let cell = self.call(helper, &[size], Ty::I32);
        self.out.jump(done, &[cell]);
        self.out.enter(done);
        self.out.function.add_param(done, Ty::I32)
    }
}
