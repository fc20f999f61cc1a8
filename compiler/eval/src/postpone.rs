//! What each instruction does with a [pending value](crate::pending).

use crate::access::Lookup;
use crate::code::{Code, Instruction, Operand};
use crate::objects::Site;
use crate::pending::Recipe;
use crate::store::{Failure, Outcome, Store};
use jz_ir::{Binary, Body, Datum, Generic, Intrinsic, Key, Kind, ObjectId, Op, OrderedMap, Test, Unary, WellKnown};

/// How far the arms of a branch are followed to their join.
const MAX_ARM: usize = 64;

/// The result, or `None` if the instruction does as it does for any symbol.
type Handled = Outcome<Option<Datum>>;

impl Store<'_> {
    /// Performs an instruction that has a pending operand.
    pub fn with_pending(&mut self, instruction: Instruction, operands: &[Datum], site: Site) -> Handled {
        let only_moves = |inspected: usize| match operands[..inspected].iter().any(|&it| self.pending(it).is_some()) {
            true => Err(Failure::Host),
            false => Ok(None),
        };
        match instruction {
            Instruction::Test(_, test, _) => self.test_pending(test, operands[0]).map(Some),
            Instruction::Unary(_, op, _) => self.unary_pending(op, operands[0]),
            Instruction::Binary(_, op, ..) => self.binary_pending(op, operands),
            Instruction::Get(..) => self.get_pending(operands[0], operands[1], site).map(Some),
            Instruction::Generic(_, Generic::GetSlot { optional: true, .. } | Generic::NewArray, _) => Ok(None),
            Instruction::Generic(_, Generic::Call | Generic::CallList | Generic::SetSlot { .. }, _)
            | Instruction::Generic(_, Generic::StoreVar(_), _)
            | Instruction::Intrinsic(_, Intrinsic::Append, _) => only_moves(1),
            Instruction::Generic(_, Generic::Set { .. } | Generic::Define(_), _)
            | Instruction::Intrinsic(_, Intrinsic::Put | Intrinsic::SetItem, _) => only_moves(2),
            Instruction::Intrinsic(_, Intrinsic::Define, _) if self.pending(operands[3]).is_none() => only_moves(2),
            Instruction::Intrinsic(_, Intrinsic::Kind, _) => {
                Ok(Some(Datum::number(self.known_kind(operands[0]).ok_or(Failure::Host)?.0.into())))
            }
            Instruction::Intrinsic(_, intrinsic, _) if intrinsic.is_arithmetic() => {
                self.postpone(Recipe::Op(Op::Intrinsic(intrinsic)), operands, Some(Kind::NUMBER)).map(Some)
            }
            _ => Err(Failure::Host),
        }
    }

    fn operate(&mut self, op: Generic, operands: &[Datum], kind: Option<Kind>) -> Outcome<Datum> {
        self.postpone(Recipe::Op(Op::Generic(op)), operands, kind)
    }

    fn test_pending(&mut self, test: Test, value: Datum) -> Outcome<Datum> {
        match (self.known_kind(value), test) {
            (Some(kind), _) => Ok(Datum::Bool(test.passes(kind))),
            (None, Test::Hole | Test::Symbol | Test::BigInt | Test::Function | Test::Object) => Ok(Datum::Bool(false)),
            (None, _) => self.operate(Generic::Test(test), &[value], Some(Kind::BOOLEAN)),
        }
    }

    fn unary_pending(&mut self, op: Unary, value: Datum) -> Handled {
        let kind = match op {
            Unary::ToKey => return Err(Failure::Host),
            // The helper asks for the kind.
            Unary::TypeOf => return Ok(None),
            Unary::Not => Kind::BOOLEAN,
            Unary::ToString => Kind::STRING,
            _ => Kind::NUMBER,
        };
        let is_conversion = matches!(op, Unary::ToString | Unary::ToNumber | Unary::ToNumeric);
        if is_conversion && self.known_kind(value) == Some(kind) {
            return Ok(Some(value));
        }
        self.operate(Generic::Unary(op), &[value], Some(kind)).map(Some)
    }

    fn binary_pending(&mut self, op: Binary, operands: &[Datum]) -> Handled {
        use Binary::*;
        let kinds = [operands[0], operands[1]].map(|operand| self.known_kind(operand));
        let are_plain = operands.iter().all(|&operand| self.is_plain(operand));
        let kind = match op {
            StrictEqual if !are_plain || matches!(kinds, [Some(left), Some(right)] if left != right) => {
                return Ok(Some(Datum::Bool(false)));
            }
            _ if !are_plain || op == InstanceOf => return Err(Failure::Host),
            StrictEqual | LooseEqual | Less | LessOrEqual | Greater | GreaterOrEqual => Some(Kind::BOOLEAN),
            Add if kinds.contains(&Some(Kind::STRING)) => Some(Kind::STRING),
            Add if kinds.contains(&None) => None,
            _ => Some(Kind::NUMBER),
        };
        self.operate(Generic::Binary(op), operands, kind).map(Some)
    }

    /// A method of a pending value, or an item of a table by a pending index.
    fn get_pending(&mut self, receiver: Datum, key: Datum, site: Site) -> Outcome<Datum> {
        if self.pending(receiver).is_none() {
            let table = self.copy_table(receiver, site).filter(|_| self.known_kind(key) == Some(Kind::NUMBER));
            return self.operate(Generic::Get, &[table.ok_or(Failure::Host)?, key], None);
        }
        let name = self.direct_key(key).filter(|&name| matches!(name, Key::String(_)) && name != self.length_key);
        let prototype = match (self.known_kind(receiver), name) {
            (Some(Kind::NUMBER), Some(_)) => WellKnown::NumberPrototype,
            (Some(Kind::STRING), Some(_)) => WellKnown::StringPrototype,
            _ => return Err(Failure::Host),
        };
        match self.look_up(Datum::Object(prototype.id()), key)? {
            Lookup::Value(method) => Ok(method),
            _ => Err(Failure::Host),
        }
    }

    /// An array that gives for every number what this one does now, whatever is done to it later.
    fn copy_table(&mut self, table: Datum, site: Site) -> Option<Datum> {
        let Datum::Object(array) = table else { return None };
        let Body::Array { items, .. } = &self.object(array).body else { return None };
        let is_constant = |&item: &Datum| self.is_plain(item) && self.pending(item).is_none();
        if !items.iter().all(is_constant) || !self.has_only_items(array) {
            return None;
        }
        let items = items.clone();
        self.charge(items.len());
        self.tables.get(&items).copied().or_else(|| {
            let body = Body::Array { length: items.len() as u32, items: items.clone() };
            let copy = self.create(Kind::ARRAY, None, body, site).ok()?;
            self.tables.insert(items, copy);
            Some(copy)
        })
    }

    /// Whether a number finds nothing in the array's chain but the array's own items.
    fn has_only_items(&self, array: ObjectId) -> bool {
        std::iter::successors(Some(array), |&holder| self.object(holder).proto).all(|holder| {
            let object = self.object(holder);
            let has_elements = match &object.body {
                Body::Array { items, .. } => holder != array && !items.is_empty(),
                body => !matches!(body, Body::Ordinary),
            };
            !has_elements
                && object.intercepts == 0
                && !object.properties.keys().any(|key| matches!(key, Key::Number(_)))
        })
    }

    /// A call of the runtime that start-up can make in our place. `operands` start with the callee.
    pub fn postpone_call(&mut self, operands: &[Datum], may_read_clock: impl FnOnce(&Self) -> bool) -> Handled {
        let helper = |name| self.program.globals[self.program.helper(name)].value;
        let [callee, this, Datum::Undefined, arguments @ ..] = operands else { return Ok(None) };
        if *callee == helper("random") || *callee == helper("now") && may_read_clock(self) {
            let operands = [*callee, Datum::Undefined, Datum::Undefined];
            return self.operate(Generic::Call, &operands, Some(Kind::NUMBER)).map(Some);
        }
        let given = || arguments.iter().chain([this]).copied();
        if !given().any(|value| self.pending(value).is_some()) || !given().all(|value| self.is_plain(value)) {
            return Ok(None);
        }
        let Datum::Object(methods) = helper("pureTextMethods") else { unreachable!("an array") };
        let is_method = matches!(&self.object(methods).body, Body::Array { items, .. } if items.contains(callee));
        let is_pure = is_method && self.known_kind(*this) == Some(Kind::STRING) || *callee == helper("numberInRadix");
        is_pure.then(|| self.operate(Generic::Call, operands, Some(Kind::STRING))).transpose()
    }

    /// Takes both arms of a branch that only chooses between values, as `a || b` does. Returns where they meet.
    pub fn choose(&mut self, condition: Datum, arms: [u32; 2], code: &Code, registers: &mut [Datum]) -> Outcome<u32> {
        let [(end, truthy), (other_end, falsy)] = arms.map(|start| moves_from(start, code, registers));
        if end != other_end {
            return Err(Failure::Host);
        }
        let moved: jz_ir::OrderedSet<_> = truthy.keys().chain(falsy.keys()).copied().collect();
        for register in moved {
            let [a, b] = [&truthy, &falsy].map(|moves| *moves.get(&register).unwrap_or(&registers[register as usize]));
            registers[register as usize] = match self.known_kind(a) {
                _ if a == b => a,
                _ if !self.is_plain(a) || !self.is_plain(b) => return Err(Failure::Host),
                kind => {
                    self.postpone(Recipe::Choice, &[condition, a, b], kind.filter(|_| kind == self.known_kind(b)))?
                }
            };
        }
        Ok(end)
    }
}

/// The first instruction from there on that is no move or jump, and what is moved to each register until then.
fn moves_from(mut position: u32, code: &Code, registers: &[Datum]) -> (u32, OrderedMap<u32, Datum>) {
    let mut moves = OrderedMap::default();
    for _ in 0..MAX_ARM {
        position = match code.instructions[position as usize] {
            Instruction::Jump(target) => target,
            Instruction::Move(to, from @ Operand(register)) => {
                moves.insert(to, moves.get(&register).copied().unwrap_or_else(|| code.read(from, registers)));
                position + 1
            }
            _ => break,
        };
    }
    (position, moves)
}
