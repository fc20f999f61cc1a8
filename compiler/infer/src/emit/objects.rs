//! Making objects, and the variables of modules and environments.

use super::body::Operation;
use super::builder::Builder;
use super::calls::Supplied;
use super::operand::{Operand, Repr};
use crate::analysis::objects::{Obj, Place};
use jz_ir::{Datum, Field, Generic, GlobalId, Key, Kind, LayoutId, Op, Ty, Value, Values, WellKnown};

impl Builder<'_> {
    pub fn generic(&mut self, op: Generic, operation: &Operation) -> Option<Operand> {
        let Operation { inst, args, result, .. } = *operation;
        let reference = |value| Some(Operand::new(value, Repr::Ref, result));
        match op {
            Generic::Unary(op) => self.unary(op, operation),
            Generic::Binary(op) => self.binary(op, operation),
            Generic::Get | Generic::Has | Generic::Set { .. } => self.access(op, operation),
            Generic::Define(flags) => {
                let flags = self.operand(Datum::number(flags.0.into()));
                self.write_own(args[0], args[1], args[2], Some(flags))
            }
            Generic::SetSlot { name } => self.write_slot(args[0], Key::Internal(name), args[1]),
            Generic::Call => self.call([args[0], args[1], args[2]], Supplied::Each(&args[3..]), result),
            Generic::CallList => self.call_list([args[0], args[1], args[2]], args[3], result),
            Generic::StoreVar(index) => {
                let (analysis, layouts) = (&self.emitter.analysis, &self.emitter.layouts);
                if analysis.objects_of(args[0].ty).any(|env| layouts.is_needed(analysis, env, Place::Var(index))) {
                    let (env, value) = (self.get(args[0], Repr::Ref), self.get(args[1], Repr::Any));
                    self.store(Field::Var(index), env, value);
                }
                Some(Operand::undefined())
            }
            _ if result.is_empty() || self.folded(result).is_some() => self.folded(result),
            Generic::Test(test) => Some(Operand::bool(self.test(args[0], test))),
            Generic::GetSlot { name, optional } => self.read_slot(args[0], Key::Internal(name), optional, result),
            Generic::NewArray => {
                let array = self.made(inst, Kind::ARRAY, None);
                reference(self.new_array(array, args))
            }
            Generic::NewClosure(_) => {
                let function = self.made(inst, Kind::FUNCTION, None);
                let proto = self.operand(Datum::Object(WellKnown::FunctionPrototype.id()));
                let has_env = self.emitter.layouts.is_needed(&self.emitter.analysis, function, Place::Inner);
                let env = self.get(if has_env { args[0] } else { Operand::undefined() }, Repr::Ref);
                reference(self.new_object(function, Some(proto), &[env]))
            }
            Generic::ClosureEnv => {
                let function = self.get(args[0], Repr::Ref);
                reference(self.load(Field::Env, function))
            }
            Generic::NewEnv(size) => {
                let hole = self.constant(Datum::Hole, Repr::Any);
                reference(self.emit(Op::NewEnv, &vec![hole; size as usize], Ty::Ref))
            }
            Generic::LoadVar(index) => {
                let env = self.get(args[0], Repr::Ref);
                Some(Operand::new(self.load(Field::Var(index), env), Repr::Any, result))
            }
            Generic::ArgumentCount => unreachable!("it is a parameter"),
        }
    }

    pub fn load_global(&mut self, global: GlobalId) -> Option<Operand> {
        let ty = self.emitter.global_type(global);
        let Some(repr) = self.emitter.repr(ty) else { return self.folded(ty) };
        Some(Operand::new(self.emit(Op::LoadGlobal(global), &[], repr.ty()), repr, ty))
    }

    pub fn store_global(&mut self, global: GlobalId, operand: Operand) -> Option<Operand> {
        let is_needed =
            self.emitter.analysis.globals[global].is_some_and(|cell| self.emitter.layouts.is_cell_needed(cell));
        if let Some(repr) = self.emitter.repr(self.emitter.global_type(global)).filter(|_| is_needed) {
            let value = self.get(operand, repr);
            self.emit(Op::StoreGlobal(global), &[value], Ty::Void);
        }
        Some(Operand::undefined())
    }

    /// The abstract object that the current instruction makes.
    pub fn made(&mut self, inst: Value, kind: Kind, proto: Option<Operand>) -> Obj {
        let analysis = &mut self.emitter.analysis;
        let allocation = analysis.allocation(analysis.current().instance, inst, kind, proto.map(|proto| proto.ty));
        analysis.objects.allocated(allocation).expect("inference saw the allocation")
    }

    pub fn new_object(&mut self, object: Obj, proto: Option<Operand>, natives: &[Value]) -> Value {
        let proto = self.proto_operand(object, proto);
        self.new_with_layout(self.emitter.layouts.of(object), proto, natives)
    }

    fn new_with_layout(&mut self, layout: LayoutId, proto: Operand, natives: &[Value]) -> Value {
        let (proto, hole) = (self.get(proto, Repr::Ref), self.constant(Datum::Hole, Repr::Any));
        let slots = std::iter::repeat_n(hole, self.emitter.layouts.table[layout].slots.len());
        let args: Values = [proto].iter().chain(natives).copied().chain(slots).collect();
        self.emit(Op::New(layout), &args, Ty::Ref)
    }

    pub fn new_array(&mut self, array: Obj, items: &[Operand]) -> Value {
        let natives = self.array_natives(items);
        self.new_object(array, None, &natives)
    }

    pub fn new_argument_list(&mut self, items: &[Operand]) -> Value {
        let (natives, proto) = (self.array_natives(items), self.operand(Datum::Null));
        self.new_with_layout(self.emitter.layouts.argument_list, proto, &natives)
    }

    fn array_natives(&mut self, items: &[Operand]) -> [Value; 3] {
        let items: Values = items.iter().map(|&item| self.get(item, Repr::Any)).collect();
        let count = self.i32(items.len() as i32);
        [self.emit(Op::NewStorage, &items, Ty::Ref), count, count]
    }
}
