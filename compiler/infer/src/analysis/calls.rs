//! Calls: which functions an instruction reaches, and what passes in and out of them.

use super::cells::{Cell, CellId, Content};
use super::objects::{Allocation, KeyClass, Obj, Object, Place, Source, TUPLE_LENGTH};
use super::properties::Receiver;
use super::solver::Types;
use super::{Analysis, InstanceId, Role};
use crate::types::*;
use jz_ir::{Flags, Float, IMPLICIT_PARAMS, Key, Kind, OrderedMap, Origin, Range, WellKnown};

/// A call that can reach more functions than this is indirect.
const MAX_DIRECT_TARGETS: usize = 4;
/// Up to this many built-ins among them are still called directly. They are mostly methods that an unknown key can
/// find in `Object.prototype`, and one shared instance of each would mix the receivers of unrelated calls.
const MAX_DIRECT_BUILTINS: usize = 14;
/// The ranges of parameters stay exact for this many calls, which is enough for one from a loop to settle.
const EXACT_ENTRIES: u32 = 8;
/// How many arguments of a call through the pool of functions are told apart.
const POOLED_ARGUMENTS: usize = 6;

#[derive(Clone, PartialEq)]
pub struct Arguments {
    pub this: Type,
    pub new_target: Type,
    /// The first arguments, where they are present.
    pub fixed: Types,
    /// Any after those.
    pub more: Type,
    pub count: Range,
}

impl Arguments {
    pub fn new(this: Type, new_target: Type, fixed: &[Type]) -> Self {
        Self { this, new_target, fixed: fixed.into(), more: Type::default(), count: Range::of(fixed.len() as f64) }
    }

    pub fn plain(fixed: &[Type]) -> Self {
        Self::new(Type::of(UNDEFINED), Type::of(UNDEFINED), fixed)
    }

    fn given(&self, index: usize) -> Type {
        self.fixed.get(index).copied().unwrap_or(self.more)
    }
}

/// Calls through a pool of functions reach every member, with the arguments of all such calls.
#[derive(Default)]
pub struct PooledCalls {
    by_pool: OrderedMap<Obj, PooledCall>,
    /// Some arguments or members have grown.
    pub is_stale: bool,
}

#[derive(Clone)]
struct PooledCall {
    arguments: Arguments,
    result: CellId,
    /// How many members have their result linked to the call's.
    linked: usize,
}

pub struct CallPlan {
    pub direct: Vec<Obj>,
    pub indirect: Vec<Obj>,
    /// The callee can be something other than a function.
    pub may_be_uncallable: bool,
    /// The call can be a `new` of a function that is not a constructor.
    pub may_refuse_new: bool,
}

impl Analysis {
    pub fn plan_call(&mut self, callee: Type, new_target: Type) -> CallPlan {
        let functions = Type::objects(self.objects_where(callee, |kind| kind == Kind::FUNCTION));
        let mut targets: Vec<_> = self.objects_of(functions).collect();
        let may_refuse_new = new_target.has_object() && targets.iter().any(|&f| self.is_constructor(f) != Some(true));
        if !new_target.has(UNDEFINED) {
            targets.retain(|&function| self.is_constructor(function) != Some(false));
        }
        let has_pool = targets.iter().any(|&function| self.objects[function].members().is_some());
        let is_builtin = |&function: &Obj| {
            self.objects[function].code.is_some_and(|code| self.program.functions[code].traits.origin != Origin::User)
        };
        let (builtins, others): (Vec<_>, Vec<_>) = targets.iter().copied().partition(is_builtin);
        let (direct, indirect) = match () {
            _ if has_pool || builtins.len() > MAX_DIRECT_BUILTINS => (Vec::new(), targets),

            _ if others.len() > MAX_DIRECT_TARGETS => (builtins, others),
            _ => (targets, Vec::new()),
        };
        CallPlan { direct, indirect, may_be_uncallable: functions != callee, may_refuse_new }
    }

    /// Unknown for a pool of functions.
    pub fn is_constructor(&self, object: Obj) -> Option<bool> {
        match self.objects[object].code {
            Some(code) => Some(self.program.functions[code].traits.is_constructor),
            None => (self.objects[object].kind != Kind::FUNCTION).then_some(false),
        }
    }

    /// `method` is the name by which the callee was read from `this`.
    pub fn call(&mut self, callee: Type, arguments: &Arguments, method: Option<Key>) -> Type {
        let plan = self.plan_call(callee, arguments.new_target);
        if plan.may_be_uncallable || plan.may_refuse_new {
            self.call_helper(Role::Failure, "throwNotCallable", &[callee, arguments.new_target]);
        }
        let mut result = Type::default();
        let holders =
            method.filter(|_| !self.is_saturated(arguments.this)).map(|name| self.holders(arguments.this, name));
        for &target in plan.direct.iter().chain(&plan.indirect) {
            let this =
                holders.as_ref().map_or(arguments.this, |holders| self.receivers_of(target, holders, arguments.this));
            let arguments = &Arguments { this, ..arguments.clone() };
            let returned = match self.objects[target].members() {
                Some(_) => self.call_pool(target, arguments),
                None => self.call_function(Role::Callee(target), target, arguments, !plan.direct.contains(&target)),
            };
            result = self.join(result, returned);
        }
        result
    }

    /// Each receiver with the functions that it has by the name, if they are known.
    fn holders(&mut self, this: Type, name: Key) -> Vec<(Receiver, Option<Type>)> {
        let receivers = self.receivers(this);
        if receivers.len() == 1 {
            return vec![(receivers[0], None)];
        }
        let with_methods = |receiver| (receiver, self.peek_value(receiver, name));
        receivers.into_iter().map(with_methods).collect()
    }

    /// The part of `this` that has the method.
    fn receivers_of(&mut self, method: Obj, holders: &[(Receiver, Option<Type>)], this: Type) -> Type {
        let pool = self.objects[method].pool;
        let can_be = |found: Obj| found == method || Some(found) == pool || self.objects[found].pool == Some(method);
        let having = holders.iter().filter(|(_, found)| found.is_none_or(|found| self.objects_of(found).any(can_be)));
        let having: Vec<_> = having.map(|&(receiver, _)| receiver).collect();
        // A saturated callee has functions that no receiver gave it.
        if having.is_empty() || having.len() == holders.len() { this } else { self.part(this, &having) }
    }

    pub fn call_helper(&mut self, role: Role, name: &str, arguments: &[Type]) -> Type {
        let helper = self.helper(name);
        self.call_function(role, helper, &Arguments::plain(arguments), false)
    }

    pub fn call_function(&mut self, role: Role, callee: Obj, arguments: &Arguments, is_indirect: bool) -> Type {
        let site = self.current();
        let instance = match is_indirect {
            true => self.choose_shared_instance(site, role, callee),
            false => self.choose_instance(site, role, callee, arguments),
        };
        self.enter(instance, arguments);
        let result = self.read(self.instances[instance].result).value;
        if self.instances[instance].allocates && !self.instances[instance].context.is_none() {
            self.instances[site.instance].allocates = true;
        }
        result
    }

    /// The type of a function's parameter, counting the implicit ones.
    pub fn argument(&self, arguments: &Arguments, param: usize) -> Type {
        match param.checked_sub(IMPLICIT_PARAMS) {
            None if param == 1 => arguments.this,
            None => arguments.new_target,
            Some(index) if index as f64 >= arguments.count.hi() => Type::of(UNDEFINED),
            Some(index) => {
                arguments.given(index).with(if index as f64 >= arguments.count.lo() { UNDEFINED } else { 0 })
            }
        }
    }

    pub fn enter(&mut self, instance: InstanceId, arguments: &Arguments) {
        let body = self.instances[instance].body.clone();
        let params = body.function.params();
        self.instances[instance].entries += 1;
        let join = if self.instances[instance].entries <= EXACT_ENTRIES { Self::join } else { Self::widen };
        for (index, &param) in params.iter().enumerate().filter(|&(_, &param)| body.is_used(param)) {
            let ty = match index {
                0 => self.object_type(self.instances[instance].callee),
                _ if body.function.traits.has_rest && index + 1 == params.len() => {
                    self.rest_array(instance, arguments, index - IMPLICIT_PARAMS)
                }
                // A call of what is not a constructor fails before it gets here.
                2 if !body.function.traits.is_constructor => Type::of(UNDEFINED),
                _ => self.argument(arguments, index),
            };
            self.assign(instance, param, ty, join);
        }
        if body.counts_arguments {
            self.write(self.instances[instance].argument_count, Type::numbers(arguments.count));
        }
        self.reach(instance, 0);
        self.schedule(instance, true);
    }

    fn rest_array(&mut self, instance: InstanceId, arguments: &Arguments, skipped: usize) -> Type {
        let array = self.allocate(Allocation::Rest(instance), || Object::new(Kind::ARRAY, Source::Runtime));
        let length = arguments.count.minus(Range::of(skipped as f64)).maximum(Range::of(0.0));
        self.fill_array(array, arguments.fixed.get(skipped..).unwrap_or_default(), length);
        if !arguments.more.is_empty() {
            self.store(array, Place::Written(KeyClass::Number), Content::data(arguments.more, Flags::PLAIN));
        }
        self.object_type(array)
    }

    /// Gives a new array its prototype, its length and its first items.
    pub fn fill_array(&mut self, array: Obj, items: &[Type], length: Range) {
        let proto = self.well_known(WellKnown::ArrayPrototype);
        self.store_value(array, Place::Proto, proto);
        self.store_value(array, Place::Length, Type::numbers(length));
        for (index, &item) in items.iter().enumerate() {
            if item.has(HOLE) {
                self.mark(array, super::objects::HOLEY);
            }
            if !item.is_only(HOLE) {
                let place = super::statics::place_of(Key::Number(Float::new(index as f64)));
                self.store(array, place, Content::data(item.without(HOLE), Flags::PLAIN));
            }
        }
    }

    pub fn well_known(&mut self, object: WellKnown) -> Type {
        self.datum_type(jz_ir::Datum::Object(object.id()))
    }

    /// The arguments of a `CallList`. They are all fixed if the list's length is known and small.
    pub fn list_arguments(&mut self, this: Type, new_target: Type, list: Type) -> Option<Arguments> {
        let count = self.read_all(list, Place::Length).numbers.meet(Range::size());
        let known = count.hi().min(TUPLE_LENGTH.into());
        let item = |index| Place::Named(Key::Number(Float::new(index as f64)));
        let fixed: Types = (0..known.max(0.0) as usize).map(|index| self.read_all(list, item(index))).collect();
        let more = if count.hi() > known { self.read_all(list, Place::All(KeyClass::Number)) } else { Type::default() };
        let is_filled = !count.is_empty() && fixed.iter().take(count.lo() as usize).all(|item| !item.is_empty());
        is_filled.then_some(Arguments { this, new_target, fixed, more, count })
    }

    fn call_pool(&mut self, pool: Obj, arguments: &Arguments) -> Type {
        let call = self.pooled_calls.by_pool.entry(pool).or_insert_with(|| {
            let none = Arguments::new(Type::default(), Type::default(), &[Type::default(); POOLED_ARGUMENTS]);
            let arguments = Arguments { count: Range::empty(), ..none };
            PooledCall { arguments, result: self.cells.push(Cell::default()), linked: 0 }
        });
        let PooledCall { arguments: old, result, .. } = call.clone();
        let beyond = arguments.fixed.iter().skip(POOLED_ARGUMENTS).chain([&arguments.more]);
        let new = Arguments {
            this: self.widen(old.this, arguments.this),
            new_target: self.widen(old.new_target, arguments.new_target),
            fixed: old.fixed.iter().enumerate().map(|(index, &ty)| self.widen(ty, arguments.given(index))).collect(),
            more: beyond.fold(old.more, |more, &ty| self.widen(more, ty)),
            count: old.count.join(arguments.count),
        };
        self.pooled_calls.is_stale |= new != old;
        self.pooled_calls.by_pool[&pool].arguments = new;
        self.read(result).value
    }

    /// Brings the members of the pools of functions up to date, and says whether they were not.
    pub fn call_pooled_functions(&mut self) -> bool {
        if !std::mem::take(&mut self.pooled_calls.is_stale) {
            return false;
        }
        for (pool, call) in self.pooled_calls.by_pool.clone() {
            let members = self.objects[pool].members().unwrap_or_default().to_vec();
            self.pooled_calls.by_pool[&pool].linked = members.len();
            for (index, member) in members.into_iter().enumerate() {
                let instance = self.shared_instance(member);
                if index >= call.linked {
                    self.link(self.instances[instance].result, call.result);
                }
                if call.arguments.new_target.has(UNDEFINED) || self.is_constructor(member) == Some(true) {
                    self.enter(instance, &call.arguments);
                }
            }
        }
        true
    }

    /// The instances that calls through one pool of functions, or through any, can reach.
    pub fn pooled_instances(&mut self, pool: Option<Obj>) -> Vec<InstanceId> {
        let pools = self.pooled_calls.by_pool.keys().filter(|&&called| pool.is_none_or(|pool| pool == called));
        let members: Vec<_> =
            pools.flat_map(|&pool| self.objects[pool].members().unwrap_or_default()).copied().collect();
        let instances: Vec<_> = members.into_iter().map(|member| self.shared_instance(member)).collect();
        instances.into_iter().filter(|&instance| self.instances[instance].live[0]).collect()
    }
}
