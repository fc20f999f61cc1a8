//! Lets the vectorizer see the numbers in plain arrays as elements of a `Float64Array`, which is how they are stored.
//!
//! The disguise hides from other passes that such accesses alias items, so none may run until it is taken off.

use crate::edit::{homes, prepend};
use crate::loops::edit::Cursor;
use crate::loops::graph::Graph;
use crate::memory::alias::{items_used_only_by, stored_number};
use jz_ir::{Const, Datum, Element, Field, Function, Inst, Op, Pos, Prim, Range, Terminator, Ty, Value};
use rustc_hash::FxHashMap;

/// Whether an access is to the items of a storage.
pub fn is_item(function: &Function, access: Value) -> bool {
    function.values[function.values[access].args[1]].op == Op::Load(Field::Items)
}

pub fn is_unboxing(op: Op) -> bool {
    matches!(op, Op::Prim(Prim::UnboxF64 | Prim::NumberOrNan))
}

/// The instructions that were changed, as they were.
pub struct Disguise(Vec<(Value, Inst)>);

pub fn disguise(function: &mut Function, graph: &Graph) -> Disguise {
    let (numbers, homes) = (items_used_only_by(function, is_unboxing), homes(function, &graph.cfg));
    let (mut changed, mut addresses) = (Vec::new(), FxHashMap::default());
    for &block in &graph.cfg.order {
        for value in function.blocks[block].insts.clone() {
            let old = &function.values[value];
            if is_unboxing(old.op) && function.values[old.args[0]].op == Op::LoadElement(Element::F64) {
                changed.push((value, old.clone()));
                function.values[value].op = Op::Assume(Range::any());
                continue;
            }
            let stored = stored_number(function, old);
            if graph.loops.depth(block) == 0 || stored.is_none() && !numbers.contains(&value) {
                continue;
            }
            let (old, storage) = (old.clone(), old.args[0]);
            let address = *addresses.entry(storage).or_insert_with(|| address_of(function, storage, homes[storage]));
            let Some(address) = address else { continue };
            let stored = stored.map(|number| match function.constant(number) {
                Some(Const::Datum(Datum::Number(number))) => {
                    crate::edit::constant(function, Const::F64(number), Ty::F64)
                }
                _ => number,
            });
            let inst = &mut function.values[value];
            inst.args = [storage, address, old.args[1]].into_iter().chain(stored).collect();
            (inst.op, inst.ty) = match stored {
                Some(_) => (Op::StoreElement(Element::F64), Ty::Void),
                None => (Op::LoadElement(Element::F64), Ty::F64),
            };
            changed.push((value, old));
        }
    }
    Disguise(changed)
}

/// Just after the storage's definition, so that it changes no more often.
fn address_of(function: &mut Function, storage: Value, home: jz_ir::Block) -> Option<Value> {
    let data = &function.blocks[home];
    let position = data.insts.iter().position(|&inst| inst == storage);
    if matches!(data.terminator, Terminator::Check(_)) && position == Some(data.insts.len() - 1) {
        return None;
    }
    let address = function.make(Op::Load(Field::Items), &[storage], Ty::I32, Pos::NONE);
    match position {
        Some(position) => function.blocks[home].insts.insert(position + 1, address),
        None => prepend(function, home, address),
    }
    Some(address)
}

impl Disguise {
    /// Also from the scalar loads that the vector loops have gained.
    pub fn remove(self, function: &mut Function) {
        if self.0.is_empty() {
            return;
        }
        self.0.into_iter().for_each(|(value, inst)| function.values[value] = inst);
        for block in function.blocks.keys() {
            for value in std::mem::take(&mut function.blocks[block].insts) {
                let inst = &function.values[value];
                if inst.op == Op::LoadElement(Element::F64) && is_item(function, value) {
                    let place = [inst.args[0], inst.args[2]];
                    let item = Cursor::new(function, block).op(Op::LoadItem, &place, Ty::Any);
                    let inst = &mut function.values[value];
                    (inst.op, inst.args) = (Op::Prim(Prim::NumberOrNan), [item][..].into());
                }
                function.blocks[block].insts.push(value);
            }
        }
    }
}
