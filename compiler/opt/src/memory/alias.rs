//! Which accesses may touch the same memory.

use crate::Context;
use crate::edit::operands_of;
use crate::effects::{Effect, Effects, Location};
use jz_ir::{Block, Body, Const, Datum, Element, Field, Function, GlobalId, Inst, Key, Module, Op, Prim, Value};
use rustc_hash::FxHashSet;

/// Whether two references cannot be the same cell.
pub fn are_distinct_cells(function: &Function, a: Value, b: Value) -> bool {
    let is_older = |value: Value| function.constant(value).is_some() || function.params().contains(&value);
    match (function.values[a].op, function.values[b].op) {
        (Op::Const(a), Op::Const(b)) => a != b,
        (first, second) if first.allocates() => a != b && (second.allocates() || is_older(b)),
        (_, second) => second.allocates() && is_older(a),
    }
}

/// One name for a reference and all its boxed and unboxed forms.
pub fn root(function: &Function, mut value: Value) -> Value {
    while let Op::Prim(Prim::BoxRef | Prim::UnboxRef | Prim::FillHole) = function.values[value].op {
        value = function.values[value].args[0];
    }
    value
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Global(GlobalId),
    Field(Field),
    Keyed(Key),
    Item,
    /// With the address of the data.
    Element(Element, Value),
}

/// What one load or store touches. Equal places are the same memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub cell: Option<Value>,
    /// A value, if any, plus a constant.
    pub index: (Option<Value>, i32),
    pub part: Part,
}

impl Place {
    pub fn field(cell: Value, field: Field) -> Self {
        Self { cell: Some(cell), index: (None, 0), part: Part::Field(field) }
    }

    pub fn of(function: &Function, inst: &Inst) -> Option<Self> {
        let (part, index) = match inst.op {
            Op::LoadGlobal(global) | Op::StoreGlobal(global) => {
                return Some(Self { cell: None, index: (None, 0), part: Part::Global(global) });
            }
            Op::Load(field) | Op::Store(field) => (Part::Field(field), None),
            Op::LoadKeyed(key) | Op::StoreKeyed(key) => (Part::Keyed(key), None),
            Op::LoadItem | Op::StoreItem => (Part::Item, Some(inst.args[1])),
            Op::LoadElement(element) | Op::StoreElement(element) => {
                (Part::Element(element, inst.args[1]), Some(inst.args[2]))
            }
            _ => return None,
        };
        let index = index.map_or((None, 0), |index| split_offset(function, index));
        Some(Self { cell: Some(root(function, inst.args[0])), index, part })
    }

    /// `None` if nothing can change it.
    pub fn location(&self) -> Option<Location> {
        Some(match self.part {
            Part::Global(global) => Location::Global(global),
            Part::Field(field) if field.is_immutable() => return None,
            Part::Field(field) => Location::of_field(field),
            Part::Keyed(key) => Location::Property(key),
            Part::Item => Location::Items,
            Part::Element(..) => Location::Elements,
        })
    }

    /// Whether a load gives back just what was stored.
    pub fn keeps_value(&self) -> bool {
        !matches!(self.part, Part::Element(element, _) if element.shift() < 2)
    }

    pub fn is_written_by(&self, effect: &Effect) -> bool {
        self.location().is_some_and(|location| effect.writes.contains(location))
    }

    pub fn may_alias(&self, other: &Self, module: &Module, function: &Function) -> bool {
        let (Some(a), Some(b)) = (self.cell, other.cell) else { return self.part == other.part };
        let is_apart = self.index.0 == other.index.0 && self.index.1 != other.index.1;
        match (self.part, other.part) {
            (Part::Element(first, x), Part::Element(second, y)) => {
                let buffers = buffer_of(module, function, a).zip(buffer_of(module, function, b));
                !(is_apart && x == y && first.shift() == second.shift()) && buffers.is_none_or(|(a, b)| a == b)
            }
            // Slots of one key at different indices belong to different layouts.
            (Part::Field(first), Part::Field(second)) if first != second => false,
            _ => self.location() == other.location() && !is_apart && !are_distinct_cells(function, a, b),
        }
    }
}

pub fn split_offset(function: &Function, index: Value) -> (Option<Value>, i32) {
    let integer = |value| if let Some(Const::I32(integer)) = function.constant(value) { Some(integer) } else { None };
    let sum = operands_of(function, index, Prim::I32Add).and_then(|args| Some((Some(args[0]), integer(args[1])?)));
    sum.or_else(|| integer(index).map(|offset| (None, offset))).unwrap_or((Some(index), 0))
}

/// The buffer behind a view that exists at start-up.
fn buffer_of(module: &Module, function: &Function, owner: Value) -> Option<jz_ir::ObjectId> {
    let Const::Datum(Datum::Object(object)) = function.constant(owner)? else { return None };
    if let Body::View { buffer, .. } = module.program.heap.objects[object].body { Some(buffer) } else { None }
}

/// The number that an instruction stores as an item, if it is sure to be one: a double, or a boxed constant.
pub fn stored_number(function: &Function, inst: &Inst) -> Option<Value> {
    let item = *inst.args.last().filter(|_| inst.op == Op::StoreItem)?;
    match function.values[item].op {
        Op::Prim(Prim::BoxF64 | Prim::BoxQuiet) => Some(function.values[item].args[0]),
        Op::Const(Const::Datum(Datum::Number(_))) => Some(item),
        _ => None,
    }
}

/// Whether an instruction may store something other than a number as an item.
pub fn may_store_reference(function: &Function, effects: &Effects, inst: &Inst) -> bool {
    stored_number(function, inst).is_none() && effects.of(inst).writes.contains(Location::Items)
}

/// The loads of items that only operations of one kind use.
pub fn items_used_only_by(function: &Function, is_user: fn(Op) -> bool) -> FxHashSet<Value> {
    let mut loads: FxHashSet<_> = function.insts().filter(|(_, inst)| inst.op == Op::LoadItem).map(|it| it.0).collect();
    if !loads.is_empty() {
        let others =
            function.insts().filter(|(_, inst)| !is_user(inst.op)).flat_map(|(_, inst)| inst.args.iter().copied());
        let passed = function.blocks.values().flat_map(|data| data.terminator.uses());
        others.chain(passed).for_each(|value| _ = loads.remove(&value));
    }
    loads
}

/// The loads of items whose result is only of use if it is not a number. No store of a number matters to them, so the
/// row in `rows[i][k] = x` need not be loaded again.
pub fn reference_items(function: &Function) -> FxHashSet<Value> {
    items_used_only_by(function, |op| op == Op::Prim(Prim::UnboxRef))
}

/// All that some blocks may write.
pub struct Writes {
    stores: Vec<Place>,
    /// Of the calls, and of the stores that `stores` had no room for.
    others: Effect,
}

impl Writes {
    const MAX_STORES: usize = 48;

    pub fn of(function: &Function, cx: &Context, blocks: &[Block]) -> Self {
        let mut writes = Self { stores: Vec::new(), others: Effect::NONE };
        for inst in blocks.iter().flat_map(|&block| &function.blocks[block].insts).map(|&inst| &function.values[inst]) {
            match Location::written_by(inst.op).and_then(|_| Place::of(function, inst)) {
                Some(place) if writes.stores.len() < Self::MAX_STORES => writes.stores.push(place),
                _ => cx.effects.add(inst.op, &mut writes.others),
            }
        }
        writes
    }

    /// The place's operands must be defined before those blocks run.
    pub fn may_change(&self, place: &Place, module: &Module, function: &Function) -> bool {
        place.is_written_by(&self.others) || self.stores.iter().any(|store| store.may_alias(place, module, function))
    }
}
