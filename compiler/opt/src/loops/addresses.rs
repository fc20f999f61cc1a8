//! Gives the element accesses of innermost loops cheap addresses: a pointer, and a constant offset from it.
//!
//! Accesses whose indices differ by a constant share the pointer. What does not change in it is computed before the
//! loop, and where the rest would need a multiplication the pointer is carried round the loop instead.

use super::edit::Cursor;
use super::graph::Graph;
use super::induction::Induction;
use super::linear::Linear;
use jz_ir::{Block, Element, Function, Op, OrderedMap, Prim, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// More would not fit in registers.
const MOST_CARRIED: usize = 8;
/// In bytes. Accesses further apart keep their own addresses.
const WIDEST_GROUP: i32 = 1 << 16;

pub fn accessed_element(op: Op) -> Option<Element> {
    match op {
        Op::LoadElement(element) | Op::StoreElement(element) => Some(element),
        Op::Vector(vector) => vector.element(),
        _ => None,
    }
}

/// An address in bytes.
pub fn address(function: &Function, induction: &Induction, access: Value) -> Option<Linear> {
    let inst = &function.values[access];
    let size = 1 << accessed_element(inst.op)?.shift();
    Some(induction.forms.of(function, inst.args[2]).scaled(size).plus(&induction.forms.of(function, inst.args[1])))
}

pub fn lower(function: &mut Function, graph: &Graph) {
    let tests = function.insts().filter(|(_, inst)| inst.op == Op::Prim(Prim::I32LtU));
    let checked = tests.map(|(_, inst)| inst.args[0]).collect();
    for (id, data) in &graph.loops.loops {
        let Some(induction) = Induction::new(function, graph, id) else { continue };
        let is_innermost = data.blocks.iter().all(|&block| graph.loops.innermost(block) == Some(id));
        let mut lowering =
            Lowering { induction, checked: &checked, pointers: FxHashMap::default(), may_carry: is_innermost };
        for &block in data.blocks.iter().filter(|&&block| graph.loops.innermost(block) == Some(id)) {
            lowering.lower_block(function, block);
        }
    }
}

struct Lowering<'a> {
    induction: Induction,
    /// Indices that are computed anyway, for their bounds checks. Another form would only take more registers.
    checked: &'a FxHashSet<Value>,
    /// The header's parameter that holds each address that is carried.
    pointers: FxHashMap<Linear, Value>,
    may_carry: bool,
}

impl Lowering<'_> {
    /// Groups stay between the calls of one block, where all accesses are valid together, so no pointer is below zero.
    fn lower_block(&mut self, function: &mut Function, block: Block) {
        let mut groups = OrderedMap::<(Linear, usize), i32>::default();
        let mut members = FxHashMap::default();
        let mut calls = 0;
        for &value in &function.blocks[block].insts {
            calls += usize::from(matches!(function.values[value].op, Op::Call(_) | Op::CallIndirect));
            let Some(address) = address(function, &self.induction, value) else { continue };
            let entry = groups.entry((address.without_constant(), calls));
            members.insert(value, (entry.index(), address.constant));
            entry.and_modify(|least| *least = address.constant.min(*least)).or_insert(address.constant);
        }
        let mut pointers = vec![None; groups.len()];
        let insts = if groups.is_empty() { Vec::new() } else { std::mem::take(&mut function.blocks[block].insts) };
        for value in insts {
            if let Some(&(group, offset)) = members.get(&value) {
                let ((form, _), &least) = groups.get_index(group).expect("every member has a group");
                let shift = accessed_element(function.values[value].op).expect("members are accesses").shift();
                let offset = offset.wrapping_sub(least);
                if (0..WIDEST_GROUP).contains(&offset) && offset.trailing_zeros() >= shift && !form.terms.is_empty() {
                    let [data, index] = [1, 2].map(|operand| function.values[value].args[operand]);
                    let lowest = || match self.checked.contains(&index) {
                        true => Linear::atom(index)
                            .scaled(1 << shift)
                            .plus(&Linear::constant(-offset))
                            .emit_after(&mut Cursor::new(function, block), data),
                        false => self.pointer(function, block, form.clone().plus(&Linear::constant(least))),
                    };
                    let pointer = *pointers[group].get_or_insert_with(lowest);
                    let index = Cursor::new(function, block).i32(offset >> shift);
                    function.values[value].args[1..3].copy_from_slice(&[pointer, index]);
                }
            }
            function.blocks[block].insts.push(value);
        }
    }

    fn pointer(&mut self, function: &mut Function, block: Block, address: Linear) -> Value {
        if let Some(&pointer) = self.pointers.get(&address) {
            return pointer;
        }
        let Induction { header, preheader, latch, .. } = self.induction;
        let (moving, fixed) = address.partition(|factor| self.induction.varies(factor));
        let is_scaled =
            matches!(&moving.terms[..], [(factors, 1 | 2 | 4 | 8)] if factors.len() == 1) || moving.terms.is_empty();
        let step = self.induction.step(&address).filter(|_| self.may_carry && self.pointers.len() < MOST_CARRIED);
        let Some(step) = step.filter(|_| !is_scaled) else {
            let fixed = fixed.emit(&mut Cursor::new(function, preheader));
            return moving.emit_after(&mut Cursor::new(function, block), fixed);
        };
        let start = self.induction.start(function, &address);
        let mut at = Cursor::new(function, preheader);
        let (start, step) = (start.emit(&mut at), step.emit(&mut at));
        let pointer = function.add_param(header, Ty::I32);
        // The latch may be the block whose instructions are being put back, which is as good a place as any.
        let next = function.append_prim(latch, Prim::I32Add, &[pointer, step]);
        function.blocks[preheader].terminator.edges_mut()[0].args.push(start);
        function.blocks[latch].terminator.edges_mut()[0].args.push(next);
        self.pointers.insert(address, pointer);
        pointer
    }
}
