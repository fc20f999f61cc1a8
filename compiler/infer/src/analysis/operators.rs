//! The generic operations, apart from property access and calls.

use super::calls::Arguments;
use super::objects::{Allocation, ENV, Obj, Object, Place, Source};
use super::{Analysis, Instance, InstanceId, Role};
use crate::prepare::constant_key;
use crate::types::*;
use jz_ir::{Binary, Datum, Generic, Key, Kind, Op, Origin, Range, Unary, Value, WellKnown};

/// How a binary operator is performed on operands of given types.
#[derive(Clone, Copy, PartialEq)]
pub enum BinaryPlan {
    Numeric,
    Concat,
    StrictEqual,
    Helper,
}

pub fn plan_binary(op: Binary, left: Type, right: Type) -> BinaryPlan {
    let both = |test: fn(Type) -> bool| test(left) && test(right);
    match op {
        Binary::StrictEqual => BinaryPlan::StrictEqual,
        Binary::LooseEqual => {
            // Undefined and null equal only each other, so they may be beside any type.
            let (left, right) = (left.without(NULLISH), right.without(NULLISH));
            let tests: [fn(Type) -> bool; 4] =
                [Type::is_number, Type::is_string, |ty| ty.is_only(BOOLEAN), |ty| ty.without_objects().is_empty()];
            let is_one_type = tests.iter().any(|test| test(left) && test(right));
            if is_one_type { BinaryPlan::StrictEqual } else { BinaryPlan::Helper }
        }
        Binary::Power | Binary::InstanceOf => BinaryPlan::Helper,
        _ if both(Type::is_number_like) => BinaryPlan::Numeric,
        Binary::Add if both(Type::is_string) => BinaryPlan::Concat,
        _ => BinaryPlan::Helper,
    }
}

/// Whether an equality that is otherwise strict can also hold between undefined and null.
pub fn meets_nullish(op: Binary, left: Type, right: Type) -> bool {
    op == Binary::LooseEqual && left.has(NULLISH) && right.has(NULLISH)
}

/// Whether a helper's call is skipped at run time when both operands are numbers.
pub fn has_number_path(op: Binary, left: Type, right: Type) -> bool {
    left.has_number() && right.has_number() && !matches!(op, Binary::Power | Binary::InstanceOf)
}

/// The answer of a comparison between numbers, if it is always the same.
pub fn compare(op: Binary, left: Range, right: Range) -> Option<bool> {
    match op {
        Binary::Less | Binary::LessOrEqual => left.is_less(right, op == Binary::LessOrEqual),
        Binary::Greater | Binary::GreaterOrEqual => right.is_less(left, op == Binary::GreaterOrEqual),
        _ => left.is_equal(right),
    }
}

pub fn numeric_binary(op: Binary, left: Range, right: Range) -> Type {
    Type::numbers(match op {
        Binary::Add => left.plus(right),
        Binary::Subtract => left.minus(right),
        Binary::Multiply => left.times(right),
        Binary::Divide => left.divided_by(right),
        Binary::Remainder => match (left.constant(), right.constant()) {
            (Some(left), Some(right)) => Range::of(left % right),
            _ => left.remainder(right),
        },
        Binary::BitAnd => left.to_int32().bit_and(right.to_int32()),
        Binary::BitOr => left.to_int32().bit_or(right.to_int32()),
        Binary::BitXor => left.to_int32().bit_xor(right.to_int32()),
        Binary::ShiftLeft => left.to_int32().shift_left(right.to_int32()),
        Binary::ShiftRight => left.to_int32().shift_right(right.to_int32()),
        Binary::ShiftRightUnsigned => left.to_uint32().shift_right(right.to_int32()),
        _ => return Type::boolean(compare(op, left, right)),
    })
}

/// `value & mask`, member by member, if the value is one of a few small integers and the mask is constant.
fn masked(value: Type, mask: Type) -> Option<Type> {
    let (set, mask) = (value.small_integers().filter(|_| value.is_number())?, mask.to_numbers().constant()?);
    let members = (0..32).filter(|bit| set >> bit & 1 != 0).map(|bit| bit + FIRST_SMALL as i32);
    let bits = members.map(|member| (member & jz_ir::to_int32(mask)) - FIRST_SMALL as i32);
    let results = bits.map(|bit| 1u32.checked_shl(bit as u32)).try_fold(0, |results, bit| Some(results | bit?))?;
    Some(Type::default().with_small_integers(results))
}

pub fn numeric_unary(op: Unary, operand: Range) -> Range {
    match op {
        Unary::Negate => operand.negated(),
        Unary::BitNot => Range::of(-1.0).minus(operand.to_int32()),
        Unary::Increment => operand.plus(Range::of(1.0)),
        Unary::Decrement => operand.minus(Range::of(1.0)),
        _ => operand,
    }
}

impl Analysis {
    pub fn generic(&mut self, op: Generic, inst: Value, args: &[Type]) -> Type {
        let done = Type::of(UNDEFINED);
        match op {
            Generic::Unary(op) => self.unary(op, args[0]),
            Generic::Binary(op) => self.binary(op, inst, args[0], args[1]),
            Generic::Test(test) => {
                let [passes, fails] = [true, false].map(|holds| !self.tested(args[0], test, holds).is_empty());
                Type::booleans(passes, fails)
            }
            Generic::Get | Generic::Has | Generic::Set { .. } => self.access(op, inst, args),
            Generic::Define(flags) => self.define(args[0], args[1], args[2], Type::number(flags.0)),
            Generic::GetSlot { name, optional } => self.get_slot(args[0], name, optional),
            Generic::SetSlot { name } => self.set_slot(args[0], name, args[1]),
            Generic::Call => {
                self.note_callees(inst, args[0]);
                let this = if self.calls_method(inst) { args[1].without(NULLISH) } else { args[1] };
                self.call(args[0], &Arguments::new(this, args[2], &args[3..]), self.method_name(inst))
            }
            Generic::CallList => match self.list_arguments(args[1], args[2], args[3]) {
                Some(arguments) => self.call(args[0], &arguments, None),
                None => Type::default(),
            },
            Generic::NewArray => {
                let array = self.new_object(inst, Kind::ARRAY, None);
                self.fill_array(array, args, Range::of(args.len() as f64));
                self.object_type(array)
            }
            Generic::NewClosure(code) => {
                let function = self.new_object(inst, Kind::FUNCTION, None);
                self.objects.all[function].code = Some(code);
                let proto = self.well_known(WellKnown::FunctionPrototype);
                self.store_value(function, Place::Proto, proto);
                self.store_value(function, Place::Inner, args[0]);
                self.object_type(function)
            }
            Generic::ClosureEnv => self.read_all(args[0], Place::Inner),
            Generic::NewEnv(_) => {
                let env = self.new_object(inst, ENV, None);
                self.object_type(env)
            }
            Generic::LoadVar(index) => self.read_all(args[0], Place::Var(index)),
            Generic::StoreVar(index) => {
                self.objects_of(args[0]).for_each(|env| self.store_value(env, Place::Var(index), args[1]));
                done
            }
            Generic::ArgumentCount => unreachable!("the solver knows the instance"),
        }
    }

    /// What an instruction of an instance makes. Objects with different prototypes are kept apart where that is known.
    pub fn allocation(&mut self, instance: InstanceId, inst: Value, kind: Kind, proto: Option<Type>) -> Allocation {
        let Instance { function, context, ref body, .. } = self.instances[instance];
        let is_plain =
            proto.and_then(|proto| self.constant(proto)) == Some(Datum::Object(WellKnown::ObjectPrototype.id()));
        match body
            .initial_keys
            .get(&inst)
            .filter(|_| is_plain && body.function.traits.origin == Origin::User && context.is_none())
        {
            Some(initial) if initial.is_ordered() && initial.keys.len() > 1 => {
                Allocation::Literal(self.objects.literals.insert_full(initial.keys.clone()).0)
            }
            _ => Allocation::Inst {
                function,
                inst,
                context,
                kind,
                proto: proto.and_then(|proto| self.only_object(proto)),
            },
        }
    }

    pub fn new_object(&mut self, inst: Value, kind: Kind, proto: Option<Type>) -> Obj {
        let instance = self.current().instance;
        self.instances[instance].allocates = true;
        let body = self.instances[instance].body.clone();
        let allocation = self.allocation(instance, inst, kind, proto);
        let object = self.allocate(allocation, || {
            let initial = body.initial_keys.get(&inst).cloned().unwrap_or_default();
            Object { initial, ..Object::new(kind, Source::Runtime) }
        });
        proto.into_iter().for_each(|proto| self.store_value(object, Place::Proto, proto));
        object
    }

    /// The part of an operand on which a unary operator is direct, and whether there is more.
    pub fn plan_unary(&mut self, op: Unary, operand: Type) -> (Type, Type) {
        match op {
            Unary::Not => (operand, Type::default()),
            Unary::TypeOf => (Type::default(), operand),
            Unary::ToString => (operand.only_strings(), operand.without_strings()),
            Unary::ToKey if self.is_canonical_key(operand.without_numbers()) => (operand, Type::default()),
            Unary::ToKey => (Type::numbers(operand.numbers), operand.without_numbers()),
            _ if operand.is_number_like() => (operand, Type::default()),
            // The helpers end by converting a number-like value, so that must be direct whatever else the type has.
            _ => (
                Type::numbers(operand.numbers).with(operand.bits & ODDBALL),
                operand.without_numbers().without(ODDBALL),
            ),
        }
    }

    fn unary(&mut self, op: Unary, operand: Type) -> Type {
        let (direct, other) = self.plan_unary(op, operand);
        let direct = match op {
            Unary::Not => Type::booleans(!self.falsy(direct).is_empty(), !self.truthy(direct).is_empty()),
            Unary::ToString | Unary::TypeOf => direct,
            Unary::ToKey => direct.within(direct.numbers.plus(Range::of(0.0))),
            _ => Type::numbers(numeric_unary(op, direct.to_numbers())),
        };
        let helped = match op {
            _ if other.is_empty() => other,
            Unary::ToKey => self.call_to_key(Role::Helper(0), other),
            Unary::ToString if other.is_number() => {
                let text = self.call_helper(Role::Helper(0), op.name(), &[other]);
                if text.has(ANY_STRING) { Type::of(NUMERAL) } else { text }
            }
            _ => self.call_helper(Role::Helper(0), op.name(), &[other]),
        };
        self.join(direct, helped)
    }

    fn binary(&mut self, op: Binary, inst: Value, left: Type, right: Type) -> Type {
        self.note_operands(inst, [left, right]);
        match plan_binary(op, left, right) {
            BinaryPlan::Numeric if op == Binary::Multiply && self.has_equal_operands(inst) => {
                Type::numbers(left.to_numbers().squared())
            }
            BinaryPlan::Numeric
                if op == Binary::BitAnd
                    && let Some(masked) = masked(left, right) =>
            {
                masked
            }
            BinaryPlan::Numeric => numeric_binary(op, left.to_numbers(), right.to_numbers()),
            BinaryPlan::Concat => self.concatenation(left, right),
            BinaryPlan::StrictEqual if meets_nullish(op, left, right) => {
                Type::booleans(true, !left.is_only(NULLISH) || !right.is_only(NULLISH))
            }
            BinaryPlan::StrictEqual => self.strictly_equal(left, right),
            BinaryPlan::Helper => {
                let helped = self.call_helper(Role::Helper(0), op.name(), &[left, right]);
                match has_number_path(op, left, right) {
                    true => self.join(helped, numeric_binary(op, left.numbers, right.numbers)),
                    false => helped,
                }
            }
        }
    }

    /// Whether the callee was read from the call's `this`, which is then neither undefined nor null.
    fn calls_method(&self, call: Value) -> bool {
        let values = &self.instances[self.current().instance].body.function.values;
        let callee = &values[values[call].args[0]];
        callee.op == Op::Generic(Generic::Get) && callee.args[0] == values[call].args[1]
    }

    fn method_name(&self, call: Value) -> Option<Key> {
        let function = &self.instances[self.current().instance].body.function;
        let read = &function.values[function.values[call].args[0]];
        self.calls_method(call).then(|| constant_key(function, read)).flatten().filter(|&name| match name {
            Key::String(name) => !jz_ir::starts_like_number(self.program.heap.strings.get(name)),
            _ => true,
        })
    }

    fn has_equal_operands(&self, inst: Value) -> bool {
        let args = &self.instances[self.current().instance].body.function.values[inst].args;
        args[0] == args[1]
    }

    pub fn strictly_equal(&self, left: Type, right: Type) -> Type {
        let numbers = left.numbers.is_equal(right.numbers);
        if left.is_number() && right.is_number() {
            return Type::boolean(numbers);
        }
        let any_string = |a: Type, b: Type| a.has(ANY_STRING) && b.has_string();
        let can_be_equal = left.bits & right.bits != 0
            || numbers != Some(false)
            || any_string(left, right)
            || any_string(right, left)
            || self.sets.intersects(left.strings, right.strings)
            || self.sets.intersects(left.symbols, right.symbols)
            || self.may_share_object(left, right);
        Type::booleans(can_be_equal, left != right || self.constant(left).is_none())
    }
}
