//! Property accesses: splits by key and receiver, and carries out each receiver's plan.

use super::body::Operation;
use super::builder::{Builder, Join};
use super::hints::Hint;
use super::operand::{Operand, Repr};
use super::plans::{Location, Miss, Plan, Question, keyed_read};
use crate::analysis::Analysis;
use crate::analysis::Role;
use crate::analysis::objects::Place;
use crate::analysis::own::KeyCase;
use crate::analysis::properties::{Handling, NUMBER_ROUTE, OTHER_ROUTE, Receiver};
use crate::types::*;
use jz_ir::{Datum, Field, Flags, Generic, Heat, Key, Kind, Level, Op, Prim, StrId, Test, Ty, Value};
use smallvec::{SmallVec, smallvec};

/// An access whose receivers fall into more runs of layouts than this finds its slot at run time.
const MAX_RUNS: usize = 6;
/// Methods have no slot to find, so more of them are worth testing for.
const MAX_CONSTANT_RUNS: usize = 32;

const MAX_TESTED_NAMES: usize = 6;

/// The operands of an access on one route, and what it falls back on.
pub struct Access {
    pub object: Operand,
    pub key: Operand,
    /// What is written, and any further operands of the core function.
    pub written: SmallVec<[Operand; 2]>,
    /// Of a `Set`, for its helper.
    pub strict: Option<bool>,
    pub core_function: &'static str,
    pub route: u8,
    pub hint: Hint,
}

impl Access {
    fn own(object: Operand, key: Operand, written: &[Operand], core_function: &'static str) -> Self {
        Self { object, key, written: written.into(), strict: None, core_function, route: 0, hint: Hint::MayMiss }
    }
}

impl Builder<'_> {
    pub fn access(&mut self, op: Generic, operation: &Operation) -> Option<Operand> {
        let (object, key) = (operation.args[0], operation.args[1]);
        if self.emitter.analysis.is_saturated(object.ty) {
            let helper = self.instance_for(Role::Anything);
            return self.access_anything(op, operation, helper);
        }
        let accepted = Analysis::accepted_receivers(op, object.ty);
        if !Analysis::refused_receivers(op, object.ty).is_empty() {
            let refuse = |this: &mut Self| _ = this.call_role(Role::Failure, &[]);
            if accepted.is_empty() {
                refuse(self);
                return None;
            }
            let answer = self.test(object, if op == Generic::Has { Test::Object } else { Test::Nullish });
            let refused =
                if op == Generic::Has { self.require(answer, Heat::Cold) } else { self.exclude(answer, Heat::Cold) };
            self.aside(refused, refuse);
        }
        let object = self.folded(accepted).unwrap_or(object.known(accepted));
        let mut join = self.join(operation.result);
        join.takes_undefined = operation.takes_undefined;
        let other = key.ty.without_numbers();
        if key.ty.has_number() {
            let is_number = (!other.is_empty()).then(|| self.test(key, Test::Number));
            let heat = if other.has_string() || other.has_symbol() { Heat::Normal } else { Heat::Unexpected };
            let rest = is_number.map(|is_number| self.require(is_number, heat));
            self.route(op, operation, object, key.known(Type::numbers(key.ty.numbers)), NUMBER_ROUTE, &mut join);
            let Some(rest) = rest else { return self.finish(join) };
            self.block = rest;
        }
        let canonical = match self.emitter.analysis.key_without_call(other) {
            Some(ty) => self.folded(ty).or(Some(key.known(ty))),
            None => self.call_role(Role::ToKey, &[key.known(other)]).map(|key| key.known(key.ty.without(NUMERAL))),
        };
        if let Some(mut key) = canonical {
            let names = self.names_to_test(op, operation, object, key);
            if let Some((&last, others)) = names.split_last() {
                for &name in others {
                    let is_name = self.is_same(key, name);
                    let (other, name) = (self.require(is_name, Heat::Normal), self.operand(name));
                    self.route(op, operation, object, name, OTHER_ROUTE, &mut join);
                    self.block = other;
                }
                key = self.operand(last);
            }
            self.route(op, operation, object, key, OTHER_ROUTE, &mut join);
        }
        self.finish(join)
    }

    /// A key that is one of a few names is told by its cell, and each name then has a slot.
    fn names_to_test(&mut self, op: Generic, operation: &Operation, object: Operand, key: Operand) -> Vec<Datum> {
        let is_for_speed = self.inlines_fast_paths();
        let analysis = &mut self.emitter.analysis;
        let names: Vec<_> = analysis.sets.members(key.ty.strings).map(StrId::from_u32).map(Datum::String).collect();
        let is_few = (2..=MAX_TESTED_NAMES).contains(&names.len()) && key.ty.is_string() && !key.ty.has(ANY_STRING);
        if !is_for_speed
            || !is_few
            || !object.ty.without_objects().is_empty()
            || analysis.sets.get(object.ty.objects).len() > 2
        {
            return Vec::new();
        }
        let (route, written) =
            (analysis.route(operation.inst, OTHER_ROUTE, key.ty), operation.args.get(2).map(|value| value.ty));
        let receivers = analysis.receivers(object.ty);
        let is_direct = |receiver| {
            matches!(
                analysis.handling(op, operation.inst, receiver, route, written),
                Handling::Direct(_) | Handling::Own(_)
            )
        };
        if receivers.into_iter().all(is_direct) { names } else { Vec::new() }
    }

    fn route(&mut self, op: Generic, operation: &Operation, object: Operand, key: Operand, index: u8, join: &mut Join) {
        let written = operation.args.get(2).copied();
        let key = key.known(self.emitter.analysis.coarsened(object.ty, key.ty));

        let route = self.emitter.analysis.route(operation.inst, index, key.ty);
        let question = if op == Generic::Has { Question::Presence } else { Question::Value };
        let (case, folded) = (self.only_case(key.ty), self.emitter.analysis.constant(operation.result));
        let mut cases = Vec::new();
        for receiver in self.emitter.analysis.receivers(object.ty) {
            let handling =
                self.emitter.analysis.handling(op, operation.inst, receiver, route, written.map(|value| value.ty));

            let plan = match (handling, receiver) {
                (Handling::Helper, Receiver::Primitive(Kind::NUMBER)) => Plan::Helper,
                (Handling::Helper, Receiver::Object(object)) if op != Generic::Has => {
                    self.plan_helper(object, key.ty, written)
                }
                (Handling::Helper, _) => Plan::Helper,
                (Handling::Getter(getter), _) => Plan::Getter(getter),
                (Handling::Own(found), Receiver::Object(object)) if !found.is_empty() => {
                    folded.map_or_else(|| self.plan_owned(object, case), Plan::Constant)
                }
                (Handling::Own(_), Receiver::Primitive(Kind::STRING)) => Plan::Core(None),
                (Handling::Own(_), _) => Plan::Constant(Datum::Undefined),
                (_, Receiver::Object(object)) if written.is_some() => self.plan_write(object, case, None, false),
                (Handling::Direct(found), _) => match (folded, self.plan_read(question, receiver, case)) {
                    (Some(answer), _) => Plan::Constant(answer),
                    // A load that other receivers can share beats a test for this one.
                    (_, plan @ (Plan::Read { from: Location::Slot(_) | Location::Item, .. } | Plan::Length(_))) => plan,
                    (_, plan) => self.emitter.analysis.constant(found).map_or(plan, Plan::Constant),
                },
            };
            cases.push((receiver, plan));
        }
        let strict = if let Generic::Set { strict } = op { Some(strict) } else { None };
        let core_function = if written.is_some() { "__dyn_set" } else { question.core_function() };
        let written = written.into_iter().collect();
        self.perform(
            &Access { object, key, written, strict, core_function, route: index, hint: operation.hint },
            cases,
            join,
        );
    }

    pub fn read_own(&mut self, question: Question, operation: &Operation) -> Option<Operand> {
        let (object, key) = (operation.args[0], operation.args[1]);
        let case = self.only_case(key.ty);
        let receivers = self.emitter.analysis.receivers(Type::objects(object.ty.objects));
        let cases =
            receivers.into_iter().map(|receiver| (receiver, self.plan_read(question, receiver, case))).collect();
        self.perform_alone(&Access::own(object, key, &[], question.core_function()), cases, operation.result)
    }

    /// `$define`, or without flags `$put`.
    pub fn write_own(
        &mut self,
        object: Operand,
        key: Operand,
        value: Operand,
        flags: Option<Operand>,
    ) -> Option<Operand> {
        let case = self.only_case(key.ty);
        let known = flags.map(|flags| flags.ty.numbers.constant().map(|bits| Flags(bits as u8)));
        let objects = self.emitter.analysis.objects_of(object.ty);
        let mut plan =
            |object| self.plan_initializer(object, case).unwrap_or_else(|| self.plan_write(object, case, known, true));
        let cases = objects.map(|object| (Receiver::Object(object), plan(object))).collect();
        let access = match flags {
            Some(flags) => Access::own(object, key, &[value, flags], "define"),
            None => Access::own(object, key, &[value], "put"),
        };
        self.perform_alone(&access, cases, Type::of(UNDEFINED))
    }

    pub fn read_slot(&mut self, value: Operand, key: Key, optional: bool, result: Type) -> Option<Operand> {
        let miss = if optional { Miss::Gives(Datum::Undefined) } else { Miss::Never };
        let read = |from| Plan::Read { from, hit: None, miss };
        let plan = |receiver| match receiver {
            Receiver::Object(pool) if self.emitter.analysis.objects[pool].members().is_some() => {
                Some(read(Location::Keyed(key)))
            }
            Receiver::Object(object) => self.slot_field(object, key).map(|field| read(Location::Slot(field))),
            Receiver::Primitive(_) => None,
        };
        // Without `optional`, a receiver that lacks the slot cannot occur.
        let lacking = optional.then_some(Plan::Constant(Datum::Undefined));
        let receivers = self.emitter.analysis.receivers(value.ty).into_iter();
        let mut cases: Vec<_> =
            receivers.filter_map(|receiver| Some((receiver, plan(receiver).or(lacking)?))).collect();
        if self.layout_runs(&cases).len() > 2 {
            let objects = cases.iter_mut().filter(|case| case.0 != Receiver::Primitive(Kind::NUMBER));
            objects.for_each(|case| case.1 = read(Location::Keyed(key)));
        }
        self.perform_alone(&Access::own(value, Operand::undefined(), &[], ""), cases, result)
    }

    pub fn write_slot(&mut self, object: Operand, key: Key, value: Operand) -> Option<Operand> {
        let (analysis, layouts) = (&self.emitter.analysis, &self.emitter.layouts);
        let plan = |object| {
            let is_keyed =
                analysis.objects[object].members().is_some() && layouts.is_needed(analysis, object, Place::Named(key));
            let to =
                if is_keyed { Some(Location::Keyed(key)) } else { self.slot_field(object, key).map(Location::Slot) };
            to.map_or(Plan::Constant(Datum::Undefined), |to| Plan::Write { to, may_miss: false })
        };
        let cases = analysis.objects_of(object.ty).map(|object| (Receiver::Object(object), plan(object))).collect();
        self.perform_alone(&Access::own(object, Operand::undefined(), &[value], ""), cases, Type::of(UNDEFINED))
    }

    fn perform_alone(&mut self, access: &Access, cases: Vec<(Receiver, Plan)>, result: Type) -> Option<Operand> {
        let mut join = self.join(result);
        self.perform(access, cases, &mut join);
        self.finish(join)
    }

    fn perform(&mut self, access: &Access, mut cases: Vec<(Receiver, Plan)>, join: &mut Join) {
        share_reads(&mut cases);
        self.limit_polymorphism(access, &mut cases);
        for (plan, block) in self.dispatch(access.object, &cases) {
            self.block = block;
            let result = match plan {
                Plan::Constant(answer) => Some(self.operand(answer)),
                Plan::Read { from, hit, miss } => {
                    self.read(access, from, hit, miss, join);
                    continue;
                }
                Plan::Write { to, may_miss } => {
                    self.write(access, to, may_miss, join);
                    continue;
                }
                Plan::Length(kind) => {
                    let cell = self.get(access.object, Repr::Ref);
                    let length = self.load(if kind == Kind::ARRAY { Field::Length } else { Field::StringLength }, cell);
                    let range = if kind == Kind::ARRAY { jz_ir::Range::uint32() } else { jz_ir::Range::size() };
                    Some(self.word(length, Type::numbers(range.meet(join.ty.numbers))))
                }
                Plan::Core(start) => {
                    let object = start.map_or(access.object, |start| self.operand(Datum::Object(start)));
                    Some(self.ask_core(access, object, join))
                }
                Plan::Getter(getter) => {
                    let implicit = [Operand::undefined(), access.object, Operand::undefined()];
                    self.call_instance(self.instance_for(Role::Getter(getter, access.route)), implicit, &[])
                }
                Plan::Helper => self.ask_helper(access, join),
                Plan::OwnOrHelper => {
                    self.try_own(access, join);
                    self.ask_helper(access, join)
                }
                Plan::ElementOrHelper(to) => {
                    self.try_element(access, to, join);
                    self.ask_helper(access, join)
                }
            };
            self.arrive(join, result);
        }
    }

    /// Replaces the plans of objects by one that suits them all, if testing for each would take too much code.
    fn limit_polymorphism(&self, access: &Access, cases: &mut [(Receiver, Plan)]) {
        let Some(KeyCase::Name(name)) = self.only_case(access.key.ty).filter(|_| !access.core_function.is_empty())
        else {
            return;
        };
        let is_constant = cases.iter().all(|case| matches!(case.1, Plan::Constant(_)));
        let limit = if is_constant && self.emitter.level != Level::Os { MAX_CONSTANT_RUNS } else { MAX_RUNS };
        if cases.len() <= limit || self.layout_runs(cases).len() <= limit {
            return;
        }
        let general = match access.core_function {
            "__dyn_get" | "ownValue" => keyed_read(name, None),
            "__dyn_set" | "put" => Plan::Write { to: Location::Keyed(name), may_miss: true },
            _ => Plan::Core(None),
        };
        for (receiver, plan) in cases {
            if let Plan::Read { miss: Miss::Helper, .. } = plan {
                *plan = Plan::Helper;
            } else if matches!(receiver, Receiver::Object(_))
                && !matches!(plan, Plan::Getter(_) | Plan::Helper | Plan::OwnOrHelper | Plan::Length(_))
            {
                *plan = general;
            }
        }
    }

    pub fn ask_core(&mut self, access: &Access, object: Operand, join: &Join) -> Operand {
        let key = self.without_negative_zero(access.key);
        let operands: SmallVec<[_; 4]> = [object, key].into_iter().chain(access.written.iter().copied()).collect();
        self.call_core(access.core_function, &operands, join.found_type())
    }

    /// Finishes the access if the receiver has the property itself, and goes on otherwise.
    fn try_own(&mut self, access: &Access, join: &mut Join) {
        let (object, key) = (access.object, self.without_negative_zero(access.key));
        let (result, missing) = if let Some(KeyCase::Name(name)) = self.only_case(key.ty) {
            let object = self.get(object, Repr::Ref);
            let found = self.emit(Op::LoadKeyed(name), &[object], Ty::Any);
            let is_hole = self.prim(Prim::IsHole, &[found]);
            let mut missing = self.exclude(is_hole, Heat::Normal);
            if let Some(&value) = access.written.first() {
                let others = [missing, self.require_writable_slot(object, name)];
                self.aside(self.block, |this| {
                    this.merge(&others);
                    missing = this.block;
                });
                let value = self.get(value, Repr::Any);
                self.emit(Op::StoreKeyed(name), &[object, value], Ty::Void);
            }
            (Operand::new(found, Repr::Any, join.found_type()), missing)
        } else if let Some(&value) = access.written.first() {
            let flags = self.call_core("ownFlags", &[object, key], Type::numbers(jz_ir::Range::int32()));
            let flags = self.get(flags, Repr::Int);
            let is_plain = self.prim_with(Prim::I32Eq, flags, Flags::PLAIN.0.into());
            let missing = self.require(is_plain, Heat::Normal);
            (self.call_core("put", &[object, key, value], join.ty), missing)
        } else {
            let found = self.call_core("ownValue", &[object, key], join.ty.with(UNDEFINED));
            let is_missing = self.is_same(found, Datum::Undefined);
            (found, self.exclude(is_missing, Heat::Normal))
        };
        self.arrive(join, Some(result));
        self.block = missing;
    }

    fn ask_helper(&mut self, access: &Access, join: &mut Join) -> Option<Operand> {
        if self.emitter.analysis.has_collapsed {
            self.attempt(access, join);
        }
        let mut operands: SmallVec<[_; 4]> = smallvec![access.object, access.key];
        operands.extend(
            access.written.iter().copied().chain(access.strict.map(|strict| self.operand(Datum::Bool(strict)))),
        );
        self.call_role(Role::Helper(access.route), &operands)
    }

    fn read(&mut self, access: &Access, from: Location, hit: Option<Datum>, miss: Miss, join: &mut Join) {
        let object = self.get(access.object, Repr::Ref);
        let found = match from {
            Location::Slot(field) => self.load(field, object),
            Location::Inherited(holder, field) => {
                let holder = self.constant(Datum::Object(holder), Repr::Ref);
                self.load(field, holder)
            }
            Location::Keyed(key) => self.emit(Op::LoadKeyed(key), &[object], Ty::Any),
            Location::Item | Location::Indexed | Location::Frozen(_) | Location::Element(_) | Location::Character => {
                return self.read_element(access, from, hit, miss, join);
            }
        };
        self.use_found(access, found, hit, miss, join);
    }

    /// Finishes a read with what a slot or an item holds.
    pub fn use_found(&mut self, access: &Access, found: Value, hit: Option<Datum>, miss: Miss, join: &mut Join) {
        let result = match (hit, miss) {
            (None, Miss::Never) => Operand::new(found, Repr::Any, join.found_type()),
            (None, Miss::Gives(Datum::Undefined)) => self.filled(found, join.found_type()),
            (Some(answer), Miss::Never) => self.operand(answer),
            _ => {
                let is_hole = self.prim(Prim::IsHole, &[found]);
                let missing = self.exclude(
                    is_hole,
                    if matches!(miss, Miss::Core | Miss::Helper) { Heat::Cold } else { Heat::Normal },
                );
                self.aside(missing, |this| this.use_miss(access, miss, join));
                return self.use_found(access, found, hit, Miss::Never, join);
            }
        };
        self.arrive(join, Some(result));
    }

    pub fn use_miss(&mut self, access: &Access, miss: Miss, join: &mut Join) {
        let result = match miss {
            Miss::Never => None,
            Miss::Gives(answer) => Some(self.operand(answer)),
            Miss::Core => Some(self.ask_core(access, access.object, join)),
            Miss::Helper => self.ask_helper(access, join),
        };
        self.arrive(join, result);
    }

    fn write(&mut self, access: &Access, to: Location, may_miss: bool, join: &mut Join) {
        let object = self.get(access.object, Repr::Ref);
        let (load, store) = match to {
            Location::Slot(field) => (Op::Load(field), Op::Store(field)),
            Location::Keyed(key) => (Op::LoadKeyed(key), Op::StoreKeyed(key)),
            _ => return self.write_element(access, to, may_miss, join),
        };
        if may_miss {
            let old = self.emit(load, &[object], Ty::Any);
            let is_hole = self.prim(Prim::IsHole, &[old]);
            let missing = self.exclude(is_hole, Heat::Normal);
            self.aside(missing, |this| match to {
                Location::Slot(Field::Slot { index, .. }) => this.add_to_slot(access, index, join),
                _ => this.use_miss(access, Miss::Core, join),
            });
        }
        let value = self.get(access.written[0], Repr::Any);
        self.emit(store, &[object, value], Ty::Void);
        self.arrive(join, Some(Operand::undefined()));
    }

    /// Core records the order of the keys, and need not look for the slot.
    fn add_to_slot(&mut self, access: &Access, index: u32, join: &mut Join) {
        let [plain, slot] = [Flags::PLAIN.0.into(), index].map(|number| self.operand(Datum::number(number.into())));
        let flags = access.written.get(1).copied().unwrap_or(plain);
        let operands = [access.object, access.key, access.written[0], flags, slot];
        let result = self.call_core("addNamed", &operands, Type::of(UNDEFINED));
        self.arrive(join, Some(result));
    }
}

/// Gives a receiver that never misses the plan of one that reads the same location and can.
fn share_reads(cases: &mut [(Receiver, Plan)]) {
    let can_miss = |plan: &Plan| matches!(plan, Plan::Read { miss: Miss::Gives(_) | Miss::Core, .. });
    let mut general: SmallVec<[Plan; 4]> = SmallVec::new();
    for plan in cases.iter().map(|case| case.1).filter(can_miss) {
        if !general.contains(&plan) {
            general.push(plan);
        }
    }
    for (_, plan) in cases {
        let Plan::Read { from, hit, miss } = *plan else { continue };
        let covers = |other: &Plan| match *other {
            Plan::Read { from: other_from, hit: other_hit, miss: other_miss }
                if (other_from, other_hit) == (from, hit) =>
            {
                miss == Miss::Never || from == Location::Item && other_miss == Miss::Core
            }
            _ => false,
        };
        *plan = general
            .iter()
            .copied()
            .filter(covers)
            .min_by_key(|other| !matches!(other, Plan::Read { miss: Miss::Core, .. }))
            .unwrap_or(*plan);
    }
}
