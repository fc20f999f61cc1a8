//! Calls, and the adapters through which indirect ones reach an instance.

use super::builder::{Builder, Join};
use super::operand::{Operand, Repr};
use super::{Emitter, Wanted};
use crate::analysis::objects::{Allocation, Obj, Place};
use crate::analysis::properties::Receiver;
use crate::analysis::{InstanceId, Role};
use crate::prepare::Step;
use crate::types::*;
use jz_ir::{
    DIRECT_ARGUMENTS, Field, Function, Heat, IMPLICIT_PARAMS, INDIRECT_PARAMS, Op, Prim, Terminator, Test, Ty, Value,
    Values,
};

/// The callee, `this` and `new.target`.
pub type Implicit = [Operand; IMPLICIT_PARAMS];

#[derive(Clone, Copy)]
pub enum Supplied<'a> {
    Each(&'a [Operand]),
    /// In an array without holes, of a length that is not known.
    List(Operand),
}

impl Emitter {
    pub fn result_type(&self, instance: InstanceId) -> Type {
        self.analysis.cells[self.analysis.instances[instance].result].content.value
    }

    /// What an instance uses of a call: its generic parameters by index, then the argument count.
    pub fn passed_values(&self, instance: InstanceId) -> Vec<(Option<usize>, Type)> {
        let instance = &self.analysis.instances[instance];
        let params =
            instance.body.function.params().iter().enumerate().filter(|&(_, &param)| instance.body.is_used(param));
        let count = (None, self.analysis.cells[instance.argument_count].content.value);
        params.map(|(index, &param)| (Some(index), instance.types[param])).chain([count]).collect()
    }

    /// The array that the parameter holds, if it is a rest parameter, and how many arguments come before it.
    fn rest_at(&self, instance: InstanceId, param: usize) -> Option<(Obj, usize)> {
        let function = &self.analysis.instances[instance].body.function;
        let is_rest = function.traits.has_rest && param + 1 == function.params().len();
        let array = self.analysis.objects.allocated(Allocation::Rest(instance)).filter(|_| is_rest)?;
        Some((array, param - IMPLICIT_PARAMS))
    }
}

pub fn adapter(emitter: &mut Emitter, instance: InstanceId) -> Function {
    let name = format!("{} (indirect)", emitter.analysis.instances[instance].body.function.name);
    let mut builder = Builder::new(emitter, &name, &INDIRECT_PARAMS, Ty::Any);
    // The callee is likely called directly too, and not worth a second copy.
    builder.function.traits.cold = builder.emitter.analysis.has_collapsed;
    let params = builder.function.params().to_vec();
    let [callee, this, new_target, count, first @ .., all] = &params[..] else {
        unreachable!("the indirect signature")
    };
    let result = builder.call_with(instance, |builder, param, ty| {
        let boxed = |value| Operand::new(value, Repr::Any, ty);
        let Some(param) = param else { return Operand::int(*count) };
        if let Some((array, skipped)) = builder.emitter.rest_at(instance, param) {
            let mut operands = builder.layout_and_proto(array, None).to_vec();
            operands.extend([Operand::int(builder.i32(skipped as i32)), Operand::int(*count)]);
            operands.extend(first.iter().copied().map(boxed).chain([Operand::new(*all, Repr::Ref, ty)]));
            return builder.call_core("collectArguments", &operands, ty);
        }
        match param {
            0 => Operand::new(*callee, Repr::Ref, ty),
            1 => boxed(*this),
            2 => Operand::new(*new_target, Repr::Ref, ty),
            _ => {
                let index = param - IMPLICIT_PARAMS;
                boxed(first.get(index).copied().unwrap_or_else(|| builder.listed_argument(*all, *count, index)))
            }
        }
    });
    if let Some(result) = result {
        let result = builder.get(result, Repr::Any);
        builder.terminate(Terminator::Return(Some(result)));
    }
    builder.function
}

impl Builder<'_> {
    fn call_with(
        &mut self,
        instance: InstanceId,
        mut supply: impl FnMut(&mut Self, Option<usize>, Type) -> Operand,
    ) -> Option<Operand> {
        let mut args = Values::new();
        for (param, ty) in self.emitter.passed_values(instance) {
            if let Some(repr) = self.emitter.repr(ty) {
                let operand = supply(self, param, ty);
                args.push(self.get(operand, repr));
            }
        }
        let (function, result) =
            (self.emitter.function(Wanted::Instance(instance)), self.emitter.result_type(instance));
        let repr = self.emitter.repr(result);
        let value = self.emit(Op::Call(function), &args, repr.map_or(Ty::Void, Repr::ty));
        repr.map(|repr| Operand::new(value, repr, result)).or(self.folded(result))
    }

    pub fn call_instance(
        &mut self,
        instance: InstanceId,
        implicit: Implicit,
        arguments: &[Operand],
    ) -> Option<Operand> {
        self.call_with(instance, |this, param, ty| {
            let Some(param) = param else { return Operand::int(this.i32(arguments.len() as i32)) };
            match this.emitter.rest_at(instance, param) {
                Some((array, skipped)) => {
                    Operand::new(this.new_array(array, arguments.get(skipped..).unwrap_or_default()), Repr::Ref, ty)
                }
                None => implicit.iter().chain(arguments).nth(param).copied().unwrap_or(Operand::undefined()),
            }
        })
    }

    /// Calls an instance of a function that exists at start-up, or of one that has no function object.
    pub fn call_plain(&mut self, instance: InstanceId, arguments: &[Operand]) -> Option<Operand> {
        self.call_instance(instance, [Operand::undefined(); 3], arguments)
    }

    /// The instance that inference chose for this instruction.
    pub fn instance_for(&self, role: Role) -> InstanceId {
        let site = self.emitter.analysis.current();
        let instance = &self.emitter.analysis.instances[site.instance];
        let chosen = instance.calls.get(&(site.position, role));
        *chosen.unwrap_or_else(|| panic!("no {role:?} at step {} of {}", site.position, instance.body.function.name))
    }

    pub fn call_role(&mut self, role: Role, arguments: &[Operand]) -> Option<Operand> {
        self.call_plain(self.instance_for(role), arguments)
    }

    pub fn call_list(&mut self, implicit: Implicit, list: Operand, result: Type) -> Option<Operand> {
        let arguments = self.emitter.analysis.list_arguments(implicit[1].ty, implicit[2].ty, list.ty)?;
        if arguments.count.constant().is_none() || !arguments.more.is_empty() {
            return self.call(implicit, Supplied::List(list), result);
        }
        let array = self.get(list, Repr::Ref);
        let item = |(index, &ty)| Operand::new(self.item_at(array, index), Repr::Any, ty);
        let each: Vec<_> = arguments.fixed.iter().enumerate().map(item).collect();
        self.call(implicit, Supplied::Each(&each), result)
    }

    pub fn call(&mut self, implicit: Implicit, supplied: Supplied, result: Type) -> Option<Operand> {
        let [callee, _, new_target] = implicit;
        let plan = self.emitter.analysis.plan_call(callee.ty, new_target.ty);
        let refuse = |this: &mut Self| _ = this.call_role(Role::Failure, &[callee, new_target]);
        if plan.direct.is_empty() && plan.indirect.is_empty() {
            refuse(self);
            return None;
        }
        if plan.may_be_uncallable {
            let is_function = self.test(callee, Test::Function);
            let refused = self.require(is_function, Heat::Cold);
            self.aside(refused, refuse);
        }
        if plan.may_refuse_new {
            let is_call = self.test(new_target, Test::Undefined);
            let is_allowed = self.short_circuit(is_call, false, |this| this.core_test("isConstructor", &[callee]));
            let refused = self.require(is_allowed, Heat::Cold);
            self.aside(refused, refuse);
        }
        let direct = plan.direct.iter().map(|&target| (Receiver::Object(target), Some(target)));
        let cases: Vec<_> =
            direct.chain(plan.indirect.iter().map(|&target| (Receiver::Object(target), None))).collect();
        let mut join = self.join(result);
        for (target, block) in self.dispatch(callee, &cases) {
            self.block = block;
            let Some(target) = target else {
                plan.indirect.iter().for_each(|&target| self.provide_entry(target));
                if let (Supplied::Each(arguments), true) = (supplied, self.inlines_fast_paths()) {
                    self.try_likely_callees(&plan.indirect, implicit, arguments, &mut join);
                }
                let returned = self.call_generically(Op::CallIndirect, implicit, supplied, result);
                self.arrive(&mut join, Some(returned));
                continue;
            };
            if cases.len() > 1 && self.emitter.analysis.is_dormant_callee(target) {
                self.function.blocks[block].heat = self.heat().max(Heat::Cold);
            }
            let instance = self.instance_for(Role::Callee(target));
            let returned = match supplied {
                Supplied::Each(arguments) => self.call_instance(instance, implicit, arguments),
                Supplied::List(_) => {
                    let adapter = self.emitter.function(Wanted::Adapter(instance));
                    let ty = self.emitter.result_type(instance);
                    Some(self.call_generically(Op::Call(adapter), implicit, supplied, ty)).filter(|_| !ty.is_empty())
                }
            };
            self.arrive(&mut join, returned);
        }
        self.finish(join)
    }

    /// Calls directly what an indirect call most likely reaches, so that it can be inlined.
    fn try_likely_callees(&mut self, targets: &[Obj], implicit: Implicit, arguments: &[Operand], join: &mut Join) {
        let analysis = &self.emitter.analysis;
        let site = analysis.current();
        let Step::Inst(call) = analysis.instances[site.instance].body.steps[site.position as usize] else { return };
        for callee in analysis.likely_callees(call) {
            let analysis = &mut self.emitter.analysis;
            let data = &analysis.objects[callee];
            let is_target = targets.contains(&callee) || data.pool.is_some_and(|pool| targets.contains(&pool));
            let may_be_called = implicit[2].ty.has(UNDEFINED) || analysis.is_constructor(callee) == Some(true);
            if !is_target || data.code.is_none() || !may_be_called {
                continue;
            }
            let instance = analysis.shared_instance(callee);
            let function = self.get(implicit[0], Repr::Ref);
            let layout = self.load(Field::Layout, function);
            let is_likely = self.prim_with(Prim::I32Eq, layout, self.emitter.layouts.of(callee).as_u32() as i32);
            let other = self.require(is_likely, Heat::Cold);
            let returned = self.call_instance(instance, implicit, arguments);
            self.arrive(join, returned);
            self.block = other;
        }
    }

    fn provide_entry(&mut self, target: Obj) {
        let emitter = &mut *self.emitter;
        let is_pool = emitter.analysis.objects[target].members().is_some();
        if is_pool && !emitter.pools_with_entries.insert(target) {
            return;
        }
        let instances = if is_pool {
            emitter.analysis.pooled_instances(Some(target))
        } else {
            vec![emitter.analysis.shared_instance(target)]
        };
        for instance in instances {
            let layout = emitter.layouts.of(emitter.analysis.instances[instance].callee);
            emitter.layouts.table[layout].entry = Some(emitter.function(Wanted::Adapter(instance)));
        }
    }

    /// Calls with the signature of indirect calls.
    fn call_generically(&mut self, op: Op, implicit: Implicit, supplied: Supplied, result: Type) -> Operand {
        let reprs = [Repr::Ref, Repr::Any, Repr::Ref];
        let mut args: Values = implicit.into_iter().zip(reprs).map(|(operand, repr)| self.get(operand, repr)).collect();
        match supplied {
            Supplied::Each(arguments) => {
                args.push(self.i32(arguments.len() as i32));
                for index in 0..DIRECT_ARGUMENTS {
                    args.push(self.get(arguments.get(index).copied().unwrap_or(Operand::undefined()), Repr::Any));
                }
                args.push(match arguments.len() > DIRECT_ARGUMENTS {
                    true => self.new_argument_list(arguments),
                    false => self.get(Operand::undefined(), Repr::Ref),
                });
            }
            Supplied::List(list) => {
                let list = self.get(list, Repr::Ref);
                let count = self.load(Field::Count, list);
                args.push(count);
                args.extend((0..DIRECT_ARGUMENTS).map(|index| self.listed_argument(list, count, index)));
                args.push(list);
            }
        }
        Operand::new(self.emit(op, &args, Ty::Any), Repr::Any, result)
    }

    fn item_at(&mut self, array: Value, index: usize) -> Value {
        let operands = [self.load(Field::Storage, array), self.i32(index as i32)];
        self.emit(Op::LoadItem, &operands, Ty::Any)
    }

    fn listed_argument(&mut self, list: Value, count: Value, index: usize) -> Value {
        let anything = Type::numbers(jz_ir::Range::any()).with(UNDEFINED);
        let mut join = self.join(anything);
        let is_missing = self.prim_with(Prim::I32LeU, count, index as i32);
        let missing = self.exclude(is_missing, Heat::Normal);
        let item = self.item_at(list, index);
        self.arrive(&mut join, Some(Operand::new(item, Repr::Any, anything)));
        self.block = missing;
        self.arrive(&mut join, Some(Operand::undefined()));
        let argument = self.finish(join).expect("both ways arrive");
        self.get(argument, Repr::Any)
    }

    /// The first two operands of a core function that makes the object. Without a prototype it is an array.
    pub fn layout_and_proto(&mut self, object: Obj, proto: Option<Operand>) -> [Operand; 2] {
        let layout = self.emit(Op::LayoutIndex(self.emitter.layouts.of(object)), &[], Ty::I32);
        [Operand::int(layout), self.proto_operand(object, proto)]
    }

    pub fn proto_operand(&mut self, object: Obj, proto: Option<Operand>) -> Operand {
        if !self.emitter.layouts.is_needed(&self.emitter.analysis, object, Place::Proto) {
            return self.operand(jz_ir::Datum::Null);
        }
        proto.unwrap_or_else(|| self.operand(jz_ir::Datum::Object(jz_ir::WellKnown::ArrayPrototype.id())))
    }
}
