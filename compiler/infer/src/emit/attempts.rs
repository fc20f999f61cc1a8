//! Property accesses in a program whose types have collapsed.
//!
//! There any property can be an accessor and any prototype a proxy, so every access is left to a helper. An *attempt*
//! goes first: it does the usual cases after testing for them at run time. A constant name has small functions of its
//! own, which find a slot through the name's row of layouts; other keys go to `runtime-js/core/attempts.js`.

use super::access::Access;
use super::body::Operation;
use super::builder::{Builder, Join};
use super::operand::{Operand, Repr};
use super::{Emitter, Wanted};
use crate::analysis::InstanceId;
use crate::analysis::objects::ENV;
use crate::analysis::own::KeyCase;
use crate::types::*;
use jz_ir::{
    Block, Datum, Edge, Field, Function, Generic, Heat, Key, Kind, Op, Prim, Range, Terminator, Test, Ty, Value,
    Values, WellKnown,
};

/// A function that all accesses of one sort share. Its parameters and result are of type `any`, except as noted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stub {
    /// `(object: ref)`: what the chain has for the name, in the terms of core's `findInTable`.
    Find(Key),
    /// `(value, assigned?)`: the attempt, which gives the hole if it fails. Without a name, the key is a parameter too.
    Attempt(Generic, Option<Key>),
    /// The attempt, and then this instance of the helper.
    Whole(Generic, Option<Key>, InstanceId),
    /// The receiver's own slot, and then the whole. It is small enough for an engine to inline where it is hot.
    Quick(Generic, Key, InstanceId),
}

pub fn stub(emitter: &mut Emitter, stub: Stub) -> Function {
    let access = |op, name: Option<Key>| {
        let count = 1 + usize::from(name.is_none()) + usize::from(matches!(op, Generic::Set { .. }));
        (crate::analysis::properties::helper_name(op), name, vec![Ty::Any; count])
    };
    let (verb, name, params) = match stub {
        Stub::Find(name) => ("find", Some(name), vec![Ty::Ref]),
        Stub::Attempt(op, name) | Stub::Whole(op, name, _) => access(op, name),
        Stub::Quick(op, name, _) => access(op, Some(name)),
    };
    let label = match name {
        Some(Key::String(name)) => format!("{verb} {}", emitter.analysis.program.heap.strings.text(name)),
        _ => verb.to_owned(),
    };
    let mut builder = Builder::new(emitter, &label, &params, Ty::Any);
    builder.function.traits.origin = jz_ir::Origin::Builtin;
    builder.function.traits.shared = matches!(stub, Stub::Whole(..) | Stub::Quick(..)) || name.is_some();
    let params = builder.function.params().to_vec();
    match stub {
        Stub::Find(name) => builder.find(name, params[0]),
        Stub::Attempt(Generic::Get, Some(name)) => builder.attempt_named_get(name, params[0]),
        Stub::Attempt(_, Some(name)) => builder.attempt_named_set(name, params[0], params[1]),
        Stub::Attempt(op, None) => builder.attempt_computed(op, &params),
        Stub::Whole(op, name, helper) => builder.whole(op, name, helper, &params),
        Stub::Quick(op, name, helper) => builder.quick(op, name, helper, &params),
    }
    builder.function
}

/// Only for operands whose type nothing asks about.
fn boxed(value: Value) -> Operand {
    Operand::new(value, Repr::Any, Type::numbers(Range::any()).with(UNDEFINED))
}

fn cell(value: Value) -> Operand {
    Operand::new(value, Repr::Ref, Type::of(UNDEFINED))
}

impl Builder<'_> {
    /// An access of a value that can be nearly anything.
    pub fn access_anything(&mut self, op: Generic, operation: &Operation, helper: InstanceId) -> Option<Operand> {
        let (args, mut join) = (operation.args, self.join(operation.result));
        if op != Generic::Has && args[1].ty.has_number() && self.inlines_fast_paths() {
            self.try_likely_sequences(operation, &mut join);
        }
        let (name, args) = self.stub_arguments(op, args[0], args[1], &args[2..]);
        let stub = match name.filter(|_| self.inlines_fast_paths()) {
            Some(name) => Stub::Quick(op, name, helper),
            None => Stub::Whole(op, name, helper),
        };
        let result = Operand::new(self.call_stub(stub, &args), Repr::Any, operation.result);
        self.arrive(&mut join, Some(result));
        self.finish(join)
    }

    /// Finishes the access if it finds an element of a kind of sequence that the first phase saw, and goes on otherwise.
    fn try_likely_sequences(&mut self, operation: &Operation, join: &mut Join) {
        let (&[receiver, key], assigned) = (&operation.args[..2], operation.args.get(2).copied()) else { return };
        let mut kinds = self.emitter.analysis.likely_sequences(operation.inst);
        kinds.retain(|kind| match kind.element() {
            Some(_) => assigned.is_none_or(|value| value.ty.has_number()),
            None => *kind == Kind::ARRAY || assigned.is_none(),
        });
        if kinds.is_empty() {
            return;
        }
        let (is_cell, is_index) = (self.test(receiver, Test::Number), self.test(key, Test::Number));
        let mut others = vec![self.exclude(is_cell, Heat::Cold), self.require(is_index, Heat::Cold)];
        let (sequence, key) = (self.get(receiver, Repr::Ref), key.known(Type::numbers(key.ty.numbers)));
        for &kind in &kinds {
            let is_kind = self.has_kind(sequence, kind);
            let next = self.require(is_kind, if kinds.last() == Some(&kind) { Heat::Cold } else { Heat::Normal });
            let length = match kind {
                Kind::ARRAY => self.load(Field::Count, sequence),
                Kind::STRING => self.load(Field::StringLength, sequence),
                _ if self.emitter.analysis.buffers_resize() => {
                    let length = self.call_core("viewLength", &[cell(sequence)], Type::numbers(Range::size()));
                    self.get(length, Repr::Int)
                }
                _ => self.load(Field::Size, sequence),
            };
            others.push(self.require_index(key, length, Heat::Cold));
            let index = self.get(key, Repr::Int);
            let result = self.use_element(kind, [sequence, index], assigned, &mut others);
            self.arrive(join, Some(result));
            self.block = next;
        }
        others.push(self.block);
        self.merge(&others);
    }

    /// Reads or replaces what is at an index in bounds. It adds to `others` where that would not be all.
    fn use_element(
        &mut self,
        kind: Kind,
        [sequence, index]: [Value; 2],
        assigned: Option<Operand>,
        others: &mut Vec<Block>,
    ) -> Operand {
        if let Some(element) = kind.element() {
            let place = [sequence, self.load(Field::Data, sequence), index];
            let Some(assigned) = assigned else { return self.load_element(element, place) };
            let is_number = self.test(assigned, Test::Number);
            others.push(self.require(is_number, Heat::Cold));
            self.store_element(element, place, assigned.known(Type::numbers(assigned.ty.numbers)));
            return Operand::undefined();
        }
        if kind == Kind::STRING {
            let unit = self.emit(Op::CharCode, &[sequence, index], Ty::I32);
            return self.call_core("charString", &[Operand::int(unit)], Type::of(ANY_STRING));
        }
        let storage = self.load(Field::Storage, sequence);
        let item = self.emit(Op::LoadItem, &[storage, index], Ty::Any);
        let is_hole = self.prim(Prim::IsHole, &[item]);
        others.push(self.exclude(is_hole, Heat::Cold));
        let Some(assigned) = assigned else { return boxed(item) };
        self.store_item(sequence, index, assigned);
        Operand::undefined()
    }

    /// Finishes the access if it is of a usual sort, and goes on otherwise.
    pub fn attempt(&mut self, access: &Access, join: &mut Join) {
        let op = match access.core_function {
            "__dyn_get" => Generic::Get,
            "__dyn_has" => Generic::Has,
            _ => Generic::Set { strict: true },
        };
        let (name, args) = self.stub_arguments(op, access.object, access.key, &access.written);
        let result = self.call_stub(Stub::Attempt(op, name), &args);
        let is_hole = self.prim(Prim::IsHole, &[result]);
        let failed = self.exclude(is_hole, Heat::Cold);
        self.arrive(join, Some(Operand::new(result, Repr::Any, join.found_type())));
        self.block = failed;
    }

    fn stub_arguments(&mut self, op: Generic, of: Operand, key: Operand, more: &[Operand]) -> (Option<Key>, Values) {
        let name = match self.only_case(key.ty) {
            Some(KeyCase::Name(name)) if op != Generic::Has && self.emitter.analysis.is_canonical_key(key.ty) => {
                // To a typed array, that one is an index.
                let strings = &self.emitter.analysis.program.heap.strings;
                Some(name).filter(|name| !matches!(name, &Key::String(text) if strings.get(text) == [0x2d, 0x30]))
            }
            _ => None,
        };
        let operands = [of].into_iter().chain(name.is_none().then_some(key)).chain(more.iter().copied());
        (name, operands.map(|operand| self.get(operand, Repr::Any)).collect())
    }

    fn call_stub(&mut self, stub: Stub, args: &[Value]) -> Value {
        let stub = match stub {
            Stub::Attempt(Generic::Set { .. }, name) => Stub::Attempt(Generic::Set { strict: true }, name),
            _ => stub,
        };
        let function = self.emitter.function(Wanted::Stub(stub));
        self.emit(Op::Call(function), args, Ty::Any)
    }

    fn name_operand(&mut self, name: Key) -> Operand {
        self.operand(name.datum().expect("a program names no internal slot"))
    }

    fn give(&mut self, result: Operand) {
        let result = self.get(result, Repr::Any);
        self.terminate(Terminator::Return(Some(result)));
    }

    fn give_datum(&mut self, datum: Datum) {
        let operand = self.operand(datum);
        self.give(operand);
    }

    /// Returns the value unless it is the hole.
    fn give_if_found(&mut self, found: Value, otherwise: Heat) {
        let is_hole = self.prim(Prim::IsHole, &[found]);
        let missing = self.exclude(is_hole, otherwise);
        self.give(boxed(found));
        self.block = missing;
    }

    fn has_kind(&mut self, cell: Value, kind: Kind) -> Value {
        let actual = self.load(Field::Kind, cell);
        self.prim_with(Prim::I32Eq, actual, kind.0.into())
    }

    fn lacks_table(&mut self, object: Value) -> Value {
        let table = self.load(Field::Table, object);
        self.is_same(cell(table), Datum::Undefined)
    }

    /// Goes on with the value as a reference. A number makes the attempt fail.
    fn reference_or_fail(&mut self, value: Value) -> Value {
        let is_number = self.prim(Prim::IsNumber, &[value]);
        let number = self.exclude(is_number, Heat::Cold);
        self.aside(number, |this| this.give_datum(Datum::Hole));
        self.prim(Prim::UnboxRef, &[value])
    }

    fn find(&mut self, name: Key, start: Value) {
        let header = self.new_block(Heat::Normal);
        let object = self.function.add_param(header, Ty::Ref);
        self.terminate(Terminator::Jump(Edge::new(header, &[start])));
        self.block = header;
        let is_null = self.is_same(cell(object), Datum::Null);
        let end = self.exclude(is_null, Heat::Normal);
        self.aside(end, |this| this.give_datum(Datum::Hole));
        let in_slot = self.emit(Op::LoadKeyed(name), &[object], Ty::Any);
        self.give_if_found(in_slot, Heat::Normal);
        if name == self.emitter.analysis.length {
            let is_array = self.has_kind(object, Kind::ARRAY);
            let array = self.exclude(is_array, Heat::Normal);
            self.aside(array, |this| this.give_length(Field::Length, object));
        }
        let go_on = |this: &mut Self| {
            let proto = this.load(Field::Proto, object);
            this.terminate(Terminator::Jump(Edge::new(header, &[proto])));
        };
        let lacks_table = self.lacks_table(object);
        let has_table = self.require(lacks_table, Heat::Normal);
        go_on(self);
        self.block = has_table;
        let key = self.name_operand(name);
        let in_table = self.call_core("findInTable", &[cell(object), key], Type::default());
        let in_table = self.get(in_table, Repr::Any);
        self.give_if_found(in_table, Heat::Normal);
        go_on(self);
    }

    fn give_length(&mut self, field: Field, of: Value) {
        let length = self.load(field, of);
        let length = self.word(length, Type::numbers(Range::uint32()));
        self.give(length);
    }

    fn attempt_named_get(&mut self, name: Key, value: Value) {
        let receiver = self.reference_or_fail(value);
        let is_length = name == self.emitter.analysis.length;
        if is_length {
            self.give_sequence_length(receiver);
        }
        let in_slot = self.emit(Op::LoadKeyed(name), &[receiver], Ty::Any);
        self.give_if_found(in_slot, Heat::Normal);

        let kind = self.load(Field::Kind, receiver);
        let is_primitive = self.prim_with(Prim::I32LtU, kind, Kind::OBJECT.0.into());
        let mut start = receiver;
        let mut takes_helper = is_primitive;
        if let Some(prototype) = self.string_prototype() {
            let is_string = self.has_kind(receiver, Kind::STRING);
            let operands = [is_string, prototype, receiver];
            start = self.emit(Op::Select, &operands, Ty::Ref);
            takes_helper = self.prim(Prim::I32Xor, &[is_primitive, is_string]);
        }
        let other = self.exclude(takes_helper, Heat::Cold);
        self.aside(other, |this| this.give_datum(Datum::Hole));

        let found = self.call_stub(Stub::Find(name), &[start]);
        let is_number = self.prim(Prim::IsNumber, &[found]);
        let number = self.exclude(is_number, Heat::Normal);
        self.aside(number, |this| this.give(boxed(found)));
        // As a reference, the hole is undefined.
        let found = self.prim(Prim::UnboxRef, &[found]);
        let takes_code = self.has_kind(found, ENV);
        let accessor = self.exclude(takes_code, Heat::Normal);
        self.give(cell(found));
        self.block = accessor;
        if is_length {
            self.try_view_length(receiver, found);
        }
        self.give_datum(Datum::Hole);
    }

    /// Returns the length of a typed array whose `length` is still the library's getter.
    fn try_view_length(&mut self, receiver: Value, accessor: Value) {
        let analysis = &self.emitter.analysis;
        let getter = analysis.helper_value("getTypedArrayLength");
        if !analysis.objects.statics.known.contains_key(&getter) {
            return;
        }
        let operands = [cell(receiver), cell(accessor), self.operand(getter)];
        let length = self.call_core("attemptViewLength", &operands, Type::default());
        self.give(length);
        self.block = self.new_block(Heat::Cold);
    }

    /// Goes on if assigning to the name's slot in this object just replaces its value. Returns where it may not.
    pub fn require_writable_slot(&mut self, object: Value, name: Key) -> Block {
        let mut is_writable = self.lacks_table(object);
        for layouts in self.emitter.layouts.read_only(name).to_vec() {
            let layout = self.load(Field::Layout, object);
            let offset = self.prim_with(Prim::I32Sub, layout, *layouts.start() as i32);
            let last = self.i32((layouts.end() - layouts.start()) as i32);
            let is_other = self.prim(Prim::I32LtU, &[last, offset]);
            is_writable = self.prim(Prim::I32And, &[is_writable, is_other]);
        }
        self.require(is_writable, Heat::Normal)
    }

    fn attempt_named_set(&mut self, name: Key, value: Value, assigned: Value) {
        let object = self.reference_or_fail(value);
        let key = self.name_operand(name);
        let old = self.emit(Op::LoadKeyed(name), &[object], Ty::Any);
        let is_hole = self.prim(Prim::IsHole, &[old]);
        let missing = self.exclude(is_hole, Heat::Normal);
        let mut others = vec![self.require_writable_slot(object, name)];
        self.emit(Op::StoreKeyed(name), &[object, assigned], Ty::Void);
        self.give_datum(Datum::Undefined);

        self.block = missing;
        let is_ordinary = self.has_kind(object, Kind::OBJECT);
        others.push(self.require(is_ordinary, Heat::Normal));
        let lacks_table = self.lacks_table(object);
        others.push(self.require(lacks_table, Heat::Normal));
        let proto = self.load(Field::Proto, object);
        let inherited = self.call_stub(Stub::Find(name), &[proto]);
        let is_new = self.prim(Prim::IsHole, &[inherited]);
        others.push(self.require(is_new, Heat::Normal));
        self.call_core("put", &[cell(object), key, boxed(assigned)], Type::default());
        self.give_datum(Datum::Undefined);

        self.merge(&others);
        self.give_attempted_set([boxed(value), key, boxed(assigned)]);
    }

    fn give_attempted_set(&mut self, operands: [Operand; 3]) {
        let is_done = self.core_test("attemptSet", &operands);
        let failed = self.require(is_done, Heat::Cold);
        self.give_datum(Datum::Undefined);
        self.aside(failed, |this| this.give_datum(Datum::Hole));
    }

    fn attempt_computed(&mut self, op: Generic, params: &[Value]) {
        if let [object, key, assigned] = *params {
            return self.give_attempted_set([object, key, assigned].map(boxed));
        }
        let operands = [boxed(params[0]), boxed(params[1])];
        if op == Generic::Get {
            let found = self.call_core("attemptGet", &operands, Type::default());
            return self.give(found);
        }
        let answer = self.core_test("attemptHas", &operands);
        let is_known = self.prim_with(Prim::I32LeU, answer, 1);
        let failed = self.require(is_known, Heat::Cold);
        self.give(Operand::bool(answer));
        self.aside(failed, |this| this.give_datum(Datum::Hole));
    }

    fn quick(&mut self, op: Generic, name: Key, helper: InstanceId, params: &[Value]) {
        let is_number = self.prim(Prim::IsNumber, &[params[0]]);
        let mut others = vec![self.exclude(is_number, Heat::Cold)];
        let receiver = self.prim(Prim::UnboxRef, &[params[0]]);
        let mut found = self.emit(Op::LoadKeyed(name), &[receiver], Ty::Any);
        let mut is_hole = self.prim(Prim::IsHole, &[found]);
        if op == Generic::Get && name == self.emitter.analysis.length {
            self.give_sequence_length(receiver);
        } else if op == Generic::Get && self.emitter.analysis.is_method_name(name) {
            self.give_if_found(found, Heat::Normal);
            let holder = self.plain_prototype(receiver, &mut others);
            found = self.emit(Op::LoadKeyed(name), &[holder], Ty::Any);
            is_hole = self.prim(Prim::IsHole, &[found]);
        }
        others.push(self.exclude(is_hole, Heat::Normal));
        if let [_, assigned] = *params {
            others.push(self.require_writable_slot(receiver, name));
            self.emit(Op::StoreKeyed(name), &[receiver, assigned], Ty::Void);
            self.give_datum(Datum::Undefined);
        } else {
            self.give(boxed(found));
        }
        self.merge(&others);
        let result = self.call_stub(Stub::Whole(op, Some(name), helper), params);
        self.give(boxed(result));
    }

    /// Where a lookup goes on that found no slot in a string, or in an object without a table.
    fn plain_prototype(&mut self, receiver: Value, others: &mut Vec<Block>) -> Value {
        let target = self.new_block(Heat::Normal);
        let kind = self.load(Field::Kind, receiver);
        let is_primitive = self.prim_with(Prim::I32LtU, kind, Kind::OBJECT.0.into());
        let primitive = self.exclude(is_primitive, Heat::Normal);
        let lacks_table = self.lacks_table(receiver);
        others.push(self.require(lacks_table, Heat::Normal));
        let proto = self.load(Field::Proto, receiver);
        self.terminate(Terminator::Jump(Edge::new(target, &[proto])));
        self.block = primitive;
        if let Some(proto) = self.string_prototype() {
            let is_string = self.has_kind(receiver, Kind::STRING);
            others.push(self.require(is_string, Heat::Cold));
            self.terminate(Terminator::Jump(Edge::new(target, &[proto])));
        } else {
            others.push(primitive);
        }
        self.block = target;
        self.function.add_param(target, Ty::Ref)
    }

    /// Unless a helper looks there, nothing has kept it.
    fn string_prototype(&mut self) -> Option<Value> {
        let prototype = Datum::Object(WellKnown::StringPrototype.id());
        self.emitter
            .analysis
            .objects
            .statics
            .known
            .contains_key(&prototype)
            .then(|| self.constant(prototype, Repr::Ref))
    }

    fn give_sequence_length(&mut self, receiver: Value) {
        for (kind, field) in [(Kind::ARRAY, Field::Length), (Kind::STRING, Field::StringLength)] {
            let is_kind = self.has_kind(receiver, kind);
            let sequence = self.exclude(is_kind, Heat::Normal);
            self.aside(sequence, |this| this.give_length(field, receiver));
        }
    }

    fn whole(&mut self, op: Generic, name: Option<Key>, helper: InstanceId, params: &[Value]) {
        let result = self.call_stub(Stub::Attempt(op, name), params);
        self.give_if_found(result, Heat::Cold);
        let mut operands: Vec<_> = params.iter().copied().map(boxed).collect();
        if let Some(name) = name {
            operands.insert(1, self.name_operand(name));
        }
        if let Generic::Set { strict } = op {
            operands.push(self.operand(Datum::Bool(strict)));
        }
        if let Some(result) = self.call_plain(helper, &operands) {
            self.give(result);
        }
    }
}
