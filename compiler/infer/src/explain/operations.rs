//! The user's operators, accesses and calls whose operands make them slow.

use super::{Culprit, Explainer, Finding, Holder, Problem};
use crate::analysis::InstanceId;
use crate::analysis::objects::{Obj, Place, Source};
use crate::types::{ANY_NAME, BIGINT, Type};
use jz_ir::{Binary, Body, Datum, FuncId, Generic, IMPLICIT_PARAMS, Inst, Key, Kind, Op, OrderedMap, OrderedSet};
use jz_ir::{Pos, Unary, Value};

/// A problem, and the operand and the culprit that its trail follows.
type Diagnosis = (Problem, Option<(Value, Culprit)>);

impl Explainer<'_> {
    /// Of the clones that have one problem at one place, the first stands for all.
    pub fn operations(&self) -> impl Iterator<Item = Finding> {
        let mut findings = OrderedMap::default();
        for (site, _, inst) in self.user_insts() {
            if let Some((problem, traced)) = self.diagnose(site.instance, inst) {
                findings.entry((inst.pos, std::mem::discriminant(&problem))).or_insert_with(|| {
                    let trail = traced.map(|(value, culprit)| self.trail(Holder::Value(site.instance, value), culprit));
                    Finding { pos: inst.pos, problem, trail: trail.unwrap_or_default() }
                });
            }
        }
        findings.into_values()
    }

    fn diagnose(&self, instance: InstanceId, inst: &Inst) -> Option<Diagnosis> {
        let Op::Generic(op) = inst.op else { return None };
        match op {
            Generic::Binary(Binary::StrictEqual | Binary::LooseEqual | Binary::InstanceOf)
            | Generic::Unary(Unary::Not | Unary::TypeOf | Unary::ToKey | Unary::ToString) => None,
            // With a string, it can only concatenate.
            Generic::Binary(Binary::Add) if inst.args.iter().any(|&arg| self.is_text(self.ty(instance, arg))) => None,
            Generic::Binary(_) | Generic::Unary(_) => inst.args.iter().enumerate().find_map(|(operand, &value)| {
                let culprit = self.odd_one(self.ty(instance, value))?;
                let is_add = op == Generic::Binary(Binary::Add);
                Some((Problem::MixedOperand { is_add, operand, culprit }, Some((value, culprit))))
            }),
            Generic::Get | Generic::Has | Generic::Set { .. } => self.diagnose_access(instance, inst),
            Generic::Call | Generic::CallList => self.diagnose_call(instance, inst),
            _ => None,
        }
    }

    /// A read that may miss gives undefined, and adding two of those gives NaN.
    fn is_text(&self, ty: Type) -> bool {
        ty.has_string() && !ty.has_object() && ty.numbers.with_nan(false).is_empty()
    }

    /// What an operand can be beside a number, or beside a string.
    fn odd_one(&self, ty: Type) -> Option<Culprit> {
        let sorts = [ty.has_number(), ty.has_string(), ty.has(BIGINT), ty.has_object()];
        let suspects = match ty.has_number() {
            true => [Culprit::Anything, Culprit::String, Culprit::BigInt, Culprit::Object],
            false => [Culprit::Anything, Culprit::Object, Culprit::BigInt, Culprit::String],
        };
        let is_mixed = sorts.iter().filter(|&&is_possible| is_possible).count() > 1;
        suspects.into_iter().find(|&culprit| is_mixed && self.has(ty, culprit))
    }

    fn diagnose_access(&self, instance: InstanceId, inst: &Inst) -> Option<Diagnosis> {
        let (object, key) = (self.ty(instance, inst.args[0]), self.ty(instance, inst.args[1]));
        let mut exotic = [Culprit::Anything, Culprit::HostObject, Culprit::Proxy].into_iter();
        if let Some(culprit) = exotic.find(|&culprit| self.has(object, culprit)) {
            return Some((Problem::Receiver(culprit), Some((inst.args[0], culprit))));
        }
        let is_write = matches!(inst.op, Op::Generic(Generic::Set { .. }));
        if let Some(reshaped) = self.reshaped(object, false).filter(|_| is_write && key.has(ANY_NAME)) {
            return Some((reshaped, None));
        }
        if key.has_string() && self.analysis.constant(key).is_none() {
            let traced = key.has_number().then_some((inst.args[1], Culprit::String));
            return Some((Problem::UnknownKey { may_be_index: key.has_number() }, traced));
        }
        if key.has_number() {
            let is_numbered = self.members(object).any(|object| self.analysis.objects[object].kind == Kind::OBJECT);
            return is_numbered.then_some((Problem::NumberedObject, None));
        }
        let problem = || Problem::ManyShapes { classes: self.classes(object) };
        self.has(object, Culprit::Crowd).then(|| (problem(), Some((inst.args[0], Culprit::Crowd))))
    }

    fn diagnose_call(&self, instance: InstanceId, inst: &Inst) -> Option<Diagnosis> {
        let [callee, this] = [0, 1].map(|index| self.ty(instance, inst.args[index]));
        let program = &self.analysis.program;
        if self.analysis.constant(callee) == Some(program.globals[program.helper("deleteValue")].value) {
            return Some((self.reshaped(self.ty(instance, inst.args[IMPLICIT_PARAMS]), true)?, None));
        }
        if !self.has(callee, Culprit::Crowd) {
            return None;
        }
        let (traced, ty) = if self.has(this, Culprit::Crowd) { (inst.args[1], this) } else { (inst.args[0], callee) };
        let culprits = [Culprit::Anything, Culprit::HostObject, Culprit::Crowd];
        let culprit = culprits.into_iter().find(|&culprit| self.has(ty, culprit))?;
        let problem = match culprit {
            Culprit::Crowd => Problem::ManyTargets { classes: self.classes(ty) },
            _ => Problem::Receiver(culprit),
        };
        Some((problem, Some((traced, culprit))))
    }

    /// The objects of a type, with those of its pools.
    fn members(&self, ty: Type) -> impl Iterator<Item = Obj> {
        let objects = &self.analysis.objects;
        let expand = move |object: Obj| objects[object].members().map_or(vec![objects.base(object)], <[_]>::to_vec);
        self.analysis.objects_of(ty).flat_map(expand)
    }

    fn reshaped(&self, ty: Type, is_delete: bool) -> Option<Problem> {
        let has_shape = |&object: &Obj| {
            let data = &self.analysis.objects[object];
            let is_filled = matches!(data.identity(), Some(Datum::Object(id))
                if !self.analysis.program.heap.objects[id].properties.is_empty());
            data.kind == Kind::OBJECT && !data.is_library && (is_filled || !data.initial.keys.is_empty())
        };
        // An instance may get its properties in a constructor, which is after it is made.
        let class = self.members(ty).find_map(|object| self.class_of(object));
        (class.is_some() || self.members(ty).any(|object| has_shape(&object)))
            .then_some(Problem::Reshaped { class, is_delete })
    }

    fn classes(&self, ty: Type) -> Vec<String> {
        let classes: OrderedSet<_> = self.members(ty).filter_map(|object| self.class_of(object)).collect();
        classes.into_iter().collect()
    }

    /// The name of the user's class that the object is an instance of.
    fn class_of(&self, object: Obj) -> Option<String> {
        let analysis = self.analysis;
        let protos = analysis.cells[*analysis.objects[object].cells.get(&Place::Proto)?].content.value;
        let code = analysis.objects_of(protos).find_map(|proto| self.constructor_of(proto))?;
        let function = &analysis.program.functions[code];
        (function.pos != Pos::NONE).then(|| function.name.clone())
    }

    fn constructor_of(&self, proto: Obj) -> Option<FuncId> {
        let (analysis, heap) = (self.analysis, &self.analysis.program.heap);
        let is_wanted = |key: Key| matches!(key, Key::String(name) if heap.strings.text(name) == "constructor");
        if let Source::Static(members) = &analysis.objects[proto].source
            && let Datum::Object(id) = members[0]
        {
            let (_, property) = heap.objects[id].properties.iter().find(|(key, _)| is_wanted(**key))?;
            let Datum::Object(constructor) = property.value else { return None };
            return if let Body::Function { code, .. } = heap.objects[constructor].body { Some(code) } else { None };
        }
        let mut cells = analysis.objects[proto].cells.iter();
        let (_, &cell) = cells.find(|(place, _)| matches!(**place, Place::Named(key) if is_wanted(key)))?;
        analysis.objects_of(analysis.cells[cell].content.value).find_map(|function| analysis.objects[function].code)
    }
}
